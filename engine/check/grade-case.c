#include "engine/check/grade-case.h"

#include <string.h>

#include "analysis/faults/faults.h"
#include "analysis/text/describe-faults.h"
#include "analysis/text/describe-leftovers.h"
#include "analysis/text/describe-mismatch.h"
#include "analysis/text/describe-waits.h"
#include "base/text.h"
#include "engine/check/vector-clocks.h"
#include "traces/format/program-events.h"

typedef struct {
    MvFindings *findings;
    const MvEvidence *evidence;
    const MvCase *tried;
    MvTrace *trace;
    const MvRankCalls *calls;
    const MvFaults *faults;
    MvOutcome outcome;
} Grader;

/* Places in the student's code */

typedef struct {
    char file[256];
    int line; /* or 0 */
} Place;

static Place place_in(const char *path, int line)
{
    Place place = {.line = line};

    g_strlcpy(place.file, strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path,
              sizeof place.file);
    return place;
}

static Place place_of_call(const Grader *grader, const MvRankCall *call)
{
    const MvSite *site = mv_site_of(grader->calls, call);

    return site != NULL ? place_in(mv_trace_text(grader->trace, site->file), (int)site->line)
                        : (Place){};
}

/* It passes over the system's headers, and over the code that calls the student's function. */
static Place place_of_frames(const Grader *grader, const MvFrames *frames)
{
    for (int i = 0; grader->evidence->lines != NULL && i < MV_MAX_FRAMES; i++) {
        MvSourceLine source = mv_debug_info_find(grader->evidence->lines, frames->offsets[i]);
        Place place = place_in(mv_or_empty(source.file), (int)source.line);

        if (frames->offsets[i] != 0 && place.line > 0 && !g_str_has_prefix(place.file, "mpiviz-") &&
            strstr(mv_or_empty(source.file), "/include/") == NULL)
            return place;
    }
    return (Place){};
}

/* The first line that names the function and does not end a statement. */
static Place place_of_function(const Grader *grader)
{
    const MvModule *module = grader->findings->module;
    g_autofree char *name = g_regex_escape_string(module->function, -1);
    g_autofree char *pattern = g_strdup_printf("^[^/!#]*\\b%s\\s*\\([^;{]*($|\\{)", name);
    g_autofree char *source = NULL;

    if (module->source == NULL || !g_file_get_contents(module->source, &source, NULL, NULL))
        return (Place){};

    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autoptr(GRegex) head = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    for (int i = 0; head != NULL && lines[i] != NULL; i++)
        if (g_regex_match(head, lines[i], 0, NULL))
            return place_in(module->source, i + 1);
    return (Place){};
}

/* Takes over the text. */
static void fail(Grader *grader, MvFailureKind kind, MvRule rule, bool spoils_result, Place place,
                 char *text)
{
    MvFailure failure = {.kind = kind,
                         .rule = rule,
                         .spoils_result = spoils_result,
                         .tried = *grader->tried,
                         .outcome = grader->findings->outcomes->len,
                         .text = text,
                         .file = place.line > 0 ? mv_clean_text(place.file, -1) : NULL,
                         .line = place.line,
                         .trace = mv_trace_ref(grader->trace)};

    g_array_append_val(grader->findings->failures, failure);
    grader->outcome.has_failed = true;
    grader->outcome.is_wrong |= spoils_result;
}

/* What the ranks noticed */

static const MvRankCall *last_call(const Grader *grader, int rank)
{
    size_t n = mv_n_rank_calls(grader->calls, rank);

    return n > 0 ? mv_rank_call(grader->calls, rank, n - 1) : NULL;
}

/* No single line is at fault for a wrong value, so this names where the data last came in. */
static Place append_last_receive(GString *text, const Grader *grader, int rank)
{
    const MvRankCall *last = NULL;
    uint32_t latest = 0;
    int sender = 0;

    for (size_t i = 0; i < grader->trace->messages.length; i++) {
        MvMessage message = mv_trace_message(grader->trace, i);
        uint32_t sequence = mv_trace_envelope(grader->trace, i).sequence[MV_RECEIVED];

        if (message.to == rank && sequence > latest) {
            latest = sequence;
            last = mv_call_of_message(grader->trace, grader->calls, i, MV_AWAITED);
            sender = message.from;
        }
    }

    g_autofree char *call = mv_describe_rank_call(grader->trace, last, MV_MPI_Recv);
    if (last != NULL)
        mv_append_sentence(text, _("Its last message came from rank %d, in %s."), sender, call);
    else if (grader->tried->n_ranks > 1)
        mv_append_sentence(text, _("It completed no receive."));
    return place_of_call(grader, last);
}

