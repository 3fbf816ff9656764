/* What one frame shows: the nodes on screen and the links that touch them, in pixels. A node is a
 * rank, or a block of ranks that are too small to see. */
#pragma once

#include "traces/playback/step-traffic.h"
#include "viz/draw/arrows.h"
#include "viz/draw/cell.h"
#include "viz/draw/frame.h"
#include "viz/draw/graph/layout.h"

/* Up to this many ranks, everything is written out in full. */
enum { MV_FULL_DETAIL_RANKS = 16 };

/* A card with no cells lists up to this many values. */
enum { MV_MAX_CARD_VALUES = 64 };

typedef struct {
    int block;
    MvRect rect;
    char *contents; /* NULL unless it is a card with its values as text */
    bool spent;
} MvNode;

/* Stands for every message between two nodes; `message` is the first. */
typedef struct {
    MvEdge ends;
    uint32_t message;
} MvLink;

typedef struct {
    uint32_t n_ranks[MV_N_STATES];
} MvMix;

/* What all the cards of a frame share. card-shape.c works it out. */
typedef struct {
    bool has_text;
    bool is_narrow; /* The glyph is at the bottom, and not beside the rank's number. */
    double label_size;
    double number_width;
    double padding;
    double header; /* heights */
    double footer;
    double value_size; /* of values as text */

    bool has_cells;
    bool is_compact; /* A card leaves out the pieces that its rank never holds. */
    int n_lines;     /* that a row of cells is wrapped into */
    MvPoint cell;    /* with the gap around it */
    double row_name_width;
    MvCellStyle style;
} MvCardShape;

typedef struct {
    const MvPlayback *playback;
    const MvLayout *layout;

    /* These change with each frame. */
    const MvFrame *frame; /* only while it is drawn */
    MvView view;
    MvPoint card; /* the usual size of one */
    MvCardShape shape;
    GArray *nodes;  /* by block */
    GArray *labels; /* MvRect: where the payloads rest */

    /* These are kept while the moment and the level stay the same. */
    MvMoment moment;
    int level;
    int dimension; /* that all of the step's messages cross, or -1 */
    uint8_t *states;
    MvMix *mixes;           /* for the blocks of one level, from which larger ones are summed */
    GArray *edges;          /* MvLink */
    MvTraffic traffic;      /* of this step, if `is_routed` */
    bool is_routed;         /* The messages are drawn along their routes. */
    GArray *links;          /* MvLink: this step's messages */
    GHashTable *used_links; /* by the earlier steps, or NULL */
} MvScene;

void mv_scene_init(MvScene *scene, const MvPlayback *playback, const MvLayout *layout);
void mv_scene_clear(MvScene *scene);
void mv_scene_update(MvScene *scene, MvView view, const MvFrame *frame);

/* Arcs and labels stay within this: the screen, or the whole layout when that is larger. One of two
 * trees keeps to its own box. */
static inline MvRect mv_scene_bounds(const MvScene *scene)
{
    MvRect layout = mv_view_rect(&scene->view, scene->layout->extent);

    return scene->layout->has_message != NULL ? layout : mv_rect_union(scene->view.screen, layout);
}

/* A network's junctions, and the links to them, are drawn while there are few. */
static inline bool mv_scene_has_junctions(const MvScene *scene)
{
    return scene->level == 0 && scene->layout->n_nodes - scene->layout->n_places <= 4096;
}

/* So many nodes are drawn plainly, with no text and no smooth edges. */
static inline bool mv_scene_is_crowded(const MvScene *scene)
{
    return scene->nodes->len > MV_NEVER_MERGED_RANKS;
}

/* The states of a merged block's ranks. */
MvMix mv_scene_mix(const MvScene *scene, int block);

/* A node's or junction's rectangle, on screen or not. */
MvRect mv_scene_rect(const MvScene *scene, int block);

/* Whether to draw one of `n_links` links. Of many, only those with an end on screen are drawn. */
bool mv_scene_shows(const MvScene *scene, MvEdge ends, guint n_links);
