#include "algorithms/verify.h"

#include <stdlib.h>
#include <string.h>

#include "algorithms/walk.h"
#include "base/memory.h"

typedef struct {
    uint64_t ranks;    /* a bit for each rank whose input is in it; none if it is garbage */
    uint64_t brackets; /* a hash of the expression, since rounding depends on it */
    uint32_t index;    /* the position of those inputs in their send buffers */
    bool shuffled;     /* The operands are out of rank order. */
    int sent_in;       /* the last rounds in which a transfer used this place */
    int received_in;
} Label;

struct MvVerifier {
    const MvScenario *scenario;
    MvVerifierWatcher watcher; /* or NULL */
    void *data;
    GError **error;
    MvShape shapes[MV_MAX_VERIFIED_RANKS];
    MvMemory memory[MV_MAX_VERIFIED_RANKS];
    /* For each rank, those from which a chain of messages has reached it; and those that it must
     * hear from after their probed send, so that it does not stop probing too soon. */
    uint64_t heard[MV_MAX_VERIFIED_RANKS];
    uint64_t unseen[MV_MAX_VERIFIED_RANKS];
};

static Label *label_at(const MvMemory *memory, const MvRange *range, uint32_t index)
{
    uint32_t length = 0;

    return (void *)mv_memory_piece(memory, range, index, &length);
}

uint64_t mv_verifier_contributors(const MvVerifier *verifier, int rank, uint32_t buffer,
                                  uint32_t position, uint32_t *index)
{
    MvRange range = mv_range((MvBuffer)buffer, position, 1);
    const Label *label = label_at(&verifier->memory[rank], &range, 0);

    *index = label->index;
    return label->ranks;
}

static void combine_labels(void *out, const void *left, const void *right, size_t n, size_t size)
{
    for (size_t i = 0; i < n; i++) {
        Label a = ((const Label *)left)[i];
        Label b = ((const Label *)right)[i];
        bool valid = a.ranks != 0 && b.ranks != 0 && (a.ranks & b.ranks) == 0 && a.index == b.index;
        uint64_t lowest_right = b.ranks & (0 - b.ranks);
        uint64_t mixed = (a.brackets + b.brackets + 1) * 0x9e3779b97f4a7c15U;

        ((Label *)out)[i] = (Label){
            .ranks = valid ? a.ranks | b.ranks : 0,
            .brackets = mixed ^ (mixed >> 32),
            .index = a.index,
            .shuffled = a.shuffled || b.shuffled || a.ranks > lowest_right,
        };
    }
}

static void set_up_rank(MvVerifier *verifier, int rank)
{
    MvShape *shape = &verifier->shapes[rank];

    *shape = mv_scenario_shape(verifier->scenario, rank);
    verifier->memory[rank] =
        (MvMemory){mv_allocate(mv_shape_elements(shape), sizeof(Label)), shape, sizeof(Label)};

    MvRange start = mv_shape_buffer(shape, shape->start_buffer);
    uint64_t own = UINT64_C(1) << rank;
    verifier->heard[rank] = own;
    for (uint32_t i = 0; i < start.count; i++)
        *label_at(&verifier->memory[rank], &start, i) =
            (Label){.ranks = own, .brackets = own, .index = i};
}

static bool may_write(const MvVerifier *verifier, int rank, const MvRange *range)
{
    return (range->buffer != MV_INPUT || range->count == 0) &&
           mv_range_fits(range, &verifier->shapes[rank]);
}

static bool run_messages(MvVerifier *verifier, const MvWalk *walk)
{
    const MvTransfers *sends = &walk->operations.sends;

    if ((walk->round == 0) != (sends->length == 0))
        return mv_fail(verifier->error, MV_ERROR_FAILED,
                       "round %d: exactly the rounds from 1 have messages", walk->round);
    for (uint32_t i = 0; i < sends->length; i++) {
        const MvTransfer *send = &sends->items[i];
        const MvTransfer *receive = mv_walk_receive(walk, i);

        if (send->rank == send->peer || send->role != receive->role ||
            send->range.count != receive->range.count ||
            !mv_range_fits(&send->range, &verifier->shapes[send->rank]) ||
            !may_write(verifier, receive->rank, &receive->range))
            return mv_fail(verifier->error, MV_ERROR_FAILED,
                           "round %d: the message %d→%d does not fit", walk->round, send->rank,
                           send->peer);
        for (uint32_t k = 0; k < send->range.count; k++) {
            Label *source = label_at(&verifier->memory[send->rank], &send->range, k);
            Label *target = label_at(&verifier->memory[receive->rank], &receive->range, k);

            if (source->received_in == walk->round || target->received_in == walk->round ||
                target->sent_in == walk->round)
                return mv_fail(verifier->error, MV_ERROR_FAILED,
                               "round %d: the message %d→%d races another", walk->round, send->rank,
                               send->peer);
            *target = *source;
            source->sent_in = walk->round;
            target->received_in = walk->round;
        }
    }
    return true;
}

/* What others heard from a rank before its probed send says nothing of that send. */
static void spread_news(MvVerifier *verifier, const MvWalk *walk)
{
    const MvTransfers *sends = &walk->operations.sends;
    uint64_t before[MV_MAX_VERIFIED_RANKS];

    memcpy(before, verifier->heard, sizeof before);
    for (const MvTransfer *send = sends->items; send < sends->items + sends->length; send++) {
        uint64_t sender = UINT64_C(1) << send->rank;

        if (send->role != MV_ROLE_PROBED) {
            verifier->heard[send->peer] |= before[send->rank];
            continue;
        }
        verifier->unseen[send->peer] |= sender;
        for (int rank = 0; rank < verifier->scenario->n_ranks; rank++)
            verifier->heard[rank] &= rank == send->rank ? UINT64_MAX : ~sender;
    }
}

