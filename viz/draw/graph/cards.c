#include "viz/draw/graph/cards.h"

#include <string.h>

#include "analysis/text/narrate.h"
#include "traces/playback/contents.h"
#include "viz/draw/glyphs.h"
#include "viz/draw/graph/card-shape.h"

#define NARROWEST_ABRIDGED 36.0
#define NARROWEST_NAMED 50.0

enum { MAX_OPERAND_VALUES = 4 };

typedef struct {
    const MvScene *scene;
    MvPainter *painter;
    const MvNode *node;
    int rank;
    MvState state;
} Card;

/* The header */

static double chip_width(const MvCardShape *shape)
{
    return shape->number_width + round(shape->label_size * 0.6);
}

/* In a cube, a rank's bits say who its neighbours are. The one that this step flips is underlined.
 * Returns the width. */
static double draw_binary(const Card *card, MvPoint at, double room)
{
    const MvScene *scene = card->scene;
    char binary[33];

    mv_binary_label(card->rank, scene->layout->n_places, binary);
    if (!scene->layout->shows_bits ||
        (double)strlen(binary) *
                mv_painter_set_text(card->painter, "0", scene->shape.label_size, false) >
            room)
        return 0;

    double width = mv_painter_set_text(card->painter, binary, scene->shape.label_size, false);
    if (scene->dimension >= 0) {
        int end = (int)strlen(binary) - scene->dimension;

        mv_painter_underline(card->painter, end - 1, end);
    }
    mv_painter_note(card->painter, MV_LEGEND_BINARY);
    mv_painter_draw_text(card->painter, at, 0, mv_painter_palette(card->painter)->faint_ink);
    return width;
}

/* Among cells, the number stands on the rank's colour, which is the key to theirs. */
static void draw_number(const Card *card, MvRect chip)
{
    const MvScene *scene = card->scene;
    const MvPalette *palette = mv_painter_palette(card->painter);
    char decimal[MV_NUMBER_TEXT_SIZE];

    if (scene->shape.has_cells) {
        mv_painter_rounded_path(card->painter, chip, 4);
        mv_painter_fill(card->painter, mv_rank_fill(palette, card->rank, scene->layout->n_places));
    }
    mv_format_integer(card->rank, decimal);
    mv_painter_set_text(card->painter, decimal, scene->shape.label_size, true);
    mv_painter_draw_text(card->painter, mv_rect_centre(chip), 0.5, palette->ink);
}

/* A lone number that was just computed has its operands in the header, if they fit between `left`
 * and `right`. */
static void draw_operands(const Card *card, double left, double right, double y)
{
    const MvScene *scene = card->scene;
    const MvCellStyle *style = &scene->shape.style;
    if (!scene->shape.has_cells || style->labels != MV_LABELS_NUMBERS ||
        style->cells->n_columns > 1 || style->cells->n_rows > 1 ||
        scene->moment.phase != MV_PHASE_DONE)
        return;

    MvCell row[MV_MAX_CELLS];
    mv_cells_of_rank(style->cells, card->rank, scene->moment.step, row);
    if (!row[0].is_new)
        return;

    g_autofree char *result = NULL;
    g_autofree char *values = mv_cell_values(style->cells, row[0], MAX_OPERAND_VALUES);
    g_autofree char *operands = mv_playback_combination(
        scene->playback, card->rank, scene->moment.step, NULL, MAX_OPERAND_VALUES, &result);
    if (operands != NULL && g_str_equal(result, values) &&
        mv_painter_set_text(card->painter, operands, scene->shape.label_size, false) <=
            right - left)
        mv_painter_draw_text(card->painter, (MvPoint){right, y}, 1,
                             mv_painter_palette(card->painter)->ink);
}

/* A narrow card has its glyph at the bottom. */
static void draw_header(const Card *card)
{
    const MvCardShape *shape = &card->scene->shape;
    MvRect rect = card->node->rect;
    MvRect chip = {rect.left + shape->padding, rect.top + MAX(shape->padding - 1, 1),
                   rect.right - shape->padding, rect.top + shape->header - 1};

    if (shape->is_narrow) {
        draw_number(card, chip);
        if (shape->footer > shape->padding)
            mv_draw_glyph(card->painter, card->state,
                          (MvPoint){mv_rect_centre(rect).x, rect.bottom - shape->footer / 2}, 7);
        return;
    }

    double glyph = shape->label_size * 0.72;
    double y = mv_rect_centre(chip).y;
    double glyph_left = chip.right - glyph - 2;
    chip.right = chip.left + chip_width(shape);
    draw_number(card, chip);

    double bits = draw_binary(card, (MvPoint){chip.right + 4, y}, glyph_left - chip.right - 7);
    draw_operands(card, chip.right + bits + 12, glyph_left - 7, y);
    mv_draw_glyph(card->painter, card->state, (MvPoint){glyph_left + glyph / 2, y}, glyph);
}

/* Cells */

static void draw_row_names(const Card *card)
{
    const MvCardShape *shape = &card->scene->shape;
    const MvCells *cells = shape->style.cells;
    MvRect body = mv_card_body(card->scene, card->node->rect);

    if (shape->row_name_width == 0 && mv_cell_row_name(cells, 0) != NULL && cells->n_rows > 1)
        mv_painter_note(card->painter, MV_LEGEND_PREFIX_AND_TOTAL);
    else if (shape->row_name_width == 0 && cells->n_rows > 1)
        mv_painter_note(card->painter, MV_LEGEND_SECOND_ROW);
    for (int row = 0; shape->row_name_width > 0 && row < cells->n_rows; row++) {
        mv_painter_set_text(card->painter, mv_cell_row_name(cells, row), shape->label_size, false);
        mv_painter_draw_text(
            card->painter,
            (MvPoint){body.left + 1, body.top + (row + 0.5) * shape->n_lines * shape->cell.y + 1},
            0, mv_painter_palette(card->painter)->faint_ink);
    }
}

