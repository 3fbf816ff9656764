#include "viz/draw/graph/cards.h"

#include <string.h>

#include "analysis/text/narrate.h"
#include "traces/playback/contents.h"
#include "viz/draw/glyphs.h"

#define SMALLEST_TEXT 9.0
#define NARROWEST_WITH_TEXT 16.0
#define LOWEST_WITH_TEXT 22.0
#define NARROWEST_WITH_HEADER 38.0

enum { MAX_CARD_VALUES = 64 };

typedef struct {
    const MvScene *scene;
    MvPainter *painter;
    const MvNode *node;
    int rank;
    MvState state;
    int dimension; /* that this step crosses, or -1 */
} Card;

static bool has_text(const MvScene *scene)
{
    return scene->level == 0 && !mv_scene_is_crowded(scene) &&
           scene->card.x >= NARROWEST_WITH_TEXT && scene->card.y >= LOWEST_WITH_TEXT;
}

static double label_size(const MvScene *scene)
{
    return MAX(MIN(scene->card.y * 0.235, scene->card.x * 0.3), MIN(scene->card.x * 0.5, 12));
}

static double value_size(const MvScene *scene)
{
    return MAX(MIN(scene->card.y * 0.34, scene->card.x * 0.4), SMALLEST_TEXT + 1);
}

static double padding(const MvScene *scene)
{
    return scene->card.x < NARROWEST_WITH_HEADER ? 1 : scene->card.x * 0.07;
}

void mv_measure_cards(MvScene *scene, MvPainter *painter)
{
    for (guint i = 0; has_text(scene) && i < scene->nodes->len; i++) {
        MvNode *node = &g_array_index(scene->nodes, MvNode, i);
        const MvPlace *place = &scene->layout->places[node->block];
        double room = MIN((double)place->room, 8) * scene->view.pitch.x * 0.9;

        node->contents = mv_playback_contents(scene->playback, place->rank, scene->moment,
                                              MAX_CARD_VALUES, &node->spent);
        if (place->room > 1) {
            double wanted =
                mv_painter_set_text_within(painter, node->contents, value_size(scene), room) +
                2 * padding(scene) + 4;

            node->rect = mv_rect_around(mv_rect_centre(node->rect),
                                        CLAMP(wanted, scene->card.x, room), scene->card.y);
        }
    }
}

/* The bit that this step flips is underlined. Returns false if the label is wider than `room`. */
static bool take_binary(const Card *card, double size, double room)
{
    char binary[33];

    mv_binary_label(card->rank, card->scene->layout->n_places, binary);
    double width = mv_painter_set_text(card->painter, binary, size, false);
    if (width > room) {
        size = floor(size * room / width);
        if (size < SMALLEST_TEXT ||
            mv_painter_set_text(card->painter, binary, size, false) > room + 1)
            return false;
    }
    if (card->dimension >= 0) {
        int end = (int)strlen(binary) - card->dimension;

        mv_painter_underline(card->painter, end - 1, end);
    }
    return true;
}

static double draw_decimal(const Card *card, MvPoint at, double alignment, double room)
{
    char decimal[MV_NUMBER_TEXT_SIZE];
    double size = label_size(card->scene);

    mv_format_integer(card->rank, decimal);
    double width = mv_painter_set_text(card->painter, decimal, size, true);
    if (width > room && floor(size * room / width) >= SMALLEST_TEXT - 1)
        width = mv_painter_set_text(card->painter, decimal, size * room / width, true);
    if (width <= room + 1)
        mv_painter_draw_text(card->painter, at, alignment, mv_painter_palette(card->painter)->ink);
    return width;
}

/* After a combine, a card with room for it shows the operands, if the result is all that it holds.
 */
static double draw_operands(const Card *card, MvRect body)
{
    const MvScene *scene = card->scene;
    double size = MIN(mv_rect_height(body) * 0.3, label_size(scene) * 0.85);
    if (scene->moment.phase != MV_PHASE_DONE || size < SMALLEST_TEXT + 1 || scene->moment.step == 0)
        return 0;

    g_autofree char *result = NULL;
    g_autofree char *operands =
        mv_playback_combination(scene->playback, card->rank, scene->moment.step, NULL, 4, &result);
    if (operands == NULL || !g_str_equal(result, card->node->contents) ||
        mv_painter_set_text(card->painter, operands, size, false) > mv_rect_width(body))
        return 0;
    mv_painter_draw_text(card->painter, (MvPoint){mv_rect_centre(body).x, body.bottom - size * 0.7},
                         0.5, mv_painter_palette(card->painter)->faint_ink);
    return size * 1.15;
}

