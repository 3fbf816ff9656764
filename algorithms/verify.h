/* The symbolic verifier. */
#pragma once

#include "algorithms/scenario.h"

enum { MV_MAX_VERIFIED_RANKS = 64 };

/* Runs a schedule on labels that say whose input an element is made of. That proves, for any
 * values, that each rank ends with what MPI defines: every operand once, in rank order unless the
 * operator commutes, and bracketed alike on all ranks of an allreduce; and that no rank leaves a
 * barrier, or stops probing, too soon. It also proves that the schedule keeps the
 * rules in schedule.h, stays inside its buffers and states its own size rightly. */
bool mv_verify(const MvScenario *scenario, GError **error);

typedef struct MvVerifier MvVerifier;

/* Is called twice a round: when the messages have landed, and when the local work is done. */
typedef void (*MvVerifierWatcher)(const MvVerifier *verifier, int round, bool has_worked,
                                  void *data);

bool mv_verify_and_watch(const MvScenario *scenario, MvVerifierWatcher watcher, void *data,
                         GError **error);

/* For a watcher: a bit for each rank whose input is at a location, and which element of the inputs.
 */
uint64_t mv_verifier_contributors(const MvVerifier *verifier, int rank, uint32_t buffer,
                                  uint32_t position, uint32_t *index);
