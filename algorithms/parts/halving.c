#include "algorithms/parts/halving.h"

void mv_halving_init(MvHalving *halving, int n_steps, bool takes_part, uint32_t count)
{
    *halving = (MvHalving){.n_steps = n_steps, .takes_part = takes_part, .ends = {count}};
}

static void set_step(MvHalving *halving, int step, int peer, bool keeps_upper, uint32_t middle)
{
    halving->peers[step] = peer;
    halving->keeps_upper[step] = keeps_upper;
    halving->starts[step + 1] = keeps_upper ? middle : halving->starts[step];
    halving->ends[step + 1] = keeps_upper ? halving->ends[step] : middle;
}

void mv_halving_set_even_step(MvHalving *halving, int step, int peer, bool keeps_upper)
{
    set_step(halving, step, peer, keeps_upper, (halving->starts[step] + halving->ends[step]) / 2);
}

void mv_halving_init_even(MvHalving *halving, const MvFold *fold, int corner, uint32_t count)
{
    mv_halving_init(halving, fold->n_dimensions, corner >= 0, count);
    for (int step = 0; corner >= 0 && step < fold->n_dimensions; step++)
        mv_halving_set_even_step(halving, step, mv_fold_rank(fold, corner ^ 1 << step),
                                 (corner >> step & 1) != 0);
}

void mv_halving_init_blocks(MvHalving *halving, const MvPieces *blocks, const MvFold *fold,
                            bool highest_first)
{
    int first_corner = 0;

    mv_halving_init(halving, fold->n_dimensions, fold->corner >= 0, blocks->whole.count);
    for (int step = 0; fold->corner >= 0 && step < fold->n_dimensions; step++) {
        int half = 1 << (fold->n_dimensions - 1 - step);
        int bit = highest_first ? half : 1 << step;
        uint32_t middle = mv_piece_start(blocks, mv_fold_first_rank(fold, first_corner + half));

        set_step(halving, step, mv_fold_rank(fold, fold->corner ^ bit), (fold->corner & bit) != 0,
                 middle);
        first_corner += (fold->corner & bit) != 0 ? half : 0;
    }
}

MvRange mv_other_half(const MvHalving *halving, MvRange vector, int step)
{
    if (halving->keeps_upper[step])
        return mv_range_part(vector, halving->starts[step], halving->starts[step + 1]);
    return mv_range_part(vector, halving->ends[step + 1], halving->ends[step]);
}

static int start_phase(MvPlanner *plan, const MvHalving *halving)
{
    int n_busy = halving->takes_part ? halving->n_steps : 0;

    return mv_phase_between(plan, halving->n_steps, 1, n_busy, n_busy);
}

void mv_halving_reduce(MvPlanner *plan, const MvHalving *halving, MvRange input, MvRange partial,
                       MvRange landing)
{
    if (halving->n_steps == 0)
        mv_then_copy(plan, partial, input);

    int step = start_phase(plan, halving) - 1;
    if (step < 0)
        return;

    MvRange mine = step == 0 ? input : partial;
    MvRange kept = mv_window(halving, mine, step + 1);
    MvRange incoming = mv_range_part(landing, 0, kept.count);
    mv_exchange(plan, halving->peers[step], mv_other_half(halving, mine, step), incoming);
    mv_combine_with(plan, halving->peers[step], mv_window(halving, partial, step + 1), kept,
                    incoming);
}

void mv_doubling_gather(MvPlanner *plan, const MvHalving *halving, MvRange vector)
{
    int round = start_phase(plan, halving);
    int step = halving->n_steps - round;

    if (round > 0)
        mv_exchange(plan, halving->peers[step], mv_window(halving, vector, step + 1),
                    mv_other_half(halving, vector, step));
}

void mv_halving_reduce_scatter(MvPlanner *plan, MvPieces inputs, MvRange result)
{
    MvFold fold = mv_fold(plan, 1);
    MvPieces partials = mv_pieces_in(inputs, mv_scratch(plan, inputs.whole.count));
    MvRange landing = mv_scratch(plan, inputs.whole.count);
    MvRange mine = mv_fold_in(plan, &fold, inputs.whole, partials.whole, landing);
    MvHalving halving;

    mv_halving_init_blocks(&halving, &inputs, &fold, true);
    mv_halving_reduce(plan, &halving, mine, partials.whole, landing);
    if (fold.corner >= 0)
        mv_then_copy(plan, result, mv_piece(&partials, plan->rank));
    mv_fold_out(plan, &fold, mv_piece(&partials, plan->rank & ~1), result);
}

void mv_rabenseifner_reduce_scatter(MvPlanner *plan, const MvFold *fold, MvHalving *halving,
                                    MvRange partial)
{
    MvRange input = mv_vector(plan, MV_INPUT);
    MvRange landing = mv_scratch(plan, (input.count + 1) / 2);
    bool sits_out = fold->corner < 0;

    mv_halving_init(halving, 1, true, input.count);
    mv_halving_set_even_step(halving, 0, fold->partner, sits_out);

    int round = mv_fold_phase(plan, fold, 2, sits_out ? 2 : 1);
    MvRange kept = mv_window(halving, partial, 1);
    MvRange incoming = mv_range_part(landing, 0, kept.count);
    if (round == 1) {
        mv_exchange(plan, fold->partner, mv_other_half(halving, input, 0), incoming);
        mv_combine_with(plan, fold->partner, kept, mv_window(halving, input, 1), incoming);
    } else if (round == 2 && sits_out) {
        mv_send(plan, fold->partner, kept);
    } else if (round == 2) {
        mv_receive(plan, fold->partner, mv_other_half(halving, partial, 0));
    }

    mv_halving_init_even(halving, fold, fold->corner, input.count);
    mv_halving_reduce(plan, halving, fold->partner >= 0 ? partial : input, partial, landing);
}
