/* The matrix view: what each rank has sent to each other so far, with the ranks host by host. */
#include <string.h>

#include "analysis/text/describe-program.h"
#include "base/text.h"
#include "viz/draw/charts/box-labels.h"
#include "viz/draw/charts/chart.h"
#include "viz/draw/charts/samples.h"

#define THINNEST 10.0
#define NARROWEST_WITH_TEXT 30.0
#define WIDEST_HOST_NAME 220.0

enum { SIDE = 256 };

typedef struct {
    int64_t bytes;
    int32_t n_messages;
    uint32_t latest; /* message */
} Bin;

/* The sums are kept for a square of bins around what is on screen. */
typedef struct {
    const MvPlayback *playback;
    const MvPlacement *placement; /* or NULL */
    double host_margin;           /* in pixels */
    int shift;                    /* A bin is 2 to this many ranks each way. */
    int64_t top;
    int64_t left;
    uint32_t n_summed; /* messages */
    Bin bins[SIDE][SIDE];
} Matrix;

static void *create(const MvPlayback *playback, MvViewKind view)
{
    Matrix *matrix = g_new0(Matrix, 1);

    matrix->playback = playback;
    matrix->placement = playback->trace->hosts != NULL ? playback->trace->placement : NULL;
    for (int host = 0; matrix->placement != NULL && host < matrix->placement->n_hosts; host++) {
        int rank = matrix->placement->ranks[matrix->placement->first_rank[host]];
        double n_letters = (double)g_utf8_strlen(mv_or_empty(playback->trace->hosts[rank]), -1);

        matrix->host_margin =
            CLAMP(0.7 * MV_CHART_TEXT * n_letters, matrix->host_margin, WIDEST_HOST_NAME);
    }
    return matrix;
}

static int place_of(const Matrix *matrix, int rank)
{
    return matrix->placement != NULL ? matrix->placement->index_of[rank] : rank;
}

static int rank_at(const Matrix *matrix, int64_t place)
{
    return matrix->placement != NULL ? matrix->placement->ranks[place] : (int)place;
}

static MvStage stage(void *self, const MvFrame *frame)
{
    const Matrix *matrix = self;
    int n = matrix->playback->trace->n_ranks;
    MvStage stage = {{0, 0, n, n}, true, true, mv_chart_margins(n), {96, 96}, 96};

    stage.margins.right += matrix->host_margin;
    return stage;
}

static MvPoint locate(void *self, int rank, const MvFrame *frame)
{
    return (MvPoint){place_of(self, rank) + 0.5, place_of(self, rank) + 0.5};
}

static inline void count(Matrix *matrix, uint32_t index, int sign)
{
    const MvTrace *trace = matrix->playback->trace;
    MvMessage message = mv_trace_message(trace, index);
    uint64_t row = (uint64_t)((place_of(matrix, message.from) >> matrix->shift) - matrix->top);
    uint64_t column = (uint64_t)((place_of(matrix, message.to) >> matrix->shift) - matrix->left);

    if (row < SIDE && column < SIDE && !isnan(message.sent)) {
        Bin *bin = &matrix->bins[row][column];

        *bin = (Bin){bin->bytes + sign * (int64_t)mv_message_bytes(trace, index),
                     bin->n_messages + sign, sign > 0 ? index : 0};
    }
}

static void count_senders(Matrix *matrix, uint32_t n_messages)
{
    const MvPlayback *playback = matrix->playback;
    int64_t end = MIN((matrix->top + SIDE) << matrix->shift, playback->trace->n_ranks);

    for (int64_t place = matrix->top << matrix->shift; place < end; place++) {
        int rank = rank_at(matrix, place);

        for (uint32_t i = playback->first_action[rank]; i < playback->first_action[rank + 1]; i++)
            if (playback->actions[i].kind == MV_ACTION_SEND &&
                playback->actions[i].index < n_messages)
                count(matrix, playback->actions[i].index, 1);
    }
    matrix->n_summed = n_messages;
}

