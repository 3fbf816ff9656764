#include "viz/draw/graph/link-labels.h"

#include "viz/draw/glyphs.h"

/* More numbers, or longer ones, would hide the picture. */
enum { MAX_NUMBERED_LINKS = 64, MAX_STEPS_LENGTH = 7 };

static const MvLabelRange middle = {.earliest = 0.2, .favourite = 0.5};

static void take_band(const MvLabeller *labeller, const MvWire *wire)
{
    double width = mv_shared_link_width(wire->load, labeller->wiring->line_width);
    int n_parts = MIN((int)(mv_route_length(&wire->route) / width), 64);

    for (int i = 0; i <= n_parts; i++) {
        MvPoint at = mv_route_point(&wire->route, (i + 0.5) * width);

        mv_labeller_take(labeller, mv_rect_around(at, width * 0.8, width * 0.8));
    }
}

void mv_label_loads(const MvLabeller *labeller)
{
    MvPainter *painter = labeller->painter;
    const MvPalette *palette = mv_painter_palette(painter);
    const GArray *wires = labeller->wiring->wires;

    for (guint i = 0; i < wires->len; i++) {
        const MvWire *wire = &g_array_index(wires, MvWire, i);
        if (wire->load <= 1)
            continue;

        g_autofree char *text = g_strdup_printf("×%d", wire->load);
        MvPoint size = {mv_painter_set_text(painter, text, labeller->size, true) + 6,
                        labeller->size * 1.35};
        MvRect place;
        if (mv_place_on_route(labeller, &wire->route, (MvLabelRange){0.2, 0.5, 1}, size, &place)) {
            mv_painter_box(painter, place, 3, palette->shared_link, palette->shared_link, 1);
            mv_painter_draw_text(painter, mv_rect_centre(place), 0.5, palette->ink);
        }
    }
    for (guint i = 0; i < wires->len && wires->len <= 4 * MAX_NUMBERED_LINKS; i++)
        if (g_array_index(wires, MvWire, i).load > 1)
            take_band(labeller, &g_array_index(wires, MvWire, i));
}

static char *steps_text(uint64_t steps)
{
    GString *text = g_string_new(NULL);
    int numbers[MV_MAX_NUMBERED_STEPS];
    int n = 0;

    for (int step = 1; step <= MV_MAX_NUMBERED_STEPS; step++)
        if ((steps >> (step - 1) & 1) != 0)
            numbers[n++] = step;
    mv_append_number_set(text, numbers, n);
    return g_string_free(text, FALSE);
}

static bool is_numbered(const MvWire *wire)
{
    return wire->use.steps != 0 && !wire->is_hidden;
}

void mv_label_earlier_steps(const MvLabeller *labeller)
{
    const GArray *wires = labeller->wiring->wires;
    int n_numbered = 0;

    for (guint i = 0; i < wires->len; i++)
        n_numbered += is_numbered(&g_array_index(wires, MvWire, i));
    for (guint i = 0; i < wires->len && n_numbered <= MAX_NUMBERED_LINKS; i++) {
        const MvWire *wire = &g_array_index(wires, MvWire, i);
        g_autofree char *text = is_numbered(wire) ? steps_text(wire->use.steps) : NULL;
        if (text == NULL || g_utf8_strlen(text, -1) > MAX_STEPS_LENGTH)
            continue;

        double height = round(labeller->size * 1.4);
        double width =
            mv_painter_set_text(labeller->painter, text, labeller->size, true) + height / 2;
        MvRect place;
        if (mv_place_on_route(labeller, &wire->route, middle, (MvPoint){MAX(width, height), height},
                              &place))
            mv_draw_step_numbers(labeller->painter, text, place, labeller->size);
    }
}

void mv_label_root(const MvLabeller *labeller)
{
    const MvScene *scene = labeller->scene;
    int root = scene->playback->trace->root;
    if (root < 0)
        return;

    MvRect card = mv_scene_rect(scene, scene->layout->place_of[root] >> scene->level);
    MvRect place;
    mv_painter_set_text(labeller->painter, _("root"), labeller->size, false);
    if (mv_rects_overlap(card, scene->view.screen) &&
        mv_place_by_card(labeller, card, mv_painter_text_size(labeller->painter), &place))
        mv_painter_draw_text(labeller->painter, mv_rect_centre(place), 0.5,
                             mv_painter_palette(labeller->painter)->faint_ink);
}
