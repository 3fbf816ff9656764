#include "traces/playback/cells-from-signals.h"

#include "algorithms/collectives.h"
#include "traces/model/functions.h"

static uint64_t heard_by(const MvCells *cells, int rank)
{
    const GArray *holdings = cells->holdings[rank];

    return holdings->len > 0 ? g_array_index(holdings, MvHolding, holdings->len - 1).contributors
                             : 0;
}

static void hear(MvCells *cells, int rank, uint64_t news, int step)
{
    GArray *holdings = cells->holdings[rank];
    MvHolding holding = {.since = step,
                         .until = MV_KEPT,
                         .contributors = heard_by(cells, rank) | news,
                         .location.rank = rank};

    if (holding.contributors == heard_by(cells, rank))
        return;
    if (holdings->len > 0)
        g_array_index(holdings, MvHolding, holdings->len - 1).until = step;
    g_array_append_val(holdings, holding);
}

/* A synchronous send also tells its sender something, which these cells would leave out. */
static bool is_plain_barrier(const MvTrace *trace)
{
    const char *name = mv_trace_has_buffers(trace) ? mv_trace_choice(trace, MV_CHOICE_COLLECTIVE)
                                                   : trace->metadata->checked;
    if (mv_find_collective(name) != &mv_collectives[MV_BARRIER])
        return false;

    for (size_t i = 0; i < trace->envelopes.length; i++)
        if (mv_function_is_synchronous(mv_trace_envelope(trace, i).send_function))
            return false;
    return trace->metadata->n_lone_probes == 0 &&
           trace->messages.length == mv_trace_whole(trace)->messages.length;
}

MvCells *mv_cells_from_signals(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    MvCells *cells = is_plain_barrier(trace) ? mv_cells_begin(playback, MV_BARRIER) : NULL;
    if (cells == NULL)
        return NULL;

    g_array_append_vals(cells->pieces, &(MvPiece){.source = -1, .destination = -1}, 1);
    for (int rank = 0; rank < trace->n_ranks; rank++)
        hear(cells, rank, mv_rank_bit(rank), 0);
    for (int step = 1; step <= trace->last_step; step++) {
        uint64_t before[MV_MAX_CELL_RANKS];

        for (int rank = 0; rank < trace->n_ranks; rank++)
            before[rank] = heard_by(cells, rank);
        for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
            MvMessage message = mv_trace_message(trace, i);

            if (mv_message_arrived(&message))
                hear(cells, message.to, before[message.from], step);
        }
    }
    return mv_cells_finish(cells);
}
