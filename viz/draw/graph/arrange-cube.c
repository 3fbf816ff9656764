/* The binomial tree laid over the hypercube. Each rank has the corner with its own number. */
#include "algorithms/cube.h"
#include "viz/draw/graph/arrangements.h"

void mv_arrange_cube(MvLayout *layout, const MvTrace *trace)
{
    mv_arrange_binomial_tree(layout, trace);
    layout->tree_places = g_memdup2(layout->places, sizeof(MvPlace) * (gsize)layout->n_places);
    mv_fold_cube(layout, 0);
}

void mv_fold_cube(MvLayout *layout, double unfolding)
{
    layout->unfolding = unfolding;
    layout->in_rows = unfolding == 1;
    for (int label = 0; label < layout->n_places; label++) {
        MvPlace tree = layout->tree_places[label];
        MvPoint corner = mv_cube_position(tree.rank, layout->n_places);

        layout->places[label].position = mv_point_between(corner, tree.position, unfolding);
        layout->places[label].room = layout->in_rows ? tree.room : 1;
    }
}

bool mv_cube_has_edge(const MvTrace *trace, int from, int to)
{
    return mv_cube_hops(from, to) == 1 && mv_network_next(&trace->network, from, to) == to;
}
