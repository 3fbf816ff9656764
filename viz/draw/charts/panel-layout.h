/* Where the view of every step puts its panels. They lie in lines, like words on a page. A panel is
 * a strip for a step's arrows, and then the cells that the ranks hold after it. */
#pragma once

#include "analysis/text/narrate.h"
#include "viz/draw/frame.h"

enum { MV_MAX_PANELS = 128 };

#define MV_PHASE_TEXT 15.0
#define MV_PHASE_LINE 19.0

typedef struct {
    int step; /* 0 for the start */
    int line;
    int column;
    int phase; /* or -1 */
} MvPanel;

typedef struct {
    MvNamedPhase phases[MV_MAX_PHASES];
    int n_phases;         /* 0 unless there are several to tell apart */
    int name_lines;       /* of text, for a phase's name: 0, 1 or 2 */
    const MvCells *cells; /* NULL if the panels have only arrows */
    int n_ranks;
    int n_steps; /* to show; more than the panels if they need several pages */
    MvPanel panels[MV_MAX_PANELS];
    int n_panels;
    int n_lines;
    int n_columns;
    MvPoint size; /* of a panel with its headings, before any zoom */
} MvPanelLayout;

/* What lies inside a panel, in pixels. Headings keep their height at any zoom. */
typedef struct {
    double phase_heading; /* This is the upper part of the headings. */
    double headings;
    double strip;
    MvPoint pitch; /* of a cell; without cells, x is the strip's width */
} MvPanelParts;

/* The layout with the largest cells that fits in `room`. If the steps are too many for that, it has
 * the page with the frame's step. */
MvPanelLayout mv_lay_out_panels(const MvPlayback *playback, const MvFrame *frame, MvPoint room);

MvPanelParts mv_panel_parts(const MvPanelLayout *layout, MvPoint size);
