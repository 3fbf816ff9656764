/* Bruck's alltoall: a block makes one jump for each bit of its distance. Slot i holds the block
 * whose distance is i.
 * With 6 ranks, the block from rank 0 for rank 5 jumps 1 and then 4 ranks: 0→1→5.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m·p/2)·log p, if p is a power of two.
 * Good for:  short blocks on any number of ranks. It saves steps, but sends blocks several times.
 */
#include "algorithms/cube.h"
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    uint32_t m = plan->scenario->count;
    MvPieces inputs = mv_blocks(plan, MV_INPUT);
    MvPieces results = mv_blocks(plan, MV_RESULT);
    MvPieces slots = mv_pieces_in(inputs, mv_scratch(plan, inputs.whole.count));
    MvRange landing = mv_scratch(plan, inputs.whole.count / 2);

    mv_then_copy(plan, slots.whole, mv_pieces(&inputs, plan->rank, p));

    int round = mv_phase(plan, mv_cube_dimensions(p), mv_cube_dimensions(p));
    if (round > 0) {
        int distance = 1 << (round - 1);
        int past_last_pair = p % (2 * distance) - distance;
        int n = p / (2 * distance) * distance + (past_last_pair > 0 ? past_last_pair : 0);
        uint32_t run = (uint32_t)distance * m;
        MvRange moving = {MV_SCRATCH, run, (uint32_t)n * m, run, 2 * run, 0, 0, 0};
        MvRange incoming = mv_range_part(landing, 0, moving.count);

        mv_send(plan, (plan->rank + distance) % p, moving);
        mv_receive(plan, mv_wrap(plan->rank - distance, p), incoming);
        mv_copy(plan, moving, incoming);
    }
    if (mv_between_phases(plan) && !plan->out->skips_work)
        for (int i = 0; i < p; i++)
            mv_copy(plan, mv_piece(&results, mv_wrap(plan->rank - i, p)), mv_piece(&slots, i));
}

static const MvPhaseWords jumping_phase = {
    N_("Exchange"),
    {
        {N_("A block jumps to the rank that is {on} further on if its whole distance, written in "
            "binary, has the bit of value {on}.")},
    },
};

const MvAlgorithm mv_alltoall_bruck = {
    .collective = MV_ALLTOALL,
    .name = "bruck",
    .title = N_("Bruck"),
    .open_mpi = "modified_bruck",
    .topology = MV_FULLY_CONNECTED,
    .description = N_("Each rank sorts its blocks by how far they must go. In step k, those whose "
                      "distance has bit k − 1 set jump 2^(k−1) ranks on."),
    .good_for =
        N_("Short blocks on any number of ranks. It saves steps, but sends blocks several times."),
    .phases = {&jumping_phase},
    .code = "|rotate my blocks, so that slot i is for the rank i further on\n"
            "|for distance = 1, 2, 4, … below p:\n"
            "1|  send the slots with that bit set that far on, and receive as many\n"
            "1+|  put them in those slots\n"
            "|put the blocks in order of their senders",
    .cost = "(ts + tw·m·p/2)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
