#include "viz/draw/cell.h"

#include <string.h>

#define LARGEST_TEXT 28.0
#define SUBSCRIPT_SCALE 0.68
#define SMALLEST_WITH_SUBSCRIPT 15.0
#define TEXT_MARGIN 3.0 /* on both sides together */
#define NARROWEST_ABRIDGED 44.0
#define THINNEST_BAND 3.0

enum { MAX_CELL_VALUES = 4, SAMPLED_LABELS = 24 };

/* Boxes */

static MvColour empty_colour(const MvPalette *palette)
{
    return mv_colour_mix(palette->paper, palette->edge, 0.26);
}

/* A light tint keeps the label readable, and a strong edge tells the hue. The edge is at the bottom
 * of an upright band, and at the left of any other. */
static void draw_band(MvPainter *painter, MvRect band, bool is_upright, MvColour colour,
                      bool is_spent)
{
    MvColour paper = mv_painter_palette(painter)->paper;
    double length = is_upright ? mv_rect_height(band) : mv_rect_width(band);
    double edge = length >= 16 ? round(CLAMP(length / 8, 3, 6)) : 0;
    double strength = is_spent ? 0.3 : 1;

    mv_painter_rect(painter, band,
                    mv_colour_mix(paper, colour, (edge > 0 ? 0.32 : 0.65) * strength));
    if (is_upright)
        band.top = band.bottom - edge;
    else
        band.right = band.left + edge;
    if (edge > 0)
        mv_painter_rect(painter, band, mv_colour_mix(paper, colour, strength));
}

/* What a box shows. Without bands, `ranks` has one rank at most. */
typedef struct {
    uint64_t ranks;
    int n_ranks;
    bool has_bands;
    bool is_upright;
} Fill;

/* Where bands would be too thin to see, neighbours share one. */
static void draw_bands(MvPainter *painter, MvRect rect, Fill fill, bool is_spent)
{
    double width = (fill.is_upright ? mv_rect_width(rect) : mv_rect_height(rect)) / fill.n_ranks;

    for (int first = 0, end = 1; first < fill.n_ranks; first = end++) {
        if ((fill.ranks & mv_rank_bit(first)) == 0)
            continue;
        while (end < fill.n_ranks && (fill.ranks & mv_rank_bit(end)) != 0 &&
               (end - first) * width < THINNEST_BAND)
            end++;

        double start = MIN(first * width, end * width - 1);
        MvRect band =
            fill.is_upright
                ? (MvRect){rect.left + start, rect.top, rect.left + end * width, rect.bottom}
                : (MvRect){rect.left, rect.top + start, rect.right, rect.top + end * width};
        draw_band(painter, band, fill.is_upright, mv_rank_colour(first, fill.n_ranks), is_spent);
    }
}

static void draw_box(MvPainter *painter, MvRect rect, Fill fill, MvCell look)
{
    const MvPalette *palette = mv_painter_palette(painter);
    bool is_large = MIN(mv_rect_width(rect), mv_rect_height(rect)) >= 20;

    if (fill.has_bands || fill.ranks == 0)
        mv_painter_rect(painter, rect, empty_colour(palette));
    if (fill.has_bands)
        draw_bands(painter, rect, fill, look.is_spent);
    else if (fill.ranks != 0)
        draw_band(painter, rect, true, mv_rank_colour(__builtin_ctzll(fill.ranks), fill.n_ranks),
                  look.is_spent);
    if (look.is_new)
        mv_painter_outline(painter, mv_rect_grow(rect, is_large ? 1 : 0), 0, palette->ink,
                           is_large ? 2 : 1);
}

void mv_draw_sample_cell(MvPainter *painter, MvRect rect, uint64_t contributors, bool has_bands,
                         bool is_level, MvCell look)
{
    draw_box(painter, rect, (Fill){contributors, 4, has_bands, !is_level}, look);
}

/* An algorithm may use one location for several pieces in turn. */
static bool is_selected(const MvCellStyle *style, MvLocation location)
{
    const MvPlayback *playback = style->cells->playback;

    return style->selected != NULL && mv_same_location(*style->selected, location) &&
           mv_last_write(playback, *style->selected).action ==
               mv_last_write(playback, location).action;
}

