/* Finds the part of its contract that code keeps, and marks each value of each term. */
#pragma once

#include "engine/check/findings.h"

/* A part of a contract: a set of values for each term. A count's bit is its place in the contract.
 */
typedef struct {
    uint64_t values[MV_N_TERMS];
    bool is_empty; /* No case with two ranks and some data is left. */
} MvScope;

/* A large scope in which no case that was tried has failed, or has had a wrong result. */
MvScope mv_find_working_scope(const MvFindings *findings, bool only_results);

/* The set of the terms in which a case lies outside. In an empty scope there are none. */
uint32_t mv_terms_outside(const MvContract *contract, const MvScope *scope, const MvCase *tried);

/* Returns false if too little is left to be of use to anyone. */
bool mv_narrow_contract(const MvContract *whole, const MvScope *scope, MvContract *narrower);

/* Returns MvMark records. `failures` are those that the report tells of. */
GArray *mv_mark(const MvFindings *findings, const MvScope *working, const GArray *failures);
