/* The entries of a legend: a name, and a sample of the mark. */
#pragma once

#include "viz/draw/painter/painter.h"

typedef struct {
    const char *name; /* translated */
    MvLegendItem item;
    bool has_plain_states;
} MvLegendEntry;

enum { MV_SAMPLE_HEIGHT = 18, MV_SAMPLE_ARROW_WIDTH = 34 };

/* Returns MvLegendEntry records. A figure has the set of its last frame as `legend`. */
GArray *mv_legend_entries(MvLegendSet items);

/* 0 if the name says it all. */
int mv_sample_width(const MvLegendEntry *entry);

void mv_draw_sample(MvPainter *painter, const MvLegendEntry *entry, MvPoint corner);
