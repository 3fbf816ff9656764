#include "analysis/pattern.h"

#include <stdlib.h>

#include "base/large-memory.h"
#include "base/memory.h"
#include "base/numbers.h"

/* A library may leave out a rank's empty messages. */
enum { MAX_UNSENT = 4096 };

static uint64_t scramble(uint64_t a, uint64_t b)
{
    uint64_t x = (a * 0x9e3779b97f4a7c15U + b + 1) * 0xbf58476d1ce4e5b9U;

    return (x ^ x >> 31) * 0x94d049bb133111ebU;
}

static void add_send(MvSends *sends, int to, uint64_t bytes)
{
    uint64_t mark = scramble((uint64_t)to, bytes);

    sends->data += bytes > 0 ? mark : 0;
    sends->all += mark;
}

/* Empty messages set the order only in a barrier, which has no others. */
static bool sets_order(const MvPattern *pattern, uint64_t bytes)
{
    return bytes > 0 || pattern->largest == 0;
}

/* The pattern of a call */

/* A student's barrier often sends a token, whose size says nothing of the algorithm. */
static bool sends_only_signals(const MvTrace *trace)
{
    return g_strcmp0(trace->metadata->checked, "barrier") == 0;
}

static void add_size(MvPattern *pattern, uint64_t bytes)
{
    pattern->smallest = pattern->smallest == 0 ? bytes : MIN(pattern->smallest, bytes);
    pattern->largest = MAX(pattern->largest, bytes);
    pattern->divisor = mv_common_divisor(pattern->divisor, bytes);
}

/* From a world rank to the communicator's plus one, or NULL where they are the same. */
static GHashTable *index_members(const MvTracedCall *traced)
{
    const int32_t *members =
        traced->comm != NULL ? mv_trace_members(traced->trace, traced->comm) : NULL;
    uint32_t n_same = 0;

    while (members != NULL && n_same < traced->comm->n_members && members[n_same] == (int)n_same)
        n_same++;
    if (members == NULL || n_same == traced->comm->n_members)
        return NULL;

    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < traced->comm->n_members; i++)
        g_hash_table_insert(places, GINT_TO_POINTER(members[i]), GUINT_TO_POINTER(i + 1));
    return places;
}

static int local_rank(GHashTable *places, int n_ranks, int rank)
{
    if (places == NULL)
        return rank < n_ranks ? rank : -1;
    return GPOINTER_TO_INT(g_hash_table_lookup(places, GINT_TO_POINTER(rank))) - 1;
}

/* Adds up the messages, and counts the posts of each rank. */
static bool survey_messages(MvPattern *pattern, const MvTracedCall *traced, GHashTable *places)
{
    g_autofree bool *takes_part = mv_allocate((size_t)pattern->n_ranks, sizeof *takes_part);

    for (size_t i = 0; i < pattern->n_messages; i++) {
        MvMessage message = mv_trace_message(traced->trace, mv_traced_message(traced, i));
        uint64_t bytes = sends_only_signals(traced->trace)
                             ? 0
                             : mv_message_bytes(traced->trace, mv_traced_message(traced, i));
        int from = local_rank(places, pattern->n_ranks, message.from);
        int to = local_rank(places, pattern->n_ranks, message.to);

        if (from < 0 || to < 0)
            return false;
        pattern->n_silent -= !takes_part[from] + (from != to && !takes_part[to]);
        takes_part[from] = takes_part[to] = true;
        pattern->first_sender = i == 0 ? from : pattern->first_sender;
        pattern->last_receiver = to;
        if (from == to)
            continue;
        add_send(&pattern->ranks[from].sends, to, bytes);
        pattern->ranks[from].n_posts++;
        if (bytes > 0)
            add_size(pattern, bytes);
    }
    return true;
}

