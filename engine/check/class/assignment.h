/* What a check asks for: the contract, limits on the cost, and points. An assignment file and the
 * options of the command give the same keys. */
#pragma once

#include "engine/check/contract.h"
#include "engine/check/languages/form.h"

/* What points can be given for. */
typedef enum {
    MV_CRITERION_CORRECT,
    MV_CRITERION_IN_PLACE,
    MV_CRITERION_SAFETY,
    MV_CRITERION_STEPS,
    MV_CRITERION_MESSAGES,
    MV_CRITERION_ALGORITHM,
    MV_N_CRITERIA
} MvCriterion;

typedef enum {
    /* The first keys are the terms of the contract, in the order of MvTerm. */
    MV_KEY_COLLECTIVE = MV_N_TERMS,
    MV_KEY_FUNCTION,
    MV_KEY_CALL_AS,
    MV_KEY_TIMEOUT,
    MV_KEY_MEMORY,
    MV_KEY_STEPS,
    MV_KEY_MESSAGES,
    MV_KEY_ALGORITHM,
    MV_KEY_POINTS, /* and one more for each further criterion */
    MV_N_KEYS = MV_KEY_POINTS + (int)MV_N_CRITERIA
} MvKey;

const char *mv_key_name(MvKey key);

static inline const char *mv_criterion_name(MvCriterion criterion)
{
    return mv_key_name((MvKey)((int)MV_KEY_POINTS + (int)criterion));
}

typedef struct {
    char *typed[MV_N_KEYS]; /* NULL where nothing was given */

    /* mv_assignment_settle() derives the rest. */
    const MvForm *form;
    MvContract contract;
    int timeout;                  /* for one case, in seconds */
    int memory;                   /* for all processes of a check, in MiB */
    GPtrArray *algorithms;        /* MvAlgorithm: any of them will do; empty if none is required */
    double points[MV_N_CRITERIA]; /* 0 where there are none */
} MvAssignment;

void mv_assignment_clear(MvAssignment *assignment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvAssignment, mv_assignment_clear)

/* Takes from a file the keys that have not been given yet. */
bool mv_assignment_read(MvAssignment *assignment, const char *path, GError **error);

/* The same for the file's text. `path` is for errors. */
bool mv_assignment_parse(MvAssignment *assignment, const char *text, const char *path,
                         GError **error);

bool mv_assignment_settle(MvAssignment *assignment, GError **error);

/* Whether the assignment asks for this at all. */
bool mv_assignment_asks(const MvAssignment *assignment, MvCriterion criterion);

/* `met` has a bit for each criterion. */
double mv_assignment_points(const MvAssignment *assignment, uint32_t met);

static inline double mv_assignment_most_points(const MvAssignment *assignment)
{
    return mv_assignment_points(assignment, UINT32_MAX);
}

/* The value of a limit such as "2*log2(p)" for p ranks, or NaN if it does not read. */
double mv_limit_value(const char *limit, int n_ranks);
