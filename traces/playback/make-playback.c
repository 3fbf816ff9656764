/* Makes a playback: it lists each rank's actions, and finds the values and the cells. */
#include <string.h>

#include "base/large-memory.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "traces/model/calls.h"
#include "traces/playback/cells-from-ranges.h"
#include "traces/playback/cells-from-signals.h"
#include "traces/playback/cells-from-values.h"
#include "traces/playback/cells.h"
#include "traces/playback/replay.h"

static void add_action(MvPlayback *playback, uint32_t *next, int rank, MvActionKind kind,
                       size_t index, int step, bool completed)
{
    MvMilestones *milestones = &playback->milestones[rank];

    playback->actions[next[rank]++] = mv_action(kind, index);
    milestones->last_action = step;
    if (!completed)
        milestones->stuck = MIN(milestones->stuck, step);
    else if (kind == MV_ACTION_RECEIVE)
        milestones->first_data = MIN(milestones->first_data, step);
}

static void count_actions(MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    uint32_t *first = g_new0(uint32_t, (gsize)trace->n_ranks + 1);

    for (size_t i = 0; i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);

        first[message.from + 1] += isnan(message.sent) ? 0U : 1U;
        first[message.to + 1] += isnan(message.awaited) ? 0U : 1U;
    }
    for (size_t i = 0; i < trace->work.length; i++)
        first[mv_trace_work(trace, i)->rank + 1]++;
    for (int rank = 0; rank < trace->n_ranks; rank++)
        first[rank + 1] += first[rank];
    playback->first_action = first;
}

static void add_step(MvPlayback *playback, uint32_t *next, int step)
{
    const MvTrace *trace = playback->trace;

    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);

        if (!isnan(message.sent))
            add_action(playback, next, message.from, MV_ACTION_SEND, i, step,
                       !isnan(message.released));
        if (!isnan(message.awaited))
            add_action(playback, next, message.to, MV_ACTION_RECEIVE, i, step,
                       mv_message_arrived(&message));
    }
    for (size_t i = trace->first_work[step]; i < trace->first_work[step + 1]; i++)
        add_action(playback, next, mv_trace_work(trace, i)->rank, MV_ACTION_WORK, i, step, true);
}

static void add_to_footprint(MvFootprint *footprint, const MvRange *range)
{
    uint32_t *start = &footprint->start[range->buffer];
    uint32_t *end = &footprint->end[range->buffer];
    uint32_t first = range->wrap != 0 ? 0 : range->offset;

    *start = *end == 0 ? first : MIN(*start, first);
    *end = mv_range_is_plain(range) ? MAX(*end, range->offset + range->count) : UINT32_MAX;
}

/* With these, the search for a location's last write skips most of a long list. */
static void note_footprints(MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;

    playback->footprints =
        g_new0(MvFootprint, playback->first_action[trace->n_ranks] / MV_ACTIONS_IN_GROUP + 1);
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        for (uint32_t i = playback->first_action[rank];
             mv_is_busy_rank(playback, rank) && i < playback->first_action[rank + 1]; i++) {
            const MvRange *range = mv_action_target(trace, playback->actions[i]);

            if (range != NULL && range->count > 0)
                add_to_footprint(&playback->footprints[i / MV_ACTIONS_IN_GROUP], range);
        }
    }
}

/* It runs in a thread, beside the replay. */
static void *index_actions(void *data)
{
    MvPlayback *playback = data;
    const MvTrace *trace = playback->trace;
    g_autofree uint32_t *next = g_new(uint32_t, (gsize)trace->n_ranks);

    count_actions(playback);
    playback->actions = mv_large_new(playback->first_action[trace->n_ranks], sizeof(MvAction));
    playback->milestones = g_new(MvMilestones, (gsize)trace->n_ranks);
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        next[rank] = playback->first_action[rank];
        playback->milestones[rank] = (MvMilestones){
            .first_data = G_MAXINT,
            .stuck = mv_playback_end(playback),
        };
    }
    for (size_t i = 0; mv_trace_n_calls(trace) == 1 && i < trace->participants.length; i++)
        if (mv_trace_participant(trace, i).sent > 0)
            playback->milestones[mv_trace_participant(trace, i).rank].first_data = 0;
    for (int step = 0; step <= trace->last_step; step++)
        add_step(playback, next, step);
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        MvMilestones *milestones = &playback->milestones[rank];

        if (isnan(mv_trace_rank(trace, rank)->left))
            milestones->stuck = MIN(milestones->stuck, milestones->last_action + 1);
    }
    if (mv_trace_has_buffers(trace))
        note_footprints(playback);
    return NULL;
}