/* A model's ranks keep to their steps, and so does a rank whose memory another one reads. */
static MvEnvelope ordered_envelope(const MvTrace *trace, size_t index, const MvMessage *message)
{
    MvEnvelope envelope = mv_trace_envelope(trace, index);

    if (sends_only_signals(trace))
        envelope.bytes = 0;
    if (mv_trace_is_modelled(trace) || message->via != MV_VIA_SEND) {
        envelope.sequence[MV_SENT] = 2 * message->step;
        envelope.sequence[MV_RELEASED] = envelope.sequence[MV_RECEIVED] = 2 * message->step + 1;
    }
    return envelope;
}

static void list_posts(MvPattern *pattern, const MvTracedCall *traced, GHashTable *places)
{
    MvPost *room = pattern->posts = mv_large_new(pattern->n_messages, sizeof(MvPost));

    for (MvRankPattern *rank = pattern->ranks; rank < pattern->ranks + pattern->n_ranks; rank++) {
        rank->posts = room;
        room += rank->n_posts;
        rank->n_posts = 0;
    }
    for (size_t i = 0; i < pattern->n_messages; i++) {
        size_t index = mv_traced_message(traced, i);
        MvMessage message = mv_trace_message(traced->trace, index);
        MvEnvelope envelope = ordered_envelope(traced->trace, index, &message);
        MvRankPattern *sender = &pattern->ranks[local_rank(places, pattern->n_ranks, message.from)];
        bool is_waited_for =
            envelope.sequence[MV_RELEASED] != 0 && (envelope.flags & MV_NOT_WAITED_FOR) == 0;

        if (message.from != message.to && sets_order(pattern, envelope.bytes))
            sender->posts[sender->n_posts++] =
                (MvPost){.bytes = envelope.bytes,
                         .to = local_rank(places, pattern->n_ranks, message.to),
                         .sequence = envelope.sequence[MV_SENT],
                         .released = is_waited_for ? envelope.sequence[MV_RELEASED] : UINT32_MAX};
    }
}

static int compare_posts(const void *a, const void *b, void *)
{
    uint32_t first = ((const MvPost *)a)->sequence;
    uint32_t second = ((const MvPost *)b)->sequence;

    return (first > second) - (first < second);
}

/* The messages come in the order of their steps, which is mostly that of the posts too. */
static void sort_posts(MvRankPattern *rank)
{
    for (uint32_t i = 1; i < rank->n_posts; i++) {
        if (rank->posts[i].sequence < rank->posts[i - 1].sequence) {
            g_qsort_with_data(rank->posts, (int)rank->n_posts, sizeof(MvPost), compare_posts, NULL);
            return;
        }
    }
}

/* Counts a receive for the first post that follows its end. */
static void count_receive(MvRankPattern *rank, uint32_t sequence)
{
    uint32_t low = 0;

    for (uint32_t high = rank->n_posts; low < high;) {
        uint32_t middle = low + (high - low) / 2;

        if (rank->posts[middle].sequence < sequence)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < rank->n_posts)
        rank->posts[low].n_received++;
}

/* An empty message has told all that it can once a probe has found it, so a barrier may go on
 * before it receives the message. Only a trace with rank calls shows that there was no such probe.
 */
static bool may_be_probed(const MvPattern *pattern, const MvTrace *trace,
                          const MvEnvelope *envelope)
{
    if (pattern->largest > 0 || envelope->receive_function != MV_MPI_Recv)
        return false;

    const MvRankCalls *calls = mv_trace_rank_calls(trace, NULL);
    return trace->metadata->n_lone_probes > 0 || calls == NULL || calls->starts.length == 0;
}

