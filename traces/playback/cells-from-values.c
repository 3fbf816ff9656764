/* A rank is known to hold its input, what it sends, what it receives and its result. A sum that it
 * makes in between leaves no trace, and so has no cell. Each element is a piece. */
#include "traces/playback/cells-from-values.h"

#include <string.h>

#include "algorithms/collectives.h"
#include "traces/format/labelled-values.h"
#include "traces/format/program-events.h"
#include "traces/model/calls.h"
#include "traces/playback/cells.h"

enum { MAX_PIECES = 4096 };

typedef struct {
    MvCells *cells;
    const MvTrace *trace;
    MvScenario scenario; /* only as far as shapes and origins need it */
    uint32_t starts[MV_MAX_CELL_RANKS + 1];
    int first_piece[MV_MAX_CELL_RANKS]; /* of each rank's input */
    MvSumLabels labels;
} Decoder;

static MvShape shape_of(const Decoder *decoder, int rank)
{
    return decoder->scenario.collective->shape(&decoder->scenario, rank);
}

static uint32_t n_inputs(const Decoder *decoder, int rank)
{
    MvShape shape = shape_of(decoder, rank);

    return shape.size[shape.start_buffer];
}

/* It has no contributors if the value is no label. */
static MvHolding decode_copy(const Decoder *decoder, int64_t value)
{
    int rank = (int)(value % MV_LABEL_STEP);
    int64_t index = value / MV_LABEL_STEP - 1;

    if (index < 0 || rank >= decoder->trace->n_ranks || index >= n_inputs(decoder, rank))
        return (MvHolding){};
    return (MvHolding){.piece = decoder->first_piece[rank] + (int)index,
                       .contributors = mv_rank_bit(rank)};
}

/* It reads the digits, and accepts them only if those inputs really add up to the value. */
static MvHolding decode_sum(const Decoder *decoder, int64_t value)
{
    MvSumLabels labels = decoder->labels;
    uint64_t ranks = 0;
    int64_t digits = value % labels.above;

    for (int rank = 0; digits > 0; rank++, digits /= labels.base)
        ranks |= digits % labels.base != 0 ? mv_rank_bit(rank) : 0;
    for (uint32_t index = 0; ranks != 0 && index < decoder->cells->pieces->len; index++) {
        int64_t sum = 0;

        for (int rank = 0; rank < decoder->trace->n_ranks; rank++)
            sum += (ranks & mv_rank_bit(rank)) != 0 ? mv_label_of_term(labels, rank, index) : 0;
        if (sum == value)
            return (MvHolding){.piece = (int)index, .contributors = ranks};
    }
    return (MvHolding){};
}

static MvHolding decode(const Decoder *decoder, int64_t value, int rank, MvBuffer buffer)
{
    MvHolding holding =
        (mv_cells_combine(decoder->cells) ? decode_sum : decode_copy)(decoder, value);
    char text[24];

    g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, value);
    holding.values = g_string_chunk_insert_const(decoder->cells->texts, text);
    holding.count = 1;
    holding.until = MV_NEVER_READ;
    holding.location = (MvLocation){.rank = rank, .buffer = buffer};
    return holding;
}

/* "1:20:300". Returns how many there are, or -1 if they are not ints, or not all there. */
static int parse_values(const char *text, int64_t values[static MV_RECORDED_ELEMENTS])
{
    int n = 0;

    for (char *end = NULL; *text != '\0'; text = end + (*end == ':' && end[1] != '\0')) {
        if (n == MV_RECORDED_ELEMENTS)
            return -1;
        values[n] = g_ascii_strtoll(text, &end, 10);
        if (end == text || values[n] != (int)values[n])
            return -1;
        n++;
    }
    return n;
}