static MvLegendItem meaning_of_colours(const MvCellStyle *style, bool is_scattered)
{
    if (style->cells->kind == MV_VECTOR_NEWS)
        return MV_LEGEND_NEWS;
    if (mv_cells_combine(style->cells))
        return style->has_upright_bands ? MV_LEGEND_BANDS : MV_LEGEND_LEVEL_BANDS;
    return is_scattered ? MV_LEGEND_DESTINATION : MV_LEGEND_SOURCE;
}

void mv_draw_cell_box(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect)
{
    const MvCells *cells = style->cells;
    int n_ranks = cells->playback->trace->n_ranks;

    if (cell.holding == NULL) {
        draw_box(painter, rect, (Fill){}, cell);
        return;
    }

    /* All of a scatter's blocks come from the root, so that would not tell them apart. */
    bool is_scattered = cells->kind == MV_VECTOR_SCATTERED && !cell.holding->is_wrong;
    int destination = mv_cells_piece(cells, cell.holding->piece)->destination;
    uint64_t ranks =
        is_scattered && destination >= 0 ? mv_rank_bit(destination) : cell.holding->contributors;
    draw_box(painter, rect,
             (Fill){ranks, n_ranks, mv_cells_combine(cells), style->has_upright_bands}, cell);
    mv_painter_note(painter, meaning_of_colours(style, is_scattered));
    if (cell.is_new)
        mv_painter_note(painter, MV_LEGEND_NEW);
    if (cell.is_spent)
        mv_painter_note(painter, MV_LEGEND_SPENT);
    if (cell.holding->is_wrong) {
        mv_painter_outline(painter, mv_rect_grow(rect, 1), 2, mv_painter_palette(painter)->wrong,
                           3);
        mv_painter_note(painter, MV_LEGEND_WRONG_VALUE);
    }
    if (is_selected(style, cell.holding->location))
        mv_painter_outline(painter, mv_rect_grow(rect, 2), 3, mv_painter_palette(painter)->mark, 3);
}

/* Labels */

static double subscript_size(double size)
{
    return MAX(floor(size * SUBSCRIPT_SCALE), MV_SMALLEST_TEXT);
}

static bool has_subscripts(const MvCells *cells, MvLabels labels)
{
    return labels == MV_LABELS_NAMES && cells->kind != MV_VECTOR_COPIED &&
           cells->kind != MV_VECTOR_SCATTERED && cells->kind != MV_VECTOR_ADDRESSED &&
           cells->kind != MV_VECTOR_NEWS;
}

static double subscript_width(MvPainter *painter, const MvCellName *name, double size)
{
    return *name->subscript != '\0'
               ? mv_painter_set_text(painter, name->subscript, subscript_size(size), false)
               : 0;
}

static double label_width(MvPainter *painter, const MvCells *cells, MvLabels labels, MvCell cell,
                          double size)
{
    if (labels == MV_LABELS_NUMBERS) {
        g_autofree char *values = mv_cell_values(cells, cell, MAX_CELL_VALUES);

        return mv_painter_set_text(painter, values, size, mv_cell_is_full(cells, cell));
    }

    MvCellName name = mv_cell_name(cells, cell);
    return subscript_width(painter, &name, size) +
           mv_painter_set_text(painter, name.base, size, mv_cell_is_full(cells, cell));
}

/* Values and sets of ranks grow as the steps go, so a few of the latest stand for all. */
static MvCell find_longest(const MvCells *cells, MvLabels labels)
{
    int n_ranks = cells->playback->trace->n_ranks;
    const int ranks[] = {0, n_ranks / 2, n_ranks - 1, MAX(cells->playback->trace->root, 0)};
    MvCell longest = {};
    glong most = -1;

    for (size_t k = 0; k < G_N_ELEMENTS(ranks); k++) {
        const GArray *holdings = cells->holdings[ranks[k]];

        for (int i = (int)holdings->len - 1; i >= 0; i -= 1 + (int)holdings->len / SAMPLED_LABELS) {
            MvCell cell = {.holding = &g_array_index(holdings, MvHolding, i)};
            g_autofree char *text = mv_cell_text(cells, cell, labels);

            if (g_utf8_strlen(text, -1) > most) {
                most = g_utf8_strlen(text, -1);
                longest = cell;
            }
        }
    }
    return longest;
}