/* A step adds or takes away only its own messages. */
static void update(Matrix *matrix, MvChartRange rows, MvChartRange columns, uint32_t n_messages)
{
    int shift = __builtin_ctzll((uint64_t)rows.stride);
    bool is_covered = shift == matrix->shift && rows.first >> shift >= matrix->top &&
                      columns.first >> shift >= matrix->left &&
                      (rows.end - 1) >> shift < matrix->top + SIDE &&
                      (columns.end - 1) >> shift < matrix->left + SIDE;

    if (!is_covered || (shift == 0 && n_messages < matrix->n_summed)) {
        memset(matrix->bins, 0, sizeof matrix->bins);
        matrix->shift = shift;
        matrix->top = MAX(((rows.first + rows.end) / 2 >> shift) - SIDE / 2, 0);
        matrix->left = MAX(((columns.first + columns.end) / 2 >> shift) - SIDE / 2, 0);
        matrix->n_summed = 0;
        if ((int64_t)SIDE << shift < matrix->playback->trace->n_ranks / 2)
            count_senders(matrix, n_messages);
    }
    while (matrix->n_summed < n_messages)
        count(matrix, matrix->n_summed++, 1);
    while (matrix->n_summed > n_messages)
        count(matrix, --matrix->n_summed, -1);
}

static const Bin *bin_at(const Matrix *matrix, int64_t row, int64_t column)
{
    return &matrix->bins[(row >> matrix->shift) - matrix->top]
                        [(column >> matrix->shift) - matrix->left];
}

static MvRect rect_at(const Matrix *matrix, const MvView *view, int64_t row, int64_t column)
{
    double size = 1 << matrix->shift;
    MvPoint corner = {(double)(column >> matrix->shift) * size,
                      (double)(row >> matrix->shift) * size};

    return mv_rect_grow(
        mv_chart_rect(view, (MvRect){corner.x, corner.y, corner.x + size, corner.y + size}), -0.5);
}

static void draw_bin(const Matrix *matrix, MvPainter *painter, const MvFrame *frame, const Bin *bin,
                     MvRect rect, int64_t most)
{
    mv_draw_traffic(painter, rect, most > 0 ? (double)bin->bytes / (double)most : 0);
    if (matrix->shift > 0)
        return;
    mv_painter_add_hit_region(painter, rect, mv_pick_message(bin->latest));
    if ((int)mv_trace_message(matrix->playback->trace, bin->latest).step == frame->moment.step)
        mv_draw_new_frame(painter, rect);
}

/* Returns the most bytes in any of them. */
static int64_t draw_bins(const Matrix *matrix, MvPainter *painter, const MvFrame *frame,
                         const MvView *view, MvChartRange rows, MvChartRange columns)
{
    MvBoxLabels *labels = mv_box_labels_new();
    int64_t most = 0;

    for (int pass = 0; pass < 2; pass++) {
        for (int64_t row = rows.first; row < rows.end; row += rows.stride) {
            for (int64_t column = columns.first; column < columns.end; column += columns.stride) {
                const Bin *bin = bin_at(matrix, row, column);

                most = MAX(most, bin->bytes);
                if (pass == 0 || bin->n_messages == 0)
                    continue;

                MvRect rect = rect_at(matrix, view, row, column);
                draw_bin(matrix, painter, frame, bin, rect, most);
                if (view->pitch.x >= NARROWEST_WITH_TEXT && mv_box_has_room_for_text(rect))
                    mv_box_labels_add(labels, mv_describe_bytes((uint64_t)bin->bytes), rect);
            }
        }
    }
    mv_box_labels_finish(labels, painter);
    return most;
}

static void draw_rules(MvPainter *painter, const MvView *view, double place, double n,
                       MvColour colour, double width)
{
    MvRect across = mv_chart_rect(view, (MvRect){0, place, n, place});
    MvRect down = mv_chart_rect(view, (MvRect){place, 0, place, n});

    mv_painter_rect(
        painter,
        (MvRect){across.left, across.top - width / 2, across.right, across.top + width / 2},
        colour);
    mv_painter_rect(painter,
                    (MvRect){down.left - width / 2, down.top, down.left + width / 2, down.bottom},
                    colour);
}

static void draw_grid(const Matrix *matrix, MvPainter *painter, const MvView *view,
                      MvChartRange span)
{
    const MvPalette *palette = mv_painter_palette(painter);
    const MvPlacement *placement = matrix->placement;
    int n = matrix->playback->trace->n_ranks;
    MvColour faint = mv_colour_mix(palette->paper, palette->edge, 0.45);

    for (int64_t place = span.first; place < span.end + span.stride && place <= n;
         place += span.stride) {
        int host = placement != NULL && place > 0 && place < n
                       ? placement->host_of[rank_at(matrix, place)]
                       : 0;
        bool starts_host = host > 0 && placement->first_rank[host] == place &&
                           placement->most_ranks * view->pitch.x >= 2 * THINNEST;
        bool starts_switch =
            starts_host && placement->switch_of[host] != placement->switch_of[host - 1];

        draw_rules(painter, view, (double)place, n, starts_host ? palette->faint_ink : faint,
                   starts_switch ? 3 : 1);
    }
}

