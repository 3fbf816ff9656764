/* The topologies. The layout's nodes are the network's: the ranks, then its junctions. */
#include "algorithms/cube.h"
#include "viz/draw/graph/arrangements.h"

/* Past these sizes the links of a cube, or between all pairs, would only blacken the picture. */
enum { MAX_LINKED_CUBE = 4096, MAX_LINKED_CLIQUE = 16 };

/* Three dimensions make a cube in perspective. Each further one doubles the drawing, to the right
 * and downwards in turn, a little askew so that its edges miss the cards between. */
MvPoint mv_cube_position(int corner, int n_ranks)
{
    const MvPoint first_axes[] = {
        {n_ranks > 4 ? 2.1 : 1.5, 0}, {0, n_ranks > 4 ? 2 : 1.5}, {1.02, -0.95}};
    MvPoint position = {0, 0};
    MvPoint size = {4.3, 4.1};

    for (int dimension = 0; corner >> dimension != 0; dimension++) {
        MvPoint axis = dimension < 3        ? first_axes[dimension]
                       : dimension % 2 == 1 ? (MvPoint){size.x, 0.47}
                                            : (MvPoint){0.5, size.y + 0.47};

        if ((corner >> dimension & 1) != 0)
            position = (MvPoint){position.x + axis.x, position.y + axis.y};
        if (dimension >= 3)
            size = (MvPoint){size.x + axis.x, size.y + axis.y};
    }
    return position;
}

/* On a circle of radius 1, clockwise from the top. Cards are boxes, so the ranks are spaced evenly
 * along whichever axis the circle follows more closely there. */
static MvPoint ring_position(int rank, int n_ranks)
{
    double quarters = 4.0 * rank / n_ranks;
    double angle = round(quarters) * G_PI_2 + asin((quarters - round(quarters)) * G_SQRT2);

    return (MvPoint){sin(angle), -cos(angle)};
}

/* Large enough that neighbours are a whole unit apart. */
static double ring_radius(int n_ranks)
{
    double closest = 4 * G_SQRT2 / n_ranks;

    for (int rank = 0; n_ranks <= MV_NEVER_MERGED_RANKS && rank < n_ranks; rank++) {
        MvPoint here = ring_position(rank, n_ranks);
        MvPoint next = ring_position(rank + 1, n_ranks);

        closest = MIN(closest, MAX(fabs(next.x - here.x), fabs(next.y - here.y)));
    }
    return 1 / closest;
}

static MvPoint circle_position(int rank, int n_ranks)
{
    double radius = n_ranks > 1 ? 0.56 / sin(G_PI / n_ranks) : 0;
    double angle = 2 * G_PI * (n_ranks == 2 ? rank - 0.5 : rank) / n_ranks;

    return (MvPoint){radius * sin(angle), -radius * cos(angle)};
}

/* A 3-D grid's planes lie behind each other, each a step to the right and up. */
static MvPoint grid_position(const MvGrid *grid, int rank)
{
    int column = rank % grid->size[0];
    int row = rank / grid->size[0] % grid->size[1];
    int plane = rank / grid->size[0] / grid->size[1];
    double depth = grid->size[2] - 1;

    return (MvPoint){column * (1 + 1.15 * depth) + plane, row * (1 + 0.85 * depth) - plane * 0.75};
}

static bool is_round(const MvNetwork *network)
{
    return network->topology == MV_RING
               ? network->n_ranks > 2
               : network->topology == MV_FULLY_CONNECTED && network->n_ranks > MAX_LINKED_CLIQUE;
}

static MvPoint position_of(const MvNetwork *network, int node, double radius)
{
    if (radius > 0) {
        MvPoint position = ring_position(node, network->n_ranks);

        return (MvPoint){position.x * radius, position.y * radius};
    }
    switch (network->topology) {
    case MV_HYPERCUBE:
        return mv_cube_position(node, network->n_ranks);
    case MV_FULLY_CONNECTED:
    case MV_RING:
        return circle_position(node, network->n_ranks);
    default:
        return grid_position(&network->grid, node);
    }
}

