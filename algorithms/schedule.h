/* The vocabulary in which every algorithm is written.
 *
 * In each round a rank posts its sends and receives, waits for them all, then does its local work
 * in order. A send meets its receive in the same round. Round 0 has only local work, and each
 * later round has a message, so rounds are the steps that users see.
 *
 * An algorithm is one function that goes through its phases from top to bottom, for one rank and
 * one round. Each phase says how long it is, and adds operations only if the round lies in it. So
 * the same function also tells the number of rounds and messages, the scratch space, and the rank's
 * next busy round; and a composite is just one call after another. */
#pragma once

#include "algorithms/phase-words.h"
#include "algorithms/scenario.h"

#define MV_NO_MORE_ROUNDS INT64_MAX

typedef enum {
    MV_ROLE_PLAIN,
    MV_ROLE_SIGNAL, /* an empty message of a barrier */
    MV_ROLE_READ,   /* The receiver fetches it from the sender's memory, where it lies. */
    /* The send is synchronous. Its receiver does not wait for it, but finds it by probing, in
     * whichever round it comes. The schedule names the receive only to say where it goes. */
    MV_ROLE_PROBED,
    MV_N_ROLES
} MvRole;

/* One side of a message. */
typedef struct {
    int rank;
    int peer;
    uint32_t order
        : 30; /* Messages between two ranks meet in the order in which they were planned. */
    uint32_t role : 2;
    MvRange range;
} MvTransfer;

typedef struct {
    MvTransfer *items;
    uint32_t length;
    uint32_t capacity;
} MvTransfers;

/* The operations of one round, rank after rank. */
typedef struct {
    MvTransfers sends;
    MvTransfers receives;
    bool skips_work; /* Timing alone needs no copies or combines. */
    MvWork *work;
    uint32_t n_work;
    uint32_t work_capacity;
} MvRound;

/* What a trace needs in order to explain the steps. */
typedef struct {
    int n_phases;
    int64_t ends[MV_MAX_PHASES];
    const char *notes[MV_MAX_PHASES];
    int tree_root;
} MvOutline;

typedef struct {
    const MvScenario *scenario;
    int rank;
    int n_ranks;
    int64_t round; /* or -1, to survey the schedule */
    MvRound *out;
    MvOutline *outline; /* or NULL */
    MvRole role;        /* of the messages that follow */

    /* These grow as the algorithm goes through its phases. */
    int n_phases;
    int64_t n_rounds;
    int64_t next_round;
    uint64_t n_sends;
    uint64_t scratch;
    /* If not empty, the rank ends by probing until it has had as many messages as this says. */
    MvRange n_to_probe;
} MvPlanner;

typedef enum {
    MV_POWER_OF_TWO = 1 << 0,
    MV_EVEN_RANKS = 1 << 1,
    MV_COMMUTATIVE = 1 << 2,
    MV_INTEGERS = 1 << 3,
    MV_SQUARE = 1 << 4,
    MV_FULL_BINARY_TREE = 1 << 5,
    MV_POWER_OF_RADIX = 1 << 6,
    MV_EQUAL_CHAINS = 1 << 7,
    MV_EQUAL_PIECES = 1 << 8,
    MV_EQUAL_SEGMENTS = 1 << 9,
    MV_ONE_SEGMENT = 1 << 10,
    MV_EVEN_COUNT = 1 << 11,
    MV_CUBIC_LEVELS = 1 << 12,
    MV_SOME_DATA = 1 << 13,
    MV_ESTIMATE = 1 << 14, /* never holds */
    MV_N_CONDITIONS = 15
} MvConditions;

typedef enum {
    MV_DRAW_NETWORK,
    MV_DRAW_BINOMIAL_TREE,
    MV_DRAW_OWN_TREE,
    MV_DRAW_FIRST_TREE, /* of several: the one that the vector's first element follows */
    MV_N_DRAWINGS
} MvDrawing;

