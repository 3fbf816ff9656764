/* A worksheet's table: for each step and rank, what the rank sends and what it then holds. */
#pragma once

#include "traces/playback/cell-labels.h"
#include "viz/export/sheet.h"

/* A4, in pixels. */
#define MV_PAPER_WIDTH 794.0
#define MV_PAPER_HEIGHT 1123.0
#define MV_PAPER_MARGIN 48.0

typedef struct {
    MvSheet sheet;
    bool is_key;
    double y;
    const MvPlayback *playback; /* These three are of the sheet that is being written. */
    MvLabels labels;
    const char *footer;
} MvPaper;

/* Goes to a new page, unless this one has room for so much more. */
void mv_paper_make_room(MvPaper *paper, double height);
void mv_paper_write_footer(MvPaper *paper);

void mv_paper_write_table(MvPaper *paper);