static double smallest_text(const MvCells *cells, MvLabels labels)
{
    return has_subscripts(cells, labels) ? SMALLEST_WITH_SUBSCRIPT : MV_SMALLEST_TEXT;
}

double mv_smallest_cell_text(const MvCellStyle *style)
{
    return smallest_text(style->cells, style->labels);
}

/* In heights of the text. */
static double cell_height(const MvCells *cells, MvLabels labels)
{
    return has_subscripts(cells, labels) ? 1.3 : 1.2;
}

MvPoint mv_cell_size_for_label(MvPainter *painter, const MvCellStyle *style, MvCell cell)
{
    double width = cell.holding != NULL
                       ? label_width(painter, style->cells, style->labels, cell, style->text_size)
                       : 0;

    return (MvPoint){ceil(width + TEXT_MARGIN + 1),
                     ceil(style->text_size * cell_height(style->cells, style->labels))};
}

MvPoint mv_cell_size_for_labels(MvPainter *painter, const MvCells *cells, MvLabels labels,
                                double text_size)
{
    MvCellStyle style = {.cells = cells, .labels = mv_settle_labels(labels, cells->playback)};

    style.text_size = MAX(text_size, mv_smallest_cell_text(&style));
    return mv_cell_size_for_label(painter, &style, find_longest(cells, style.labels));
}

/* Level bands run on from cell to cell, which is calmer. But a thin one would read as a minus sign.
 */
static bool are_bands_upright(const MvCells *cells, MvPoint size)
{
    return size.x > size.y && (size.x > 2 * size.y || size.y < 9 * cells->playback->trace->n_ranks);
}

MvCellStyle mv_cell_style(MvPainter *painter, const MvCells *cells, MvLabels labels, MvPoint size)
{
    MvCellStyle style = {.cells = cells,
                         .labels = mv_settle_labels(labels, cells->playback),
                         .has_upright_bands = are_bands_upright(cells, size)};
    double smallest = smallest_text(cells, style.labels);

    if (size.y < smallest * cell_height(cells, style.labels) || size.x < MV_NARROWEST_LABELLED_CELL)
        return style;

    MvCell longest = find_longest(cells, style.labels);
    style.text_size = floor(CLAMP(MIN(MAX(size.y * 0.58, MIN(size.y * 0.74, 18)), size.x * 0.6),
                                  smallest, LARGEST_TEXT));
    while (style.text_size > smallest && longest.holding != NULL) {
        double width = label_width(painter, cells, style.labels, longest, style.text_size);
        double room = size.x * 0.88 - TEXT_MARGIN;

        if (width <= room)
            break;
        style.text_size =
            MAX(MIN(floor(style.text_size * room / width), style.text_size - 1), smallest);
    }
    return style;
}

static void note_name(MvPainter *painter, const MvCells *cells, MvCell cell, const MvCellName *name)
{
    if (cells->kind == MV_VECTOR_ADDRESSED)
        mv_painter_note(painter, MV_LEGEND_ADDRESS);
    else if (mv_cells_combine(cells) && *name->subscript != '\0')
        mv_painter_note(painter, MV_LEGEND_SUBSCRIPT);
    else if (g_str_has_prefix(name->base, "Σ"))
        mv_painter_note(painter, MV_LEGEND_SUM);
    else if (g_str_has_prefix(name->base, "Π"))
        mv_painter_note(painter, MV_LEGEND_PRODUCT);
}

