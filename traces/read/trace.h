/* A trace: what happened in one call, whether simulated or measured. Every view reads only this.
 * Once sealed it does not change, and threads may share it. */
#pragma once

#include <math.h>

#include "error.h"
#include "format.h"

/* A trace of this many messages takes about 3 GiB. */
enum { MV_MAX_MESSAGES = 1 << 25, MV_MAX_STEPS = 1 << 24 };

/* `length` records of the type that the field's comment names. `capacity` is 0 while they are
 * part of a mapped file. */
typedef struct {
    void *records;
    size_t length;
    size_t capacity;
} MvTable;

typedef struct {
    uint32_t n_steps; /* those with messages */
    uint64_t n_messages;
    uint64_t n_bytes;
    uint64_t n_host_crossings;
    uint64_t n_switch_crossings;
    double time; /* from the first entry to the last exit */
    double last_entry;
} MvTotals;

enum { MV_RANGE_CACHE_SIZE = 4096 };

typedef struct {
    GHashTable *facts;
    MvTable ranks;     /* MvRank */
    MvTable ranges;    /* MvRange */
    MvTable messages;  /* MvMessage, by step */
    MvTable work;      /* MvWorkRecord, by step */
    MvTable elements;  /* bytes: the measured values, laid out as samples.h says */
    MvTable checksums; /* uint64_t */
    MvTotals totals;

    /* Sealing derives the rest. */
    int n_ranks;
    int root; /* or -1 */
    int tree_root;
    int last_step;
    MvOp op;
    MvValues values;
    bool measured;
    bool complete;
    bool has_via[MV_N_VIAS]; /* in some message */
    bool has_role[MV_N_ROLES];
    uint32_t *first_message; /* by step, up to last_step + 1 */
    uint32_t *first_work;
    const char **hosts; /* by rank, or NULL if no rank has one; equal names share an address */
    const char **switches;
    MvPlacement *placement; /* NULL if there are no hosts and the network needs none */
    MvNetwork network;

    bool summary_only; /* Only the facts and totals were kept. */
    GMappedFile *file;
    GStringChunk *names;
    uint32_t range_cache[MV_RANGE_CACHE_SIZE];
    int n_references;
} MvTrace;

MvTrace *mv_trace_new(void);
MvTrace *mv_trace_ref(MvTrace *trace);
void mv_trace_unref(MvTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvTrace, mv_trace_unref)

/* Building */

/* Returns room for `n` more records. */
void *mv_table_extend(MvTable *table, size_t n, size_t record_size);

/* An MvFactSink. */
void mv_trace_set_fact(void *trace, const char *key, const char *value);
void mv_trace_set_rank_fact(MvTrace *trace, const char *key, int rank, const char *value);
uint32_t mv_trace_add_range(MvTrace *trace, const MvRange *range);
void mv_trace_add_work(MvTrace *trace, uint32_t step, const MvWork *work);

/* Reading */

/* These return NULL for what the trace does not say. */
const char *mv_trace_fact(const MvTrace *trace, const char *key);
bool mv_trace_fact_is(const MvTrace *trace, const char *key, const char *value);
const char *mv_trace_numbered_fact(const MvTrace *trace, const char *key, int number);
double mv_trace_number(const MvTrace *trace, const char *key); /* or NaN */

MvChoices mv_trace_choices(const MvTrace *trace);

/* Whether a run differed from the MPI library or from its simulation. */
bool mv_trace_is_wrong(const MvTrace *trace);

static inline const MvRank *mv_trace_rank(const MvTrace *trace, int rank)
{
    return (const MvRank *)trace->ranks.records + rank;
}

static inline const MvRange *mv_trace_range(const MvTrace *trace, uint32_t index)
{
    return (const MvRange *)trace->ranges.records + index;
}

static inline const MvMessage *mv_trace_message(const MvTrace *trace, size_t index)
{
    return (const MvMessage *)trace->messages.records + index;
}

static inline const MvWorkRecord *mv_trace_work(const MvTrace *trace, size_t index)
{
    return (const MvWorkRecord *)trace->work.records + index;
}

static inline MvWork mv_trace_expand_work(const MvTrace *trace, const MvWorkRecord *record)
{
    return (MvWork){(MvWorkKind)record->kind, record->rank, *mv_trace_range(trace, record->target),
                    *mv_trace_range(trace, record->left), *mv_trace_range(trace, record->right)};
}

static inline bool mv_message_arrived(const MvMessage *message)
{
    return !isnan(message->received);
}

/* False for a receive that no send ever met. */
static inline bool mv_message_exists(const MvMessage *message)
{
    return !isnan(message->sent) || mv_message_arrived(message);
}

static inline uint64_t mv_message_bytes(const MvTrace *trace, const MvMessage *message)
{
    uint32_t range = isnan(message->sent) ? message->target : message->source;

    return (uint64_t)mv_trace_range(trace, range)->count * trace->values.element.size;
}

typedef enum { MV_WITHIN_HOST, MV_ACROSS_HOSTS, MV_ACROSS_SWITCHES } MvReach;

/* How far a message goes, as far as the trace knows. */
MvReach mv_trace_reach(const MvTrace *trace, int from, int to);
bool mv_trace_knows_switches(const MvTrace *trace);
