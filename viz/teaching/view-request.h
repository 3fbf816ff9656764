/* What to put on screen or on paper, as a command line says it. The window's arguments, a page of a
 * lesson, an export and "Copy as Command" all use it. */
#pragma once

#include "base/progress.h"
#include "engine/options.h"
#include "traces/playback/cell-labels.h"
#include "viz/teaching/views.h"

enum { MV_NO_STEP = -1, MV_LAST_STEP = G_MAXINT };

#define MV_BESIDE_SIMULATION "simulation"
#define MV_OVERVIEW_NAME "overview"

typedef struct {
    MvOptions options; /* The scenario counts only if there is no path. */
    char *path;
    MvViewKind view; /* of the steps */
    bool overview;   /* A program's overview shows instead of its steps. */
    int step;
    MvLabels labels;
    bool may_be_catalogue; /* Only an export can show it whole. */

    /* These are for the window. */
    char *beside; /* an algorithm, a file, or MV_BESIDE_SIMULATION */
    gboolean code;
    gboolean explain;
    gboolean predict;
    gboolean question; /* Nothing may give the later steps away. */
    gboolean present;
} MvViewRequest;

/* Adds --view, --step and --labels to a command's options. Relative names of files start from
 * `folder`, unless that is NULL; a name that is neither there nor a collective may be an example's.
 */
MvViewRequest *mv_view_request_parse(MvUsage usage, char **argv, const char *folder,
                                     GError **error);

/* The same with the window's options. `argv[0]` is passed over. */
MvViewRequest *mv_view_request_parse_for_window(char **argv, const char *folder, bool helps,
                                                GError **error);

/* Whether it names the whole catalogue, and not one collective or file. */
bool mv_view_request_is_catalogue(const MvViewRequest *view_request);

/* Whether a word names no collective and no file. */
bool mv_view_request_is_unknown(const char *name);

void mv_view_request_free(MvViewRequest *view_request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvViewRequest, mv_view_request_free)

/* Whether it asks for something that only the views of steps show. */
bool mv_view_request_needs_steps(const MvViewRequest *view_request);

/* Refuses a step that the trace does not have, and turns MV_LAST_STEP into a number. */
bool mv_settle_step(int *step, const MvTrace *trace, GError **error);

/* The shortest command that shows a trace like this; the view request's own scenario is not used.
 */
char *mv_view_request_command(const MvViewRequest *view_request, const MvTrace *trace);
