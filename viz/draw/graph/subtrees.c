#include "viz/draw/graph/subtrees.h"

#include "algorithms/cube.h"
#include "viz/draw/graph/arrangements.h"

static MvRoute line_between(const MvScene *scene, int from, int to)
{
    return mv_route_straight(mv_rect_centre(mv_scene_rect(scene, from)),
                             mv_rect_centre(mv_scene_rect(scene, to)));
}

static MvColour tint_of(const MvScene *scene, MvPainter *painter)
{
    mv_painter_note(painter, MV_LEGEND_SUBTREE);
    return mv_subtree_tint(mv_painter_palette(painter), 1 - scene->layout->unfolding);
}

static bool are_joined(const MvScene *scene, int label, int other)
{
    return mv_cube_has_edge(scene->playback->trace, scene->layout->places[label].rank,
                            scene->layout->places[other].rank);
}

static void draw_other_edges(const MvScene *scene, MvPainter *painter, int label)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvColour colour = mv_colour_mix(palette->edge, palette->paper, scene->layout->unfolding);
    int rank = scene->layout->places[label].rank;

    for (int bit = 1; bit <= rank; bit *= 2) {
        int other = (rank & bit) != 0 ? scene->layout->place_of[rank ^ bit] : label;

        if (other != label && are_joined(scene, label, other) &&
            mv_tree_parent(MAX(label, other)) != MIN(label, other)) {
            MvRoute line = line_between(scene, label, other);

            mv_draw_route(painter, &line, colour, 1);
        }
    }
}

/* With an awkward size and another root, or on another network, the tree leaves the cube's edges.
 */
static bool tree_lies_on_cube(const MvScene *scene)
{
    for (int label = 1; label < MIN(scene->layout->n_places, MV_NEVER_MERGED_RANKS); label++)
        if (!are_joined(scene, label, mv_tree_parent(label)))
            return false;
    return true;
}

static double halo_margin(const MvScene *scene)
{
    return MIN(scene->card.x, scene->card.y) * 0.13 + 1;
}

void mv_draw_subtrees(const MvScene *scene, MvPainter *painter)
{
    const MvNode *nodes = (const void *)scene->nodes->data;
    bool has_edges = scene->level == 0 && !mv_scene_is_crowded(scene);
    bool has_subtrees = tree_lies_on_cube(scene);
    double margin = halo_margin(scene);

    for (guint i = 0; has_subtrees && has_edges && i < scene->nodes->len; i++) {
        int label = nodes[i].block;
        MvRoute line = line_between(scene, label, mv_tree_parent(label));

        if (mv_tree_parent(label) > 0)
            mv_draw_route(painter, &line, tint_of(scene, painter), 2.4 * margin);
    }
    mv_painter_set_dash(painter, scene->layout->n_places <= MV_FULL_DETAIL_RANKS ? (MvDash){3, 5}
                                                                                 : MV_SOLID);
    for (guint i = 0;
         has_edges && scene->layout->n_places <= MV_NEVER_MERGED_RANKS && i < scene->nodes->len;
         i++)
        draw_other_edges(scene, painter, nodes[i].block);
    mv_painter_set_dash(painter, MV_SOLID);
    for (guint i = 0; has_subtrees && i < scene->nodes->len; i++) {
        int label = nodes[i].block << scene->level;
        MvRect halo = mv_rect_grow(nodes[i].rect, margin);

        if (label == 0 || !mv_rects_overlap(halo, scene->view.screen))
            continue;
        mv_painter_rounded_path(painter, halo, has_edges ? 2 * margin : 0);
        mv_painter_fill(painter, tint_of(scene, painter));
    }
}

void mv_label_subtrees(const MvLabeller *labeller)
{
    const MvScene *scene = labeller->scene;
    MvPainter *painter = labeller->painter;

    if (scene->level > 0 || scene->card.x < 38 || scene->layout->unfolding > 0.5 ||
        !tree_lies_on_cube(scene))
        return;
    /* The root's child 2^k heads a subtree of order k. */
    for (int label = 1; 2 * label <= scene->layout->n_places; label *= 2) {
        g_autofree char *text = g_strdup_printf(_("order %d"), mv_floor_log(label));
        MvRect card = mv_scene_rect(scene, label);
        MvPoint size = {mv_painter_set_text(painter, text, labeller->size, false) + 8,
                        labeller->size * 1.4};
        MvRect tab;

        if (!mv_rects_overlap(card, scene->view.screen) ||
            !mv_place_by_card(labeller, card, size, &tab))
            continue;
        mv_painter_rounded_path(painter, tab, 4);
        mv_painter_fill(painter, tint_of(scene, painter));
        mv_painter_draw_text(painter, mv_rect_centre(tab), 0.5, mv_painter_palette(painter)->ink);
    }
}
