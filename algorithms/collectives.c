#include "algorithms/collectives.h"

#include <string.h>

#include "algorithms/cube.h"
#include "algorithms/volume.h"
#include "base/i18n.h"
#include "base/names.h"

enum { NO_RESULT = -1 };

/* The input is `n_inputs` elements from value `first`. */
static MvShape shape_of(uint64_t first, uint64_t n_inputs, int64_t n_results)
{
    return (MvShape){.size = {(uint32_t)n_inputs, n_results > 0 ? (uint32_t)n_results : 0},
                     .has_result = n_results != NO_RESULT,
                     .first_value = first};
}

/* The input is the rank's own block. */
static MvShape own_block_to(const MvScenario *scenario, int rank, int64_t n_results)
{
    return shape_of(mv_block_start(scenario, rank), mv_block_size(scenario, rank), n_results);
}

static int64_t all_blocks(const MvScenario *scenario)
{
    return (int64_t)mv_block_start(scenario, scenario->n_ranks);
}

/* The root's data starts in its result buffer, as in MPI_Bcast. */
static MvShape broadcast_shape(const MvScenario *scenario, int rank)
{
    MvShape shape = shape_of(0, 0, scenario->count);

    shape.start_buffer = rank == scenario->root ? MV_RESULT : MV_INPUT;
    return shape;
}

static MvOrigin broadcast_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    return (MvOrigin){scenario->root, scenario->root, element};
}

static MvShape scatter_shape(const MvScenario *scenario, int rank)
{
    return shape_of(0, rank == scenario->root ? (uint64_t)all_blocks(scenario) : 0,
                    mv_block_size(scenario, rank));
}

static MvOrigin scatter_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    return broadcast_origin(scenario, rank, (uint32_t)mv_block_start(scenario, rank) + element);
}

static MvShape gather_shape(const MvScenario *scenario, int rank)
{
    return own_block_to(scenario, rank, rank == scenario->root ? all_blocks(scenario) : NO_RESULT);
}

static MvShape allgather_shape(const MvScenario *scenario, int rank)
{
    return own_block_to(scenario, rank, all_blocks(scenario));
}

static MvOrigin gather_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    const uint32_t *starts = scenario->values.starts;
    int block = starts != NULL ? mv_find_block(starts, scenario->n_ranks, element)
                               : (int)(element / scenario->count);

    return (MvOrigin){block, block, element - (uint32_t)mv_block_start(scenario, block)};
}

static MvShape reduce_shape(const MvScenario *scenario, int rank)
{
    return own_block_to(scenario, rank,
                        rank == scenario->root ? (int64_t)scenario->count : NO_RESULT);
}

static MvShape block_for_block(const MvScenario *scenario, int rank)
{
    return own_block_to(scenario, rank, scenario->count);
}

static MvOrigin reduce_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    return (MvOrigin){0, scenario->n_ranks - 1, element};
}

static MvShape alltoall_shape(const MvScenario *scenario, int rank)
{
    uint64_t all = (uint64_t)all_blocks(scenario);

    return shape_of((uint64_t)rank * all, all, (int64_t)all);
}

static MvOrigin alltoall_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    MvOrigin origin = gather_origin(scenario, rank, element);

    origin.index += (uint32_t)rank * scenario->count;
    return origin;
}

static MvShape reduce_scatter_shape(const MvScenario *scenario, int rank)
{
    MvShape shape = alltoall_shape(scenario, rank);

    shape.size[MV_RESULT] = scenario->count;
    return shape;
}

static MvOrigin reduce_scatter_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    return reduce_origin(scenario, rank, (uint32_t)rank * scenario->count + element);
}

static MvOrigin scan_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    return (MvOrigin){0, rank, element};
}

static MvShape exscan_shape(const MvScenario *scenario, int rank)
{
    return own_block_to(scenario, rank, rank > 0 ? (int64_t)scenario->count : NO_RESULT);
}

static MvOrigin exscan_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    return (MvOrigin){0, rank - 1, element};
}

static MvShape barrier_shape(const MvScenario *scenario, int rank)
{
    return shape_of(0, 0, NO_RESULT);
}

static MvOrigin shift_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    int source = mv_wrap(rank - scenario->shift % scenario->n_ranks, scenario->n_ranks);

    return (MvOrigin){source, source, element};
}

static MvShape sparse_shape(const MvScenario *scenario, int rank)
{
    const MvSparse *sparse = scenario->sparse;
    uint32_t first = sparse->starts[rank * sparse->fan];

    return shape_of(first, sparse->starts[(rank + 1) * sparse->fan] - first,
                    sparse->places[sparse->first_incoming[rank + 1]] -
                        sparse->places[sparse->first_incoming[rank]]);
}

static MvOrigin sparse_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    const MvSparse *sparse = scenario->sparse;
    uint32_t place = sparse->places[sparse->first_incoming[rank]] + element;
    int entry = mv_find_block(sparse->places, scenario->n_ranks * sparse->fan, place);
    int vector = sparse->incoming[entry];
    int source = vector / sparse->fan;

    return (MvOrigin){source, source,
                      sparse->starts[vector] - sparse->starts[source * sparse->fan] + place -
                          sparse->places[entry]};
}

static MvShape fetch_shape(const MvScenario *scenario, int rank)
{
    MvVolume volume = mv_volume(scenario);
    int64_t plane = volume.size[0] * volume.size[1];
    int64_t first = mv_volume_first_plane(&volume, rank) * plane;

    return shape_of((uint64_t)first,
                    (uint64_t)(mv_volume_first_plane(&volume, rank + 1) * plane - first),
                    volume.edge * volume.edge * volume.edge);
}

