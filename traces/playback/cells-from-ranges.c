/* This replays the trace twice on runs of elements, so a long vector costs no more than a short
 * one. The first replay finds where the algorithm cuts the vector. The second starts with the
 * inputs cut there, so that each run is one piece, and notes who holds it. */
#include "traces/playback/cells-from-ranges.h"

#include "algorithms/collectives.h"
#include "traces/playback/cells.h"
#include "traces/playback/runs.h"

enum { MAX_RUNS = 1 << 19, MAX_CUTS = 1 << 13, MAX_SINGLE_ELEMENTS = 8 };

typedef struct {
    MvCells *cells;
    const MvTrace *trace;
    GArray *memory[MV_MAX_CELL_RANKS]; /* MvRun, by address */
    uint32_t next_action[MV_MAX_CELL_RANKS];
    GArray *cuts; /* uint64_t, rising */
    bool knows_cuts;
    int step;
    int n_runs;
} Replay;

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static bool is_too_large(const Replay *replay)
{
    return replay->n_runs > MAX_RUNS || replay->cuts->len > MAX_CUTS;
}

/* The index of the first cut that is not before `start`. */
static guint find_cut(const GArray *cuts, uint64_t start)
{
    guint low = 0;

    for (guint high = cuts->len; low < high;) {
        guint middle = (low + high) / 2;

        if (g_array_index(cuts, uint64_t, middle) < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void cut(const Replay *replay, uint64_t start)
{
    guint i = find_cut(replay->cuts, start);

    if (i == replay->cuts->len || g_array_index(replay->cuts, uint64_t, i) != start)
        g_array_insert_val(replay->cuts, i, start);
}

static MvHolding *holding_of(const Replay *replay, int rank, MvRun run)
{
    return &g_array_index(replay->cells->holdings[rank], MvHolding, run.holding);
}

/* Reads the run that starts with a range's element `index`. */
static MvRun read_run(Replay *replay, int rank, const MvRange *range, uint32_t index, uint32_t most)
{
    uint32_t position = 0;
    uint32_t count = mv_range_piece(range, index, &position);
    MvRun run = mv_run_at(replay->memory[rank], pair(range->buffer, position), MIN(count, most));

    replay->n_runs++;
    if (run.contributors != 0 && replay->knows_cuts) {
        MvHolding *holding = holding_of(replay, rank, run);

        holding->until = MAX(holding->until, replay->step);
    } else if (run.contributors != 0) {
        cut(replay, run.start);
        cut(replay, run.start + run.count);
    }
    return run;
}

static void write_run(Replay *replay, int rank, MvRun run, uint32_t buffer, uint32_t position)
{
    GArray *holdings = replay->cells->holdings[rank];

    run.address = pair(buffer, position);
    run.holding = holdings->len;

    mv_put_run(replay->memory[rank], run);

    MvHolding holding = {.piece = run.piece,
                         .since = replay->step,
                         .until = MV_NEVER_READ,
                         .count = run.count,
                         .contributors = run.contributors,
                         .location = {rank, replay->next_action[rank], buffer, position}};
    if (replay->knows_cuts && run.contributors != 0)
        g_array_append_val(holdings, holding);
}

/* A value is looked up at the action after the one that wrote it. */
static void pass_action(Replay *replay, int rank, MvAction wanted)
{
    const MvAction *actions = replay->cells->playback->actions;
    MvAction passed;

    do
        passed = actions[replay->next_action[rank]++];
    while (passed.kind != wanted.kind || passed.index != wanted.index);
}

static void replay_message(Replay *replay, size_t index)
{
    MvMessage message = mv_trace_message(replay->trace, index);
    const MvRange *source = mv_trace_range(replay->trace, message.source);
    const MvRange *target = mv_trace_range(replay->trace, message.target);
    bool lands =
        mv_message_arrived(&message) && !isnan(message.awaited) && source->count == target->count;
    GArray *carried = replay->cells->carried;

    if (lands)
        pass_action(replay, message.to, mv_action(MV_ACTION_RECEIVE, index));
    for (uint32_t done = 0;
         mv_message_exists(&message) && done < source->count && !is_too_large(replay);) {
        uint32_t position = 0;
        MvRun run = read_run(replay, message.from, source, done,
                             lands ? mv_range_piece(target, done, &position) : source->count);

        if (lands)
            write_run(replay, message.to, run, target->buffer, position);
        /* What others read stays where it is, for as long as the call lasts. */
        if (replay->knows_cuts && run.contributors != 0 && message.role == MV_ROLE_READ)
            holding_of(replay, message.from, run)->until = replay->trace->last_step + 1;
        /* A real run keeps the values that arrived, so those are the ones to show. */
        if (replay->knows_cuts && run.contributors != 0) {
            const GArray *landed = replay->cells->holdings[message.to];

            g_array_append_vals(carried,
                                lands ? &g_array_index(landed, MvHolding, landed->len - 1)
                                      : holding_of(replay, message.from, run),
                                1);
        }
        done += run.count;
    }
    replay->cells->first_carried[index + 1] = carried->len;
}

static void replay_work(Replay *replay, size_t index)
{
    MvWork work = mv_trace_expand_work(replay->trace, mv_trace_work(replay->trace, index));

    pass_action(replay, work.rank, mv_action(MV_ACTION_WORK, index));
    for (uint32_t done = 0; done < work.target.count && !is_too_large(replay);) {
        uint32_t position = 0;
        MvRun run = {.count = mv_range_piece(&work.target, done, &position)};

        if (mv_work_has_operand(&work))
            run = read_run(replay, work.rank, &work.left, done, run.count);
        if (work.kind == MV_WORK_COMBINE) {
            MvRun right = read_run(replay, work.rank, &work.right, done, run.count);
            bool fits =
                run.contributors != 0 && right.contributors != 0 && run.start == right.start;

            run.count = right.count;
            run.contributors = fits ? run.contributors | right.contributors : 0;
        }
        write_run(replay, work.rank, run, work.target.buffer, position);
        done += run.count;
    }
}

static MvRange input_of(const Replay *replay, int rank)
{
    const MvShape *shape = &mv_trace_rank(replay->trace, rank)->shape;

    return mv_shape_buffer(shape, shape->start_buffer);
}

static uint64_t start_of_input(const Replay *replay, int rank)
{
    return mv_cells_combine(replay->cells) ? 0 : pair((uint32_t)rank, 0);
}

/* In the second replay, a piece has the number of the cut at which it starts. */
static void load_input(Replay *replay, int rank)
{
    MvRange input = input_of(replay, rank);
    uint64_t start = start_of_input(replay, rank);

    replay->next_action[rank] = replay->cells->playback->first_action[rank];
    g_array_set_size(replay->memory[rank], 0);
    cut(replay, start);
    cut(replay, start + input.count);
    for (guint i = find_cut(replay->cuts, start);
         g_array_index(replay->cuts, uint64_t, i) < start + input.count; i++) {
        const uint64_t *ends = &g_array_index(replay->cuts, uint64_t, i);
        MvRun run = {.start = ends[0],
                     .count = (uint32_t)(ends[1] - ends[0]),
                     .contributors = mv_rank_bit(rank),
                     .piece = (int)i};

        write_run(replay, rank, run, input.buffer, (uint32_t)run.start);
    }
}

/* A rank keeps its result. One that stopped early also keeps what it had not used yet. */
static void keep_results(Replay *replay, int rank)
{
    const MvRank *record = mv_trace_rank(replay->trace, rank);
    MvRange result = mv_shape_buffer(&record->shape, MV_RESULT);
    const GArray *memory = replay->memory[rank];

    replay->step = MV_KEPT;
    for (uint32_t done = 0; done < result.count;)
        done += read_run(replay, rank, &result, done, result.count).count;
    for (guint i = 0; replay->knows_cuts && isnan(record->left) && i < memory->len; i++) {
        MvHolding *holding = holding_of(replay, rank, g_array_index(memory, MvRun, i));

        holding->until = holding->until == MV_NEVER_READ ? MV_KEPT : holding->until;
    }
}

static void replay_trace(Replay *replay)
{
    const MvTrace *trace = replay->trace;

    replay->step = replay->n_runs = 0;
    for (int rank = 0; rank < trace->n_ranks; rank++)
        load_input(replay, rank);
    for (; replay->step <= trace->last_step && !is_too_large(replay); replay->step++) {
        int step = replay->step;

        for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
            replay_message(replay, i);
        for (size_t i = trace->first_work[step]; i < trace->first_work[step + 1]; i++)
            replay_work(replay, i);
    }
    for (int rank = 0; rank < trace->n_ranks; rank++)
        keep_results(replay, rank);
}

/* How much of an input is for a rank, where MPI says that an input has a block for each. */
static uint32_t block_size(const Replay *replay, MvCollectiveId collective, int source, int rank)
{
    uint32_t count = input_of(replay, source).count;

    if (collective == MV_SCATTER)
        return count > 0 ? mv_trace_rank(replay->trace, rank)->shape.size[MV_RESULT] : 0;
    return collective == MV_ALLTOALL || collective == MV_REDUCE_SCATTER
               ? count / (uint32_t)replay->trace->n_ranks
               : 0;
}

static void cut_into_blocks(const Replay *replay, MvCollectiveId collective)
{
    for (int source = 0; source < replay->trace->n_ranks; source++) {
        uint64_t start = start_of_input(replay, source);

        for (int rank = 0; rank < replay->trace->n_ranks; rank++)
            cut(replay, start += block_size(replay, collective, source, rank));
    }
}

/* A short vector that travels whole has a cell for each element, so its length can be seen. */
static void cut_into_elements(const Replay *replay)
{
    int source = MAX(replay->trace->root, 0);
    uint64_t start = start_of_input(replay, source);
    uint32_t count = input_of(replay, source).count;
    bool is_whole = find_cut(replay->cuts, start + count) == find_cut(replay->cuts, start) + 1;

    if (is_whole && count <= MAX_SINGLE_ELEMENTS &&
        (mv_cells_combine(replay->cells) || replay->cells->kind == MV_VECTOR_COPIED))
        for (uint32_t i = 1; i < count; i++)
            cut(replay, start + i);
}

/* Where messages cut some ranks' blocks, the others are cut alike, so a letter means the same in
 * all. */
static void cut_blocks_alike(const Replay *replay)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(uint64_t));

    g_array_append_vals(found, replay->cuts->data, replay->cuts->len);
    for (guint i = 0; i < found->len && !is_too_large(replay); i++) {
        uint64_t start = g_array_index(found, uint64_t, i);

        for (int rank = 0; rank < replay->trace->n_ranks; rank++)
            if (input_of(replay, rank).count == input_of(replay, (int)(start >> 32)).count)
                cut(replay, pair((uint32_t)rank, (uint32_t)start));
    }
}

static int owner_of_block(const Replay *replay, MvCollectiveId collective, MvPiece piece)
{
    uint64_t end = 0;

    for (int rank = 0; rank < replay->trace->n_ranks; rank++) {
        end += block_size(replay, collective, MAX(piece.source, 0), rank);
        if (piece.first < end)
            return rank;
    }
    return -1;
}

/* Lists what lies after each cut. Between two inputs, that has no elements. */
static MvPiece *list_stretches(const Replay *replay, MvCollectiveId collective)
{
    const MvCells *cells = replay->cells;
    MvPiece *stretches = g_new0(MvPiece, replay->cuts->len);

    for (int rank = 0; rank < replay->trace->n_ranks; rank++) {
        for (guint i = 0; i < cells->holdings[rank]->len; i++) {
            const MvHolding *holding = &g_array_index(cells->holdings[rank], MvHolding, i);
            uint64_t start = g_array_index(replay->cuts, uint64_t, holding->piece);
            MvPiece *stretch = &stretches[holding->piece];

            if (stretch->count == 0) {
                *stretch = (MvPiece){.source = mv_cells_combine(cells) ? -1 : (int)(start >> 32),
                                     .first = (uint32_t)start,
                                     .count = holding->count};
                stretch->destination = owner_of_block(replay, collective, *stretch);
            }
            /* In the other exchanges, only the outcome tells whom a piece is for. */
            if (cells->kind == MV_VECTOR_ADDRESSED && collective != MV_ALLTOALL &&
                holding->location.buffer == MV_RESULT)
                stretch->destination = rank;
        }
    }
    return stretches;
}

static int compare_addresses(const void *a, const void *b)
{
    const MvPiece *first = *(const MvPiece *const *)a;
    const MvPiece *second = *(const MvPiece *const *)b;

    if (first->source != second->source)
        return first->source - second->source;
    return first->destination != second->destination ? first->destination - second->destination
                                                     : (int)(first - second);
}

static void renumber(GArray *holdings, const MvPiece *stretches)
{
    for (guint i = 0; i < holdings->len; i++) {
        MvHolding *holding = &g_array_index(holdings, MvHolding, i);

        holding->piece = stretches[holding->piece].number;
    }
}

/* Each stretch is a piece; but all that one rank has for another is one block. */
static void list_pieces(const Replay *replay, MvCollectiveId collective)
{
    MvCells *cells = replay->cells;
    g_autofree MvPiece *stretches = list_stretches(replay, collective);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    MvPiece *last = NULL;

    for (guint i = 0; i < replay->cuts->len; i++)
        if (stretches[i].count > 0)
            g_ptr_array_add(order, &stretches[i]);
    g_ptr_array_sort(order, compare_addresses);
    for (guint i = 0; i < order->len; i++) {
        MvPiece *stretch = order->pdata[i];
        bool has_same_source = last != NULL && last->source == stretch->source;

        if (has_same_source && cells->kind == MV_VECTOR_ADDRESSED &&
            last->destination == stretch->destination) {
            last->count += stretch->count;
        } else {
            stretch->number = has_same_source ? last->number + 1 : 0;
            g_array_append_vals(cells->pieces, stretch, 1);
            last = &g_array_index(cells->pieces, MvPiece, cells->pieces->len - 1);
        }
        stretch->number = (int)cells->pieces->len - 1;
    }
    for (int rank = 0; rank < replay->trace->n_ranks; rank++)
        renumber(cells->holdings[rank], stretches);
    renumber(cells->carried, stretches);
}

static bool follow_pieces(Replay *replay, MvCollectiveId collective)
{
    cut_into_blocks(replay, collective);
    replay_trace(replay);
    if (is_too_large(replay))
        return false;
    cut_into_elements(replay);
    if (replay->cells->kind == MV_VECTOR_GATHERED)
        cut_blocks_alike(replay);
    replay->knows_cuts = true;
    replay_trace(replay);
    if (is_too_large(replay))
        return false;
    list_pieces(replay, collective);
    return true;
}

MvCells *mv_cells_from_ranges(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    const MvCollective *known =
        mv_trace_has_buffers(trace) && trace->messages.length <= MAX_RUNS
            ? mv_find_collective(mv_trace_choice(trace, MV_CHOICE_COLLECTIVE))
            : NULL;
    if (known == NULL)
        return NULL;

    MvCollectiveId collective = (MvCollectiveId)(known - mv_collectives);
    MvCells *cells = mv_cells_begin(playback, collective);
    if (cells == NULL)
        return NULL;

    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    Replay replay = {.cells = cells, .trace = trace, .cuts = cuts};
    for (int rank = 0; rank < trace->n_ranks; rank++)
        replay.memory[rank] = g_array_new(FALSE, FALSE, sizeof(MvRun));

    bool is_followed = follow_pieces(&replay, collective);
    for (int rank = 0; rank < trace->n_ranks; rank++)
        g_array_unref(replay.memory[rank]);
    if (is_followed)
        return mv_cells_finish(cells);
    mv_cells_free(cells);
    return NULL;
}
