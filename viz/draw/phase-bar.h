/* A bar with a mark for each step of a trace, grouped by phase, and the phases' names below it. */
#pragma once

#include "analysis/text/narrate.h"
#include "viz/draw/painter/painter.h"

typedef struct {
    MvRect rect;
    double text_size;
    int n_phases;
    MvNamedPhase phases[MV_MAX_PHASES];
    double lefts[MV_MAX_PHASES];
    double rights[MV_MAX_PHASES];
    bool fits_all_names; /* Otherwise only the current phase is named. */
} MvPhaseBar;

static inline double mv_phase_bar_height(double text_size)
{
    return 12 + 1.4 * text_size;
}

/* Lays the bar out over the width of `rect`. The painter only measures the names. The trace must
 * outlive the bar. */
MvPhaseBar mv_phase_bar(MvPainter *painter, const MvTrace *trace, MvRect rect, double text_size);

/* The steps up to `step` are filled. */
void mv_draw_phase_bar(MvPainter *painter, const MvPhaseBar *bar, int step);

/* The step whose mark is at `x`. Left of the bar is step 0, and right of it is the ending. */
int mv_phase_bar_step_at(const MvPhaseBar *bar, double x);