static Place append_places(GString *text, const Grader *grader, const MvNoticed *noticed)
{
    Place place = noticed->line > 0 ? place_in(grader->findings->module->source, noticed->line)
                                    : place_of_frames(grader, &noticed->place);
    Place origin = place_of_frames(grader, &noticed->origin);
    const MvRankCall *last = last_call(grader, noticed->rank);

    /* Python's lines are not on the stack, but the recorder knows those of its MPI calls. */
    if (place.line == 0 && last != NULL && isnan(last->left))
        place = place_of_call(grader, last);
    if (place.line > 0 && noticed->line == 0)
        mv_append_sentence(text, _("That was at %s:%d."), place.file, place.line);
    else if (noticed->fault == MV_FAULT_VALUE || noticed->fault == MV_FAULT_NO_DATA)
        place = append_last_receive(text, grader, noticed->rank);
    if (origin.line > 0)
        mv_append_sentence(text,
                           noticed->fault == MV_FAULT_MEMORY
                               ? _("The block was allocated at %s:%d.")
                               : _("The operation started at %s:%d."),
                           origin.file, origin.line);
    if (place.line == 0 && (place = place_of_function(grader)).line > 0)
        mv_append_sentence(text, _("The function starts at %s:%d."), place.file, place.line);
    return place;
}

static void report_noticed(Grader *grader, const MvNoticed *noticed)
{
    static const struct {
        MvFailureKind kind;
        MvRule rule;
    } meanings[MV_N_FAULTS] = {
        [MV_FAULT_RETURN_CODE] = {MV_FAILURE_ERROR_CODE, MV_RULE_RETURN_CODE},
        [MV_FAULT_PENDING_BUFFER] = {MV_FAILURE_UNSAFE, MV_RULE_PENDING_BUFFERS},
        [MV_FAULT_REFUSED] = {MV_FAILURE_CRASH},
        [MV_FAULT_CRASH] = {MV_FAILURE_CRASH},
        [MV_FAULT_MEMORY] = {MV_FAILURE_MEMORY, MV_RULE_MEMORY},
        [MV_FAULT_COLLECTIVE] = {MV_FAILURE_USES_COLLECTIVE},
    };
    g_autofree char *sentence =
        mv_clean_text(noticed->text, (gssize)strnlen(noticed->text, sizeof noticed->text));
    GString *text = g_string_new(sentence);
    Place place = append_places(text, grader, noticed);
    MvRule rule = meanings[noticed->fault].rule;

    fail(grader, meanings[noticed->fault].kind, rule, rule == MV_NO_RULE || rule == MV_RULE_MEMORY,
         place, g_string_free(text, FALSE));
}

/* What the trace shows */

/* MPI refuses a message that is too long, and the trace says more of that than MPI does. */
static bool report_mismatch(Grader *grader, bool is_too_long)
{
    for (guint i = 0; i < grader->faults->mismatches->len; i++) {
        const MvMismatch *mismatch = &g_array_index(grader->faults->mismatches, MvMismatch, i);

        if (mismatch->kind == MV_MISMATCH_DATA) {
            fail(grader, MV_FAILURE_MISMATCH,
                 mismatch->fit == MV_TYPES_DIFFER ? MV_RULE_DATATYPES : MV_NO_RULE, is_too_long,
                 place_of_call(grader, mismatch->parties[1].call),
                 mv_describe_mismatch(grader->trace, mismatch));
            return true;
        }
    }
    return false;
}

static void report_leftovers(Grader *grader)
{
    for (guint i = 0; i < grader->faults->leftovers->len; i++) {
        const MvLeftover *leftover = &g_array_index(grader->faults->leftovers, MvLeftover, i);

        fail(grader, MV_FAILURE_UNSAFE,
             leftover->kind == MV_SHARED_BUFFER ? MV_RULE_PENDING_BUFFERS : MV_RULE_COMPLETION,
             false, place_of_call(grader, leftover->call),
             mv_describe_leftover(grader->trace, leftover));
    }
}

