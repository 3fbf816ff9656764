/* Texts that go in boxes of a chart, and share one size. They are drawn together, at the end. */
#pragma once

#include "viz/draw/painter/painter.h"

typedef struct MvBoxLabels MvBoxLabels;

MvBoxLabels *mv_box_labels_new(void);

/* Takes the text. */
void mv_box_labels_add(MvBoxLabels *labels, char *text, MvRect box);

/* Draws them in the largest size that fits the longest, and frees them. A text that is too wide
 * even in the smallest size is shortened, or left out of a narrow box. */
void mv_box_labels_finish(MvBoxLabels *labels, MvPainter *painter);

static inline bool mv_box_has_room_for_text(MvRect box)
{
    return mv_rect_width(box) >= MV_SMALLEST_TEXT + 2 &&
           mv_rect_height(box) >= MV_SMALLEST_TEXT + 3;
}
