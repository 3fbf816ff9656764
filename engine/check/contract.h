/* What a student's function promises to do. It decides which cases are tried. */
#pragma once

#include "algorithms/scenario.h"
#include "base/error.h"

enum { MV_MAX_CHECKED_RANKS = 64, MV_MAX_CHECKED_COUNTS = 16, MV_MAX_CHECKED_COUNT = 100000 };

typedef enum {
    MV_CHECK_INT,
    MV_CHECK_DOUBLE,
    MV_CHECK_TEXT, /* A contiguous derived type. Its operator is concat. */
    MV_CHECK_FLOAT,
    MV_CHECK_LONG,
    MV_CHECK_GAPS, /* A derived type: two ints with a gap. Its operator is a user-defined sum. */
    MV_N_CHECK_TYPES
} MvCheckType;

extern const char *const mv_check_type_names[MV_N_CHECK_TYPES];

/* Such as 19, or 4p: four elements for each rank. */
typedef struct {
    uint32_t number;
    bool is_per_rank;
} MvCheckCount;

static inline bool mv_same_count(MvCheckCount a, MvCheckCount b)
{
    return a.number == b.number && a.is_per_rank == b.is_per_rank;
}

/* Each set has a bit for each member. */
typedef struct {
    MvCollectiveId collective;
    bool uneven;
    uint64_t sizes; /* Bit 0 is one rank. */
    uint64_t roots; /* Bit 0 is rank 0. */
    MvCheckCount counts[MV_MAX_CHECKED_COUNTS];
    int n_counts;
    uint32_t types; /* MvCheckType */
    uint32_t ops;   /* MvOp */
    bool in_place;  /* It has no effect where MPI has no MPI_IN_PLACE. */
} MvContract;

/* The MPI standard's, on contiguous types, for 1 to 16 ranks. */
MvContract mv_standard_contract(MvCollectiveId collective, bool uneven);

/* The parts of a contract. Each is an option of the command, and a key of an assignment file. */
typedef enum {
    MV_TERM_RANKS,    /* 1-4,8,16 */
    MV_TERM_ROOT,     /* 0,2-3 */
    MV_TERM_COUNT,    /* 1,100,4p */
    MV_TERM_TYPE,     /* int,double,string,float,long,gaps */
    MV_TERM_OP,       /* sum,min,max,concat */
    MV_TERM_IN_PLACE, /* yes or no */
    MV_N_TERMS
} MvTerm;

/* "ranks", "root", "count", "type", "op" and "in-place" */
extern const char *const mv_term_names[MV_N_TERMS];

/* Replaces one term by what a user typed. NULL changes nothing. */
bool mv_contract_set(MvContract *contract, MvTerm term, const char *typed, GError **error);

/* The term as mv_contract_set() reads it. */
char *mv_contract_get(const MvContract *contract, MvTerm term);

/* Whether the collective has this term at all. A barrier has only its ranks. */
bool mv_contract_has(const MvContract *contract, MvTerm term);

/* In a reduction. */
bool mv_type_goes_with(MvCheckType type, MvOp op);

/* Fails if the terms leave no case to try. */
bool mv_contract_validate(const MvContract *contract, GError **error);
