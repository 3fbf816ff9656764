#include "timeline.h"

uint32_t mv_happening_turn(const MvTrace *trace, MvHappening happening)
{
    if (happening.kind >= MV_ENTERED)
        return mv_program_visit(trace, happening.index)->turns[happening.kind - MV_ENTERED];
    if (trace->is_program)
        return mv_trace_envelope(trace, happening.index)->turns[happening.kind];
    if (isnan(*mv_happening_time(trace, &happening)))
        return 0;
    return 2 * mv_trace_message(trace, happening.index)->step + !mv_happening_is_post(&happening);
}

/* Counts each rank's happenings or, given the place for each rank's next, stores them. */
static void note(MvTimeline *timeline, size_t *next, MvHappening happening)
{
    happening.turn = mv_happening_turn(timeline->trace, happening);
    if (happening.turn != 0 && next == NULL)
        timeline->first[happening.rank + 1]++;
    else if (happening.turn != 0)
        timeline->happenings[next[happening.rank]++] = happening;
}

static void note_all(MvTimeline *timeline, size_t *next)
{
    const MvTrace *trace = timeline->trace;

    for (uint32_t i = 0; i < trace->messages.length; i++) {
        const MvMessage *message = mv_trace_message(trace, i);

        for (uint32_t kind = 0; kind < MV_N_MESSAGE_TURNS; kind++)
            note(timeline, next,
                 (MvHappening){0, kind < MV_AWAITED ? message->from : message->to, kind, i});
    }
    for (uint32_t i = 0; i < trace->visits.length; i++)
        for (uint32_t kind = MV_ENTERED; kind <= MV_LEFT; kind++)
            note(timeline, next, (MvHappening){0, mv_program_visit(trace, i)->rank, kind, i});
}

static int compare_turns(const void *a, const void *b, void *unused)
{
    uint32_t first = ((const MvHappening *)a)->turn;
    uint32_t second = ((const MvHappening *)b)->turn;

    return (first > second) - (first < second);
}

/* The turns of a whole program count up without gaps, so each says where it belongs. */
static bool place_by_turn(MvHappening *happenings, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        while (happenings[i].turn != i + 1) {
            MvHappening moved = happenings[i];

            if (moved.turn > n || happenings[moved.turn - 1].turn == moved.turn)
                return false;
            happenings[i] = happenings[moved.turn - 1];
            happenings[moved.turn - 1] = moved;
        }
    }
    return true;
}

MvTimeline *mv_timeline_new(const MvTrace *trace)
{
    MvTimeline *timeline = g_new0(MvTimeline, 1);
    g_autofree size_t *next = g_new(size_t, (gsize)trace->n_ranks);

    timeline->trace = trace;
    timeline->first = g_new0(size_t, (gsize)trace->n_ranks + 1);
    note_all(timeline, NULL);
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        next[rank] = timeline->first[rank];
        timeline->first[rank + 1] += timeline->first[rank];
    }
    timeline->length = timeline->first[trace->n_ranks];
    timeline->happenings = mv_resize(NULL, timeline->length, sizeof(MvHappening));
    note_all(timeline, next);
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        MvHappening *own = timeline->happenings + timeline->first[rank];
        size_t n = timeline->first[rank + 1] - timeline->first[rank];

        if (!trace->is_program || !place_by_turn(own, n))
            g_qsort_with_data(own, (int)n, sizeof *own, compare_turns, NULL);
    }

    timeline->call_of = g_new(uint32_t, trace->visits.length);
    for (uint32_t call = 0, visit = 0; call < trace->calls.length; call++)
        for (uint32_t i = 0; i < mv_program_call(trace, call)->n_visits; i++)
            timeline->call_of[visit++] = call;
    return timeline;
}

void mv_timeline_free(MvTimeline *timeline)
{
    g_free(timeline->happenings);
    g_free(timeline->first);
    g_free(timeline->call_of);
    g_free(timeline);
}
