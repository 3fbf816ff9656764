#include "states.h"

const char *mv_state_name(MvState state)
{
    static const char *const names[MV_N_STATES] = {
        N_("Waiting"),   N_("Holding data"), N_("Sending"),     N_("Receiving"), N_("Exchanging"),
        N_("Combining"), N_("Probing"),      N_("In barrier"),  N_("Finished"),  N_("Blocked"),
        N_("Failed"),    N_("Missing"),      N_("Not in call"),
    };

    return _(names[state]);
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
    return step >= milestones->first_data ? MV_STATE_HOLDING : MV_STATE_WAITING;
}

static void take_role(uint8_t *state, MvState role)
{
    if (*state <= MV_STATE_HOLDING || (role >= MV_STATE_PROBING && *state < role))
        *state = (uint8_t)role;
    else if (*state < MV_STATE_EXCHANGING && *state != role)
        *state = MV_STATE_EXCHANGING;
}

void mv_playback_states(const MvPlayback *playback, MvMoment moment, uint8_t *states)
{
    const MvTrace *trace = playback->trace;
    int step = moment.step;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        states[rank] = (uint8_t)resting_state(playback, rank, step);
    if (step == 0 || step > trace->last_step)
        return;

    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        const MvMessage *message = mv_trace_message(trace, i);
        bool signal = message->role == MV_ROLE_SIGNAL;

        if (!isnan(message->sent) &&
            !(message->role == MV_ROLE_READ && message->via == MV_VIA_READ))
            take_role(&states[message->from], signal ? MV_STATE_IN_BARRIER : MV_STATE_SENDING);
        if (!isnan(message->awaited))
            take_role(&states[message->to], signal                            ? MV_STATE_IN_BARRIER
                                            : message->role == MV_ROLE_PROBED ? MV_STATE_PROBING
                                                                              : MV_STATE_RECEIVING);
    }
    if (moment.phase == MV_PHASE_IN_FLIGHT)
        return;

    /* At rest a rank that exchanged stays so: that says more of its step than the combine. */
    for (size_t i = trace->first_work[step]; i < trace->first_work[step + 1]; i++) {
        const MvWorkRecord *work = mv_trace_work(trace, i);
        uint8_t *state = &states[work->rank];

        if (work->kind == MV_WORK_COMBINE && *state <= MV_STATE_EXCHANGING &&
            (*state != MV_STATE_EXCHANGING || moment.phase == MV_PHASE_ARRIVED))
            *state = MV_STATE_COMBINING;
    }
}
