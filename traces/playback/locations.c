#include "traces/playback/locations.h"

static bool may_write(const MvFootprint *footprint, MvLocation location)
{
    return location.position >= footprint->start[location.buffer] &&
           location.position < footprint->end[location.buffer];
}

MvWrite mv_last_write(const MvPlayback *playback, MvLocation location)
{
    const MvShape *shape = &mv_trace_rank(playback->trace, location.rank)->shape;
    bool is_busy = mv_is_busy_rank(playback, location.rank);

    for (uint32_t i = location.before; i > playback->first_action[location.rank]; i--) {
        uint32_t group = (i - 1) / MV_ACTIONS_IN_GROUP;

        if (is_busy && !may_write(&playback->footprints[group], location)) {
            i = group * MV_ACTIONS_IN_GROUP + 1;
            continue;
        }

        const MvRange *range = mv_action_target(playback->trace, playback->actions[i - 1]);
        int64_t index = range != NULL && range->buffer == location.buffer
                            ? mv_range_find(range, location.position)
                            : -1;

        if (index >= 0)
            return (MvWrite){i - 1, (uint32_t)index};
    }
    return (MvWrite){location.buffer == shape->start_buffer &&
                             location.position < shape->size[location.buffer]
                         ? MV_FROM_INPUT
                         : MV_NEVER_WRITTEN,
                     location.position};
}

const char *mv_value_at(const MvPlayback *playback, MvLocation location, MvWrite write)
{
    const MvSamples *samples = &playback->samples;
    size_t slot = mv_samples_slot(samples, MV_SAMPLE_INPUT, (size_t)location.rank);

    if (write.action >= 0) {
        MvAction action = playback->actions[write.action];

        slot = mv_samples_slot(samples,
                               action.kind == MV_ACTION_WORK ? MV_SAMPLE_WORK : MV_SAMPLE_MESSAGE,
                               action.index);
    }
    if (write.action == MV_NEVER_WRITTEN || write.index >= mv_samples_kept(samples, slot))
        return NULL;
    return mv_samples_elements(samples, slot) +
           (size_t)write.index * playback->trace->values.element.size;
}

static int find_in(const MvRange *range, uint32_t index, MvLocation location, MvLocation *found)
{
    if (index >= range->count)
        return 0;
    location.buffer = range->buffer;
    mv_range_piece(range, index, &location.position);
    *found = location;
    return 1;
}

int mv_write_operands(const MvPlayback *playback, MvWrite write, MvLocation operands[2])
{
    const MvTrace *trace = playback->trace;
    if (write.action < 0)
        return 0;

    MvAction action = playback->actions[write.action];
    if (action.kind != MV_ACTION_WORK) {
        MvMessage message = mv_trace_message(trace, action.index);
        MvMoment sent = {(int)message.step, MV_PHASE_IN_FLIGHT};

        return find_in(mv_trace_range(trace, message.source), write.index,
                       mv_location(playback, message.from, sent, 0, 0), operands);
    }

    const MvWorkRecord *work = mv_trace_work(trace, action.index);
    MvLocation own = {.rank = work->rank, .before = (uint32_t)write.action};
    int n = find_in(mv_trace_range(trace, work->left), write.index, own, operands);
    return n + find_in(mv_trace_range(trace, work->right), write.index, own, operands + n);
}