static void draw_name(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect,
                      MvColour colour)
{
    const MvCells *cells = style->cells;
    MvCellName name = mv_cell_name(cells, cell);
    double size = style->text_size;
    double room = mv_rect_width(rect) - TEXT_MARGIN;
    double tail = subscript_width(painter, &name, size);
    double head = mv_painter_set_text(painter, name.base, size, mv_cell_is_full(cells, cell));

    /* In a reduction, the letter alone still names the piece. Among small cells, that is enough for
     * one that is spent. */
    bool is_brief = head + tail > room ||
                    (cell.is_spent && cells->n_columns > 4 && size <= SMALLEST_WITH_SUBSCRIPT + 2);
    if (is_brief && mv_cells_combine(cells) && cells->kind != MV_VECTOR_NEWS) {
        name = mv_piece_letter(cells, cell.holding->piece);
        head = mv_painter_set_text(painter, name.base, size, mv_cell_is_full(cells, cell));
        tail = 0;
    }
    if (head + tail > room)
        return;

    MvPoint joint = {mv_rect_centre(rect).x + (head - tail) / 2,
                     mv_rect_centre(rect).y - (tail > 0 ? size * 0.13 : 0)};
    note_name(painter, cells, cell, &name);
    mv_painter_draw_text(painter, joint, 1, colour);
    if (subscript_width(painter, &name, size) > 0)
        mv_painter_draw_text(painter, (MvPoint){joint.x, joint.y + size * 0.33}, 0, colour);
}

/* The style's size suits the usual values, and one of them may be longer. */
static bool shrink_values(MvPainter *painter, const MvCellStyle *style, const char *values,
                          MvPoint room, bool is_string)
{
    if (room.x < NARROWEST_ABRIDGED || (strchr(values, ':') != NULL && !is_string))
        return false;
    mv_painter_fit_text(painter, values, room, style->text_size, MV_SMALLEST_TEXT, is_string);
    return true;
}

void mv_note_colons(MvPainter *painter, const char *values)
{
    if (strchr(values, ':') != NULL)
        mv_painter_note(painter, MV_LEGEND_COLON);
}

/* A piece that is too long shows fewer of its values. A string is wrapped, or loses its end. */
static void draw_values(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect,
                        MvColour colour)
{
    MvPoint room = {mv_rect_width(rect) - TEXT_MARGIN, mv_rect_height(rect)};
    bool is_string = style->cells->playback->trace->values.element.type == MV_TYPE_STRING;

    for (uint32_t most = MAX_CELL_VALUES; most > 0; most /= 2) {
        g_autofree char *values = mv_cell_values(style->cells, cell, most);
        bool is_last_try = most == 1 || strchr(values, ':') == NULL;

        if (mv_painter_set_text(painter, values, style->text_size,
                                mv_cell_is_full(style->cells, cell)) > room.x) {
            if (!is_last_try)
                continue;
            if (!shrink_values(painter, style, values, room, is_string))
                return;
        }
        mv_note_colons(painter, values);
        mv_painter_draw_text(painter, mv_rect_centre(rect), 0.5, colour);
        return;
    }
}

void mv_draw_cell_label(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvColour colour =
        cell.is_spent ? mv_colour_mix(palette->faint_ink, palette->paper, 0.3) : palette->ink;

    /* It keeps off the strong edge, where there is room. */
    rect.bottom -= CLAMP(mv_rect_height(rect) - style->text_size * 1.2, 0, 3);
    if (cell.holding != NULL && style->text_size > 0)
        (style->labels == MV_LABELS_NUMBERS ? draw_values : draw_name)(painter, style, cell, rect,
                                                                       colour);
}

void mv_draw_cell(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect)
{
    mv_painter_begin_object(painter, (MvPoint){rect.left, rect.top}, cell.holding);
    mv_draw_cell_box(painter, style, cell, rect);
    mv_draw_cell_label(painter, style, cell, rect);
    mv_painter_end_object(painter);
}

MvPick mv_pick_cell(const MvCells *cells, MvCell cell, int rank)
{
    return cell.holding != NULL && mv_trace_has_buffers(cells->playback->trace) &&
                   cells->kind != MV_VECTOR_NEWS
               ? mv_pick_value(cell.holding->location)
               : mv_pick_rank(rank);
}
