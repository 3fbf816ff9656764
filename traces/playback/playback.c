#include "traces/playback/playback.h"

const MvRange *mv_action_target(const MvTrace *trace, MvAction action)
{
    if (action.kind == MV_ACTION_WORK)
        return mv_trace_range(trace, mv_trace_work(trace, action.index)->target);
    if (action.kind == MV_ACTION_SEND || isnan(mv_trace_message(trace, action.index).received))
        return NULL;
    return mv_trace_range(trace, mv_trace_message(trace, action.index).target);
}

static bool is_done(const MvTrace *trace, MvAction action, MvMoment moment)
{
    bool is_work = action.kind == MV_ACTION_WORK;
    int step = mv_action_step(trace, action);

    if (step != moment.step)
        return step < moment.step;
    return is_work ? moment.phase == MV_PHASE_DONE : moment.phase != MV_PHASE_IN_FLIGHT;
}

uint32_t mv_playback_next_action(const MvPlayback *playback, int rank, MvMoment moment)
{
    uint32_t low = playback->first_action[rank];
    uint32_t high = playback->first_action[rank + 1];

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (is_done(playback->trace, playback->actions[middle], moment))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
