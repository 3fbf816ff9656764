#include "analysis/text/describe-faults.h"

#include "analysis/text/describe-waits.h"
#include "analysis/text/describe.h"
#include "base/text.h"
#include "traces/format/program-events.h"

enum { MAX_TOLD_WAITS = 4 };

static const MvWait *wait_at(const GArray *waits, guint index)
{
    return &g_array_index(waits, MvWait, index);
}

/* Tells of the waits from the one at `first` on. */
static void append_cycle(GString *text, const MvTrace *trace, const GArray *cycle, guint first)
{
    for (guint i = 0; i < MIN(cycle->len, MAX_TOLD_WAITS); i++) {
        const MvWait *wait = wait_at(cycle, (first + i) % cycle->len);

        mv_append_wait(mv_next_line(text), trace, wait);
        if (wait->stray >= 0)
            mv_append_stray(text, trace, (size_t)wait->stray);
    }
    if (cycle->len > MAX_TOLD_WAITS)
        mv_append_sentence(mv_next_line(text), _("And so on, round %u ranks."), cycle->len);
}

static bool is_standard_send(const MvTrace *trace, const MvWait *wait)
{
    return wait->sends && mv_is_point_to_point(trace, (size_t)wait->message) &&
           !mv_function_is_synchronous(
               mv_trace_envelope(trace, (size_t)wait->message).send_function);
}

static const char *rule_of_envelopes(void)
{
    return _("MPI gives a receive only a message with the tag and the communicator that it names.");
}

static const char *rule_of_cycle(const MvTrace *trace, const GArray *cycle)
{
    bool only_sends = true;
    bool only_collectives = true;

    for (guint i = 0; i < cycle->len; i++) {
        const MvWait *wait = wait_at(cycle, i);

        if (wait->stray >= 0)
            return rule_of_envelopes();
        if (wait->lock != NULL)
            return _("MPI lets no other rank share an exclusive lock, so a rank must unlock before "
                     "it waits for a rank that needs the lock.");
        only_sends &= is_standard_send(trace, wait);
        only_collectives &= wait->participant >= 0;
    }
    if (cycle->len == 1)
        return _("MPI lets a blocking call wait for its other side, so a rank that sends to itself "
                 "must start one side with a non-blocking call.");
    if (only_sends)
        return _("Each sends before it receives. MPI lets a send wait for its receive, so this "
                 "passes only while messages are small enough to be buffered.");
    if (only_collectives)
        return _("MPI requires every rank of a communicator to call each of its collectives, and "
                 "the ranks to call their collectives in the same order.");
    return _("MPI lets each of these calls wait until the other rank has done its part, so one "
             "rank must do its part first.");
}

static bool has_polling_loop(const GArray *cycle)
{
    for (guint i = 0; i < cycle->len; i++)
        if (wait_at(cycle, i)->call != NULL && wait_at(cycle, i)->call->n_calls > 1)
            return true;
    return false;
}

static const char *heading_of_cycle(const GArray *cycle)
{
    switch (wait_at(cycle, 0)->doubt) {
    case MV_DOUBT_POLLS:
    case MV_DOUBT_WORKS:
        return mv_cycle_is_sure(cycle)
                   ? _("Deadlock, unless a polling loop gives up: these ranks wait for each other.")
                   : _("These ranks wait for each other. That is a deadlock only if the polling "
                       "never ends: the program also works or sleeps between its polls.");
    case MV_DOUBT_UNSEEN_THREAD:
        if (has_polling_loop(cycle))
            return _("These ranks wait for each other. That is a deadlock, unless a polling loop "
                     "gives up or another thread calls MPI.");
        return _("These ranks wait for each other. That is a deadlock, unless they have another "
                 "thread that will call MPI.");
    default:
        return cycle->len > 1 ? _("Deadlock: these ranks wait for each other.")
                              : _("Deadlock: this rank waits for itself.");
    }
}