/* Only the card under the pointer can be clicked, so only that one's values are looked up. */
static void add_value_hit_regions(const Card *card, MvRect body)
{
    const MvScene *scene = card->scene;
    const MvLocation *selected = scene->frame->value;
    g_autoptr(GArray) locations =
        mv_playback_locations(scene->playback, card->rank, scene->moment, MAX_CARD_VALUES);
    const char *text = mv_painter_text(card->painter);
    const char *start = text;

    for (guint i = 0; i < locations->len; i++) {
        MvLocation location = g_array_index(locations, MvLocation, i);
        const char *quote = g_str_has_prefix(start, "“") ? strstr(start, "”") : NULL;
        const char *end = quote != NULL ? quote + strlen("”") : start + strcspn(start, ":");
        MvRect box = mv_painter_text_part(card->painter, mv_rect_centre(body), (int)(start - text),
                                          (int)(end - text));

        box.left -= 2;
        box.right += 2;
        mv_painter_add_hit_region(card->painter, locations->len == 1 ? body : box,
                                  mv_pick_value(location));
        if (selected != NULL && mv_same_location(*selected, location))
            mv_painter_outline(card->painter, box, 3, mv_painter_palette(card->painter)->mark, 2);
        start = end + (*end != '\0');
        start += g_str_has_prefix(start, "\u200b") ? strlen("\u200b") : 0;
    }
}

static void draw_contents(const Card *card, MvRect body)
{
    const MvPalette *palette = mv_painter_palette(card->painter);

    body.bottom -= draw_operands(card, body);
    mv_painter_fit_text(card->painter, card->node->contents,
                        (MvPoint){mv_rect_width(body), mv_rect_height(body)},
                        value_size(card->scene), SMALLEST_TEXT,
                        card->scene->card.x >= NARROWEST_WITH_HEADER &&
                            (strchr(card->node->contents, ':') != NULL ||
                             card->scene->playback->trace->values.element.type == MV_TYPE_STRING));
    mv_painter_draw_text(card->painter, mv_rect_centre(body), 0.5,
                         card->node->spent ? mv_colour_mix(palette->faint_ink, palette->paper, 0.1)
                                           : palette->ink);
    if (card->rank == card->scene->frame->hovered || card->rank == card->scene->frame->selected)
        add_value_hit_regions(card, body);
}

/* The rank, its binary label and the glyph head the card; the label goes below if it must. */
static void draw_wide_card(const Card *card, MvRect inside)
{
    MvPainter *painter = card->painter;
    const MvPalette *palette = mv_painter_palette(painter);
    double size = label_size(card->scene);
    double glyph = size * 0.78;
    double y = inside.top + size * 0.85;
    double left = inside.left +
                  draw_decimal(card, (MvPoint){inside.left, y}, 0, mv_rect_width(inside) - glyph) +
                  size * 0.4;

    mv_draw_glyph(painter, card->state, (MvPoint){inside.right - glyph / 2, y}, glyph);
    inside.top += size * 1.5;
    if (card->scene->card.x >= 62 && take_binary(card, size, inside.right - glyph * 1.25 - left)) {
        mv_painter_draw_text(painter, (MvPoint){left, y}, 0, palette->faint_ink);
    } else if (mv_rect_height(inside) >= 24 &&
               take_binary(card, size * 0.85, mv_rect_width(inside) + 2)) {
        mv_painter_draw_text(painter, (MvPoint){inside.left, inside.top + size * 0.3}, 0,
                             palette->faint_ink);
        inside.top += size * 0.8;
    }
    if (mv_rect_height(inside) >= SMALLEST_TEXT - 2)
        draw_contents(card, inside);
}

static void draw_narrow_card(const Card *card, MvRect inside)
{
    double x = mv_rect_centre(inside).x;
    bool has_contents = mv_rect_height(inside) >= 3 * SMALLEST_TEXT;
    double line = mv_rect_height(inside) / (has_contents ? 3 : 2);

    draw_decimal(card, (MvPoint){x, inside.top + line * 0.6}, 0.5, mv_rect_width(inside));
    if (has_contents)
        draw_contents(card, (MvRect){inside.left, inside.top + line * 1.1, inside.right,
                                     inside.bottom - line * 0.9});
    mv_draw_glyph(card->painter, card->state, (MvPoint){x, inside.bottom - line * 0.4},
                  MIN(line * 0.6, 9));
}

static double corner_radius(const MvScene *scene)
{
    return MIN(scene->card.x, scene->card.y) * 0.13;
}

static MvColour block_fill(const MvPalette *palette, MvState state)
{
    return mv_colour_mix(palette->paper, palette->state[state],
                         state == MV_STATE_WAITING ? 0.18 : 0.42);
}

static void draw_card(const Card *card)
{
    const MvScene *scene = card->scene;
    const MvPalette *palette = mv_painter_palette(card->painter);
    MvRect rect = card->node->rect;
    MvRect inside = {rect.left + padding(scene), rect.top + 1, rect.right - padding(scene),
                     rect.bottom - 2};

    if (mv_scene_is_crowded(scene)) {
        double size = MIN(mv_rect_width(rect), mv_rect_height(rect));

        mv_painter_rect(card->painter, rect, block_fill(palette, card->state));
        if (size >= 12)
            mv_draw_glyph(card->painter, card->state, mv_rect_centre(rect), MIN(size * 0.58, 14));
        return;
    }
    if (card->node->contents == NULL) {
        mv_draw_swatch(card->painter, card->state, rect);
        return;
    }
    mv_painter_set_dash(card->painter, card->state == MV_STATE_MISSING ? (MvDash){4, 5} : MV_SOLID);
    mv_painter_box(card->painter, rect, corner_radius(scene), mv_state_fill(palette, card->state),
                   palette->state[card->state], scene->card.x >= 70 ? 2 : 1);
    mv_painter_set_dash(card->painter, MV_SOLID);
    if (scene->card.x >= NARROWEST_WITH_HEADER)
        draw_wide_card(card, inside);
    else
        draw_narrow_card(card, inside);
}