/* A cycle that depends on a test is left to the case without buffering, which can tell. */
static void report_unsafe_cycles(Grader *grader)
{
    for (guint i = 0; i < grader->faults->unsafe->len; i++) {
        const MvUnsafeCycle *unsafe = &g_array_index(grader->faults->unsafe, MvUnsafeCycle, i);

        if (unsafe->test == NULL && !grader->evidence->entry->polls)
            fail(grader, MV_FAILURE_UNSAFE, MV_RULE_BUFFERING, false,
                 place_of_call(grader, g_array_index(unsafe->cycle, MvWait, 0).call),
                 mv_describe_unsafe_cycle(grader->trace, unsafe));
    }
}

static bool has_probes(const Grader *grader)
{
    const MvCallArguments *all = grader->calls->arguments.records;

    for (size_t i = 0; i < grader->calls->arguments.length; i++)
        if (all[i].function == MV_MPI_Probe || all[i].function == MV_MPI_Iprobe ||
            all[i].function == MV_MPI_Mprobe || all[i].function == MV_MPI_Improbe)
            return true;
    return false;
}

/* Each rank must have heard from every other. What a probe hears is not in the trace, so for such
 * code each rank is made to come late instead. */
static void check_barrier(Grader *grader, const MvVectorClocks *clocks)
{
    for (int rank = 0; rank < grader->trace->n_ranks && !has_probes(grader); rank++) {
        for (int other = 0; other < grader->trace->n_ranks; other++) {
            if (other != rank && mv_clock_at_end(clocks, rank)[other] == 0) {
                GString *text = g_string_new(NULL);

                g_string_printf(text, _("rank %d can leave before rank %d has entered."), rank,
                                other);

                Place place = append_last_receive(text, grader, rank);
                fail(grader, MV_FAILURE_WRONG_RESULT, MV_NO_RULE, true,
                     place.line > 0 ? place : place_of_function(grader),
                     g_string_free(text, FALSE));
                return;
            }
        }
    }
}

/* MPI_Rsend is safe only if the sender knows that the receive is posted. A sender that frees its
 * request must know that the data has arrived. Both can only come from earlier messages. */
static void check_trusting_send(Grader *grader, const MvVectorClocks *clocks, size_t index)
{
    MvMessage message = mv_trace_message(grader->trace, index);
    MvEnvelope envelope = mv_trace_envelope(grader->trace, index);
    MvFunction function = envelope.send_function;
    bool is_early =
        (function == MV_MPI_Rsend || function == MV_MPI_Irsend || function == MV_MPI_Rsend_init) &&
        mv_clock_at_send(clocks, index)[message.to] < envelope.sequence[MV_AWAITED];
    bool is_dropped =
        (envelope.flags & MV_FREED) != 0 && envelope.bytes > 0 &&
        mv_clock_at_end(clocks, message.from)[message.to] < envelope.sequence[MV_RECEIVED];
    if (!is_early && !is_dropped)
        return;

    const MvRankCall *call = mv_call_of_message(grader->trace, grader->calls, index, MV_SENT);
    g_autofree char *where = mv_describe_rank_call(grader->trace, call, function);
    if (has_probes(grader))
        mv_add_remark(grader->findings->remarks,
                      _("Its ready or freed sends are safe only if its probes make them so, which "
                        "the check cannot tell; check that part yourself."));
    else
        fail(grader, MV_FAILURE_UNSAFE, MV_RULE_COMPLETION, false, place_of_call(grader, call),
             g_strdup_printf(is_early
                                 ? _("rank %d made a ready send, and could not know that rank %d "
                                     "had posted its receive. That was %s.")
                                 : _("rank %d freed the request of a send to rank %d, and returned "
                                     "while its buffer could still be in use. That was %s."),
                             message.from, message.to, where));
}

static void check_what_ranks_know(Grader *grader)
{
    g_autoptr(MvTimeline) timeline = mv_timeline_new(grader->trace);
    g_auto(MvVectorClocks) clocks = mv_find_vector_clocks(timeline);

    if (grader->findings->contract.collective == MV_BARRIER)
        check_barrier(grader, &clocks);
    for (size_t i = 0; i < grader->trace->messages.length && !grader->outcome.has_failed; i++)
        check_trusting_send(grader, &clocks, i);
}

static void check_safety(Grader *grader)
{
    report_mismatch(grader, false);
    report_leftovers(grader);
    report_unsafe_cycles(grader);
    check_what_ranks_know(grader);
    for (size_t i = 0; i < mv_trace_n_calls(grader->trace); i++)
        if (mv_function_role(grader->trace->summaries[i].function) == MV_COLLECTS)
            mv_add_remark(grader->findings->remarks,
                          _("It calls MPI_Barrier, which it does not need, and which costs time."));
}