/* What a picture of the algorithm needs. See showcase.h. */
typedef enum {
    MV_SHOW_AS_USUAL,
    MV_SHOW_PIECES,      /* a piece for each rank */
    MV_SHOW_CUBE_PIECES, /* a piece for each rank of the largest full cube */
    MV_SHOW_HALVES,
    MV_SHOW_SEGMENTS,
    MV_SHOW_TWO_SEGMENTS,
    MV_SHOW_SEGMENTED_PIECES, /* a piece for each rank, of two segments */
} MvShowcase;

struct MvAlgorithm {
    MvCollectiveId collective;
    const char *name;
    const char *title;    /* the name that books use, untranslated */
    const char *open_mpi; /* Open MPI's algorithm with the same messages, or NULL */
    MvTopology topology;
    MvDrawing drawing;
    MvShowcase showcase;
    MvChoiceSet choices;
    MvConditions needs;
    bool follows_placement;
    bool spreads_input;

    const char *description; /* untranslated */
    const char *good_for;    /* one untranslated line on when it wins */
    const MvPhaseWords *phases[MV_MAX_PHASES];
    const char *conclusion; /* untranslated, or NULL */
    /* Lines of pseudocode. Before a '|', each lists the phases that it stands for, from 1, and a
     * '+' if it is their local work. */
    const char *code;
    const char *cost; /* a formula; see formula.h */
    MvConditions exact_if;

    void (*plan)(MvPlanner *plan);
};

/* Adds one rank's operations in a round to `out`. */
static inline MvPlanner mv_plan_round(const MvScenario *scenario, int rank, int64_t round,
                                      MvRound *out, MvOutline *outline)
{
    MvPlanner plan = {.scenario = scenario,
                      .rank = rank,
                      .n_ranks = scenario->n_ranks,
                      .round = round,
                      .out = out,
                      .outline = outline,
                      .next_round = MV_NO_MORE_ROUNDS};

    scenario->algorithm->plan(&plan);
    return plan;
}

static inline MvPlanner mv_survey_rank(const MvScenario *scenario, int rank, MvOutline *outline)
{
    return mv_plan_round(scenario, rank, -1, NULL, outline);
}

/* The sizes of a rank's buffers, with the scratch space that its schedule needs. */
MvShape mv_scenario_shape(const MvScenario *scenario, int rank);

void mv_round_reset(MvRound *round);
void mv_round_clear(MvRound *round);

/* Phases */

static inline void mv_be_busy(MvPlanner *plan, int64_t first, int64_t last)
{
    int64_t next = first > plan->round ? first : plan->round + 1;

    if (next <= last && next < plan->next_round)
        plan->next_round = next;
}

/* Starts a phase of `n_rounds`, in which this rank is busy from round `first` to `last` at most and
 * sends `n_sends` messages. Returns which of those rounds is being planned, from 1, or else 0. */
static inline int mv_phase_between(MvPlanner *plan, int64_t n_rounds, int64_t first, int64_t last,
                                   int64_t n_sends)
{
    int64_t round = plan->round - plan->n_rounds;

    last = last < n_rounds ? last : n_rounds;
    first = first > 1 ? first : 1;
    mv_be_busy(plan, plan->n_rounds + first, plan->n_rounds + last);
    plan->n_rounds += n_rounds;
    plan->n_sends += (uint64_t)n_sends;
    if (plan->outline != NULL) {
        plan->outline->ends[plan->n_phases] = plan->n_rounds;
        plan->outline->n_phases = plan->n_phases + 1;
    }
    plan->n_phases++;
    return round >= first && round <= last ? (int)round : 0;
}

/* The same for a rank that may be busy throughout. */
static inline int mv_phase(MvPlanner *plan, int64_t n_rounds, int64_t n_sends)
{
    return mv_phase_between(plan, n_rounds, 1, n_rounds, n_sends);
}

/* Whether to do now the local work that comes after the phases so far. */
static inline bool mv_between_phases(MvPlanner *plan)
{
    mv_be_busy(plan, plan->n_rounds, plan->n_rounds);
    return plan->round == plan->n_rounds;
}

/* Gives the next phase an untranslated remark, for what would surprise a student. */
static inline void mv_note(const MvPlanner *plan, const char *note)
{
    if (plan->outline != NULL)
        plan->outline->notes[plan->n_phases] = note;
}

