/* What is on screen. Widgets follow its properties, and the loader (loader.h) puts traces into it.
 *
 *   document       the main trace, or NULL until the first one is ready
 *   path           the file that holds that trace, or NULL
 *   compared       the trace that steps beside it, or NULL
 *   compared-name  what the user asked to compare with; it stays when the document changes
 *   view           an MvViewKind that applies to the document
 *   labels         an MvLabels: what cells say; it stays when the document changes
 *   hides-future   the user is asked a question, so nothing may tell of the later steps
 *   shows-overview the program's overview is on screen, in place of that view
 *   place          what is selected in the overview; it stays while the program does
 *   step, end      0 <= step <= end; `end` is that of the longer trace, and is read-only
 *   playing, speed
 *   loading, running, exporting   whether the loader is busy with such a job
 *   progress       of an import or an export, from 0 to 1, or MV_NO_PROGRESS
 *   outdated       the controls describe another scenario than the document's
 *   problem        the sentence that says what went wrong, or NULL
 *
 * A property is notified only when it changes. A setter may change several: a new document also
 * goes back to step 0. It changes them all before it notifies any, so every handler sees the same
 * state. A handler must not expect that another handler has run, and must not call a setter. */
#pragma once

#include "traces/playback/cell-labels.h"
#include "viz/draw/overview/place.h"
#include "viz/teaching/views.h"
#include "viz/window/state/document.h"

#define MV_NO_PROGRESS (-1.0)

/* The two halves of the picture, when a trace is compared with another. */
typedef enum { MV_MAIN, MV_BESIDE, MV_N_COLUMNS } MvColumn;

#define MV_TYPE_SESSION (mv_session_get_type())
G_DECLARE_FINAL_TYPE(MvSession, mv_session, MV, SESSION, GObject)

MvSession *mv_session_new(void);

/* Goes to step 0, stops playing, takes the document's path, and removes the compared trace. */
void mv_session_set_document(MvSession *self, MvDocument *document);

/* Stops playing. A session that was at its end goes to the new end. */
void mv_session_set_compared(MvSession *self, MvDocument *compared);

/* Each of these is NULL if there is no such trace. */
MvDocument *mv_session_document(MvSession *self, MvColumn column);
const MvPlayback *mv_session_side(MvSession *self, MvColumn column);
const MvPlayback *mv_session_playback(MvSession *self); /* of the main side */
const MvDifference *mv_session_difference(MvSession *self);
GArray *mv_session_call_groups(MvSession *self); /* NULL unless the document is a program */

const char *mv_session_path(MvSession *self);
void mv_session_set_path(MvSession *self, const char *path);
const char *mv_session_compared_name(MvSession *self);
void mv_session_set_compared_name(MvSession *self, const char *name);

/* A view that does not apply, or MV_VIEW_USUAL, gives the document's usual view. */
MvViewKind mv_session_view(MvSession *self);
void mv_session_set_view(MvSession *self, MvViewKind view);

MvLabels mv_session_labels(MvSession *self);
void mv_session_set_labels(MvSession *self, MvLabels labels);
bool mv_session_hides_future(MvSession *self);
void mv_session_hide_future(MvSession *self, bool hidden);

/* The program's overview, whether or not it shows; or NULL. */
MvOverview *mv_session_overview(MvSession *self);

/* Only a document with an overview can show it, or have a place. Showing it stops playing. A new
 * document says whether it shows, and a compared trace hides it. */
bool mv_session_shows_overview(MvSession *self);
void mv_session_show_overview(MvSession *self, bool shown);
MvRunPlace mv_session_place(MvSession *self);
void mv_session_set_place(MvSession *self, MvRunPlace place);

/* Setting the step also stops playing. A step that is out of range gives the nearest one. */
int mv_session_step(MvSession *self);
void mv_session_set_step(MvSession *self, int step);
int mv_session_end(MvSession *self);

/* The shorter of two traces stays at its own end while the longer one goes on. */
int mv_session_own_step(MvSession *self, MvColumn column);

/* Playing takes its first step at once. From the end, it starts again. */
bool mv_session_is_playing(MvSession *self);
void mv_session_set_playing(MvSession *self, bool playing);
double mv_session_speed(MvSession *self);
void mv_session_set_speed(MvSession *self, double speed);

bool mv_session_is_loading(MvSession *self);
void mv_session_set_loading(MvSession *self, bool loading);
bool mv_session_is_running(MvSession *self);
void mv_session_set_running(MvSession *self, bool running);
bool mv_session_is_exporting(MvSession *self);
void mv_session_set_exporting(MvSession *self, bool exporting);
double mv_session_progress(MvSession *self);
void mv_session_set_progress(MvSession *self, double progress);
void mv_session_set_outdated(MvSession *self, bool outdated);
const char *mv_session_problem(MvSession *self);
void mv_session_set_problem(MvSession *self, const char *problem);

/* Whether "Run on MPI" would run what the user sees in the controls. */
bool mv_session_can_run(MvSession *self);