/* Calls that never returned */

static const MvWait *wait_of(const Grader *grader, int rank)
{
    return &g_array_index(grader->faults->waits, MvWait, rank);
}

/* A rank that has neither returned nor waits in vain, or -1. */
static int find_busy_rank(const Grader *grader)
{
    for (int rank = 0; rank < (int)grader->faults->waits->len; rank++)
        if (wait_of(grader, rank)->state != MV_RANK_FINISHED &&
            wait_of(grader, rank)->state != MV_RANK_WAITS)
            return rank;
    return -1;
}

/* Whether a case of the same size, root, type and operator had the right result, with nothing
 * special about it. */
static bool works_plainly(const Grader *grader)
{
    const GArray *outcomes = grader->findings->outcomes;

    for (guint i = 0; i < outcomes->len; i++) {
        const MvOutcome *other = &g_array_index(outcomes, MvOutcome, i);

        if (other->tried.n_ranks == grader->tried->n_ranks && !other->is_wrong &&
            (other->tried.count > 0 || grader->tried->count == 0) &&
            (!other->tried.in_place || grader->tried->in_place) &&
            other->tried.type == grader->tried->type && other->tried.op == grader->tried->op &&
            other->tried.root == grader->tried->root && other->tried.variant == MV_VARIANT_NONE)
            return true;
    }
    return false;
}

/* A large size tries a wide type only on messages that may be too long to be buffered. So the size
 * and the type may each have had their right result in another case. */
static bool works_if_buffered(const Grader *grader)
{
    const GArray *outcomes = grader->findings->outcomes;
    const MvCase *tried = grader->tried;
    bool size_works = false;
    bool type_works = false;

    for (guint i = 0; i < outcomes->len; i++) {
        const MvOutcome *outcome = &g_array_index(outcomes, MvOutcome, i);
        const MvCase *other = &outcome->tried;

        if (outcome->is_wrong || other->variant != MV_VARIANT_NONE || other->count == 0 ||
            (other->in_place && !tried->in_place))
            continue;
        size_works |= other->n_ranks == tried->n_ranks && other->root == tried->root;
        type_works |= other->n_ranks > 1 && other->type == tried->type && other->op == tried->op;
    }
    return size_works && type_works;
}

static bool waits_for_standard_send(const Grader *grader)
{
    for (int rank = 0; rank < (int)grader->faults->waits->len; rank++) {
        const MvWait *wait = wait_of(grader, rank);

        if (wait->state == MV_RANK_WAITS && wait->sends && wait->message >= 0 &&
            !mv_function_is_synchronous(
                mv_trace_envelope(grader->trace, (size_t)wait->message).send_function))
            return true;
    }
    return false;
}

static void report_deadlock(Grader *grader)
{
    const MvFaults *faults = grader->faults;
    g_autoptr(GArray) cycle = mv_find_wait_cycle(faults->waits);
    const MvWait *wait =
        cycle->len > 0 ? &g_array_index(cycle, MvWait, 0) : mv_find_vain_wait(faults->waits);
    bool is_unsafe = waits_for_standard_send(grader) &&
                     (works_plainly(grader) || (cycle->len > 0 && works_if_buffered(grader)));
    g_autofree char *text = NULL;

    if (cycle->len > 0 && is_unsafe)
        text = mv_describe_unsafe_cycle(grader->trace, &(MvUnsafeCycle){cycle, true});
    else if (cycle->len > 0)
        text = mv_describe_deadlock(grader->trace, faults->waits, cycle);
    else if (wait != NULL)
        text = mv_describe_vain_wait(grader->trace, faults->waits, wait);
    else
        text = g_strdup(_("the ranks wait for ever."));
    fail(grader, is_unsafe ? MV_FAILURE_UNSAFE : MV_FAILURE_DEADLOCK,
         !is_unsafe       ? MV_NO_RULE
         : cycle->len > 0 ? MV_RULE_BUFFERING
                          : MV_RULE_COMPLETION,
         !is_unsafe, place_of_call(grader, wait != NULL ? wait->call : NULL),
         g_steal_pointer(&text));
}

