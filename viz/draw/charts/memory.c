/* The memory view: each rank's logical vector as a row of cells. This step's messages are arrows
 * before the rows, and words after them. */
#include "base/text.h"
#include "viz/draw/charts/cell-rows.h"
#include "viz/draw/charts/step-arrows.h"
#include "viz/draw/glyphs.h"

#define WORDS_WIDTH 220.0
#define SMALLEST_WORDS 14.0
#define LARGEST_WORDS 18.0
#define NARROWEST_BESIDE_WORDS 56.0 /* a cell */

enum { MAX_ARROWS = 256, MAX_TRAVELLING_MESSAGES = 256 };

typedef struct {
    const MvCells *cells;
    const MvTrace *trace;
    MvPainter *painter;
    const MvFrame *frame;
    const MvView *view;
    MvCellStyle style;
    uint32_t first_message; /* of this step */
    uint32_t end_message;
} Drawing;

static void *create(const MvPlayback *playback, MvViewKind view)
{
    return playback->cells;
}

static void keep(void *self)
{
}

static double strip_width(const MvFrame *frame)
{
    return CLAMP(0.1 * frame->width, 40, 130);
}

static bool has_room_for_words(const MvCells *cells, const MvFrame *frame)
{
    MvRect margins = mv_chart_margins(cells->playback->trace->n_ranks);

    return frame->width - margins.left - margins.right - strip_width(frame) - WORDS_WIDTH >=
           NARROWEST_BESIDE_WORDS * MAX(mv_row_width(cells), 2);
}

static MvStage stage(void *self, const MvFrame *frame)
{
    const MvCells *cells = self;
    int n_ranks = cells->playback->trace->n_ranks;
    MvRect margins = mv_chart_margins(n_ranks);
    double widest = MAX(150, 280 / mv_row_width(cells));

    margins.left += strip_width(frame);
    margins.right += has_room_for_words(cells, frame) ? WORDS_WIDTH : 0;
    return (MvStage){{0, 0, mv_row_width(cells), n_ranks},
                     .is_chart = true,
                     .margins = margins,
                     .largest = {widest, 80},
                     .widest = widest};
}

static MvPoint locate(void *self, int rank, const MvFrame *frame)
{
    return (MvPoint){0.5, rank + 0.5};
}

/* Headings */

static const char *heading_of(const MvCells *cells, int row)
{
    if (cells->kind == MV_VECTOR_PREFIX)
        return row == 0 ? _("Prefix") : _("Total");
    if (row > 0)
        return _("Still to combine");
    switch (cells->kind) {
    case MV_VECTOR_SCATTERED:
        return _("Block for rank");
    case MV_VECTOR_GATHERED:
        return _("Block from rank");
    case MV_VECTOR_SHIFTED:
    case MV_VECTOR_ADDRESSED:
        return _("Blocks");
    case MV_VECTOR_NEWS:
        return _("Has heard from");
    default:
        return cells->n_columns > 1 ? _("Piece of the vector") : _("Vector");
    }
}

static MvCellName column_name(const MvCells *cells, int column)
{
    const MvPiece *piece = mv_cells_piece(cells, column);
    MvCellName name = mv_cell_name(cells, (MvCell){.holding = &(MvHolding){.piece = column}});

    if (cells->kind == MV_VECTOR_SCATTERED || cells->kind == MV_VECTOR_GATHERED)
        g_snprintf(name.base, sizeof name.base, "%d",
                   cells->kind == MV_VECTOR_SCATTERED ? piece->destination : piece->source);
    return name;
}

static void draw_headings(const Drawing *drawing)
{
    const MvCells *cells = drawing->cells;
    bool has_names = cells->n_columns > 1 && mv_cells_have_fixed_places(cells);

    for (int row = 0; row < cells->n_rows; row++) {
        double start = mv_cell_column(cells, row * cells->n_columns);
        MvChartRange columns = mv_chart_columns(drawing->view, start, cells->n_columns, 22);

        mv_draw_heading(drawing->painter, drawing->view, start, start + cells->n_columns, has_names,
                        heading_of(cells, row), true);
        for (int64_t i = columns.first; has_names && i < columns.end; i += columns.stride)
            mv_draw_heading(drawing->painter, drawing->view, start + (double)i,
                            start + (double)i + 1, 0, column_name(cells, (int)i).base, false);
    }
}

static const char *caption_of(const Drawing *drawing)
{
    const MvCells *cells = drawing->cells;

    if (cells->kind == MV_VECTOR_PREFIX && cells->n_rows > 1)
        return _("The prefix becomes the rank's result. The total is what it passes on.");
    if (mv_is_transpose(cells) && !drawing->frame->hides_future)
        return _("An alltoall is a transpose: each colour starts as a row and ends as a column.");
    return NULL;
}

