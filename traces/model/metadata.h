/* What a trace says about itself, beside its calls and messages. A file holds this as keys and
 * values, which are parsed once, as they are read. A text is NULL, and a double NaN, if the trace
 * does not say. */
#pragma once

#include <glib.h>

#include "algorithms/scenario-info.h"

typedef enum {
    MV_SOURCE_UNKNOWN,
    MV_SOURCE_SIMULATED,
    MV_SOURCE_MPI, /* This and the next two are runs of the catalogue, by their transport. */
    MV_SOURCE_RMA,
    MV_SOURCE_VERBS,
    MV_SOURCE_RECORDED,
    MV_SOURCE_OTF2,
    MV_N_SOURCES
} MvSource;

/* How a run's result compares with another. */
typedef enum {
    MV_NOT_COMPARED,
    MV_RESULT_EQUAL,
    MV_RESULT_CLOSE, /* within rounding */
    MV_RESULT_DIFFERENT,
    MV_TOO_LARGE_TO_COMPARE,
    MV_N_COMPARISONS
} MvResultCheck;

/* Why the messages inside collectives were not recorded. */
typedef enum {
    MV_NO_OBSTACLE,
    MV_OBSTACLE_ASKED,
    MV_OBSTACLE_OTHER_LIBRARY,
    MV_OBSTACLE_OTHER_RELEASE,
    MV_OBSTACLE_OTHER_LAYOUT,
    MV_N_OBSTACLES
} MvObstacle;

typedef enum { MV_ENDED_BY_ITSELF, MV_ENDED_BY_TIMEOUT, MV_ENDED_BY_USER, MV_N_ENDINGS } MvEnding;

/* How a rank ended early. */
typedef enum {
    MV_NOT_STOPPED,
    MV_STOPPED_SILENTLY,
    MV_STOPPED_BY_SIGNAL,
    MV_STOPPED_BY_ERROR,
    MV_STOPPED_BY_TIMEOUT,
    MV_STOPPED_ORPHANED,
    MV_STOPPED_FROZEN,
    MV_STOPPED_BY_EXIT,
    MV_STOPPED_BY_ABORT,
    MV_N_STOPS
} MvStop;

/* Why a rank's events end before the rank did. */
typedef enum {
    MV_NOT_CUT,
    MV_CUT_AT_LIMIT,
    MV_CUT_BY_DISK,
    MV_CUT_BY_DAMAGE,
    MV_CUT_WITH_FILE, /* The trace file itself is cut short. */
    MV_N_CUTS
} MvCut;

/* These are the names in files and in JSON. The first of each is NULL. */
extern const char *const mv_source_names[MV_N_SOURCES];
extern const char *const mv_cut_names[MV_N_CUTS];
extern const char *const mv_result_check_names[MV_N_COMPARISONS];
extern const char *const mv_obstacle_names[MV_N_OBSTACLES];

/* What was added to a rank's clock to put it on rank 0's. */
typedef struct {
    bool is_known;
    int64_t offset; /* in nanoseconds */
    int64_t drift;  /* in parts per billion */
    int64_t error;  /* in nanoseconds */
} MvClockCorrection;

typedef struct {
    const char *host;
    const char *switch_name;
    const char *program;
    const char *log; /* what it printed */
    const char *error;
    const char *result; /* in a check with labelled inputs: the values that it ended with */
    MvClockCorrection clock;
    MvStop stop;
    int signal;
    MvCut cut;
    bool has_gap; /* Some of its calls were omitted or paused. The rank calls list the gaps. */
    /* If it did not finish: the last time at which it is known to have lived, or else 0. A call
     * that never returned lasted at least until then. */
    int64_t alive_until;
    int64_t n_threads; /* that the program had then, if several could call MPI; or else 0 */
} MvRankMetadata;

/* Of a run's repeated calls, in nanoseconds. */
typedef struct {
    double min;
    double median;
    double max;
    double spread; /* between the quartiles */
} MvStatistics;

typedef struct {
    MvSource source;
    int64_t n_ranks;
    MvScenarioInfo scenario; /* if the source is the catalogue */
    double congestion;       /* a simulation's highest load of a link */

    /* Beside an algorithm that follows the placement: what the default one would send. */
    const char *flat_algorithm;
    double flat_host_crossings;
    double flat_switch_crossings;

    /* The job. */
    const char *job;
    const char *library;
    const char *date;
    const char *log; /* what the launcher printed */
    const char *error;
    bool shares_cores;
    MvEnding ending;

    /* A run of the catalogue. */
    int64_t shown_call; /* which of the job's calls the trace shows, from 1 */
    double n_repeats;
    MvStatistics times;
    MvStatistics library_times;
    MvResultCheck library_check;
    bool is_checked_by_definition; /* MPI has no such call to compare with. */
    MvResultCheck simulation_check;

    /* A recording or an archive. */
    const char *writer;
    MvObstacle calls_only;
    bool has_payloads;
    bool has_threads;
    bool allows_threads; /* A rank was given MPI_THREAD_MULTIPLE. */
    bool has_unrecorded_io;
    bool was_paused;
    bool was_recorded; /* It is an archive that holds a recording of MPIViz's own. */
    bool is_running;   /* The job was still running when its folder was read. */
    bool is_modelled;
    bool has_stated_steps;
    int64_t n_lone_probes;
    int64_t clock_shift; /* the most that a clock was moved for cause and effect, in nanoseconds */

    /* What is known to be missing. */
    int64_t n_omitted_receives;
    int64_t n_omitted_collectives;
    int64_t n_omitted_peers;
    GTree *omitted_functions;    /* from a name to its number of calls */
    GTree *unrecorded_functions; /* names */

    /* One case of a check. */
    const char *checked; /* the collective */
    const char *verdict;
    double checked_root;
    int64_t labelled_count; /* if the inputs were those of traces/format/labelled-values.h */
    bool has_uneven_blocks;

    GHashTable *ranks; /* from a rank to its MvRankMetadata */
    GStringChunk *texts;
} MvMetadata;

MvMetadata *mv_metadata_new(void);
void mv_metadata_free(MvMetadata *metadata);

/* A copy of a text that lasts as long as the metadata, and is safe on a terminal. NULL stays so. */
const char *mv_metadata_keep(MvMetadata *metadata, const char *text);

/* Copies the texts that the scenario borrows. */
void mv_metadata_set_scenario(MvMetadata *metadata, MvScenarioInfo scenario);

/* A rank of which nothing is known has all zeros. */
const MvRankMetadata *mv_rank_metadata(const MvMetadata *metadata, int rank);
MvRankMetadata *mv_edit_rank_metadata(MvMetadata *metadata, int rank);

/* A gap is no failure, and a trace that has one can be complete. */
static inline bool mv_rank_has_gap(const MvMetadata *metadata, int rank)
{
    return mv_rank_metadata(metadata, rank)->has_gap;
}

void mv_metadata_omit_function(MvMetadata *metadata, const char *function, int64_t n_calls);
void mv_metadata_add_unrecorded(MvMetadata *metadata, const char *function);

/* Whether something is known to be missing from the trace. */
bool mv_metadata_has_gaps(const MvMetadata *metadata);

/* Whether it has every call of a program, with all its arguments. */
static inline bool mv_is_of_recording(const MvMetadata *metadata)
{
    return metadata->source == MV_SOURCE_RECORDED || metadata->was_recorded;
}

static inline bool mv_source_is_catalogue(MvSource source)
{
    return source != MV_SOURCE_RECORDED && source != MV_SOURCE_OTF2;
}
