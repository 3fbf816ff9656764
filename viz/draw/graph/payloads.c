#include "viz/draw/graph/payloads.h"

#include "base/text.h"
#include "traces/playback/contents.h"
#include "viz/draw/graph/card-shape.h"
#include "viz/draw/graph/queues.h"

#define PADDING 2.0
#define LARGEST_TEXT 20.0
#define BOARDING 0.25 /* the part of a flight in which cells leave a card, or enter one */

enum {
    MAX_PAYLOADS = 160,
    MAX_LARGE_PAYLOADS = 32,
    MAX_PAYLOAD_VALUES = 8,
    MEASURED_CELLS = 8,
    FEW_RANKS = 9
};

/* In the order in which they are tried. A distant payload is small, and tied to its arrow. */
typedef enum { LARGE, SMALL, DISTANT, UNLABELLED, TINY, N_SIZES } Size;

typedef struct {
    Size size;
    MvPoint cell; /* with the gap after it */
    MvCellStyle style;
    double text_size;
} Look;

typedef struct {
    const MvArrow *arrow;
    int n_cells;
    char *text; /* if it has no cells */
    MvRect place;
    bool is_placed;
} Payload;

static void clear_payload(void *payload)
{
    g_free(((Payload *)payload)->text);
}

/* Among many crossing arcs, payloads wait for a zoom or for the pointer. */
static GArray *list_payloads(const MvScene *scene, const GArray *arrows)
{
    GArray *payloads = g_array_new(FALSE, FALSE, sizeof(Payload));
    bool is_crowded = scene->card.x < 60 && scene->layout->n_places > MV_FULL_DETAIL_RANKS &&
                      arrows->len > 0 && !g_array_index(arrows, MvArrow, 0).style.faded;
    MvCell carried[MV_MAX_CELLS];

    g_array_set_clear_func(payloads, clear_payload);
    for (guint i = 0; i < arrows->len; i++) {
        const MvArrow *arrow = &g_array_index(arrows, MvArrow, i);
        Payload payload = {.arrow = arrow};

        if (arrow->style.faded || arrow->style.is_guess ||
            (is_crowded && arrow->has_opposite &&
             mv_route_length(&arrow->route) > 3.5 * scene->view.pitch.x))
            continue;
        if (scene->playback->cells != NULL)
            payload.n_cells =
                mv_cells_of_message(scene->playback->cells, arrow->link.message, carried);
        if (payload.n_cells == 0)
            payload.text =
                mv_playback_payload(scene->playback, arrow->link.message, MAX_PAYLOAD_VALUES);
        if (payload.text == NULL ? scene->shape.has_cells : *payload.text != '\0')
            g_array_append_val(payloads, payload);
        else
            g_free(payload.text);
    }
    return payloads;
}

/* Room for the longest label that the frame's payloads have. If the cards have no room for labels,
 * a reduction's pieces get just their letters. */
static MvPoint labelled_cell(const MvLabeller *labeller, const MvCellStyle *style,
                             const GArray *payloads)
{
    const MvScene *scene = labeller->scene;
    MvPoint size = mv_cell_size_for_label(labeller->painter, style, (MvCell){});
    MvCell carried[MV_MAX_CELLS];

    size.x = size.y;
    if (scene->shape.style.text_size == 0 && style->labels == MV_LABELS_NAMES &&
        mv_cells_combine(style->cells))
        return size;
    for (guint i = 0; i < payloads->len; i++) {
        int n = mv_cells_of_message(
            style->cells, g_array_index(payloads, Payload, i).arrow->link.message, carried);

        for (int k = 0; k < n; k += 1 + n / MEASURED_CELLS)
            size.x = fmax(size.x,
                          mv_cell_size_for_label(labeller->painter, style, carried[n - 1 - k]).x);
    }
    return (MvPoint){MIN(size.x, MAX(scene->card.x, 60)), size.y};
}

static Look look_of(const MvLabeller *labeller, Size size, const GArray *payloads)
{
    const MvCardShape *shape = &labeller->scene->shape;
    double text_size = 0.8 * (shape->has_cells ? shape->style.text_size : shape->value_size);
    Look look = {size, size == TINY ? (MvPoint){5, 11} : (MvPoint){11, 17}, shape->style,
                 size == LARGE ? floor(CLAMP(text_size, MV_SMALLEST_TEXT, LARGEST_TEXT))
                               : MV_SMALLEST_TEXT};

    look.style.text_size = 0;
    look.style.selected = NULL;
    if (size < UNLABELLED && shape->has_cells) {
        MvPoint margin = size == LARGE ? (MvPoint){10, 6} : (MvPoint){3, 3};

        look.style.text_size = MAX(look.text_size, mv_smallest_cell_text(&shape->style));
        look.style.has_upright_bands |= look.style.labels == MV_LABELS_NUMBERS;
        look.cell = labelled_cell(labeller, &look.style, payloads);
        look.cell = (MvPoint){look.cell.x + margin.x, look.cell.y + margin.y};
    }
    return look;
}