/* "Ranks 0, 1 are in MPI_Bcast, which rank 2 skipped." Marks the ranks that are in it. */
static void append_collective(GString *text, const MvTrace *trace, const GArray *waits,
                              const MvWait *wait, bool is_skipped, bool *is_told)
{
    uint32_t call = mv_collective_of_participant(trace, (size_t)wait->participant);
    g_autoptr(GArray) absentees = mv_find_absentees(trace, call);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree char *where = mv_describe_rank_call(trace, wait->call, MV_NO_FUNCTION);
    uint64_t line = mv_hash_line(trace, mv_recorded_calls(trace), wait->call);

    for (int rank = 0; rank < (int)waits->len; rank++) {
        const MvWait *other = wait_at(waits, (guint)rank);

        if (other->participant >= 0 &&
            mv_collective_of_participant(trace, (size_t)other->participant) == call &&
            mv_hash_line(trace, mv_recorded_calls(trace), other->call) == line) {
            g_array_append_val(ranks, rank);
            is_told[rank] = true;
        }
    }

    g_autofree char *who = mv_describe_ranks(ranks);
    g_autofree char *absent = mv_describe_ranks(absentees);
    mv_append_sentence(mv_next_line(text), ngettext("%s is in %s.", "%s are in %s.", ranks->len),
                       who, where);
    if (is_skipped)
        mv_append_sentence(text, _("Rank %d skipped that call."), wait->peer);
    else
        mv_append_sentence(text,
                           ngettext("%s has not entered that call.",
                                    "%s have not entered that call.", absentees->len),
                           absent);
}

char *mv_describe_deadlock(const MvTrace *trace, const GArray *waits, const GArray *cycle)
{
    GString *text = g_string_new(heading_of_cycle(cycle));
    g_autofree bool *is_told = g_new0(bool, waits->len);
    const MvWait *skipped = mv_find_skipped_collective(trace, cycle);
    guint first = 0;

    for (guint i = cycle->len; i-- > 0;) {
        is_told[wait_at(cycle, i)->rank] = true;
        first = wait_at(cycle, i)->stray >= 0 ? i : first;
    }
    if (skipped != NULL) {
        append_collective(text, trace, waits, skipped, true, is_told);
        append_collective(text, trace, waits, wait_at(waits, (guint)skipped->peer), false, is_told);
    } else {
        append_cycle(text, trace, cycle, first);
    }
    mv_append_sentence(mv_next_line(text), "%s", rule_of_cycle(trace, cycle));
    mv_append_places(text, trace, waits, is_told);
    return g_string_free(text, FALSE);
}

static void append_outside(GString *text, const MvTrace *trace, const MvWait *cause,
                           const char *call)
{
    double away = mv_time_in_state(trace, cause->rank, cause->call);
    g_autofree char *duration = mv_describe_nanoseconds(away);

    if (cause->call == NULL)
        mv_append_sentence(text,
                           _("Rank %d never arrived: it was still busy, and in no wait that is on "
                             "record."),
                           cause->rank);
    else if (isnan(away))
        mv_append_sentence(text, _("Rank %d never arrived: it made no MPI call after %s."),
                           cause->rank, call);
    else
        mv_append_sentence(text,
                           _("Rank %d never arrived: it made no MPI call in the %s after %s."),
                           cause->rank, duration, call);
}

/* What became of the rank that another waits for. */
static void append_cause(GString *text, const MvTrace *trace, const MvWait *cause)
{
    g_autofree char *call = mv_describe_rank_call(
        trace, cause->call,
        cause->participant >= 0 ? mv_trace_participant(trace, (size_t)cause->participant).function
                                : MV_NO_FUNCTION);

    if (cause->state == MV_RANK_OUTSIDE) {
        append_outside(text, trace, cause, call);
    } else if (cause->state == MV_RANK_INSIDE) {
        mv_append_sentence(text, _("Rank %d stopped inside %s."), cause->rank, call);
        if (cause->call != NULL)
            mv_append_sentence(text, _("The trace does not show what that call waits for."));
    } else if (cause->state == MV_RANK_FINISHED && trace->metadata->checked != NULL) {
        mv_append_sentence(text, _("Rank %d returned without doing its part."), cause->rank);
    } else if (cause->state == MV_RANK_FINISHED) {
        mv_append_sentence(text, _("Rank %d never arrived: it finished without doing its part."),
                           cause->rank);
        if (cause->call != NULL)
            mv_append_sentence(text, _("It called %s."), call);
    } else if (cause->state == MV_RANK_FAILED) {
        mv_append_sentence(text, _("Rank %d failed before it had done its part."), cause->rank);
        if (cause->call != NULL)
            mv_append_sentence(text,
                               isnan(cause->call->left) ? _("It was in %s.")
                                                        : _("Its last MPI call was %s."),
                               call);
    } else {
        mv_append_sentence(text, _("What rank %d did then is not on record."), cause->rank);
    }
}

