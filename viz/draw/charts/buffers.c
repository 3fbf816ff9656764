/* The buffers view: a row for each rank, and a column for each block of its buffers. */
#include "traces/playback/contents.h"
#include "viz/draw/cell.h"
#include "viz/draw/charts/box-labels.h"
#include "viz/draw/charts/chart.h"
#include "viz/draw/charts/samples.h"
#include "viz/draw/glyphs.h"
#include "viz/teaching/describe-message.h"
#include "viz/teaching/sources.h"

#define THINNEST 9.0

enum { MAX_SINGLE_ELEMENTS = 64, MAX_STRIPES = 16, MANY_RANKS = 4096, MAX_CELL_VALUES = 4 };

/* A program's buffers are not on record, so its one buffer is the messages that it has received. */
typedef struct {
    const MvPlayback *playback;
    MvSources *sources;
    uint32_t unit; /* the elements in a column */
    int64_t n_columns[MV_N_BUFFERS];
    double start[MV_N_BUFFERS];
    double width;
} Buffers;

typedef struct {
    const Buffers *buffers;
    MvPainter *painter;
    const MvFrame *frame;
    const MvView *view;
    int max_stripes;
    MvBoxLabels *labels;
} Drawing;

typedef struct {
    MvRect rect;
    int sources[MAX_STRIPES];
    int n_sources;
    bool is_new;
    MvPick pick;
} Block;

static bool is_receipt(const MvTrace *trace, MvAction action)
{
    return action.kind == MV_ACTION_RECEIVE &&
           !isnan(mv_trace_message(trace, action.index).received);
}

static void measure(Buffers *buffers, int rank)
{
    const MvPlayback *playback = buffers->playback;
    const MvTrace *trace = playback->trace;
    int64_t n_receipts = 0;

    for (uint32_t i = playback->first_action[rank];
         !mv_trace_has_buffers(trace) && i < playback->first_action[rank + 1]; i++)
        n_receipts += is_receipt(trace, playback->actions[i]);
    for (int buffer = 0; buffer < MV_N_BUFFERS; buffer++)
        buffers->n_columns[buffer] =
            MAX(buffers->n_columns[buffer], !mv_trace_has_buffers(trace) && buffer == MV_INPUT
                                                ? n_receipts
                                                : mv_trace_rank(trace, rank)->shape.size[buffer]);
}

static void *create(const MvPlayback *playback, MvViewKind view)
{
    Buffers *buffers = g_new0(Buffers, 1);
    int64_t *n = buffers->n_columns;

    buffers->playback = playback;
    buffers->sources = mv_sources_new(playback);
    for (int rank = 0; rank < playback->trace->n_ranks; rank++)
        measure(buffers, rank);

    int64_t n_elements = n[MV_INPUT] + n[MV_RESULT] + n[MV_SCRATCH];
    buffers->unit = n_elements > MAX_SINGLE_ELEMENTS ? playback->grain : 1;

    double gap = MAX(0.3, 0.025 * (double)n_elements / buffers->unit);
    for (int buffer = 0; buffer < MV_N_BUFFERS; buffer++) {
        n[buffer] /= buffers->unit;
        buffers->start[buffer] = buffers->width + (buffers->width > 0 ? gap : 0);
        buffers->width =
            n[buffer] > 0 ? buffers->start[buffer] + (double)n[buffer] : buffers->width;
    }
    buffers->width = MAX(buffers->width, 1);
    return buffers;
}

static void free_buffers(void *self)
{
    mv_sources_free(((Buffers *)self)->sources);
    g_free(self);
}

static MvStage stage(void *self, const MvFrame *frame)
{
    const Buffers *buffers = self;
    int n_ranks = buffers->playback->trace->n_ranks;

    return (MvStage){{0, 0, buffers->width, n_ranks},
                     .is_chart = true,
                     .margins = mv_chart_margins(n_ranks),
                     .largest = {150, 64},
                     .widest = 150};
}

static MvPoint locate(void *self, int rank, const MvFrame *frame)
{
    return (MvPoint){0.5, rank + 0.5};
}