static void report_busy_rank(Grader *grader, int rank)
{
    const MvRankCall *last = last_call(grader, rank);
    g_autofree char *call = mv_describe_rank_call(grader->trace, last, MV_NO_FUNCTION);
    bool timed_out = grader->evidence->timed_out;
    Place place = last != NULL ? place_of_call(grader, last) : place_of_function(grader);
    GString *text = g_string_new(NULL);

    if (timed_out)
        g_string_printf(text, _("rank %d was still looping or computing after %d s."), rank,
                        grader->findings->timeout);
    else if (grader->evidence->entry->is_stuck)
        g_string_printf(text, _("rank %d polls for ever, and nothing comes."), rank);
    else
        g_string_printf(text, _("the job ended while rank %d was in the call."), rank);
    if (last != NULL)
        mv_append_sentence(text, _("Its last MPI call was %s."), call);
    else if (place.line > 0)
        mv_append_sentence(text, _("The function starts at %s:%d."), place.file, place.line);
    fail(grader,
         timed_out || grader->evidence->entry->is_stuck ? MV_FAILURE_DEADLOCK : MV_FAILURE_CRASH,
         MV_NO_RULE, true, place, g_string_free(text, FALSE));
}

static void report_unfinished(Grader *grader)
{
    int busy = find_busy_rank(grader);

    if (busy < 0 && (grader->evidence->timed_out || grader->evidence->entry->is_stuck))
        report_deadlock(grader);
    else
        report_busy_rank(grader, MAX(busy, 0));
}

/* The whole case */

static void remark_on_variant(const Grader *grader)
{
    /* Messages from a named rank cannot overtake each other. */
    if (grader->tried->variant == MV_VARIANT_REPEATED && !grader->evidence->entry->has_choice)
        return;
    mv_add_remark(grader->findings->remarks_if_passed,
                  grader->tried->variant == MV_VARIANT_REPEATED
                      ? _("Called twice in a row while a rank is late, it mixes the two calls up; "
                          "receive from named ranks, or give each call its own tag.")
                      : _("On ranks other than the root, it uses a count or datatype that only "
                          "the root must give. It fails if they pass 0 and MPI_DATATYPE_NULL, as "
                          "MPI allows."));
}

static bool all_returned(const MvEntry *entry, int n_ranks)
{
    for (int rank = 0; rank < n_ranks; rank++)
        if (entry->parts[rank].state != MV_PART_RETURNED)
            return false;
    return true;
}

static void judge(Grader *grader, const MvNoticed *noticed, bool has_ended)
{
    bool is_value = noticed->fault == MV_FAULT_VALUE || noticed->fault == MV_FAULT_NO_DATA;

    if (noticed->fault == MV_FAULT_REFUSED && report_mismatch(grader, true))
        return;
    if (noticed->fault > MV_FAULT_NO_DATA || (has_ended && noticed->fault != MV_FAULT_NONE))
        report_noticed(grader, noticed);
    else if (!has_ended)
        report_unfinished(grader);
    if (has_ended && !grader->outcome.is_wrong)
        check_safety(grader);
    else if (has_ended && is_value)
        report_mismatch(grader, false);
}

bool mv_grade_case(MvFindings *findings, const MvEvidence *evidence)
{
    const MvEntry *entry = evidence->entry;
    const MvNoticed *noticed = &entry->noticed;
    g_autoptr(MvFaults) faults = mv_find_faults(evidence->trace);
    Grader grader = {findings,
                     evidence,
                     &entry->tried,
                     evidence->trace,
                     mv_trace_rank_calls(evidence->trace, NULL),
                     faults,
                     {.tried = entry->tried}};
    bool has_ended = all_returned(entry, entry->tried.n_ranks);

    if (entry->is_stuck && !has_ended && noticed->fault <= MV_FAULT_NO_DATA &&
        !evidence->is_patient && find_busy_rank(&grader) >= 0)
        return false;
    if (!mv_case_earns_only_a_remark(&entry->tried))
        judge(&grader, noticed, has_ended);
    else if ((!has_ended || noticed->fault != MV_FAULT_NONE) && works_plainly(&grader))
        remark_on_variant(&grader);
    if (!grader.outcome.is_wrong && entry->tried.variant == MV_VARIANT_NONE &&
        (entry->tried.tier == MV_TIER_PLAIN || entry->tried.is_typical ||
         (entry->tried.tier == MV_TIER_COUNT && entry->tried.asked_count.is_per_rank)))
        grader.outcome.trace = mv_trace_ref(evidence->trace);
    grader.outcome.fails_by_variant = grader.outcome.has_failed &&
                                      entry->tried.variant != MV_VARIANT_NONE &&
                                      works_plainly(&grader);
    findings->has_choice |= entry->has_choice;
    g_array_append_val(findings->outcomes, grader.outcome);
    return true;
}