static uint32_t common_divisor(uint32_t divisor, const uint32_t *numbers, size_t n)
{
    for (size_t i = 0; i < n && divisor != 1; i++)
        divisor = (uint32_t)mv_common_divisor(divisor, numbers[i]);
    return divisor;
}

static uint32_t find_grain(const MvTrace *trace)
{
    uint32_t grain = 0;

    for (uint32_t i = 0; i < trace->ranges.length; i++) {
        const MvRange *range = mv_trace_range(trace, i);
        uint32_t edges[] = {range->offset, range->count,        range->run,
                            range->stride, range->plane_stride, range->wrap};

        grain = common_divisor(grain, edges, G_N_ELEMENTS(edges));
    }
    for (int rank = 0; rank < trace->n_ranks; rank++)
        grain = common_divisor(grain, mv_trace_rank(trace, rank)->shape.size, MV_N_BUFFERS);
    return MAX(grain, 1);
}

enum { CHEAP_BYTES = 16 << 20 };

/* A quick first look. If no range is long, keeping their starts keeps every value anyway. */
static bool is_worth_keeping_all(const MvTrace *trace)
{
    for (int rank = 0; rank < trace->n_ranks; rank++)
        if (mv_shape_elements(&mv_trace_rank(trace, rank)->shape) > MV_MEASURED_ELEMENTS)
            return trace->totals.n_bytes <= CHEAP_BYTES;
    return false;
}

/* Keeps every value while that is cheap, and otherwise as many as a screen can show. */
static bool replay_samples(MvPlayback *playback, GCancellable *cancellable, GError **error)
{
    MvSamples *samples = &playback->samples;
    const MvTrace *trace = playback->trace;

    if (!mv_can_replay(trace))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("This simulation is not whole; simulate it again."));
    if (!(is_worth_keeping_all(trace) &&
          mv_samples_init(samples, trace, UINT32_MAX, CHEAP_BYTES)) &&
        !mv_samples_init(samples, trace, MV_MEASURED_ELEMENTS, (size_t)1 << 30) &&
        !mv_samples_init(samples, trace, 1, MV_MAX_REPLAY_MEMORY))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("There are too many values to show; choose fewer ranks."));
    samples->elements = mv_allocate(mv_samples_n_bytes(samples), 1);

    g_autoptr(MvReplay) replay = mv_replay_new(trace, samples, cancellable, error);
    return replay != NULL;
}

/* A run keeps only the start of a buffer, so a small file may claim large ones. To list a rank's
 * contents takes two bytes for each grain of them. */
static bool view_samples(MvPlayback *playback, GError **error)
{
    const MvTrace *trace = playback->trace;
    unsigned long long n_grains = 0;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        n_grains += mv_shape_elements(&mv_trace_rank(trace, rank)->shape) / playback->grain;
    if (n_grains > MV_MAX_REPLAY_MEMORY / 2)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("The buffers of this run have %llu blocks, and the limit for stepping "
                         "is %llu; ask for a summary."),
                       n_grains, (unsigned long long)MV_MAX_REPLAY_MEMORY / 2);
    if (mv_trace_has_buffers(trace))
        mv_samples_init_measured(&playback->samples, trace);
    return true;
}

static MvCells *find_cells(const MvPlayback *playback)
{
    MvCells *cells = mv_cells_from_signals(playback);

    cells = cells != NULL ? cells : mv_cells_from_values(playback);
    return cells != NULL ? cells : mv_cells_from_ranges(playback);
}

MvPlayback *mv_playback_new(MvTrace *trace, GCancellable *cancellable, GError **error)
{
    g_autoptr(MvPlayback) playback = g_new0(MvPlayback, 1);

    playback->trace = mv_trace_ref(trace);

    GThread *indexer = g_thread_new("index", index_actions, playback);
    playback->grain = find_grain(trace);

    bool has_values = trace->measured ? view_samples(playback, error)
                                      : replay_samples(playback, cancellable, error);
    g_thread_join(indexer);
    playback->cells = has_values ? find_cells(playback) : NULL;
    return has_values ? g_steal_pointer(&playback) : NULL;
}

void mv_playback_free(MvPlayback *playback)
{
    g_clear_pointer(&playback->cells, mv_cells_free);
    if (!playback->trace->measured)
        g_free(playback->samples.elements);
    mv_samples_clear(&playback->samples);
    mv_trace_unref(playback->trace);
    g_free(playback->first_action);
    mv_large_free(playback->actions);
    g_free(playback->footprints);
    g_free(playback->milestones);
    g_free(playback);
}
