#include "viz/draw/graph/card-shape.h"

#include "analysis/text/narrate.h"
#include "traces/playback/contents.h"

#define NARROWEST_WITH_TEXT 16.0
#define LOWEST_WITH_TEXT 18.0
#define NARROWEST_WITH_HEADER 44.0
#define FOOTER_HEIGHT 11.0
#define NARROWEST_CELL 2.0
#define LOWEST_CELL 5.0
#define WIDEST_CELL 84.0
#define WIDEST_LONE_CELL 140.0
#define TALLEST_CELL 68.0

enum { MAX_LINES = 8 };

/* The header */

static void shape_header(MvScene *scene, MvPainter *painter)
{
    MvCardShape *shape = &scene->shape;
    char widest[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(scene->layout->n_places - 1, widest);
    shape->label_size =
        floor(CLAMP(MIN(scene->card.y * 0.22, scene->card.x * 0.16), MV_SMALLEST_TEXT,
                    20 * exp2(MAX(scene->frame->camera.zoom, 0))));
    shape->number_width = mv_painter_set_text(painter, widest, shape->label_size, true);
    shape->has_text = shape->number_width <= scene->card.x - 1;
    shape->is_narrow = scene->card.x < MAX(NARROWEST_WITH_HEADER, shape->number_width + 24);
    shape->padding = shape->is_narrow ? 1 : round(CLAMP(scene->card.y * 0.07, 2, 12));
    shape->header = round(shape->label_size * 1.25) + shape->padding;
    shape->footer = shape->is_narrow && scene->card.y >= shape->header + FOOTER_HEIGHT
                        ? FOOTER_HEIGHT
                        : shape->padding;
}

MvRect mv_card_body(const MvScene *scene, MvRect card)
{
    const MvCardShape *shape = &scene->shape;

    return (MvRect){card.left + shape->padding, card.top + shape->header,
                    card.right - shape->padding, card.bottom - shape->footer};
}

static double body_height(const MvScene *scene)
{
    return scene->card.y - scene->shape.header - scene->shape.footer;
}

/* A parent in a tree may be as wide as the ranks below it. */
static double widest_card(const MvScene *scene, int place)
{
    double room = (double)scene->layout->places[place].room;

    return scene->card.x + (room - 1) * scene->view.pitch.x;
}

/* Cards with cells */

static const MvColumns *columns_of(const MvScene *scene, bool is_compact, int rank)
{
    return is_compact ? &scene->layout->held_columns[rank] : &scene->layout->all_columns;
}

/* The size of a cell if the longest vector takes `n_lines`. */
static MvPoint fit_cells(const MvScene *scene, MvPoint needed, bool is_compact, int n_lines)
{
    const MvCardShape *shape = &scene->shape;
    int n_rows = scene->playback->cells->n_rows;
    MvPoint size = {scene->layout->all_columns.n > 1 ? WIDEST_CELL : WIDEST_LONE_CELL,
                    TALLEST_CELL};
    double magnification = exp2(MAX(scene->frame->camera.zoom, 0));

    size = (MvPoint){MAX(size.x * magnification, needed.x * 1.4),
                     MIN(size.y * magnification, body_height(scene) / (n_lines * n_rows))};
    for (int place = 0; place < scene->layout->n_places; place++) {
        int n = columns_of(scene, is_compact, scene->layout->places[place].rank)->n;
        double room = is_compact ? widest_card(scene, place) : scene->card.x;

        room -= 2 * shape->padding + shape->row_name_width;
        size.x = MIN(size.x, room / MAX((n + n_lines - 1) / n_lines, 1));
    }
    return (MvPoint){floor(size.x), floor(MIN(size.y, MAX(2 * size.x, 44)))};
}

/* The whole vector on one line is best. To keep the labels, a card may wrap it, or leave out the
 * pieces that its rank never holds. Cells that are twice as wide as their labels gain no more. */
static double score_of(const MvCells *cells, MvPoint size, MvPoint needed, bool is_compact,
                       int n_lines)
{
    double fit = MIN(size.x / needed.x, n_lines == 1 ? 2 : 1.2);
    bool has_labels = size.y >= needed.y && size.x > MV_NARROWEST_LABELLED_CELL &&
                      (mv_cells_combine(cells) || fit > 0.7);
    double worth = !has_labels ? 0.15 * MIN(size.x / 5, 1) * MIN(size.y / 10, 1)
                   : fit >= 1  ? fit + 0.3
                               : fit;

    return worth / sqrt(n_lines) * (is_compact ? 0.75 : 1);
}

static void choose_cells(MvScene *scene, MvPoint needed)
{
    MvCardShape *shape = &scene->shape;
    bool lists_blocks = !mv_cells_have_fixed_places(scene->playback->cells);
    double best = -1;

    for (int n_lines = 1; n_lines <= MAX_LINES; n_lines *= 2) {
        for (int is_compact = lists_blocks; is_compact <= 1; is_compact++) {
            MvPoint size = fit_cells(scene, needed, is_compact, n_lines);
            double score = score_of(scene->playback->cells, size, needed, is_compact, n_lines);

            if (score > best) {
                best = score;
                shape->cell = size;
                shape->is_compact = is_compact;
                shape->n_lines = n_lines;
            }
        }
    }
}

static double measure_row_names(const MvScene *scene, MvPainter *painter)
{
    const MvCells *cells = scene->playback->cells;
    double widest = 0;

    for (int row = 0; row < cells->n_rows && mv_cell_row_name(cells, row) != NULL; row++) {
        double width = mv_painter_set_text(painter, mv_cell_row_name(cells, row),
                                           scene->shape.label_size, false);

        widest = MAX(widest, width + scene->shape.padding + 1);
    }
    return widest;
}

static int cells_in_line(const MvScene *scene, int rank)
{
    int n = columns_of(scene, scene->shape.is_compact, rank)->n;

    return MAX((n + scene->shape.n_lines - 1) / scene->shape.n_lines, 1);
}

static void shape_cells(MvScene *scene, MvPainter *painter)
{
    const MvCells *cells = scene->playback->cells;
    MvCardShape *shape = &scene->shape;
    MvPoint needed = mv_cell_size_for_labels(painter, cells, scene->frame->labels, 0);

    needed = (MvPoint){MAX(needed.x + 2, 16), needed.y + 1};
    shape->row_name_width = measure_row_names(scene, painter);
    choose_cells(scene, needed);
    if (shape->row_name_width > 0 &&
        (shape->cell.x < needed.x || shape->cell.y < shape->label_size * 1.2)) {
        shape->row_name_width = 0;
        choose_cells(scene, needed);
    }
    shape->has_cells = shape->cell.x >= NARROWEST_CELL && shape->cell.y >= LOWEST_CELL;
    if (!shape->has_cells)
        return;

    double gap = mv_cell_gap(shape->cell);
    double narrowest = MIN(scene->card.x, MAX(shape->label_size * 6.5, shape->cell.y * 1.6));
    shape->style = mv_cell_style(painter, cells, scene->frame->labels,
                                 (MvPoint){shape->cell.x - gap, shape->cell.y - gap});
    shape->style.selected = scene->frame->value;
    scene->card.y = shape->header + shape->footer + shape->cell.y * shape->n_lines * cells->n_rows;
    for (guint i = 0; i < scene->nodes->len; i++) {
        MvNode *node = &g_array_index(scene->nodes, MvNode, i);
        double width =
            2 * shape->padding + shape->row_name_width +
            shape->cell.x * cells_in_line(scene, scene->layout->places[node->block].rank);

        node->rect =
            mv_rect_around(mv_rect_centre(node->rect), MAX(width, narrowest), scene->card.y);
    }
}

bool mv_card_cell(const MvScene *scene, int rank, int index, MvRect *rect)
{
    const MvCardShape *shape = &scene->shape;
    const MvColumns *columns = columns_of(scene, shape->is_compact, rank);
    int n_columns = scene->playback->cells->n_columns;
    int place = columns->place[index % n_columns];
    if (place < 0)
        return false;

    MvRect body = mv_card_body(scene, mv_scene_rect(scene, scene->layout->place_of[rank]));
    int in_line = cells_in_line(scene, rank);
    int line = index / n_columns * shape->n_lines + place / in_line;
    double spare = mv_rect_width(body) - shape->row_name_width - in_line * shape->cell.x;
    MvPoint corner = {round(body.left + shape->row_name_width + spare / 2) +
                          place % in_line * shape->cell.x,
                      round(body.top) + line * shape->cell.y};
    double gap = mv_cell_gap(shape->cell);

    *rect = (MvRect){corner.x + floor(gap / 2), corner.y + gap,
                     corner.x + shape->cell.x - ceil(gap / 2), corner.y + shape->cell.y};
    return true;
}

/* Cards with text: those of a program, or of too many ranks for cells */

static void shape_texts(MvScene *scene, MvPainter *painter)
{
    MvCardShape *shape = &scene->shape;
    double largest = floor(MAX(MIN(scene->card.y * 0.34, scene->card.x * 0.4), MV_SMALLEST_TEXT));

    shape->value_size = largest;
    for (guint i = 0; body_height(scene) >= MV_SMALLEST_TEXT && i < scene->nodes->len; i++) {
        MvNode *node = &g_array_index(scene->nodes, MvNode, i);
        double room = MIN(widest_card(scene, node->block), 8 * scene->view.pitch.x);
        double margins = 2 * shape->padding + 4;

        node->contents =
            mv_playback_contents(scene->playback, scene->layout->places[node->block].rank,
                                 scene->moment, MV_MAX_CARD_VALUES, &node->spent);

        double wanted = mv_painter_set_text_within(painter, node->contents, largest,
                                                   room * largest / MV_SMALLEST_TEXT);
        if (wanted + margins > room)
            shape->value_size = CLAMP(floor(largest * (room - margins) / wanted), MV_SMALLEST_TEXT,
                                      shape->value_size);
        node->rect = mv_rect_around(mv_rect_centre(node->rect),
                                    CLAMP(wanted + margins, scene->card.x, room), scene->card.y);
    }
}

void mv_shape_cards(MvScene *scene, MvPainter *painter)
{
    scene->shape = (MvCardShape){};
    if (scene->level > 0 || mv_scene_is_crowded(scene) || scene->card.x < NARROWEST_WITH_TEXT ||
        scene->card.y < LOWEST_WITH_TEXT)
        return;
    shape_header(scene, painter);
    if (scene->shape.has_text)
        (scene->playback->cells != NULL ? shape_cells : shape_texts)(scene, painter);
}
