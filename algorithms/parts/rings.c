#include "algorithms/parts/rings.h"

static void pass_on(const MvPlanner *plan, const MvGroup *group, int direction, MvRange outgoing,
                    MvRange incoming)
{
    mv_send(plan, mv_member(plan, group, group->me + direction), outgoing);
    mv_receive(plan, mv_member(plan, group, group->me - direction), incoming);
}

void mv_ring_allgather(MvPlanner *plan, MvGroup group, MvPieces pieces, int own)
{
    int n = group.size;
    int round = mv_phase(plan, n - 1, n - 1);

    if (round > 0)
        pass_on(plan, &group, 1, mv_piece(&pieces, mv_wrap(own - round + 1, n)),
                mv_piece(&pieces, mv_wrap(own - round, n)));
}

static MvRange share_of(MvRange piece, int pass, int n_passes)
{
    if (n_passes == 1)
        return piece;

    MvPieces shares = mv_shares(piece, n_passes);
    return mv_piece(&shares, pass);
}

/* The partial result of a piece starts at its owner's successor, and grows on its way round. */
void mv_ring_reduce_scatter(MvPlanner *plan, MvGroup group, MvPieces inputs, int own,
                            MvRange result, int n_passes)
{
    int n = group.size;
    uint32_t longest = share_of(mv_piece(&inputs, 0), 0, n_passes).count;
    MvRange partial = mv_scratch(plan, longest);
    MvRange landing = mv_scratch(plan, longest);

    if (n == 1)
        mv_then_copy(plan, result, inputs.whole);

    int round = mv_phase(plan, (int64_t)(n - 1) * n_passes, (int64_t)(n - 1) * n_passes);
    if (round == 0 || n == 1)
        return;

    int pass = (round - 1) / (n - 1);
    int hop = round - pass * (n - 1);
    MvRange sent = share_of(mv_piece(&inputs, mv_wrap(own - hop, n)), pass, n_passes);
    MvRange mine = share_of(mv_piece(&inputs, mv_wrap(own - hop - 1, n)), pass, n_passes);
    MvRange incoming = mv_range_part(landing, 0, mine.count);
    pass_on(plan, &group, 1, hop == 1 ? sent : mv_range_part(partial, 0, sent.count), incoming);
    mv_combine(plan,
               hop == n - 1 ? share_of(result, pass, n_passes)
                            : mv_range_part(partial, 0, mine.count),
               incoming, mine);
}

static MvRange unit(MvUnits units, int index, int n)
{
    units.first.offset += (uint32_t)mv_wrap(index, n) * units.step;
    return units.first;
}

/* A bundle has the units in order of distance. Each member keeps the first and passes the rest on.
 */
void mv_ring_alltoall(MvPlanner *plan, MvGroup group, MvUnits outgoing, MvUnits incoming)
{
    int n = group.size;
    uint32_t size = outgoing.first.count;
    MvRange bundles[2];

    for (int i = 0; i < 2; i++)
        bundles[i] = mv_scratch(plan, (uint64_t)n * size);
    if (mv_between_phases(plan) && !plan->out->skips_work) {
        mv_copy(plan, unit(incoming, group.me, n), unit(outgoing, group.me, n));
        for (uint32_t i = 1; i < (uint32_t)n; i++)
            mv_copy(plan, mv_range_part(bundles[0], i * size, (i + 1) * size),
                    unit(outgoing, group.me + (int)i, n));
    }

    int round = mv_phase(plan, n - 1, n - 1);
    if (round == 0)
        return;

    uint32_t length = (uint32_t)(n - round) * size;
    pass_on(plan, &group, 1, mv_range_part(bundles[(round - 1) % 2], size, size + length),
            mv_range_part(bundles[round % 2], 0, length));
    mv_copy(plan, unit(incoming, group.me - round, n), mv_range_part(bundles[round % 2], 0, size));
}

MvRange mv_ring_shift(MvPlanner *plan, MvGroup group, MvRange data, int distance)
{
    int forward = mv_wrap(distance, group.size);
    int n_hops = 2 * forward <= group.size ? forward : group.size - forward;
    MvRange places[2];

    for (int i = 0; i < 2; i++)
        places[i] = mv_scratch(plan, data.count);

    int round = mv_phase(plan, n_hops, n_hops);
    if (round > 0)
        pass_on(plan, &group, n_hops == forward ? 1 : -1,
                round == 1 ? data : places[(round - 1) % 2], places[round % 2]);
    return n_hops > 0 ? places[n_hops % 2] : data;
}
