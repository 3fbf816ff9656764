#include "algorithms/parts/phases.h"

#include "base/i18n.h"

const MvPhaseWords mv_phase_tree_broadcast = {
    N_("Broadcast"),
    {
        {N_("Each rank that has the data sends it across dimension {dimension}, to the rank that "
            "is {away} away, so that {reached} ranks have it."),
         MV_IF_FULL_CUBE},
        {N_("Each sender passes the data to the rank that is {on} further on, so that {reached} "
            "ranks have it.")},
    },
};

const MvPhaseWords mv_phase_rotated_broadcast = {
    N_("Broadcast"),
    {
        {N_("The root sends the first segment down the tree."), MV_IF_FIRST | MV_IF_SEGMENTED},
        {N_("The segments follow each other down the tree, one step apart."), MV_IF_SEGMENTED},
        {N_("Each rank that has the data sends it to the rank that is {on} further on, so that "
            "{reached} ranks have it."),
         MV_IF_FULL_CUBE},
        {N_("Each sender passes the data to the rank that is {on} further on, so that {reached} "
            "ranks have it.")},
    },
};

const MvPhaseWords mv_phase_tree_reduce = {
    N_("Reduce"),
    {
        {N_("Half of the remaining ranks send their partial result across dimension {dimension}, "
            "to the rank that is {away} away, which combines it with its own."),
         MV_IF_FULL_CUBE},
        {N_("Each sender passes its partial result to the rank that is {back} further back, which "
            "combines it with its own.")},
    },
};

const MvPhaseWords mv_phase_rotated_reduce = {
    N_("Reduce"),
    {
        {N_("The segments follow each other up the tree, one step apart, and each receiver "
            "combines them with its own values."),
         MV_IF_SEGMENTED},
        {N_("Half of the remaining ranks send their partial result to the rank that is {back} "
            "further back, which combines it with its own."),
         MV_IF_FULL_CUBE},
        {N_("Each sender passes its partial result to the rank that is {back} further back, which "
            "combines it with its own.")},
    },
};

const MvPhaseWords mv_phase_rotated_scatter = {
    N_("Scatter"),
    {
        {N_("Each rank that has blocks keeps half of them, and sends the other half to the rank "
            "that is {on} further on."),
         MV_IF_FULL_CUBE},
        {N_("Each sender sends to the rank that is {on} further on. It gives the blocks for that "
            "rank's subtree.")},
    },
};

const MvPhaseWords mv_phase_rotated_gather = {
    N_("Gather"),
    {
        {N_("Half of the remaining ranks send all their blocks to the rank that is {back} further "
            "back."),
         MV_IF_FULL_CUBE},
        {N_("Each sender passes all the blocks of its subtree to the rank that is {back} further "
            "back.")},
    },
};

const MvPhaseWords mv_phase_scatter_pieces = {
    N_("Scatter"),
    {
        {N_("The root cuts the data into a piece for each rank, and sends half of the pieces to "
            "the rank that is {on} further on."),
         MV_IF_FIRST | MV_IF_FULL_CUBE},
        {N_("Each sender sends to the rank that is {on} further on. It gives the pieces for that "
            "rank's subtree.")},
    },
};

const MvPhaseWords mv_phase_binary_reduce = {
    N_("Reduce"),
    {
        {N_("The segments follow each other up the tree, one step apart, and each receiver "
            "combines them with its own values."),
         MV_IF_SEGMENTED},
        {N_("Partial results go one level up the tree, and each parent combines them with its "
            "own.")},
    },
};

const MvPhaseWords mv_phase_linear_reduce = {
    N_("Reduce"),
    {
        {N_("Rank {from} sends its vector to rank {to}, which combines it with what it has so "
            "far.")},
    },
};

const MvPhaseWords mv_phase_doubling_prefix = {
    N_("Swap totals"),
    {
        {N_("Each rank swaps totals with the rank that is {away} away, and only the higher of the "
            "two takes what it gets into its result."),
         MV_IF_FULL_CUBE},
        {N_("Ranks that have a partner across dimension {dimension} swap totals, and only the "
            "higher of each pair takes what it gets into its result.")},
    },
};

const MvPhaseWords mv_phase_pair_off = {
    N_("Pair off"),
    {
        {N_("The number of ranks is not a power of two, so each extra rank hands its values to a "
            "neighbour, and sits out.")},
    },
};