static void count_receives(MvPattern *pattern, const MvTracedCall *traced, GHashTable *places)
{
    for (size_t i = 0; i < pattern->n_messages; i++) {
        size_t index = mv_traced_message(traced, i);
        MvMessage message = mv_trace_message(traced->trace, index);
        MvEnvelope envelope = ordered_envelope(traced->trace, index, &message);
        MvRankPattern *receiver = &pattern->ranks[local_rank(places, pattern->n_ranks, message.to)];

        if (message.from == message.to || !sets_order(pattern, envelope.bytes))
            continue;
        receiver->n_incoming++;
        if (envelope.sequence[MV_AWAITED] == 0 || may_be_probed(pattern, traced->trace, &envelope))
            receiver->n_unseen++;
        else if (envelope.sequence[MV_RECEIVED] != 0)
            count_receive(receiver, envelope.sequence[MV_RECEIVED]);
    }
    for (MvRankPattern *rank = pattern->ranks; rank < pattern->ranks + pattern->n_ranks; rank++)
        for (uint32_t i = 1; i < rank->n_posts; i++)
            rank->posts[i].n_received += rank->posts[i - 1].n_received;
}

/* Whether the send before this one was still under way. */
static bool overlaps_previous(const MvPost *post)
{
    return post[-1].released > post->sequence;
}

static uint64_t digest_rank(uint64_t digest, const MvRankPattern *rank)
{
    digest = scramble(scramble(digest, rank->sends.all), rank->n_unseen);
    for (const MvPost *post = rank->posts; post < rank->posts + rank->n_posts; post++)
        digest = scramble(scramble(digest, scramble((uint64_t)post->to, post->bytes)),
                          2 * (uint64_t)post->n_received +
                              (post > rank->posts && overlaps_previous(post)));
    return digest;
}

MvPattern *mv_pattern_new(const MvTracedCall *traced)
{
    if (traced->comm != NULL &&
        (mv_has_two_groups(traced->comm) || traced->summary->mixes_communicators))
        return NULL;

    int n_ranks = traced->comm != NULL ? (int)traced->comm->n_members : traced->trace->n_ranks;
    g_autoptr(GHashTable) places = index_members(traced);
    g_autoptr(MvPattern) pattern = g_new0(MvPattern, 1);

    pattern->n_ranks = pattern->n_silent = n_ranks;
    pattern->n_messages = traced->summary->n_messages;
    pattern->ranks = mv_allocate((size_t)n_ranks, sizeof *pattern->ranks);
    pattern->root = local_rank(places, n_ranks, traced->summary->root);
    if (!survey_messages(pattern, traced, places))
        return NULL;
    list_posts(pattern, traced, places);
    for (int rank = 0; rank < n_ranks; rank++)
        sort_posts(&pattern->ranks[rank]);
    count_receives(pattern, traced, places);
    for (int rank = 0; rank < n_ranks; rank++)
        pattern->digest = digest_rank(pattern->digest, &pattern->ranks[rank]);
    return g_steal_pointer(&pattern);
}

void mv_pattern_free(MvPattern *pattern)
{
    mv_large_free(pattern->posts);
    g_free(pattern->ranks);
    g_free(pattern);
}

/* Holding it against a schedule
 *
 * A rank's nth send stands for the schedule's nth. The partners may come in another order: a
 * pairwise exchange is one whether it counts the ranks up or down. */

typedef struct {
    const MvPattern *pattern;
    const MvRankPattern *rank;
    MvAgreement *agreement;
    bool has_segments;
    MvSends planned;
    uint32_t n_sent; /* in the rounds so far */
    uint32_t n_received;
    uint64_t sizes; /* 0 while the planned sends and the real ones have had the same sizes */
    uint64_t loads; /* the same for how many sends their receivers have to make */
} Comparison;

/* A send follows the receives of all earlier rounds. Segments may move on sooner than that: a rank
 * can pass on a quarter of its data once it has received a quarter. */
static uint64_t receives_needed(const Comparison *c)
{
    uint64_t share = ((uint64_t)c->n_sent * c->rank->n_incoming - 1) / c->rank->n_posts + 1;

    return c->has_segments && c->n_received > 0 ? MIN(c->n_received, share) : c->n_received;
}

