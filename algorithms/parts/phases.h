/* The words of the phases that several algorithms share. */
#pragma once

#include "algorithms/phase-words.h"

/* On the binomial tree. The rotated ones count the ranks from the root, even in a full cube. */
extern const MvPhaseWords mv_phase_tree_broadcast;
extern const MvPhaseWords mv_phase_rotated_broadcast;
extern const MvPhaseWords mv_phase_tree_reduce;
extern const MvPhaseWords mv_phase_rotated_reduce;
extern const MvPhaseWords mv_phase_rotated_scatter;
extern const MvPhaseWords mv_phase_rotated_gather;
extern const MvPhaseWords mv_phase_scatter_pieces;

/* Other reductions. */
extern const MvPhaseWords mv_phase_binary_reduce;
extern const MvPhaseWords mv_phase_linear_reduce;
extern const MvPhaseWords mv_phase_doubling_prefix;

/* The extra steps when the number of ranks is not a power of two. */
extern const MvPhaseWords mv_phase_pair_off;
extern const MvPhaseWords mv_phase_pair_off_in_halves;
extern const MvPhaseWords mv_phase_hand_back;

/* Reductions that cut the vector into pieces. */
extern const MvPhaseWords mv_phase_halving;
extern const MvPhaseWords mv_phase_ring_reduce_scatter;
extern const MvPhaseWords mv_phase_ring_allgather;

/* On the levels of a machine. */
extern const MvPhaseWords mv_phase_reduce_in_hosts;
extern const MvPhaseWords mv_phase_reduce_across_hosts;
extern const MvPhaseWords mv_phase_reduce_across_switches;
extern const MvPhaseWords mv_phase_broadcast_across_switches;
extern const MvPhaseWords mv_phase_broadcast_across_hosts;
extern const MvPhaseWords mv_phase_broadcast_in_hosts;

/* On a 2-D grid. */
extern const MvPhaseWords mv_phase_reduce_in_columns;
extern const MvPhaseWords mv_phase_reduce_in_row;
extern const MvPhaseWords mv_phase_broadcast_in_row;
extern const MvPhaseWords mv_phase_broadcast_in_columns;
