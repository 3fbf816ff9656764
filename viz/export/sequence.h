/* The steps that a web page, or a page of a lesson, lets its reader go through. */
#pragma once

#include "viz/draw/overview/overview.h"
#include "viz/teaching/lesson.h"

typedef struct {
    MvTrace *trace;
    MvTrace *beside;      /* or NULL */
    MvOverview *overview; /* If it is not NULL, it shows instead of any step. */
    MvViewKind view;
    MvLabels labels;
    int first_step;
    int last_step;
    int opening_step;
    int last_printed_step; /* Paper gets the steps from the opening one up to this. */
    bool hides_future;
    bool predicts;
    bool opens_code;
    bool explains;
} MvSequence;

/* From the start to the ending. It takes references of its own. */
MvSequence mv_sequence(MvTrace *trace, MvTrace *beside, MvViewKind view, MvLabels labels);

/* Loads what a page of a lesson shows. An error names the page. */
bool mv_sequence_of_page(const MvLesson *lesson, guint page, MvSequence *sequence, GError **error);

void mv_sequence_clear(MvSequence *sequence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvSequence, mv_sequence_clear)

/* The page's own heading, or else its number. */
char *mv_page_heading(const MvLesson *lesson, guint page);

/* The words of a list's item without its dash, or NULL if the paragraph is none. */
const char *mv_list_item_text(const char *paragraph);
