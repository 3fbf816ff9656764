/* Folding: when the ranks are no power of two, the first ones pair off until a full cube is left.
 */
#pragma once

#include "algorithms/cube.h"
#include "algorithms/schedule.h"

typedef struct {
    int n_dimensions;
    int n_pairs;
    int stayer;  /* 0 if the even rank of a pair stays in, 1 if the odd */
    int partner; /* or -1 */
    int corner;  /* this rank's place in the cube, or -1 if it sits out */
} MvFold;

static inline MvFold mv_fold(const MvPlanner *plan, int stayer)
{
    int n_dimensions = mv_floor_log(plan->n_ranks);
    int n_pairs = plan->n_ranks - (1 << n_dimensions);

    if (plan->rank >= 2 * n_pairs)
        return (MvFold){n_dimensions, n_pairs, stayer, -1, plan->rank - n_pairs};
    return (MvFold){n_dimensions, n_pairs, stayer, plan->rank ^ 1,
                    plan->rank % 2 == stayer ? plan->rank / 2 : -1};
}

/* The first of the one or two ranks that a corner stands for. */
static inline int mv_fold_first_rank(const MvFold *fold, int corner)
{
    return corner + (corner < fold->n_pairs ? corner : fold->n_pairs);
}

static inline int mv_fold_rank(const MvFold *fold, int corner)
{
    return mv_fold_first_rank(fold, corner) + (corner < fold->n_pairs ? fold->stayer : 0);
}

/* Starts a phase of `n_rounds` in which only the pairs take part. */
static inline int mv_fold_phase(MvPlanner *plan, const MvFold *fold, int n_rounds, int n_sends)
{
    bool paired = fold->partner >= 0;

    return mv_phase_between(plan, fold->n_pairs > 0 ? n_rounds : 0, 1, paired ? n_rounds : 0,
                            paired ? n_sends : 0);
}

/* Starts a phase with a round for each dimension, in which each corner sends once a round. */
static inline int mv_fold_cube_phase(MvPlanner *plan, const MvFold *fold)
{
    int n_busy = fold->corner >= 0 ? fold->n_dimensions : 0;

    return mv_phase_between(plan, fold->n_dimensions, 1, n_busy, n_busy);
}

/* One phase. Returns where the rank's operand now is: in `partial` or still in `input`. */
static inline MvRange mv_fold_in(MvPlanner *plan, const MvFold *fold, MvRange input,
                                 MvRange partial, MvRange landing)
{
    if (mv_fold_phase(plan, fold, 1, fold->corner < 0) > 0) {
        if (fold->corner < 0) {
            mv_send(plan, fold->partner, input);
        } else {
            mv_receive(plan, fold->partner, landing);
            mv_combine_with(plan, fold->partner, partial, input, landing);
        }
    }
    return fold->partner >= 0 ? partial : input;
}

/* One phase, in which the ranks that sat out get their `result`. */
static inline void mv_fold_out(MvPlanner *plan, const MvFold *fold, MvRange theirs, MvRange result)
{
    if (mv_fold_phase(plan, fold, 1, fold->corner >= 0) == 0)
        return;
    if (fold->corner >= 0)
        mv_send(plan, fold->partner, theirs);
    else
        mv_receive(plan, fold->partner, result);
}