/* A send comes before the receives of later rounds. If a round has several sends, the rank waits
 * for no receive between them. */
static void compare_send(Comparison *c, int to, uint64_t bytes, uint32_t n_receives, bool is_first)
{
    if (c->n_sent == c->rank->n_posts) {
        c->agreement->fits = false;
        return;
    }

    const MvPost *post = &c->rank->posts[c->n_sent++];
    c->agreement->fits &= post->n_received + c->rank->n_unseen >= receives_needed(c) &&
                          post->n_received <= c->n_received + n_receives &&
                          (is_first || c->has_segments || post->n_received == post[-1].n_received);
    c->agreement->overlaps &= is_first || overlaps_previous(post);
    c->agreement->partners &= n_receives == 0 || post->to == to;
    c->sizes += scramble(0, bytes) - scramble(0, post->bytes);
    c->loads += scramble(0, c->pattern->ranks[to].n_posts) -
                scramble(0, c->pattern->ranks[post->to].n_posts);
}

static void compare_round(Comparison *c, const MvRound *round, uint64_t element_size)
{
    uint32_t first = c->n_sent;
    uint32_t n_receives = 0;

    for (uint32_t i = 0; i < round->receives.length; i++)
        n_receives += round->receives.items[i].peer != round->receives.items[i].rank &&
                      sets_order(c->pattern, round->receives.items[i].range.count);
    for (uint32_t i = 0; i < round->sends.length; i++) {
        const MvTransfer *send = &round->sends.items[i];
        uint64_t bytes = send->range.count * element_size;

        if (send->peer != send->rank)
            add_send(&c->planned, send->peer, bytes);
        if (send->peer != send->rank && sets_order(c->pattern, bytes))
            compare_send(c, send->peer, bytes, n_receives, c->n_sent == first);
    }
    /* Going down a tree, it matters which child is served first, unless they have equal work. */
    c->agreement->fits &= c->has_segments || (n_receives == 0 ? c->loads : c->sizes) == 0;
    c->loads = 0;
    c->n_received += n_receives;
}

static void compare_rank(Comparison c, const MvScenario *scenario, int rank, uint64_t element_size,
                         MvRound *operations)
{
    for (int64_t round = 1; round != MV_NO_MORE_ROUNDS && c.agreement->fits;) {
        mv_round_reset(operations);
        round = mv_plan_round(scenario, rank, round, operations, NULL).next_round;
        compare_round(&c, operations, element_size);
    }
    c.agreement->empties &= c.planned.all == c.rank->sends.all;
    /* A barrier has only its empty messages to be known by. */
    c.agreement->fits &=
        c.pattern->largest > 0 ? c.planned.data == c.rank->sends.data : c.agreement->empties;
}

/* A schedule that sends far more than the call did, or is far longer, is not even planned. */
MvAgreement mv_pattern_compare(const MvPattern *pattern, const MvScenario *scenario,
                               uint64_t element_size)
{
    MvPlanner survey = mv_survey_rank(scenario, pattern->first_sender, NULL);
    uint64_t slack = 4 * (uint64_t)pattern->n_ranks;
    bool is_near =
        survey.n_sends <= pattern->ranks[pattern->first_sender].n_posts + MIN(slack, MAX_UNSENT) &&
        (uint64_t)survey.n_rounds <= pattern->n_messages + slack;
    MvAgreement agreement = {is_near, true, true, true};
    MvRound operations = {.skips_work = true};

    for (int i = 0; agreement.fits && i < pattern->n_ranks; i++) {
        int rank = (pattern->first_sender + i) % pattern->n_ranks;
        Comparison start = {.pattern = pattern,
                            .rank = &pattern->ranks[rank],
                            .agreement = &agreement,
                            .has_segments =
                                scenario->segment > 0 && scenario->segment < scenario->count};

        compare_rank(start, scenario, rank, element_size, &operations);
    }
    mv_round_clear(&operations);
    return agreement;
}
