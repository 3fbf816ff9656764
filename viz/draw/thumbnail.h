/* A small picture of an algorithm's pattern, with no text. The ranks lie below each other, and the
 * steps go from left to right. A line is a message, and a longer message has a thicker line. */
#pragma once

#include "algorithms/schedule.h"
#include "traces/model/trace.h"
#include "viz/draw/painter/painter.h"

/* The algorithm on a few ranks, or NULL if it allows no such size. */
MvTrace *mv_simulate_for_thumbnail(const MvAlgorithm *algorithm);

/* It draws every message, so it suits a trace of a few ranks. */
void mv_draw_thumbnail(MvPainter *painter, const MvTrace *trace, MvRect rect);