static MvOrigin fetch_origin(const MvScenario *scenario, int rank, uint32_t element)
{
    MvVolume volume = mv_volume(scenario);
    uint32_t face = scenario->count * scenario->count;
    int64_t plane = mv_volume_cube_plane(&volume, rank) + element / face;
    MvRange slice = mv_volume_range(&volume, rank, plane, 1);
    MvOrigin origin = {mv_volume_owner(&volume, plane), mv_volume_owner(&volume, plane), 0};

    mv_range_piece(&slice, element % face, &origin.index);
    return origin;
}

#define DATA (MV_TAKES(COUNT) | MV_TAKES(TYPE) | MV_TAKES(VALUES))

const MvCollective mv_collectives[MV_N_COLLECTIVES] = {
    {"broadcast", N_("Broadcast"),
     N_("The root has a value, and every rank ends with a copy of it."), DATA | MV_TAKES(ROOT),
     MV_VALUES_ONE_BLOCK, 1, broadcast_shape, broadcast_origin},
    {"scatter", N_("Scatter"),
     N_("The root has a block for each rank, and each ends with its own."),
     DATA | MV_TAKES(ROOT) | MV_TAKES(COUNTS), MV_VALUES_BLOCK_A_RANK, 1, scatter_shape,
     scatter_origin},
    {"gather", N_("Gather"),
     N_("Each rank has a block, and the root ends with all, in rank order."),
     DATA | MV_TAKES(ROOT) | MV_TAKES(COUNTS), MV_VALUES_BLOCK_A_RANK, 1, gather_shape,
     gather_origin},
    {"reduce", N_("Reduce"),
     N_("Each rank has a value, and the root ends with all of them combined."),
     DATA | MV_TAKES(ROOT) | MV_TAKES(OP), MV_VALUES_BLOCK_A_RANK, 1, reduce_shape, reduce_origin},
    {"allreduce", N_("Allreduce"),
     N_("Each rank has a value, and each ends with all of them combined."), DATA | MV_TAKES(OP),
     MV_VALUES_BLOCK_A_RANK, 1, block_for_block, reduce_origin},
    {"allgather", N_("Allgather"),
     N_("Each rank has a block, and each ends with all, in rank order."), DATA | MV_TAKES(COUNTS),
     MV_VALUES_BLOCK_A_RANK, 1, allgather_shape, gather_origin},
    {"alltoall", N_("Alltoall"),
     N_("Each rank has a block for every rank, and ends with those meant for it."), DATA,
     MV_VALUES_BLOCK_A_PAIR, 1, alltoall_shape, alltoall_origin},
    {"reduce-scatter", N_("Reduce-scatter"),
     N_("Each rank has a block for every rank, and ends with those meant for it, combined."),
     DATA | MV_TAKES(OP), MV_VALUES_BLOCK_A_PAIR, 1, reduce_scatter_shape, reduce_scatter_origin},
    {"scan", N_("Scan"),
     N_("Each rank has a value, and ends with those of the ranks up to it combined."),
     DATA | MV_TAKES(OP), MV_VALUES_BLOCK_A_RANK, 1, block_for_block, scan_origin},
    {"exscan", N_("Exscan"),
     N_("Each rank has a value, and ends with those of the ranks before it combined."),
     DATA | MV_TAKES(OP), MV_VALUES_BLOCK_A_RANK, 1, exscan_shape, exscan_origin},
    {"barrier", N_("Barrier"),
     N_("No rank leaves until every rank has entered. The messages are empty."), 0,
     MV_VALUES_NUMBERED, 0, barrier_shape, NULL},
    {"shift", N_("Circular shift"),
     N_("Each rank's block moves q ranks up, round to 0 after the last."), DATA | MV_TAKES(SHIFT),
     MV_VALUES_BLOCK_A_RANK, 1, block_for_block, shift_origin},
    {"sparse-exchange", N_("Sparse exchange"),
     N_("Each rank sends vectors of varying length to a few others, and no rank knows who will "
        "send to it."),
     DATA | MV_TAKES(NEIGHBOURS) | MV_TAKES(SEED), MV_VALUES_NUMBERED, 1, sparse_shape,
     sparse_origin},
    {"block-fetch", N_("Block fetch"),
     N_("Each rank reads its own cube of a 3-D array one-sidedly. The count is the cube's edge."),
     DATA, MV_VALUES_NUMBERED, 2, fetch_shape, fetch_origin},
};

const MvCollective *mv_find_collective(const char *name)
{
    for (int i = 0; name != NULL && i < MV_N_COLLECTIVES; i++)
        if (strcmp(name, mv_collectives[i].name) == 0)
            return &mv_collectives[i];
    return NULL;
}

const MvCollective *mv_choose_collective(const char *typed, GError **error)
{
    const char *names[MV_N_COLLECTIVES];

    for (int i = 0; i < MV_N_COLLECTIVES; i++)
        names[i] = mv_collectives[i].name;

    int index =
        typed != NULL ? mv_name_choose(_("collective"), typed, names, MV_N_COLLECTIVES, error) : 0;
    return index >= 0 ? &mv_collectives[index] : NULL;
}

bool mv_collective_is_in_mpi(const MvCollective *collective)
{
    return collective != &mv_collectives[MV_SHIFT] &&
           collective != &mv_collectives[MV_SPARSE_EXCHANGE] &&
           collective != &mv_collectives[MV_BLOCK_FETCH];
}
