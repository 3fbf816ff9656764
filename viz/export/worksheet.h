/* Exercises to fill in by hand, and their answers. */
#pragma once

#include "traces/playback/cell-labels.h"
#include "viz/teaching/views.h"

typedef struct {
    MvTrace *const *traces; /* one for each sheet */
    int n_sheets;
    int first_seed;  /* The sheets are numbered from this, unless it is negative. */
    MvViewKind view; /* With MV_VIEW_USUAL, a sheet has a picture only if it needs one. */
    MvLabels labels;
} MvWorksheets;

/* Writes all the sheets as NAME.pdf, and all their answers as NAME-key.pdf. */
bool mv_export_worksheets(MvWorksheets sheets, const char *path, GError **error);