static int cells_in_line(const Look *look, int n_cells)
{
    int longest = look->size < UNLABELLED ? 4 : look->size == UNLABELLED ? 8 : 16;
    int n_lines = (n_cells + longest - 1) / longest;

    return (n_cells + n_lines - 1) / n_lines;
}

/* Values that are too long give way to the size of the message. */
static MvPoint set_text(const MvLabeller *labeller, const Look *look, const Payload *payload)
{
    const double widest[] = {
        [LARGE] = 14, [SMALL] = 10, [DISTANT] = 10, [UNLABELLED] = 6, [TINY] = 3.5};
    double height = floor(look->text_size * 1.36);
    double width = mv_painter_set_text(labeller->painter, payload->text, look->text_size, false);

    if (width > widest[look->size] * look->text_size) {
        g_autofree char *bytes = mv_describe_bytes(
            mv_message_bytes(labeller->scene->playback->trace, payload->arrow->link.message));

        width = mv_painter_set_text(labeller->painter, bytes, look->text_size, false);
    }
    return (MvPoint){MAX(width + look->text_size * 0.6, height), height};
}

static MvPoint size_of(const MvLabeller *labeller, const Look *look, const Payload *payload)
{
    if (payload->text != NULL)
        return set_text(labeller, look, payload);

    int in_line = cells_in_line(look, payload->n_cells);
    int n_lines = (payload->n_cells + in_line - 1) / in_line;
    return (MvPoint){in_line * look->cell.x + 2 * PADDING + 1,
                     n_lines * look->cell.y + 2 * PADDING + 1};
}

/* On a route that two arrows share, a payload lies by its receiver. */
static MvLabelRange range_of(const Look *look, const MvArrow *arrow)
{
    double furthest = look->size == DISTANT ? 4 : 1;

    return arrow->style.shared ? (MvLabelRange){0.53, 0.76, furthest}
                               : (MvLabelRange){0.04, arrow->has_opposite ? 0.36 : 0.46, furthest};
}

/* At the last size, those that find no place are left out. */
static bool place_all(const MvLabeller *labeller, const Look *look, GArray *payloads, bool is_last)
{
    guint n_taken = labeller->taken->len;

    for (guint i = 0; i < payloads->len; i++) {
        Payload *payload = &g_array_index(payloads, Payload, i);

        payload->is_placed =
            mv_place_on_route(labeller, &payload->arrow->route, range_of(look, payload->arrow),
                              size_of(labeller, look, payload), &payload->place);
        if (!payload->is_placed && !is_last) {
            g_array_set_size(labeller->taken, n_taken);
            return false;
        }
    }
    return true;
}

static Look choose_look(const MvLabeller *labeller, GArray *payloads)
{
    Size size = payloads->len > MAX_LARGE_PAYLOADS        ? UNLABELLED
                : labeller->scene->nodes->len > FEW_RANKS ? SMALL
                                                          : LARGE;

    for (;; size++) {
        Look look = look_of(labeller, size, payloads);

        if (place_all(labeller, &look, payloads, size == N_SIZES - 1))
            return look;
    }
}

/* Where a cell is in the card of a rank, at the end of a step. */
static bool find_in_card(const MvScene *scene, int rank, int step, MvCell cell, MvRect *rect)
{
    MvCell row[MV_MAX_CELLS];

    mv_cells_of_rank(scene->playback->cells, rank, step, row);

    int index = mv_find_cell(scene->playback->cells, row, cell);
    return index >= 0 && mv_card_cell(scene, rank, index, rect);
}

/* Near either end of its way, a cell is between the payload and its place in that card. */
static MvRect board(const MvScene *scene, const MvMessage *message, MvCell cell, MvRect rect,
                    double way)
{
    bool is_leaving = way < BOARDING;
    MvRect home;

    if ((!is_leaving && way <= 1 - BOARDING) ||
        !find_in_card(scene, is_leaving ? message->from : message->to,
                      (int)message->step - is_leaving, cell, &home))
        return rect;
    return mv_rect_between(home, rect, (is_leaving ? way : 1 - way) / BOARDING);
}