/* A band for each state, in proportion, but never too thin to see. */
static void draw_block(const MvScene *scene, MvPainter *painter, const MvNode *node)
{
    MvMix mix = mv_scene_mix(scene, node->block);
    MvRect rect = node->rect;
    double n_ranks = 0;
    int n_states = 0;

    for (int state = 0; state < MV_N_STATES; state++) {
        n_ranks += mix.n_ranks[state];
        n_states += mix.n_ranks[state] > 0;
    }

    double thinnest = MIN(4, mv_rect_height(rect) / n_states);
    double shared = mv_rect_height(rect) - thinnest * n_states;
    for (MvState state = MV_N_STATES; state-- > 0;) {
        if (mix.n_ranks[state] == 0)
            continue;
        rect.bottom = rect.top + thinnest + shared * mix.n_ranks[state] / n_ranks;
        mv_painter_rect(painter, rect, block_fill(mv_painter_palette(painter), state));
        if (mv_rect_height(rect) >= 14)
            mv_draw_glyph(painter, state, mv_rect_centre(rect), 10);
        rect.top = rect.bottom;
    }
}

static void draw_ring(const MvScene *scene, MvPainter *painter, int rank, double line_width)
{
    MvRect rect = mv_scene_rect(scene, scene->layout->place_of[rank] >> scene->level);
    double gap = scene->card.x >= NARROWEST_WITH_HEADER ? 3 : 1;

    if (!mv_rects_overlap(rect, scene->view.screen))
        return;
    mv_painter_rounded_path(painter, mv_rect_grow(rect, gap), corner_radius(scene) + gap);
    mv_painter_stroke(painter, mv_painter_palette(painter)->accent, line_width);
}

static void draw_root_caption(const MvScene *scene, MvPainter *painter, int root)
{
    MvRect rect = mv_scene_rect(scene, scene->layout->place_of[root] >> scene->level);
    double size = MAX(label_size(scene) * 0.8, 11);

    if (!mv_rects_overlap(rect, scene->view.screen))
        return;
    mv_painter_set_text(painter, _("root"), size, false);
    mv_painter_draw_text(painter, (MvPoint){rect.left + 2, rect.top - size * 0.85}, 0,
                         mv_painter_palette(painter)->faint_ink);
}

/* A host or switch has its name on it; an empty corner of a cube is a dot. */
static void draw_junction(const MvScene *scene, MvPainter *painter, int junction)
{
    const MvPalette *palette = mv_painter_palette(painter);
    const char *label = scene->layout->places[junction].label;
    MvRect rect = mv_scene_rect(scene, junction);
    double height = mv_rect_height(rect);

    if (!mv_rects_overlap(rect, scene->view.screen))
        return;
    mv_painter_box(painter, rect, label != NULL ? 3 : height,
                   mv_colour_mix(palette->paper, palette->edge, 0.35), palette->edge, 1);
    if (label == NULL || mv_rect_width(rect) < NARROWEST_WITH_HEADER)
        return;
    mv_painter_fit_text(painter, label, (MvPoint){mv_rect_width(rect) - 4, height}, height * 0.5,
                        SMALLEST_TEXT, false);
    mv_painter_draw_text(painter, mv_rect_centre(rect), 0.5, palette->ink);
}

void mv_draw_nodes(const MvScene *scene, MvPainter *painter)
{
    int hovered = scene->frame->hovered;
    int selected = scene->frame->selected;

    for (int junction = scene->layout->n_places;
         mv_scene_has_junctions(scene) && junction < scene->layout->n_nodes; junction++)
        draw_junction(scene, painter, junction);
    for (guint i = 0; i < scene->nodes->len; i++) {
        const MvNode *node = &g_array_index(scene->nodes, MvNode, i);
        int rank = scene->layout->places[node->block << scene->level].rank;

        if (!mv_rects_overlap(node->rect, scene->view.screen))
            continue;
        mv_painter_add_hit_region(painter, mv_rect_grow(node->rect, 1), mv_pick_rank(rank));
        if (scene->level > 0)
            draw_block(scene, painter, node);
        else
            draw_card(&(Card){scene, painter, node, rank, scene->states[rank], scene->dimension});
    }
    if (scene->playback->trace->root >= 0)
        draw_root_caption(scene, painter, scene->playback->trace->root);
    if (hovered >= 0)
        draw_ring(scene, painter, hovered, 1);
    if (selected >= 0)
        draw_ring(scene, painter, selected, 2.5);
}
