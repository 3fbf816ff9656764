/* What a check finds. */
#pragma once

#include "analysis/identify.h"
#include "engine/check/cases.h"

typedef enum {
    MV_FAILURE_WRONG_RESULT,
    MV_FAILURE_DEADLOCK,
    MV_FAILURE_UNSAFE,
    MV_FAILURE_CRASH,
    MV_FAILURE_USES_COLLECTIVE,
    MV_FAILURE_MEMORY,
    MV_FAILURE_MISMATCH,
    MV_FAILURE_ERROR_CODE,
    MV_N_FAILURE_KINDS
} MvFailureKind;

/* What code must keep to, beside giving the right results. */
typedef enum {
    MV_NO_RULE,
    MV_RULE_BUFFERING,
    MV_RULE_COMPLETION,
    MV_RULE_PENDING_BUFFERS,
    MV_RULE_DATATYPES,
    MV_RULE_MEMORY,
    MV_RULE_ORDER,
    MV_RULE_RETURN_CODE,
    MV_N_RULES
} MvRule;

typedef struct {
    MvFailureKind kind;
    MvRule rule;
    bool spoils_result; /* Otherwise it counts only against safety. */
    MvCase tried;
    unsigned outcome; /* its place among those of the check */
    char *text;
    char *file;     /* without its folder; or NULL */
    int line;       /* or 0 */
    MvTrace *trace; /* NULL in a grade */
} MvFailure;

typedef enum { MV_NOT_TRIED, MV_HOLDS, MV_FAILS } MvStatus;

/* The aspects of a scorecard are the terms of the contract, and then safety. */
enum { MV_ASPECT_SAFETY = MV_N_TERMS, MV_N_ASPECTS };

/* One entry of the scorecard, such as "5" of the ranks or "buffering" of safety. */
typedef struct {
    int aspect;
    int number; /* the term's bit, the count's place, or an MvRule */
    char *value;
    MvStatus status;
} MvMark;

/* Steps count as if a rank could send one message and receive one at a time. */
typedef struct {
    int n_ranks;
    uint32_t count;
    uint64_t steps;
    uint64_t bytes;
    uint64_t n_messages;
} MvSizeCost;

typedef struct {
    const char *name; /* of the algorithm */
    uint64_t value;
} MvBest;

typedef struct {
    MvContract contract;
    char *function;
    size_t n_cases;     /* that were tried */
    GArray *failures;   /* MvFailure: one for each cause, the most basic first */
    GArray *marks;      /* MvMark, by aspect */
    GPtrArray *remarks; /* sentences */
    MvTrace *trace;     /* of the first failure, or else of the largest size; or NULL */

    /* If it failed: a narrower contract that it was tried on in full, and passed. */
    char *narrower_options; /* or NULL */
    MvContract narrower;

    /* These are of the sizes on which its results are right. */
    GArray *costs;       /* MvSizeCost, by rising size */
    GArray *matches;     /* MvMatch: the algorithms that fit every one of them */
    char *shape;         /* such as "a ring"; or NULL */
    MvBest fewest_steps; /* on the largest */
    MvBest fewest_bytes;
} MvGrade;

void mv_grade_free(MvGrade *grade);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvGrade, mv_grade_free)

/* It fails if any of its marks does, and holds if all of them do. */
MvStatus mv_grade_status(const MvGrade *grade, int aspect);

/* "ranks", "root", "count", "type", "op", "in-place" or "safety" */
const char *mv_aspect_name(int aspect);

static inline const MvSizeCost *mv_largest_cost(const MvGrade *grade)
{
    return grade->costs->len > 0 ? &g_array_index(grade->costs, MvSizeCost, grade->costs->len - 1)
                                 : NULL;
}
