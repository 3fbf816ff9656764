#include "viz/draw/graph/picture.h"

#include "analysis/text/describe.h"
#include "base/text.h"
#include "viz/draw/glyphs.h"
#include "viz/draw/graph/card-shape.h"
#include "viz/draw/graph/cards.h"
#include "viz/draw/graph/link-labels.h"
#include "viz/draw/graph/payloads.h"
#include "viz/draw/graph/subtrees.h"

enum { MAX_SMOOTH_LINES = 100 };

static void *create(const MvPlayback *playback, MvViewKind view)
{
    MvPicture *picture = g_new(MvPicture, 1);

    picture->n_parts = mv_layouts_for_cards(playback, view, picture->layouts);
    for (int i = 0; i < picture->n_parts; i++)
        mv_scene_init(&picture->scenes[i], playback, picture->layouts[i]);
    return picture;
}

static void free_picture(void *self)
{
    MvPicture *picture = self;

    for (int i = 0; i < picture->n_parts; i++) {
        mv_scene_clear(&picture->scenes[i]);
        mv_layout_free(picture->layouts[i]);
    }
    g_free(picture);
}

/* A long vector needs wide cards, but a ring must still look round. */
static double aspect_of(const MvLayout *layout, const MvCells *cells)
{
    bool has_row_names = cells != NULL && mv_cell_row_name(cells, 0) != NULL;
    double wanted = (has_row_names ? 1.7 : 1.15) + 0.19 * layout->all_columns.n;

    return layout->ring_radius > 0 ? CLAMP(wanted, 1.45, 2.5)
                                   : CLAMP(wanted, layout->in_rows ? 2.3 : 1.9, 2.8);
}

static MvStage stage(void *self, const MvFrame *frame)
{
    const MvPicture *picture = self;
    MvLayout *first = picture->layouts[0];

    mv_layout_unfold(first, frame->unfolding);
    return (MvStage){
        .extent = mv_rect_union(first->extent, picture->layouts[picture->n_parts - 1]->extent),
        .aspect = aspect_of(first, picture->scenes[0].playback->cells)};
}

static MvPoint locate(void *self, int rank, const MvFrame *frame)
{
    const MvLayout *layout = ((MvPicture *)self)->layouts[0];

    return layout->places[layout->place_of[rank]].position;
}

/* In reverse, since a switch comes after its hosts. */
static void draw_regions(const MvLabeller *labeller)
{
    const MvScene *scene = labeller->scene;
    MvPainter *painter = labeller->painter;
    const MvPalette *palette = mv_painter_palette(painter);
    double size = floor(CLAMP(scene->view.pitch.y * 0.12, MV_SMALLEST_TEXT, 22));

    for (guint i = scene->layout->regions->len; i-- > 0;) {
        const MvRegion *region = &g_array_index(scene->layout->regions, MvRegion, i);
        if (region->n_ranks < 1 << scene->level) /* A bar would cover it. */
            continue;

        MvRect rect = mv_view_rect(&scene->view, region->units);
        if (!mv_rects_overlap(rect, scene->view.screen) || mv_rect_width(rect) < 4)
            continue;
        mv_painter_box(painter, rect, scene->level > 0 ? 0 : 10,
                       mv_colour_mix(palette->paper, palette->edge, region->is_switch ? 0.2 : 0),
                       palette->edge, 1);
        if (mv_rect_width(rect) < 3 * size ||
            scene->view.pitch.y < size * (region->is_switch ? 4.5 : 2))
            continue;

        MvPoint centre = {mv_rect_centre(rect).x, rect.bottom - size * 0.85};
        mv_painter_fit_text(painter, region->label, (MvPoint){mv_rect_width(rect) - 4, size * 1.5},
                            size, size, false);
        if (mv_place_here(labeller, mv_rect_around(centre, mv_painter_text_size(painter).x, size)))
            mv_painter_draw_text(painter, centre, 0.5, palette->faint_ink);
    }
}

static void explain_merging(const MvScene *scene, MvPainter *painter)
{
    const MvPalette *palette = mv_painter_palette(painter);
    g_autofree char *text =
        g_strdup_printf(_("A bar is up to %d ranks, with a band for each state; zoom in for all."),
                        1 << scene->level);
    MvRect screen = scene->view.screen;

    mv_painter_fit_text(painter, text, (MvPoint){mv_rect_width(screen) - 16, 20}, MV_SMALLEST_TEXT,
                        MV_SMALLEST_TEXT, false);

    MvRect box = {screen.left, screen.bottom - 20,
                  screen.left + mv_painter_text_size(painter).x + 16, screen.bottom};
    mv_painter_rect(painter, box, palette->paper);
    mv_painter_draw_text(painter, mv_rect_centre(box), 0.5, palette->faint_ink);
}

/* These lie on top of the merged blocks, and must not take the clicks that are meant for them. */
static void draw_arrows_without_hit_regions(const MvWiring *wiring, MvPainter *painter)
{
    GArray *hit_regions = mv_painter_collect_hit_regions(painter, NULL);

    mv_draw_arrows(wiring, painter);
    mv_painter_collect_hit_regions(painter, hit_regions);
}

static void draw_part(MvScene *scene, MvPainter *painter)
{
    const MvFrame *frame = scene->frame;
    bool is_cube = scene->layout->tree_places != NULL;
    g_auto(MvWiring) wiring =
        mv_wiring_new(scene, frame->hovered >= 0 ? frame->hovered : frame->selected);
    g_auto(MvLabeller) labeller = mv_labeller_new(scene, &wiring, painter);

    if (mv_scene_is_crowded(scene) || wiring.arrows->len + wiring.wires->len > MAX_SMOOTH_LINES)
        mv_painter_reduce_antialias(painter, MV_ANTIALIAS_FAST);
    draw_regions(&labeller);
    if (is_cube)
        mv_draw_subtrees(scene, painter);
    mv_draw_wires(&wiring, painter);
    if (scene->level == 0)
        mv_draw_arrows(&wiring, painter);
    mv_draw_nodes(scene, painter);
    if (scene->level > 0)
        draw_arrows_without_hit_regions(&wiring, painter);

    /* The labels that matter most choose their places first. */
    if (scene->shape.has_text)
        mv_label_loads(&labeller);
    mv_draw_payloads(&labeller);
    mv_label_root(&labeller);
    if (scene->shape.has_text)
        mv_label_earlier_steps(&labeller);
    if (is_cube)
        mv_label_subtrees(&labeller);
    if (scene->level > 0)
        explain_merging(scene, painter);
}

static void draw(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view)
{
    MvPicture *picture = self;

    for (MvScene *scene = picture->scenes; scene < picture->scenes + picture->n_parts; scene++) {
        mv_scene_update(scene, *view, frame);
        mv_shape_cards(scene, painter);
        if (scene->shape.has_cells)
            mv_use_plain_states(painter);
        draw_part(scene, painter);
    }
}

static char *describe(void *self, int rank)
{
    const MvScene *scene = ((const MvPicture *)self)->scenes;
    if (scene->level <= 0)
        return NULL;

    MvMix mix = mv_scene_mix(scene, scene->layout->place_of[rank] >> scene->level);
    GString *text = g_string_new(NULL);
    mv_append_sentence(text, _("Ranks around %d, merged until you zoom in"), rank);
    for (MvState state = 0; state < MV_N_STATES; state++)
        if (mix.n_ranks[state] > 0)
            g_string_append_printf(text, " · %s: %u", mv_state_name(state), mix.n_ranks[state]);
    return g_string_free(text, FALSE);
}

const MvFigureClass mv_graph_figure = {create, free_picture, stage, draw, locate, describe};