char *mv_describe_vain_wait(const MvTrace *trace, const GArray *waits, const MvWait *wait)
{
    GString *text = g_string_new(NULL);
    g_autofree bool *is_told = g_new0(bool, waits->len);
    const MvWait *cause = wait->next >= 0 ? wait_at(waits, (guint)wait->next) : NULL;
    bool has_finished = cause == NULL || cause->state == MV_RANK_FINISHED;

    is_told[wait->rank] = true;
    if (wait->stray >= 0 && has_finished) {
        mv_append_stray(text, trace, (size_t)wait->stray);
    } else if (cause != NULL) {
        append_cause(text, trace, cause);
        is_told[cause->rank] = true;
    } else {
        mv_append_sentence(text, _("No rank sent the message that was expected."));
    }
    mv_append_wait(wait->call != NULL ? mv_next_line(text) : text, trace, wait);
    if (wait->stray >= 0 && !has_finished)
        mv_append_stray(text, trace, (size_t)wait->stray);
    if (wait->stray >= 0)
        mv_append_sentence(mv_next_line(text), "%s", rule_of_envelopes());
    else if (has_finished && wait->call != NULL && trace->metadata->checked == NULL)
        mv_append_sentence(mv_next_line(text),
                           _("MPI requires a rank to do its part in all communication before it "
                             "calls MPI_Finalize."));
    mv_append_places(text, trace, waits, is_told);
    return g_string_free(text, FALSE);
}

void mv_append_lack_of_evidence(GString *text, const GArray *waits)
{
    guint counts[MV_RANK_ACTIVE + 1] = {};

    for (guint rank = 0; rank < waits->len; rank++)
        counts[wait_at(waits, rank)->state]++;
    if (counts[MV_RANK_FAILED] > 0)
        return;
    if (counts[MV_RANK_FINISHED] == waits->len)
        mv_append_sentence(text, _("Every rank had reached MPI_Finalize."));
    else if (counts[MV_RANK_UNKNOWN] > 0)
        mv_append_sentence(text, _("The trace cannot show whether the job was stuck."));
    else if (counts[MV_RANK_PARTLY_INSIDE] == waits->len)
        mv_append_sentence(
            text, _("There is no evidence of a deadlock: each rank has a thread outside MPI."));
    else if (counts[MV_RANK_PARTLY_INSIDE] > 0)
        mv_append_sentence(
            text, _("There is no evidence of a deadlock: a thread outside MPI could still go on."));
    else if (counts[MV_RANK_ACTIVE] > 0)
        mv_append_sentence(text,
                           _("There is no evidence of a deadlock: the job was still at work."));
    else if (counts[MV_RANK_OUTSIDE] > 0)
        mv_append_sentence(
            text, _("There is no evidence of a deadlock: a rank outside MPI could still go on."));
    else
        mv_append_sentence(text, _("The trace does not show what these calls wait for."));
}

static const char *heading_of_unsafe(const MvUnsafeCycle *unsafe)
{
    if (!unsafe->needs_early_exit)
        return _("Unsafe: this works only because small sends are buffered. With large messages, "
                 "these ranks would wait for each other for ever.");
    if (!unsafe->needs_buffering)
        return _("Unsafe: this works only because a collective returns before all ranks have "
                 "called it. Otherwise these ranks would wait for each other for ever.");
    return _("Unsafe: this works only because a small send is buffered, or a collective returns "
             "early. Otherwise these ranks would wait for each other for ever.");
}

char *mv_describe_unsafe_cycle(const MvTrace *trace, const MvUnsafeCycle *unsafe)
{
    GString *text = g_string_new(heading_of_unsafe(unsafe));

    if (unsafe->test != NULL) {
        g_autofree char *test = mv_describe_rank_call(trace, unsafe->test, MV_NO_FUNCTION);

        g_string_printf(
            text,
            _("Unsafe, if the program repeats %s until it succeeds, which the trace cannot tell. "
              "With large messages, these ranks could then wait for each other for ever."),
            test);
    }
    append_cycle(text, trace, unsafe->cycle, 0);
    mv_append_sentence(mv_next_line(text), "%s",
                       unsafe->needs_early_exit
                           ? _("MPI lets any collective wait until all its ranks have called it.")
                           : _("MPI lets a send wait until its receive is posted, so post the "
                               "receive first, or use MPI_Sendrecv."));
    if (unsafe->n_times > 1)
        mv_append_sentence(text, _("These lines do so at least %llu times."),
                           (unsigned long long)unsafe->n_times);
    return g_string_free(text, FALSE);
}