/* Names the top of the tree to draw, where that is not the root. */
static inline void mv_draw_from(const MvPlanner *plan, int rank)
{
    if (plan->outline != NULL)
        plan->outline->tree_root = rank;
}

/* To run parts side by side, take `MvPlanner fork = *plan` before the first, call this before each
 * later one, and end with the longest. */
static inline void mv_meanwhile(MvPlanner *plan, const MvPlanner *fork)
{
    plan->n_rounds = fork->n_rounds;
    plan->n_phases = fork->n_phases;
}

/* Buffers */

/* Sets new scratch space aside. */
static inline MvRange mv_scratch(MvPlanner *plan, uint64_t count)
{
    plan->scratch += count;
    return mv_range(MV_SCRATCH, (uint32_t)(plan->scratch - count), (uint32_t)count);
}

/* The first `count` elements of a buffer, as the scenario has it. */
static inline MvRange mv_vector(const MvPlanner *plan, MvBuffer buffer)
{
    return mv_range(buffer, 0, plan->scenario->count);
}

/* Operations */

void mv_transfers_grow(MvTransfers *transfers);
MvWork *mv_round_add_work(MvRound *round);

static inline void mv_transfers_add(MvTransfers *transfers, const MvPlanner *plan, int peer,
                                    MvRange range)
{
    if (transfers->length == transfers->capacity)
        mv_transfers_grow(transfers);

    MvTransfer *transfer = &transfers->items[transfers->length];
    transfer->rank = plan->rank;
    transfer->peer = peer;
    transfer->order = transfers->length++ & ((1U << 30) - 1);
    transfer->role = plan->role & 3U;
    transfer->range = range;
}

static inline void mv_send(const MvPlanner *plan, int to, MvRange range)
{
    mv_transfers_add(&plan->out->sends, plan, to, range);
}

static inline void mv_receive(const MvPlanner *plan, int from, MvRange range)
{
    mv_transfers_add(&plan->out->receives, plan, from, range);
}

static inline void mv_exchange(const MvPlanner *plan, int peer, MvRange outgoing, MvRange incoming)
{
    mv_send(plan, peer, outgoing);
    mv_receive(plan, peer, incoming);
}

static inline void mv_work(const MvPlanner *plan, MvWorkKind kind, MvRange target, MvRange left,
                           MvRange right)
{
    if (plan->out->skips_work || target.count == 0)
        return;

    MvWork *work = mv_round_add_work(plan->out);
    work->kind = kind;
    work->rank = plan->rank;
    work->target = target;
    work->left = left;
    work->right = right;
}

static inline void mv_copy(const MvPlanner *plan, MvRange target, MvRange source)
{
    if (target.buffer != source.buffer || target.offset != source.offset)
        mv_work(plan, MV_WORK_COPY, target, source, (MvRange){});
}

static inline void mv_combine(const MvPlanner *plan, MvRange target, MvRange left, MvRange right)
{
    mv_work(plan, MV_WORK_COMBINE, target, left, right);
}

/* Combines this rank's operand with a peer's, the lower rank's on the left. */
static inline void mv_combine_with(const MvPlanner *plan, int peer, MvRange target, MvRange mine,
                                   MvRange theirs)
{
    if (peer < plan->rank)
        mv_combine(plan, target, theirs, mine);
    else
        mv_combine(plan, target, mine, theirs);
}

/* One phase, in which one rank sends to another, unless they are the same. */
static inline void mv_forward(MvPlanner *plan, int from, MvRange source, int to, MvRange target)
{
    bool takes_part = from != to && (plan->rank == from || plan->rank == to);

    if (mv_phase_between(plan, from != to, 1, takes_part, takes_part && plan->rank == from) == 0)
        return;
    if (plan->rank == from)
        mv_send(plan, to, source);
    else
        mv_receive(plan, from, target);
}

/* A copy between phases. */
static inline void mv_then_copy(MvPlanner *plan, MvRange target, MvRange source)
{
    if (mv_between_phases(plan))
        mv_copy(plan, target, source);
}