/* Cells */

static bool is_travelling(const Drawing *drawing)
{
    return drawing->frame->moment.phase != MV_PHASE_DONE &&
           drawing->end_message - drawing->first_message <= MAX_TRAVELLING_MESSAGES;
}

static MvMoment end_of_step(const Drawing *drawing)
{
    return (MvMoment){drawing->frame->moment.step, MV_PHASE_DONE};
}

/* A block that the rank keeps no copy of leaves a gap as it travels. */
static void draw_rank(const Drawing *drawing, int rank)
{
    MvCell row[MV_MAX_CELLS];
    MvCell later[MV_MAX_CELLS];

    mv_get_row(drawing->cells, rank, drawing->frame->moment, row);
    if (is_travelling(drawing)) {
        mv_get_row(drawing->cells, rank, end_of_step(drawing), later);
        for (int i = 0; i < mv_n_cells(drawing->cells); i++)
            if (row[i].holding != NULL && mv_find_cell(drawing->cells, later, row[i]) < 0)
                row[i] = (MvCell){};
    }
    mv_draw_row(drawing->painter, &drawing->style, drawing->view, rank, row);
}

/* Cells that swap rows swing out to opposite sides, so that they pass each other. */
static void draw_travelling_cells(const Drawing *drawing, uint32_t index)
{
    const MvCells *cells = drawing->cells;
    const MvFrame *frame = drawing->frame;
    MvMessage message = mv_trace_message(drawing->trace, index);
    double progress = frame->moment.phase == MV_PHASE_IN_FLIGHT ? frame->progress : 1;
    double swing = (message.to > message.from ? 0.18 : -0.18) * sin(G_PI * progress);
    MvCell carried[MV_MAX_CELLS];
    MvCell sender[MV_MAX_CELLS];
    MvCell receiver[MV_MAX_CELLS];
    int n_carried = mv_message_arrived(&message) ? mv_cells_of_message(cells, index, carried) : 0;

    mv_get_row(cells, message.from, frame->moment, sender);
    mv_get_row(cells, message.to, end_of_step(drawing), receiver);
    for (int i = 0; i < n_carried; i++) {
        int source = MAX(mv_find_cell(cells, sender, carried[i]), 0);
        int target = mv_find_cell(cells, receiver, carried[i]);

        /* What comes from a higher rank is never part of the prefix. */
        if (target < 0 || (cells->kind == MV_VECTOR_PREFIX && message.from > message.to))
            target = source;

        MvPoint at =
            mv_point_between((MvPoint){mv_cell_column(cells, source), message.from},
                             (MvPoint){mv_cell_column(cells, target), message.to}, progress);
        MvRect rect = mv_cell_rect(
            drawing->view, (MvPoint){CLAMP(at.x + swing, 0, mv_row_width(cells) - 1), at.y});
        carried[i].is_new = true;
        if (mv_rects_overlap(rect, drawing->view->screen)) {
            mv_draw_cell(drawing->painter, &drawing->style, carried[i], rect);
            mv_painter_add_hit_region(drawing->painter, rect, mv_pick_message(index));
        }
    }
}

/* Messages */

/* Sets the fullest words that fit: what one message carries, or else only who sends.
 * `message` is -1 if there are several. */
static bool set_words(const Drawing *drawing, const int *senders, int n_senders, int64_t message)
{
    MvCell carried[MV_MAX_CELLS];
    int n = message >= 0 ? mv_cells_of_message(drawing->cells, (size_t)message, carried) : 0;
    g_autofree char *ranks = mv_list_ranks(senders, n_senders, G_MAXSIZE);
    g_autofree char *labels = mv_cells_text(drawing->cells, carried, n, drawing->frame->labels);
    g_autofree char *full = g_strdup_printf(_("%s from rank %s"), labels, ranks);
    g_autofree char *counted = g_strdup_printf(
        ngettext("%d piece from rank %s", "%d pieces from rank %s", (gulong)n), n, ranks);
    g_autofree char *bare =
        g_strdup_printf(ngettext("from rank %s", "from ranks %s", (gulong)n_senders), ranks);
    double size = floor(CLAMP(0.35 * drawing->view->pitch.y, SMALLEST_WORDS, LARGEST_WORDS));
    const char *choices[] = {full, counted, bare};

    for (guint i = n > 0 ? 0 : 2; i < G_N_ELEMENTS(choices); i++)
        if (mv_painter_set_text_within(drawing->painter, choices[i], size, WORDS_WIDTH) <=
            WORDS_WIDTH - 8)
            return true;
    return false;
}

