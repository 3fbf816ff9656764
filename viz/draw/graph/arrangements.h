/* The ways to arrange the ranks. Each is in a file arrange-NAME.c. */
#pragma once

#include "viz/draw/graph/places.h"

/* Each arrangement fills in the places and regions, and gives the edges between ranks. */
void mv_arrange_binomial_tree(MvLayout *layout, const MvTrace *trace);
void mv_arrange_own_tree(MvLayout *layout, const MvTrace *trace, int top, bool first_element_only);
void mv_arrange_double_tree(MvLayout *layout, const MvPlayback *playback, int half);
void mv_arrange_network(MvLayout *layout, const MvTrace *trace);
void mv_arrange_hosts(MvLayout *layout, const MvTrace *trace);
void mv_arrange_cube(MvLayout *layout, const MvTrace *trace);

bool mv_has_two_trees(const MvPlayback *playback);
void mv_fold_cube(MvLayout *layout, double unfolding);
MvPoint mv_cube_position(int corner, int n_ranks);

/* Whether the cube view may draw an edge between two ranks. */
bool mv_cube_has_edge(const MvTrace *trace, int from, int to);

/* Gives an edge to each pair of ranks that some message joins, unless those are too many to see. */
void mv_link_partners(MvLayout *layout, const MvTrace *trace);