static void draw_names(const Matrix *matrix, MvPainter *painter, const MvView *view)
{
    const MvTrace *trace = matrix->playback->trace;
    const MvPlacement *placement = matrix->placement;
    MvChartRange columns =
        mv_chart_columns(view, 0, trace->n_ranks, 8 * log10(trace->n_ranks) + 14);
    MvChartRange rows = mv_chart_rows(view, trace->n_ranks, MV_CHART_LINE);
    char number[MV_NUMBER_TEXT_SIZE];

    mv_draw_heading(painter, view, 0, trace->n_ranks, 1, _("Receiver"), true);
    for (int64_t place = columns.first; place < columns.end; place += columns.stride) {
        mv_format_integer(rank_at(matrix, place), number);
        mv_draw_heading(painter, view, (double)place, (double)place + 1, 0, number, false);
    }
    for (int64_t place = rows.first, last = -1; placement != NULL && place < rows.end;
         place += rows.stride) {
        int host = placement->host_of[rank_at(matrix, place)];
        MvRect band = mv_chart_rect(
            view, (MvRect){0, placement->first_rank[host], 0, placement->first_rank[host + 1]});

        if (host != last && trace->hosts[rank_at(matrix, place)] != NULL) {
            mv_painter_fit_text(painter, trace->hosts[rank_at(matrix, place)],
                                (MvPoint){matrix->host_margin + 6, 20}, MV_CHART_TEXT,
                                MV_CHART_TEXT, false);
            mv_painter_draw_text(painter, (MvPoint){view->screen.right + 7, mv_rect_centre(band).y},
                                 0, mv_painter_palette(painter)->faint_ink);
        }
        last = host;
    }
}

static void outline_pair(const Matrix *matrix, MvPainter *painter, const MvView *view, int from,
                         int to, MvArrowStyle style)
{
    mv_draw_styled_frame(
        painter, rect_at(matrix, view, place_of(matrix, from), place_of(matrix, to)), style);
}

static void draw(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view)
{
    Matrix *matrix = self;
    const MvTrace *trace = matrix->playback->trace;
    double thinnest = MAX(mv_chart_thinnest(trace->n_ranks, THINNEST),
                          MAX(frame->width, frame->height) / (SIDE - 8));
    MvChartRange rows = mv_chart_rows(view, trace->n_ranks, thinnest);
    MvChartRange columns = mv_chart_columns(view, 0, trace->n_ranks, thinnest);

    update(matrix, rows, columns,
           trace->first_message[MIN(frame->moment.step, trace->last_step) + 1]);
    draw_names(matrix, painter, view);
    mv_painter_begin_clip(painter, mv_rect_grow(view->screen, 1));
    draw_grid(matrix, painter, view, rows);
    if (columns.first != rows.first || columns.end != rows.end)
        draw_grid(matrix, painter, view, columns);
    mv_painter_end_clip(painter);
    mv_draw_rows(painter, matrix->playback, frame, view,
                 matrix->placement != NULL ? matrix->placement->ranks : NULL, false);
    mv_painter_begin_clip(painter, mv_rect_grow(view->screen, 1));

    g_autofree char *most =
        mv_describe_bytes((uint64_t)draw_bins(matrix, painter, frame, view, rows, columns));
    for (guint i = 0; i < MIN(mv_frame_n_marks(frame), MV_MAX_DRAWN_MARKS); i++) {
        MvMessage message = mv_trace_message(trace, g_array_index(frame->marks, uint32_t, i));

        outline_pair(matrix, painter, view, message.from, message.to,
                     (MvArrowStyle){.marked = true});
    }
    for (guint i = 0; i < mv_frame_n_guesses(frame); i++) {
        MvGuess guess = g_array_index(frame->guesses, MvGuess, i);

        outline_pair(matrix, painter, view, guess.from, guess.to, mv_guess_style(guess.verdict));
    }
    mv_painter_end_clip(painter);

    g_autofree char *caption =
        rows.stride > 1
            ? g_strdup_printf(_("Bytes sent so far, up to %s in a square of %d ranks each way."),
                              most, (int)rows.stride)
            : g_strdup_printf(_("Bytes that each row's rank has sent so far, up to %s."), most);
    mv_draw_caption(painter, frame, view, caption);
}

const MvFigureClass mv_matrix_figure = {create, g_free, stage, draw, locate, NULL};
