/* All that a figure can draw: paths, text and hit regions. Lengths are in pixels, and y grows
 * downwards. A backend, such as cairo-painter.h or tikz-painter.h, makes a painter and decides what
 * the drawing becomes. */
#pragma once

#include "viz/draw/hit-region.h"
#include "viz/draw/legend-items.h"
#include "viz/draw/palette.h"
#include "viz/draw/strokes.h"

/* Smaller text cannot be read from the back row. Where there is no room, draw less. */
#define MV_SMALLEST_TEXT 12.0

typedef struct MvPainter MvPainter;

void mv_painter_free(MvPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvPainter, mv_painter_free)

const MvPalette *mv_painter_palette(const MvPainter *painter);
void mv_painter_set_palette(MvPainter *painter, const MvPalette *palette);

/* Paths. Build one, and then fill it or stroke it. Either call empties the path. */

void mv_painter_move_to(MvPainter *painter, double x, double y);
/* In an empty path, this is the same as a move. */
void mv_painter_line_to(MvPainter *painter, double x, double y);
/* Part of a circle, clockwise. Angles are in radians, and 0 points to the right. */
void mv_painter_arc(MvPainter *painter, MvPoint centre, double radius, double from, double to);
void mv_painter_rect_path(MvPainter *painter, MvRect rect);
void mv_painter_close_path(MvPainter *painter);

void mv_painter_fill(MvPainter *painter, MvColour colour);
/* Lines have round ends and round corners. */
void mv_painter_stroke(MvPainter *painter, MvColour colour, double line_width);

/* Applies to every stroke until the next call. */
void mv_painter_set_dash(MvPainter *painter, MvDash dash);

/* Groups. They can be nested, and the one that began last must end first. */

/* Hides all that is drawn outside the rectangle. The path must be empty. */
void mv_painter_begin_clip(MvPainter *painter, MvRect rect);
void mv_painter_end_clip(MvPainter *painter);

/* Puts (0, 0) at `origin`, turns the axes clockwise by `angle`, and magnifies by `scale`. */
void mv_painter_begin_transform(MvPainter *painter, MvPoint origin, double angle, double scale);
void mv_painter_end_transform(MvPainter *painter);

/* Says that what follows is one object, which shows `subject`. A web page can then move it, and
 * store its look only once. An object has no other group inside it. */
void mv_painter_begin_object(MvPainter *painter, MvPoint corner, const void *subject);
void mv_painter_end_object(MvPainter *painter);

/* Lets a backend that makes pixels draw rougher edges, until the current group ends. A figure with
 * thousands of lines needs this to stay fast. */
void mv_painter_reduce_antialias(MvPainter *painter, MvAntialias antialias);

/* Text. Set or fit it, measure it if you need to, and then draw it. It is never read as markup. */

/* Sets one line of text, `size` pixels high, and returns its width. */
double mv_painter_set_text(MvPainter *painter, const char *text, double size, bool bold);

/* The same, but text that is plainly wider than `room` is not set, and is infinitely wide. */
double mv_painter_set_text_within(MvPainter *painter, const char *text, double size, double room);

/* Sets text at the largest size from `size` down at which it fits in a box, on several lines
 * if it must and `may_wrap`. What does not fit at `min_size` is shortened with "…". */
void mv_painter_fit_text(MvPainter *painter, const char *text, MvPoint box, double size,
                         double min_size, bool may_wrap);

/* Underlines the bytes from `start` up to `end`, in a line that was set. */
void mv_painter_underline(MvPainter *painter, int start, int end);

/* The text that is set. Fitting may have shortened it, or added a zero-width space after a ":". */
const char *mv_painter_text(const MvPainter *painter);
MvPoint mv_painter_text_size(const MvPainter *painter);

/* Where the bytes from `start` up to `end` lie, if the text is drawn around `centre`. */
MvRect mv_painter_text_part(const MvPainter *painter, MvPoint centre, int start, int end);

/* Draws the text that is set. `alignment` is the fraction of its width that lies left of `at`. */
void mv_painter_draw_text(MvPainter *painter, MvPoint at, double alignment, MvColour colour);

typedef enum { MV_ALIGN_LEFT, MV_ALIGN_CENTRE } MvAlignment;

/* Wraps text into a box, in smaller type if it must, and draws it. Returns the height it took. */
double mv_painter_paragraph(MvPainter *painter, const char *text, MvRect box, double size,
                            MvAlignment alignment, MvColour colour);

/* Shapes that are made of paths. All but the first move to whole pixels, so that they are sharp. */

void mv_painter_rounded_path(MvPainter *painter, MvRect rect, double radius);
void mv_painter_rect(MvPainter *painter, MvRect rect, MvColour fill);
void mv_painter_outline(MvPainter *painter, MvRect rect, double radius, MvColour border,
                        double line_width);
void mv_painter_box(MvPainter *painter, MvRect rect, double radius, MvColour fill, MvColour border,
                    double line_width);

/* Hit regions. Clips and transforms do not change them. */

/* From now on, hit regions go into this array of MvHitRegion. With NULL, they are dropped, as they
 * are at first. Returns the array that was in use before. */
GArray *mv_painter_collect_hit_regions(MvPainter *painter, GArray *hit_regions);
void mv_painter_add_hit_region(MvPainter *painter, MvRect rect, MvPick pick);
/* A line through the points, as one hit region for each straight part. */
void mv_painter_add_hit_line(MvPainter *painter, const MvPoint *points, int n_points, MvPick pick);

/* The legend */

/* Notes that a mark was drawn. */
void mv_painter_note(MvPainter *painter, MvLegendItem item);
/* Returns all that was noted since the last call. */
MvLegendSet mv_painter_take_notes(MvPainter *painter);
