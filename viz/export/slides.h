/* A trace's steps, and a comparison's plot, as files. The name's ending picks the format. */
#pragma once

#include "analysis/plot.h"
#include "base/progress.h"
#include "traces/playback/cell-labels.h"
#include "viz/export/sheet.h"
#include "viz/teaching/views.h"

typedef struct {
    MvViewKind view;
    int step; /* If negative: all in a PDF or HTML, or else the last that has messages. */
    bool dark;
    const GArray *marks; /* as in an MvFrame */
    MvTrace *beside;     /* or NULL */
    MvLabels labels;
} MvSlides;

bool mv_export_steps(MvTrace *trace, MvSlides slides, const char *path, const MvProgress *progress,
                     GError **error);
bool mv_export_plot(const MvPlot *plot, const char *path, GError **error);
