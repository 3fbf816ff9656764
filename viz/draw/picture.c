#include "picture.h"

#include "cards.h"
#include "describe.h"
#include "narrate.h"
#include "payloads.h"

MvPicture *mv_picture_new(const MvPlayback *playback, MvArrangement arrangement)
{
    MvPicture *picture = g_new(MvPicture, 1);

    picture->layout = mv_layout_new(playback->trace, arrangement);
    mv_scene_init(&picture->scene, playback, picture->layout);
    return picture;
}

void mv_picture_free(MvPicture *picture)
{
    mv_scene_clear(&picture->scene);
    mv_layout_free(picture->layout);
    g_free(picture);
}

/* In reverse, since a switch comes after its hosts. */
static void draw_regions(const MvScene *scene, const MvPen *pen)
{
    const MvPalette *palette = pen->palette;
    double size = CLAMP(scene->view.pitch.y * 0.12, 10, 22);

    for (guint i = scene->layout->regions->len; i-- > 0;) {
        const MvRegion *region = &g_array_index(scene->layout->regions, MvRegion, i);
        MvRect rect = mv_view_rect(&scene->view, region->cells);

        if (!mv_rects_overlap(rect, scene->view.screen) || mv_rect_width(rect) < 4)
            continue;
        mv_pen_box(pen, rect, 10,
                   mv_colour_mix(palette->paper, palette->edge, region->is_switch ? 0.2 : 0),
                   palette->edge, 1);
        if (mv_rect_width(rect) < 2.5 * size)
            continue;
        mv_pen_fit_text(pen, region->label, (MvPoint){mv_rect_width(rect) - 4, size * 1.5}, size, 9,
                        false);
        mv_pen_draw_text(pen, (MvPoint){mv_rect_centre(rect).x, rect.bottom - size * 0.95}, 0.5,
                         palette->faint_ink);
    }
}

void mv_picture_draw(MvPicture *picture, cairo_t *cr, const MvFrame *frame)
{
    g_auto(MvPen) pen = mv_pen_new(cr, mv_palette(frame->dark), frame->font_family);
    MvScene *scene = &picture->scene;

    mv_scene_update(scene,
                    mv_camera_view(frame->camera, picture->layout, frame->width, frame->height),
                    frame->moment);
    mv_measure_cards(scene, &pen);

    g_auto(MvWiring) wiring =
        mv_wiring_new(scene, frame->hovered >= 0 ? frame->hovered : frame->selected);
    mv_set_colour(cr, pen.palette->paper);
    cairo_paint(cr);
    draw_regions(scene, &pen);
    mv_draw_wires(&wiring, &pen);
    if (scene->level == 0)
        mv_draw_arrows(&wiring, &pen);
    mv_draw_nodes(scene, &pen, frame->selected, frame->hovered);
    if (scene->level > 0)
        mv_draw_arrows(&wiring, &pen);
    mv_draw_payloads(scene, &pen, &wiring, frame->progress);
}

int mv_picture_rank_at(const MvPicture *picture, MvPoint point)
{
    const MvNode *node = mv_scene_node_at(&picture->scene, point);

    return node != NULL ? picture->layout->places[node->block << picture->scene.level].rank : -1;
}

char *mv_picture_describe(const MvPicture *picture, int rank)
{
    const MvScene *scene = &picture->scene;
    if (scene->level <= 0)
        return mv_narrate_rank(scene->playback, rank, scene->moment, scene->states[rank]);

    const uint32_t *mix = scene->mixes[picture->layout->place_of[rank] >> scene->level];
    GString *text = g_string_new(NULL);
    mv_append_sentence(text, _("Ranks around %d, merged until you zoom in"), rank);
    for (MvState state = 0; state < MV_N_STATES; state++)
        if (mix[state] > 0)
            g_string_append_printf(text, " · %s: %u", mv_state_name(state), mix[state]);
    return g_string_free(text, FALSE);
}