static void draw_words(const Drawing *drawing, int rank)
{
    const MvView *view = drawing->view;
    MvPoint at = {view->screen.right + 14, mv_view_point(view, (MvPoint){0, rank + 0.5}).y};
    uint64_t senders = 0;
    uint32_t message = 0;
    int list[MV_MAX_CELL_RANKS];
    int n = 0;
    int n_messages = 0;

    for (uint32_t i = drawing->first_message; i < drawing->end_message; i++) {
        MvMessage candidate = mv_trace_message(drawing->trace, i);

        if (candidate.to == rank && mv_message_arrived(&candidate)) {
            senders |= mv_rank_bit(candidate.from);
            message = i;
            n_messages++;
        }
    }
    for (int sender = 0; sender < drawing->trace->n_ranks; sender++)
        if ((senders & mv_rank_bit(sender)) != 0)
            list[n++] = sender;
    if (n == 0 || at.y < view->screen.top || at.y > view->screen.bottom ||
        !set_words(drawing, list, n, n_messages == 1 ? (int64_t)message : -1))
        return;
    mv_painter_draw_text(drawing->painter, at, 0, mv_painter_palette(drawing->painter)->ink);
    mv_painter_add_hit_region(
        drawing->painter,
        (MvRect){at.x, at.y - 10, at.x + mv_painter_text_size(drawing->painter).x, at.y + 10},
        mv_pick_message(message));
}

static void draw_all_words(const Drawing *drawing, MvChartRange rows)
{
    const MvView *view = drawing->view;

    if (!has_room_for_words(drawing->cells, drawing->frame) ||
        view->pitch.y < SMALLEST_WORDS * 1.4 || drawing->first_message == drawing->end_message)
        return;
    mv_painter_set_text(drawing->painter, _("Receives"), MV_CHART_TEXT, true);
    mv_painter_draw_text(drawing->painter,
                         (MvPoint){view->screen.right + 14, mv_heading_y(view, 0)}, 0,
                         mv_painter_palette(drawing->painter)->ink);
    for (int64_t rank = rows.first; rank < rows.end; rank++)
        draw_words(drawing, (int)rank);
}

/* Returns false if it left some out. */
static bool draw_arrows(const Drawing *drawing, MvRect area)
{
    const MvFrame *frame = drawing->frame;
    MvView strip = mv_strip(drawing->view, area.left, area.right - 4);

    mv_painter_begin_clip(drawing->painter, mv_rect_grow(area, 2));
    bool has_all = mv_draw_step_arrows(drawing->painter, drawing->cells->playback, frame, &strip,
                                       frame->moment.step, MAX_ARROWS);
    mv_draw_marked_arrows(drawing->painter, drawing->trace, frame, &strip, 1,
                          frame->hides_future ? frame->moment.step : G_MAXINT);
    mv_draw_guesses(drawing->painter, frame, &strip, 0, 1);
    mv_painter_end_clip(drawing->painter);
    return has_all;
}

static void draw(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view)
{
    const MvCells *cells = self;
    const MvTrace *trace = cells->playback->trace;
    int step = frame->moment.step;
    const Drawing drawing = {cells,
                             trace,
                             painter,
                             frame,
                             view,
                             mv_row_style(painter, cells, frame, view->pitch),
                             trace->first_message[MIN(step, trace->last_step + 1)],
                             trace->first_message[MIN(step, trace->last_step) + 1]};
    MvChartRange rows = mv_chart_rows(view, trace->n_ranks, 0);
    MvView with_strip = *view;

    with_strip.screen.left -= strip_width(frame);
    mv_use_plain_states(painter);
    mv_draw_rows(painter, cells->playback, frame, &with_strip, NULL, true);
    draw_headings(&drawing);
    draw_all_words(&drawing, rows);
    mv_painter_begin_clip(painter, mv_rect_grow(view->screen, 3));
    for (int64_t rank = rows.first; rank < rows.end; rank++)
        draw_rank(&drawing, (int)rank);
    for (uint32_t i = drawing.first_message; is_travelling(&drawing) && i < drawing.end_message;
         i++)
        draw_travelling_cells(&drawing, i);
    mv_painter_end_clip(painter);

    bool has_all = draw_arrows(&drawing, (MvRect){with_strip.screen.left, view->screen.top,
                                                  view->screen.left, view->screen.bottom});
    const char *caption = has_all ? caption_of(&drawing) : _("Only some of the arrows are drawn.");
    if (caption != NULL)
        mv_draw_caption(painter, frame, view, caption);
}

const MvFigureClass mv_memory_figure = {create, keep, stage, draw, locate, NULL};