/* The ranks lie in a row, host by host, and each junction above the middle of those below it. */
static void place_switched_tree(MvLayout *layout, const MvTrace *trace)
{
    const MvPlacement *placement = trace->placement;
    MvPlace *hosts = layout->places + trace->n_ranks;
    MvPlace *switches = hosts + placement->n_hosts;

    for (int i = 0; i < trace->n_ranks; i++) {
        layout->places[i].rank = placement->ranks[i];
        layout->places[i].position = (MvPoint){i, 3};
    }
    for (int host = 0; host < placement->n_hosts; host++) {
        int first = placement->first_rank[host];

        hosts[host].position = (MvPoint){(first + placement->first_rank[host + 1] - 1) / 2.0, 2};
        hosts[host].room = (float)(placement->first_rank[host + 1] - first);
        hosts[host].label =
            trace->hosts != NULL ? trace->hosts[placement->ranks[first]] : _("host");
    }
    for (int i = 0; i < placement->n_switches; i++) {
        int first = placement->first_rank[placement->first_host[i]];

        switches[i].position =
            (MvPoint){(first + placement->first_rank[placement->first_host[i + 1]] - 1) / 2.0, 1};
        switches[i].room = (float)(placement->first_rank[placement->first_host[i + 1]] - first);
        switches[i].label =
            trace->switches != NULL ? trace->switches[placement->ranks[first]] : _("switch");
    }
    if (placement->n_switches > 1)
        switches[placement->n_switches] = (MvPlace){
            {(trace->n_ranks - 1) / 2.0, 0}, layout->n_nodes - 1, (float)trace->n_ranks, _("core")};
    layout->in_rows = true;
}

/* Interleaving the bits of column and row makes each block of places a patch of the grid. */
static uint64_t patch_order(MvPoint position)
{
    uint64_t x = (uint64_t)position.x;
    uint64_t y = (uint64_t)(position.y + 1024);
    uint64_t order = 0;

    for (int bit = 0; bit < 24; bit++)
        order |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return order;
}

typedef struct {
    uint64_t order;
    MvPlace place;
} Patch;

static int compare_patches(const void *a, const void *b)
{
    return (((const Patch *)a)->order > ((const Patch *)b)->order) -
           (((const Patch *)a)->order < ((const Patch *)b)->order);
}

static void sort_into_patches(MvLayout *layout)
{
    g_autofree Patch *patches = g_new(Patch, (gsize)layout->n_places);

    for (int i = 0; i < layout->n_places; i++)
        patches[i] = (Patch){patch_order(layout->places[i].position), layout->places[i]};
    qsort(patches, (size_t)layout->n_places, sizeof *patches, compare_patches);
    for (int i = 0; i < layout->n_places; i++)
        layout->places[i] = patches[i].place;
}

void mv_arrange_network(MvLayout *layout, const MvTrace *trace)
{
    const MvNetwork *network = layout->network = &trace->network;
    MvTopology topology = network->topology;
    double radius = is_round(network) ? ring_radius(network->n_ranks) : 0;

    layout->hides_unused_edges = topology == MV_FULLY_CONNECTED;
    layout->ring_radius = topology == MV_RING ? radius : 0;
    layout->n_nodes = mv_network_n_nodes(network);
    layout->places = g_renew(MvPlace, layout->places, (gsize)layout->n_nodes);
    for (int node = 0; node < layout->n_nodes; node++)
        layout->places[node] = (MvPlace){.rank = node, .room = 1};
    for (int node = 0; topology != MV_SWITCHED_TREE && node < layout->n_nodes; node++)
        layout->places[node].position = position_of(network, node, radius);
    if (topology == MV_SWITCHED_TREE)
        place_switched_tree(layout, trace);
    if (topology == MV_MESH || topology == MV_TORUS || topology == MV_TORUS_3D)
        sort_into_patches(layout);

    if (trace->scenario == NULL && topology == MV_FULLY_CONNECTED) {
        /* A program's real network is not known. */
        mv_link_partners(layout, trace);
        return;
    }
    if ((topology == MV_HYPERCUBE && trace->n_ranks > MAX_LINKED_CUBE) ||
        (topology == MV_FULLY_CONNECTED && trace->n_ranks > MAX_LINKED_CLIQUE))
        return;
    for (int node = 0; node < layout->n_nodes; node++)
        for (int k = 0, other; (other = mv_network_neighbour(network, node, k)) >= 0; k++)
            g_array_append_vals(layout->edges, &(MvEdge){node, other}, 1);
}