static bool run_work(MvVerifier *verifier, const MvWalk *walk)
{
    for (uint32_t i = 0; i < walk->operations.n_work; i++) {
        const MvWork *work = &walk->operations.work[i];

        if (work->target.buffer == MV_INPUT || !mv_work_fits(work, &verifier->shapes[work->rank]))
            return mv_fail(verifier->error, MV_ERROR_FAILED,
                           "round %d: local work on rank %d does not fit", walk->round, work->rank);
        /* Counters are not part of any result, so their labels stay garbage. */
        if (mv_work_has_operand(work))
            mv_memory_work(&verifier->memory[work->rank], work, combine_labels);
    }
    return true;
}

static bool run_round(MvVerifier *verifier, const MvWalk *walk)
{
    for (int has_worked = 0; has_worked <= 1; has_worked++) {
        if (!(has_worked ? run_work : run_messages)(verifier, walk))
            return false;
        if (verifier->watcher != NULL)
            verifier->watcher(verifier, walk->round, has_worked, verifier->data);
    }
    return true;
}

static bool run_schedule(MvVerifier *verifier)
{
    const MvScenario *scenario = verifier->scenario;
    uint64_t n_messages = 0;
    bool sound = true;
    MvWalk walk;

    mv_walk_init(&walk, scenario, false);
    while (sound && mv_walk_next(&walk)) {
        sound = run_round(verifier, &walk);
        if (sound)
            spread_news(verifier, &walk);
        n_messages += walk.operations.sends.length;
    }
    if (walk.unmatched)
        sound = mv_fail(verifier->error, MV_ERROR_FAILED, "round %d: a transfer has no partner",
                        walk.round);
    if (sound && n_messages != mv_survey(scenario).n_messages)
        sound = mv_fail(verifier->error, MV_ERROR_FAILED, "the stated number of messages is wrong");
    mv_walk_clear(&walk);
    return sound;
}

static uint64_t ranks_from(int first, int last)
{
    return (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
}

static bool check_result(const MvVerifier *verifier, int rank)
{
    const MvScenario *scenario = verifier->scenario;
    MvRange result = mv_shape_buffer(&verifier->shapes[rank], MV_RESULT);

    for (uint32_t i = 0; i < result.count; i++) {
        const Label *held = label_at(&verifier->memory[rank], &result, i);
        MvOrigin origin = scenario->collective->origin(scenario, rank, i);

        if (held->ranks != ranks_from(origin.first_rank, origin.last_rank) ||
            held->index != origin.index)
            return mv_fail(verifier->error, MV_ERROR_FAILED, "rank %d: element %u is wrong", rank,
                           i);
        if (held->shuffled && !mv_op_commutes(scenario->op))
            return mv_fail(verifier->error, MV_ERROR_FAILED, "rank %d: element %u is out of order",
                           rank, i);
        if (scenario->algorithm->collective == MV_ALLREDUCE &&
            label_at(&verifier->memory[0], &result, i)->brackets != held->brackets)
            return mv_fail(verifier->error, MV_ERROR_FAILED,
                           "rank %d: element %u may round differently", rank, i);
    }
    return true;
}

static bool check_waits(const MvVerifier *verifier, int rank)
{
    const MvScenario *scenario = verifier->scenario;
    MvPlanner plan = mv_survey_rank(scenario, rank, NULL);
    uint64_t awaited = plan.n_to_probe.count > 0 ? 0 : verifier->unseen[rank];

    if (plan.n_rounds != mv_survey_rank(scenario, 0, NULL).n_rounds)
        return mv_fail(verifier->error, MV_ERROR_FAILED, "rank %d counts the rounds differently",
                       rank);
    if (scenario->algorithm->collective == MV_BARRIER)
        awaited = ranks_from(0, scenario->n_ranks - 1);
    return (awaited & ~verifier->heard[rank]) == 0 ||
           mv_fail(verifier->error, MV_ERROR_FAILED, "rank %d may leave too soon", rank);
}

bool mv_verify(const MvScenario *scenario, GError **error)
{
    return mv_verify_and_watch(scenario, NULL, NULL, error);
}

bool mv_verify_and_watch(const MvScenario *scenario, MvVerifierWatcher watcher, void *data,
                         GError **error)
{
    MvVerifier verifier = {.scenario = scenario, .watcher = watcher, .data = data, .error = error};
    int n_ranks = scenario->n_ranks;

    if (n_ranks < 1 || n_ranks > MV_MAX_VERIFIED_RANKS)
        return mv_fail(error, MV_ERROR_FAILED, "a label holds 1 to %d ranks",
                       MV_MAX_VERIFIED_RANKS);
    for (int rank = 0; rank < n_ranks; rank++)
        set_up_rank(&verifier, rank);

    bool proved = run_schedule(&verifier);
    for (int rank = 0; proved && rank < n_ranks; rank++)
        proved = check_result(&verifier, rank) && check_waits(&verifier, rank);
    for (int rank = 0; rank < n_ranks; rank++)
        free(verifier.memory[rank].base);
    return proved;
}