const MvPhaseWords mv_phase_pair_off_in_halves = {
    N_("Pair off"),
    {
        {N_("The number of ranks is not a power of two, so the first ranks pair off: each pair "
            "swaps halves of the vector, and combines."),
         MV_IF_FIRST},
        {N_("The odd rank of each pair hands its combined half to the even rank, and sits out.")},
    },
};

const MvPhaseWords mv_phase_hand_back = {
    N_("Hand back"),
    {
        {N_("Each rank that sat out gets its result from its neighbour.")},
    },
};

const MvPhaseWords mv_phase_halving = {
    N_("Reduce-scatter"),
    {
        {N_("Each rank swaps halves of its vector with the rank that is {away} away, and combines "
            "the half that it keeps."),
         MV_IF_FIRST | MV_IF_FULL_CUBE},
        {N_("Each rank halves its part again: it swaps halves with the rank that is {away} away, "
            "and combines the half that it keeps."),
         MV_IF_FULL_CUBE},
        {N_("Each remaining rank swaps halves of its vector with a partner, and combines the half "
            "that it keeps."),
         MV_IF_FIRST},
        {N_("Each remaining rank halves its part again with a new partner, and combines the half "
            "that it keeps.")},
    },
};

const MvPhaseWords mv_phase_ring_reduce_scatter = {
    N_("Reduce-scatter"),
    {
        {N_("Each rank passes one segment of a piece to the next rank, which combines it with its "
            "own values."),
         MV_IF_SEGMENTED},
        {N_("Each rank sends one piece of its vector to the next rank, which combines it with its "
            "own piece."),
         MV_IF_FIRST},
        {N_("Each rank receives a partial result that lacks only its own values, and so finishes "
            "one piece."),
         MV_IF_LAST},
        {N_("Each rank passes the partial result that it has just made to the next rank, which "
            "combines it with its own piece.")},
    },
};

const MvPhaseWords mv_phase_ring_allgather = {
    N_("Allgather"),
    {
        {N_("Each rank sends the piece that it has finished to the next rank."), MV_IF_FIRST},
        {N_("Each rank passes on the piece that it has just received, and then every rank has all "
            "the pieces."),
         MV_IF_LAST},
        {N_("Each rank passes the piece that it has just received to the next rank.")},
    },
};

const MvPhaseWords mv_phase_reduce_in_hosts = {
    N_("Reduce in hosts"),
    {
        {N_("Partial results move towards the leader of their own host, so no message leaves a "
            "host.")},
    },
};

const MvPhaseWords mv_phase_reduce_across_hosts = {
    N_("Reduce across hosts"),
    {
        {N_("The leaders of the hosts combine their partial results, and no message leaves its "
            "switch.")},
    },
};

const MvPhaseWords mv_phase_reduce_across_switches = {
    N_("Reduce across switches"),
    {
        {N_("The leaders of the switches combine their partial results, so only one rank of each "
            "switch uses the links between switches.")},
    },
};

const MvPhaseWords mv_phase_broadcast_across_switches = {
    N_("Broadcast across switches"),
    {
        {N_("The data spreads among the leaders of the switches, so it enters each switch only "
            "once.")},
    },
};

const MvPhaseWords mv_phase_broadcast_across_hosts = {
    N_("Broadcast across hosts"),
    {
        {N_("The data spreads among the leaders of the hosts, and no message leaves its switch.")},
    },
};

const MvPhaseWords mv_phase_broadcast_in_hosts = {
    N_("Broadcast in hosts"),
    {
        {N_("The data spreads from each leader to the other ranks of its host, so no message "
            "leaves a host.")},
    },
};

const MvPhaseWords mv_phase_reduce_in_columns = {
    N_("Reduce in columns"),
    {
        {N_("In every column at once, partial results move towards one row, and each receiver "
            "combines them with its own.")},
    },
};

const MvPhaseWords mv_phase_reduce_in_row = {
    N_("Reduce in a row"),
    {
        {N_("In one row, partial results move towards one rank, and each receiver combines them "
            "with its own.")},
    },
};

const MvPhaseWords mv_phase_broadcast_in_row = {
    N_("Broadcast in a row"),
    {
        {N_("The data spreads along one row, so that {reached} ranks have it.")},
    },
};

const MvPhaseWords mv_phase_broadcast_in_columns = {
    N_("Broadcast in columns"),
    {
        {N_("In every column at once, the data goes on to ranks that do not have it yet.")},
    },
};
