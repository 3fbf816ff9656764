#include "collective.h"

#include "i18n.h"

static MvOrigin from_root(int n_ranks, int root, int rank, int block)
{
    return (MvOrigin){root, root, 0};
}

static MvOrigin own_share_from_root(int n_ranks, int root, int rank, int block)
{
    return (MvOrigin){root, root, rank};
}

static MvOrigin one_from_each(int n_ranks, int root, int rank, int block)
{
    return (MvOrigin){block, block, 0};
}

static MvOrigin all_combined(int n_ranks, int root, int rank, int block)
{
    return (MvOrigin){0, n_ranks - 1, 0};
}

const MvCollective mv_collectives[MV_N_COLLECTIVES] = {
    [MV_BROADCAST] =
        {
            .name = "broadcast",
            .title = N_("Broadcast"),
            .description = N_("The root has a value, and every rank ends with a copy of it."),
            .rooted = true,
            .in_place = true,
            .input = MV_ROOT_HAS_ONE,
            .result = MV_EACH_HAS_ONE,
            .origin = from_root,
        },
    [MV_SCATTER] =
        {
            .name = "scatter",
            .title = N_("Scatter"),
            .description = N_("The root has a block for each rank, and each ends with its own."),
            .rooted = true,
            .input = MV_ROOT_HAS_ALL,
            .result = MV_EACH_HAS_ONE,
            .origin = own_share_from_root,
        },
    [MV_GATHER] =
        {
            .name = "gather",
            .title = N_("Gather"),
            .description = N_("Each rank has a block, and the root ends with all, in rank order."),
            .rooted = true,
            .input = MV_EACH_HAS_ONE,
            .result = MV_ROOT_HAS_ALL,
            .origin = one_from_each,
        },
    [MV_REDUCE] =
        {
            .name = "reduce",
            .title = N_("Reduce"),
            .description =
                N_("Each rank has a value, and the root ends with all of them combined."),
            .rooted = true,
            .reduces = true,
            .input = MV_EACH_HAS_ONE,
            .result = MV_ROOT_HAS_ONE,
            .origin = all_combined,
        },
    [MV_ALLREDUCE] =
        {
            .name = "allreduce",
            .title = N_("Allreduce"),
            .description = N_("Each rank has a value, and each ends with all of them combined."),
            .reduces = true,
            .input = MV_EACH_HAS_ONE,
            .result = MV_EACH_HAS_ONE,
            .origin = all_combined,
        },
};

int mv_holding_blocks(MvHolding holding, int n_ranks, bool is_root)
{
    if (holding == MV_EACH_HAS_ONE)
        return 1;
    if (!is_root)
        return 0;
    return holding == MV_ROOT_HAS_ALL ? n_ranks : 1;
}