/* A stripe for each source, with its number where there is room, since colour is only one cue. */
static void draw_block(const Drawing *drawing, const Block *block, const char *text)
{
    MvPainter *painter = drawing->painter;
    const MvPalette *palette = mv_painter_palette(painter);
    MvRect rect = block->rect;
    int n_ranks = drawing->buffers->playback->trace->n_ranks;
    double stripe = mv_rect_width(rect) / MAX(block->n_sources, 1);
    bool is_numbered = mv_rect_height(rect) >= 42 && stripe >= (n_ranks <= 10 ? 14 : 21) &&
                       block->n_sources <= 8 && n_ranks <= 100;
    char number[MV_NUMBER_TEXT_SIZE];

    if (block->n_sources == 0)
        mv_painter_rect(painter, rect,
                        mv_colour_mix(palette->paper, palette->edge, text != NULL ? 0.5 : 0.18));
    for (int i = 0; i < block->n_sources; i++) {
        double left = rect.left + i * stripe;

        mv_painter_rect(painter, (MvRect){left, rect.top, left + stripe, rect.bottom},
                        mv_rank_fill(palette, block->sources[i], n_ranks));
        if (is_numbered) {
            mv_format_integer(block->sources[i], number);
            mv_painter_set_text(painter, number, MV_SMALLEST_TEXT, false);
            mv_painter_draw_text(painter, (MvPoint){left + 3, rect.top + 10}, 0, palette->ink);
        }
    }
    if (block->n_sources > 0)
        mv_painter_note(painter, MV_LEGEND_SOURCE);
    if (block->is_new)
        mv_draw_new_frame(painter, rect);
    rect.top += is_numbered ? 16 : 0;
    if (text != NULL && mv_box_has_room_for_text(rect)) {
        mv_note_colons(painter, text);
        mv_box_labels_add(drawing->labels, g_strdup(text), rect);
    }
    mv_painter_add_hit_region(painter, block->rect, block->pick);
}

static MvRect rect_of(const Drawing *drawing, double column, int64_t row, int64_t n_columns,
                      int64_t n_rows)
{
    MvRect rect =
        mv_view_rect(drawing->view, (MvRect){column, (double)row, column + (double)n_columns,
                                             (double)(row + n_rows)});
    double gap = MIN(mv_rect_width(rect), mv_rect_height(rect)) >= 24 ? 1.5 : 0.5;

    return mv_rect_grow(rect, -gap);
}

static void draw_cell(const Drawing *drawing, MvLocation location, MvRect rect)
{
    const MvPlayback *playback = drawing->buffers->playback;
    const MvLocation *selected = drawing->frame->value;
    MvWrite write = mv_last_write(playback, location);
    Block block = {.rect = rect, .pick = mv_pick_rank(location.rank)};
    g_autofree char *text = NULL;

    if (write.action != MV_NEVER_WRITTEN) {
        MvRange range =
            mv_range((MvBuffer)location.buffer, location.position, drawing->buffers->unit);

        block.n_sources =
            mv_sources_find(drawing->buffers->sources, location, block.sources,
                            (int)CLAMP(mv_rect_width(rect) / 3, 1, drawing->max_stripes));
        block.is_new = write.action >= 0 && drawing->frame->moment.step > 0 &&
                       mv_action_step(playback->trace, playback->actions[write.action]) ==
                           drawing->frame->moment.step;
        block.pick = mv_pick_value(location);
        text = mv_box_has_room_for_text(block.rect)
                   ? mv_playback_range(playback, location.rank, location.before, &range,
                                       MAX_CELL_VALUES)
                   : g_strdup("");
    }
    draw_block(drawing, &block, text);
    if (selected != NULL && mv_same_location(*selected, location))
        mv_painter_outline(drawing->painter, mv_rect_grow(rect, 1), 2,
                           mv_painter_palette(drawing->painter)->accent, 3.5);
}

static void draw_buffers(const Drawing *drawing, int rank, int64_t n_rows)
{
    const Buffers *buffers = drawing->buffers;
    const MvShape *shape = &mv_trace_rank(buffers->playback->trace, rank)->shape;
    MvLocation location = mv_location(buffers->playback, rank, drawing->frame->moment, 0, 0);

    for (; location.buffer < MV_N_BUFFERS; location.buffer++) {
        double start = buffers->start[location.buffer];
        int64_t n = shape->size[location.buffer] / buffers->unit;
        MvChartRange columns = mv_chart_columns(drawing->view, start, n, THINNEST);

        for (int64_t i = columns.first; i < columns.end; i += columns.stride) {
            location.position = (uint32_t)i * buffers->unit;
            draw_cell(
                drawing, location,
                rect_of(drawing, start + (double)i, rank, MIN(columns.stride, n - i), n_rows));
        }
    }
}

static void draw_receipts(const Drawing *drawing, int rank, int64_t n_rows)
{
    const MvPlayback *playback = drawing->buffers->playback;
    const MvFrame *frame = drawing->frame;
    MvChartRange columns =
        mv_chart_columns(drawing->view, 0, drawing->buffers->n_columns[0], THINNEST);
    uint32_t end = mv_playback_next_action(playback, rank, frame->moment);
    int64_t column = -1;

    for (uint32_t i = playback->first_action[rank]; i < end && column < columns.end; i++) {
        uint32_t index = playback->actions[i].index;
        if (!is_receipt(playback->trace, playback->actions[i]) || ++column < columns.first ||
            column % columns.stride != 0)
            continue;

        MvMessage message = mv_trace_message(playback->trace, index);
        Block block = {rect_of(drawing, (double)column, rank, columns.stride, n_rows),
                       {message.from},
                       1,
                       (int)message.step == frame->moment.step,
                       mv_pick_message(index)};
        g_autofree char *text = mv_box_has_room_for_text(block.rect)
                                    ? mv_playback_payload(playback, index, MAX_CELL_VALUES)
                                    : NULL;

        draw_block(drawing, &block, text);
        if (mv_is_marked(frame->marks, index))
            mv_draw_styled_frame(drawing->painter, mv_rect_grow(block.rect, 1),
                                 (MvArrowStyle){.marked = true});
    }
}