/* `way` is how far the payload has flown, or NaN at rest. */
static void draw_cells(const MvLabeller *labeller, const Look *look, const Payload *payload,
                       MvRect place, double way)
{
    const MvScene *scene = labeller->scene;
    MvMessage message = mv_trace_message(scene->playback->trace, payload->arrow->link.message);
    int in_line = cells_in_line(look, payload->n_cells);
    MvCell carried[MV_MAX_CELLS];

    mv_cells_of_message(scene->playback->cells, payload->arrow->link.message, carried);
    for (int i = 0; i < payload->n_cells; i++) {
        int line = i / in_line;
        MvPoint corner = {round(place.left) + PADDING + 1 + i % in_line * look->cell.x,
                          round(place.top) + PADDING + 1 + line * look->cell.y};
        MvRect rect = {corner.x, corner.y, corner.x + look->cell.x - 1,
                       corner.y + look->cell.y - 1};
        bool is_home = way <= BOARDING / 2 || way >= 1 - BOARDING / 2;

        rect = isnan(way) ? rect : board(scene, &message, carried[i], rect, way);
        carried[i].is_new = way < BOARDING || way > 1 - BOARDING;
        mv_draw_cell(labeller->painter, is_home ? &scene->shape.style : &look->style, carried[i],
                     rect);
    }
}

/* A thin line shows whose payload it is, if it lies away from its arrow. */
static void tie_to_route(MvPainter *painter, MvRect place, const MvRoute *route)
{
    MvPoint centre = mv_rect_centre(place);
    MvRoute tie = mv_route_straight(centre, mv_route_nearest(route, centre));

    if (!mv_route_crosses(route, mv_rect_grow(place, 8)))
        mv_draw_route(painter, &tie, mv_painter_palette(painter)->faint_ink, 1);
}

static void draw_payload(const MvLabeller *labeller, const Look *look, const Payload *payload,
                         double way)
{
    MvPainter *painter = labeller->painter;
    const MvPalette *palette = mv_painter_palette(painter);
    const MvArrow *arrow = payload->arrow;
    MvRect place = payload->place;
    bool is_boarding = payload->text == NULL && (way < BOARDING || way > 1 - BOARDING);

    if (!isnan(way))
        place = mv_rect_around(mv_route_point(&arrow->route, way * mv_route_length(&arrow->route)),
                               mv_rect_width(place), mv_rect_height(place));
    if (!mv_rects_overlap(place, labeller->scene->view.screen) || way < 0 || way > 1)
        return;
    if (isnan(way))
        tie_to_route(painter, place, &arrow->route);
    if (!is_boarding)
        mv_painter_box(painter, place, payload->text != NULL ? mv_rect_height(place) * 0.4 : 4,
                       palette->paper, mv_arrow_colour(palette, arrow->style), 1);
    if (payload->text != NULL) {
        set_text(labeller, look, payload);
        mv_note_colons(painter, mv_painter_text(painter));
        mv_painter_draw_text(painter, mv_rect_centre(place), 0.5, palette->ink);
    } else {
        draw_cells(labeller, look, payload, place, way);
    }
    mv_painter_add_hit_region(painter, place, mv_pick_message(arrow->link.message));
}

/* Cells that have landed lie on their place in the card until the receiver has combined them. */
static double way_of(const MvScene *scene, const Payload *payload, GHashTable *turns)
{
    uint32_t index = payload->arrow->link.message;
    const double *turn = g_hash_table_lookup(turns, GUINT_TO_POINTER(index));

    if (scene->moment.phase == MV_PHASE_DONE ||
        (int)mv_trace_message(scene->playback->trace, index).step != scene->moment.step)
        return (double)NAN;
    if (scene->moment.phase == MV_PHASE_ARRIVED)
        return payload->text == NULL ? 1 : 2;
    return turn != NULL ? *turn : scene->frame->progress;
}

void mv_draw_payloads(const MvLabeller *labeller)
{
    const MvScene *scene = labeller->scene;

    g_array_set_size(scene->labels, 0);
    if (scene->level > 0 || scene->card.x < 16 || labeller->wiring->arrows->len > MAX_PAYLOADS)
        return;

    g_autoptr(GHashTable) turns = mv_draw_queues(labeller);
    g_autoptr(GArray) payloads = list_payloads(scene, labeller->wiring->arrows);
    Look look = choose_look(labeller, payloads);
    for (guint i = 0; i < payloads->len; i++) {
        const Payload *payload = &g_array_index(payloads, Payload, i);

        if (payload->is_placed) {
            g_array_append_val(scene->labels, payload->place);
            draw_payload(labeller, &look, payload, way_of(scene, payload, turns));
        }
    }
}
