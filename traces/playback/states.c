#include "traces/playback/states.h"

const char *mv_state_name(MvState state)
{
    static const char *const names[MV_N_STATES] = {
        N_("Waiting"),   N_("Holding data"), N_("Sending"),     N_("Receiving"), N_("Exchanging"),
        N_("Combining"), N_("Probing"),      N_("In barrier"),  N_("Finished"),  N_("Blocked"),
        N_("Failed"),    N_("Missing"),      N_("Not in call"),
    };

    return _(names[state]);
}

static bool is_barrier(const MvTrace *trace)
{
    return trace->has_role[MV_ROLE_SIGNAL] && trace->scenario != NULL &&
           !trace->has_role[MV_ROLE_PROBED];
}

static MvState resting_state(const MvPlayback *playback, int rank, int step)
{
    const MvMilestones *milestones = &playback->milestones[rank];
    const MvRank *record = mv_trace_rank(playback->trace, rank);

    if (record->fate == MV_FATE_ABSENT)
        return MV_STATE_ABSENT;
    if (record->fate == MV_FATE_MISSING &&
        step > milestones->last_action - (milestones->last_action == 0))
        return MV_STATE_MISSING;
    if (record->fate != MV_FATE_FINISHED && record->fate != MV_FATE_MISSING &&
        step >= milestones->stuck)
        return record->fate == MV_FATE_FAILED ? MV_STATE_FAILED : MV_STATE_BLOCKED;
    if (step > milestones->last_action)
        return MV_STATE_FINISHED;
    if (is_barrier(playback->trace))
        return MV_STATE_IN_BARRIER;
    return step >= milestones->first_data ? MV_STATE_HOLDING : MV_STATE_WAITING;
}

static bool is_sending_or_receiving(MvState state)
{
    return state == MV_STATE_SENDING || state == MV_STATE_RECEIVING;
}

static bool is_idle(MvState state)
{
    return state == MV_STATE_WAITING || state == MV_STATE_HOLDING;
}

/* Probing says more than plain messages do, and a barrier more than that. */
MvState mv_state_with_role(MvState state, MvState role)
{
    bool is_plain = is_sending_or_receiving(state) || state == MV_STATE_EXCHANGING ||
                    state == MV_STATE_COMBINING;

    if (is_idle(state) || (is_plain && !is_sending_or_receiving(role)) ||
        (state == MV_STATE_PROBING && role == MV_STATE_IN_BARRIER))
        return role;
    return is_sending_or_receiving(state) && state != role ? MV_STATE_EXCHANGING : state;
}

/* At rest a rank that exchanged stays so: that says more of its step than the combine. */
static MvState with_action(const MvTrace *trace, MvState state, MvAction action, MvPhase phase)
{
    if (action.kind == MV_ACTION_WORK)
        return mv_trace_work(trace, action.index)->kind == MV_WORK_COMBINE &&
                       phase != MV_PHASE_IN_FLIGHT &&
                       (is_idle(state) || is_sending_or_receiving(state) ||
                        (state == MV_STATE_EXCHANGING && phase == MV_PHASE_ARRIVED))
                   ? MV_STATE_COMBINING
                   : state;

    MvMessage message = mv_trace_message(trace, action.index);
    if (message.role == MV_ROLE_SIGNAL)
        return mv_state_with_role(state, MV_STATE_IN_BARRIER);
    if (action.kind == MV_ACTION_RECEIVE)
        return mv_state_with_role(state, message.role == MV_ROLE_PROBED ? MV_STATE_PROBING
                                                                        : MV_STATE_RECEIVING);
    return message.role == MV_ROLE_READ && message.via == MV_VIA_READ
               ? state
               : mv_state_with_role(state, MV_STATE_SENDING);
}

MvState mv_playback_state(const MvPlayback *playback, int rank, MvMoment moment)
{
    MvState state = resting_state(playback, rank, moment.step);

    for (uint32_t i =
             mv_playback_next_action(playback, rank, (MvMoment){moment.step, MV_PHASE_IN_FLIGHT});
         moment.step > 0 && i < playback->first_action[rank + 1] &&
         mv_action_step(playback->trace, playback->actions[i]) == moment.step;
         i++)
        state = with_action(playback->trace, state, playback->actions[i], moment.phase);
    return state;
}

/* This takes the step's actions in the order in which they lie in memory. */
void mv_playback_states(const MvPlayback *playback, MvMoment moment, uint8_t *states)
{
    const MvTrace *trace = playback->trace;
    int step = moment.step;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        states[rank] = (uint8_t)resting_state(playback, rank, step);
    if (step == 0 || step > trace->last_step)
        return;

    for (uint32_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);

        if (!isnan(message.sent))
            states[message.from] = (uint8_t)with_action(trace, states[message.from],
                                                        mv_action(MV_ACTION_SEND, i), moment.phase);
        if (!isnan(message.awaited))
            states[message.to] = (uint8_t)with_action(
                trace, states[message.to], mv_action(MV_ACTION_RECEIVE, i), moment.phase);
    }
    for (uint32_t i = trace->first_work[step]; i < trace->first_work[step + 1]; i++) {
        uint8_t *state = &states[mv_trace_work(trace, i)->rank];

        *state = (uint8_t)with_action(trace, *state, mv_action(MV_ACTION_WORK, i), moment.phase);
    }
}