/* An arrow leaves the middle of its first block by the side that faces its other end. */
static MvPoint end_of(const Buffers *buffers, uint32_t range_index, int rank, int other)
{
    const MvRange *range = mv_trace_range(buffers->playback->trace, range_index);
    uint32_t position = range->offset;

    if (range->count > 0)
        mv_range_piece(range, 0, &position);
    return (MvPoint){MIN(buffers->start[range->buffer] + floor((double)position / buffers->unit),
                         buffers->width - 1) +
                         0.8,
                     rank + (other > rank ? 0.8 : 0.2)};
}

static void draw_marks(const Drawing *drawing)
{
    const MvTrace *trace = drawing->buffers->playback->trace;

    for (guint i = 0; i < MIN(mv_frame_n_marks(drawing->frame), MV_MAX_DRAWN_MARKS); i++) {
        uint32_t index = g_array_index(drawing->frame->marks, uint32_t, i);
        MvMessage message = mv_trace_message(trace, index);

        mv_draw_chart_arrow(drawing->painter, drawing->view,
                            end_of(drawing->buffers, message.source, message.from, message.to),
                            end_of(drawing->buffers, message.target, message.to, message.from),
                            (MvArrowStyle){.via = message.via, .marked = true}, index);
    }
}

/* From the right: the name of a narrow buffer pushes the one before it aside. */
static void draw_headings(const Buffers *buffers, MvPainter *painter, const MvView *view)
{
    bool lists_receipts = !mv_trace_has_buffers(buffers->playback->trace);
    double limit = view->screen.right + 14;

    for (int buffer = MV_N_BUFFERS; buffer-- > 0;) {
        const char *name = lists_receipts ? _("Received") : mv_buffer_name((MvBuffer)buffer);
        double start = buffers->start[buffer];
        MvRect box =
            mv_chart_rect(view, (MvRect){start, 0, start + (double)buffers->n_columns[buffer], 0});
        if (mv_rect_width(box) <= 0)
            continue;

        double width = mv_painter_set_text(painter, name, MV_CHART_TEXT, true);
        double x =
            MIN(MAX(mv_rect_centre(box).x, view->screen.left + width / 2), limit - width / 2);
        double column = (x - view->origin.x) / view->pitch.x;

        mv_draw_heading(painter, view, column, column, 1, name, true);
        mv_draw_numbers(painter, view, start, buffers->n_columns[buffer], lists_receipts,
                        buffers->unit);
        limit = x - width / 2 - 10;
    }
}

static const char *caption_of(const Buffers *buffers)
{
    if (!mv_trace_has_buffers(buffers->playback->trace))
        return _(
            "A recording has no buffers, so these are the messages that each rank has received, "
            "in the colour of their sender.");
    if (buffers->n_columns[0] + buffers->n_columns[1] + buffers->n_columns[2] == 0)
        return _("This call moves no data.");
    return _("A block has the colour of each rank whose input is in it.");
}

static void draw(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view)
{
    const Buffers *buffers = self;
    const MvTrace *trace = buffers->playback->trace;
    const Drawing drawing = {buffers,
                             painter,
                             frame,
                             view,
                             trace->n_ranks > MANY_RANKS ? 4 : MAX_STRIPES,
                             mv_box_labels_new()};
    MvChartRange rows =
        mv_chart_rows(view, trace->n_ranks, mv_chart_thinnest(trace->n_ranks, THINNEST - 2));
    bool is_sample = rows.stride > 1 || (view->pitch.x < THINNEST && buffers->width > 1);
    g_autofree char *caption = g_strjoin(
        " ", caption_of(buffers), is_sample ? _("This is a sample; zoom in for all.") : NULL, NULL);

    mv_sources_renew(buffers->sources);
    mv_use_plain_states(painter);
    mv_draw_rows(painter, buffers->playback, frame, view, NULL, true);
    draw_headings(buffers, painter, view);
    mv_draw_caption(painter, frame, view, caption);
    mv_painter_begin_clip(painter, mv_rect_grow(view->screen, 2));
    for (int64_t row = rows.first; row < rows.end; row += rows.stride)
        (!mv_trace_has_buffers(trace) ? draw_receipts : draw_buffers)(
            &drawing, (int)row, MIN(rows.stride, trace->n_ranks - row));
    mv_box_labels_finish(drawing.labels, painter);
    if (mv_trace_has_buffers(trace))
        draw_marks(&drawing);
    mv_draw_guesses(painter, frame, view, 0.1 * buffers->width, 0.9 * buffers->width);
    mv_painter_end_clip(painter);
}

const MvFigureClass mv_buffers_figure = {create, free_buffers, stage, draw, locate, NULL};