static bool list_pieces(Decoder *decoder)
{
    const MvScenario *scenario = &decoder->scenario;
    MvCells *cells = decoder->cells;
    bool combines = mv_cells_combine(cells);

    for (int rank = 0; rank < (combines ? 1 : scenario->n_ranks); rank++) {
        decoder->first_piece[rank] = (int)cells->pieces->len;
        if (cells->pieces->len + n_inputs(decoder, rank) > MAX_PIECES)
            return false;
        for (uint32_t i = 0; i < n_inputs(decoder, rank); i++) {
            MvPiece piece = {combines ? -1 : rank, -1, (int)i, i, 1};

            if (cells->kind == MV_VECTOR_SCATTERED || cells->kind == MV_VECTOR_ADDRESSED)
                piece.destination = mv_find_block(decoder->starts, scenario->n_ranks, i);
            g_array_append_val(cells->pieces, piece);
        }
    }
    decoder->labels = mv_sum_labels(scenario->n_ranks, cells->pieces->len);
    return cells->pieces->len > 0 && (!combines || decoder->labels.base != 0);
}

static void add_inputs(const Decoder *decoder, int rank)
{
    for (uint32_t i = 0; i < n_inputs(decoder, rank); i++) {
        int value = mv_cells_combine(decoder->cells) ? mv_label_of_term(decoder->labels, rank, i)
                                                     : mv_label_of_copy(rank, i);

        g_array_append_vals(decoder->cells->holdings[rank],
                            (MvHolding[]){decode(decoder, value, rank, MV_INPUT)}, 1);
    }
}

/* What a rank has had of a piece: whose inputs, and the step in which the last came. */
static MvHolding past_of(const GArray *holdings, int piece, int before)
{
    MvHolding past = {};

    for (guint i = 0; i < holdings->len; i++) {
        const MvHolding *holding = &g_array_index(holdings, MvHolding, i);

        if ((holding->piece == piece || piece < 0) && holding->since < before) {
            past.contributors |= holding->contributors;
            past.since = MAX(past.since, holding->since);
        }
    }
    return past;
}

/* Notes that a rank still has a value in a step. If it is new, the rank has made it of what it had.
 */
static void note_use(const Decoder *decoder, MvHolding value, int step)
{
    GArray *holdings = decoder->cells->holdings[value.location.rank];

    for (guint i = holdings->len; i-- > 0 && value.location.buffer != MV_RESULT;) {
        MvHolding *known = &g_array_index(holdings, MvHolding, i);

        if (known->piece == value.piece && known->contributors == value.contributors &&
            known->since < step) {
            known->until = MAX(known->until, step);
            return;
        }
    }
    value.since = past_of(holdings, value.is_wrong ? -1 : value.piece, step).since;
    value.until = step;
    g_array_append_val(holdings, value);
}

/* A number may look like a label by chance. It is none if its sender never had those inputs. */
static void add_carried(const Decoder *decoder, const MvMessage *message, int64_t value, int place)
{
    MvCells *cells = decoder->cells;
    MvHolding sent = decode(decoder, value, message->from, MV_SCRATCH);
    int step = (int)message->step;

    if (sent.contributors == 0 ||
        (sent.contributors &
         ~past_of(cells->holdings[message->from], sent.piece, step).contributors) != 0) {
        sent.piece = MIN(place, (int)cells->pieces->len - 1);
        sent.contributors = 0;
        sent.is_wrong = true;
    }
    g_array_append_val(cells->carried, sent);
    if (sent.is_wrong)
        return;
    note_use(decoder, sent, step);
    sent.since = step;
    sent.location.rank = message->to;
    if (mv_message_arrived(message))
        g_array_append_val(cells->holdings[message->to], sent);
}

static bool add_message(const Decoder *decoder, size_t index)
{
    MvMessage message = mv_trace_message(decoder->trace, index);
    MvEnvelope envelope = mv_trace_envelope(decoder->trace, index);
    int64_t values[MV_RECORDED_ELEMENTS];
    int n = parse_values(mv_trace_text(decoder->trace, envelope.values), values);

    if (n < 0 || (!isnan(message.sent) && envelope.bytes != (uint64_t)n * sizeof(int)))
        return false;
    for (int i = 0; i < n; i++)
        add_carried(decoder, &message, values[i], i);
    decoder->cells->first_carried[index + 1] = decoder->cells->carried->len;
    return true;
}

/* A result is shown where it lies, whatever it holds. An element that was never written is empty.
 */
