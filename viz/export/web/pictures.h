/* The pictures of a page, each laid out for several sizes of screen.
 *
 * A picture is a list of [shape, x, y], where the shape is a place in a table of markup. A fourth
 * entry names what it shows: "v7" is a value, "r3" a rank, and "m0" the way of the step's first
 * message. */
#pragma once

#include "base/progress.h"
#include "viz/draw/figure.h"
#include "viz/draw/painter/svg-painter.h"
#include "viz/export/sequence.h"
#include "viz/export/web/holdings.h"

typedef struct {
    MvSvg *svg;
    GHashTable *numbers; /* from markup to its place in `markup` */
    GString *markup;     /* JSON */
    GHashTable *legend_numbers;
    GString *legend; /* JSON: a name, a width and a list of items for each entry */
} MvShapeTable;

MvShapeTable mv_shape_table_new(MvSvg *svg);
void mv_shape_table_clear(MvShapeTable *shapes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvShapeTable, mv_shape_table_clear)

/* Writes "layouts" for the sequence's trace, or for the one beside it. */
void mv_put_step_pictures(GString *json, MvShapeTable *shapes, MvValueTable *values,
                          const MvSequence *sequence, const MvProgress *progress);

/* A picture that has no steps. */
typedef struct {
    const char *title;
    const char *caption;
    MvSvgDraw draw;
    double (*height)(MvPoint size, void *data); /* that it really takes in a layout */
    void *data;
} MvStill;

void mv_put_still_picture(GString *json, MvShapeTable *shapes, const MvStill *still);