static void draw_cells(const Card *card)
{
    const MvScene *scene = card->scene;
    const MvCellStyle *style = &scene->shape.style;
    const MvCells *cells = style->cells;
    MvCell row[MV_MAX_CELLS];
    MvRect rect;

    mv_cells_at_moment(cells, card->rank, scene->moment, row);
    draw_row_names(card);
    for (int i = 0; i < mv_n_cells(cells); i++) {
        if (!mv_card_cell(scene, card->rank, i, &rect))
            continue;
        mv_draw_cell(card->painter, style, row[i], rect);
        mv_painter_add_hit_region(card->painter, rect, mv_pick_cell(cells, row[i], card->rank));
    }
}

/* Values as text */

/* Only the card under the pointer can be clicked, so only that one's values are looked up. */
static void add_value_hit_regions(const Card *card, MvRect body)
{
    const MvScene *scene = card->scene;
    const MvLocation *selected = scene->frame->value;
    g_autoptr(GArray) locations =
        mv_playback_locations(scene->playback, card->rank, scene->moment, MV_MAX_CARD_VALUES);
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

static void draw_contents(const Card *card)
{
    const MvScene *scene = card->scene;
    const MvPalette *palette = mv_painter_palette(card->painter);
    const char *text = card->node->contents;
    MvRect body = mv_card_body(scene, card->node->rect);
    MvPoint room = {mv_rect_width(body), mv_rect_height(body)};

    if (mv_painter_set_text_within(card->painter, text, scene->shape.value_size, room.x) > room.x) {
        if (room.x < NARROWEST_ABRIDGED)
            return;
        mv_painter_fit_text(card->painter, text, room, scene->shape.value_size, MV_SMALLEST_TEXT,
                            strchr(text, ':') != NULL ||
                                scene->playback->trace->values.element.type == MV_TYPE_STRING);
    }
    mv_note_colons(card->painter, text);
    mv_painter_draw_text(card->painter, mv_rect_centre(body), 0.5,
                         card->node->spent ? mv_colour_mix(palette->faint_ink, palette->paper, 0.1)
                                           : palette->ink);
    if (card->rank == scene->frame->hovered || card->rank == scene->frame->selected)
        add_value_hit_regions(card, body);
}

/* Cards, blocks and junctions */

static double corner_radius(const MvScene *scene)
{
    return MIN(MIN(scene->card.x, scene->card.y) * 0.13, 14);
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
    bool is_busy = card->state > MV_STATE_HOLDING && card->state != MV_STATE_FINISHED;

    if (mv_scene_is_crowded(scene)) {
        double size = MIN(mv_rect_width(rect), mv_rect_height(rect));

        mv_painter_note(card->painter, mv_legend_state(card->state));
        mv_painter_rect(card->painter, rect, block_fill(palette, card->state));
        if (size >= 12)
            mv_draw_glyph(card->painter, card->state, mv_rect_centre(rect), MIN(size * 0.58, 14));
        return;
    }
    if (!scene->shape.has_text) {
        mv_draw_swatch(card->painter, card->state, rect);
        return;
    }
    mv_painter_set_dash(card->painter, card->state == MV_STATE_MISSING ? (MvDash){4, 5} : MV_SOLID);
    mv_painter_box(card->painter, rect, corner_radius(scene), mv_state_fill(palette, card->state),
                   palette->state[card->state],
                   scene->card.y >= 56 && (is_busy || !scene->shape.has_cells) ? 2 : 1);
    mv_painter_set_dash(card->painter, MV_SOLID);
    draw_header(card);
    if (scene->shape.has_cells)
        draw_cells(card);
    else if (card->node->contents != NULL)
        draw_contents(card);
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
        mv_painter_note(painter, mv_legend_state(state));
        mv_painter_rect(painter, rect, block_fill(mv_painter_palette(painter), state));
        if (mv_rect_height(rect) >= 14)
            mv_draw_glyph(painter, state, mv_rect_centre(rect), 10);
        rect.top = rect.bottom;
    }
}

static void draw_ring(const MvScene *scene, MvPainter *painter, int rank, double line_width)
{
    MvRect rect = mv_scene_rect(scene, scene->layout->place_of[rank] >> scene->level);
    double gap = scene->shape.has_text && !scene->shape.is_narrow ? 3 : 1;

    if (!mv_rects_overlap(rect, scene->view.screen))
        return;
    mv_painter_rounded_path(painter, mv_rect_grow(rect, gap), corner_radius(scene) + gap);
    mv_painter_stroke(painter, mv_painter_palette(painter)->accent, line_width);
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
    mv_draw_junction(painter, rect, label != NULL ? 3 : height);
    if (label == NULL)
        mv_painter_note(painter, MV_LEGEND_EMPTY_CORNER);
    if (label == NULL || mv_rect_width(rect) < NARROWEST_NAMED || height < MV_SMALLEST_TEXT + 2)
        return;

    double size = MAX(floor(MIN(height * 0.42, scene->card.x * 0.18)), MV_SMALLEST_TEXT);
    mv_painter_fit_text(painter, label, (MvPoint){mv_rect_width(rect) - 4, height}, size, size,
                        false);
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
            draw_card(&(Card){scene, painter, node, rank, scene->states[rank]});
    }
    if (hovered >= 0)
        draw_ring(scene, painter, hovered, 1);
    if (selected >= 0)
        draw_ring(scene, painter, selected, 2.5);
}