static void add_result(const Decoder *decoder, int rank, uint32_t element, int64_t value)
{
    MvOrigin origin = decoder->scenario.collective->origin(&decoder->scenario, rank, element);
    MvHolding held = decode(decoder, value, rank, MV_RESULT);
    int piece = decoder->first_piece[origin.first_rank] + (int)origin.index;

    if (value == mv_unwritten_int(rank))
        return;
    held.is_wrong = held.piece != piece ||
                    held.contributors !=
                        (mv_first_ranks(origin.last_rank + 1) & ~mv_first_ranks(origin.first_rank));
    if (held.piece != piece && decoder->cells->kind != MV_VECTOR_GATHERED)
        held.contributors = 0;
    held.piece = piece;
    note_use(decoder, held, MV_KEPT);
}

static void add_results(const Decoder *decoder, int rank)
{
    const char *text = mv_rank_metadata(decoder->trace->metadata, rank)->result;
    int64_t values[MV_RECORDED_ELEMENTS];
    int n = text != NULL ? parse_values(text, values) : 0;

    for (int i = 0; i < n && (uint32_t)i < shape_of(decoder, rank).size[MV_RESULT]; i++)
        add_result(decoder, rank, (uint32_t)i, values[i]);
}

/* A value counts until the rank has a newer one that holds it, or until it was last sent. */
static void settle_ends(GArray *holdings, bool knows_result)
{
    MvHolding *first = (MvHolding *)(void *)holdings->data;

    for (MvHolding *old = first; old < first + holdings->len; old++) {
        int replaced = G_MAXINT;

        for (const MvHolding *other = old + 1; other < first + holdings->len; other++)
            if (other->piece == old->piece && (other->location.buffer == MV_RESULT ||
                                               (old->contributors & ~other->contributors) == 0))
                replaced = MIN(replaced, other->since);
        if (replaced != G_MAXINT)
            old->until = MAX(old->until, replaced);
        else if (old->until == MV_NEVER_READ || !knows_result)
            old->until = MV_KEPT;
    }
}

static int compare_steps(const void *a, const void *b)
{
    return ((const MvHolding *)a)->since - ((const MvHolding *)b)->since;
}

static bool decode_all(Decoder *decoder)
{
    const MvTrace *trace = decoder->trace;

    if (!list_pieces(decoder))
        return false;
    for (int rank = 0; rank < trace->n_ranks; rank++)
        add_inputs(decoder, rank);
    for (size_t i = 0; i < trace->messages.length; i++)
        if (!add_message(decoder, i))
            return false;
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        add_results(decoder, rank);
        g_array_sort(decoder->cells->holdings[rank], compare_steps);
        settle_ends(decoder->cells->holdings[rank],
                    shape_of(decoder, rank).size[MV_RESULT] <= MV_RECORDED_ELEMENTS);
    }
    return true;
}

MvCells *mv_cells_from_values(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    const MvMetadata *metadata = trace->metadata;
    const MvCollective *collective = mv_find_collective(metadata->checked);
    if (collective == NULL || !mv_collective_is_in_mpi(collective) || collective->origin == NULL ||
        metadata->labelled_count <= 0 || metadata->labelled_count > MV_MAX_CELL_COLUMNS ||
        trace->scenario != NULL || trace->messages.length > MAX_PIECES ||
        trace->messages.length != mv_trace_whole(trace)->messages.length ||
        (mv_collective_is_rooted(collective) && trace->root < 0))
        return NULL;

    Decoder decoder = {mv_cells_begin(playback, (MvCollectiveId)(collective - mv_collectives)),
                       trace,
                       {.collective = collective,
                        .n_ranks = trace->n_ranks,
                        .root = trace->root,
                        .count = (uint32_t)metadata->labelled_count,
                        .values.starts = decoder.starts}};
    if (decoder.cells == NULL)
        return NULL;

    bool is_uneven = metadata->has_uneven_blocks && (collective->choices & MV_TAKES(COUNTS)) != 0;
    for (int rank = 0; rank < trace->n_ranks; rank++)
        decoder.starts[rank + 1] =
            decoder.starts[rank] +
            (is_uneven ? mv_uneven_count(decoder.scenario.count, rank) : decoder.scenario.count);
    decoder.cells->texts = g_string_chunk_new(256);
    if (decode_all(&decoder))
        return mv_cells_finish(decoder.cells);
    mv_cells_free(decoder.cells);
    return NULL;
}
