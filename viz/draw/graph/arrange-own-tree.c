/* The tree that a trace's messages form. Places are in depth-first order, each leaf has a column,
 * and a parent is centred over its leaves. A tree that is much deeper than wide lies on its side.
 */
#include "viz/draw/graph/arrangements.h"

typedef struct {
    int parent; /* or -1 */
    int first_child;
    int next_sibling;
    int depth;
    int first_column;
    bool is_stray; /* No message joins it to its parent. */
} Node;

/* A message that joins a rank of the tree to one outside it adopts that one. */
static void adopt(Node *nodes, int top, const MvMessage *message, bool downwards)
{
    int parent = downwards ? message->from : message->to;
    int child = downwards ? message->to : message->from;

    if ((parent != top && nodes[parent].parent < 0) || child == top || nodes[child].parent >= 0)
        return;
    nodes[child].parent = parent;
    nodes[child].depth = nodes[parent].depth + 1;
}

/* A program's messages form a tree whichever way they run, so it is searched from the top. */
static void spread(Node *nodes, const MvTrace *trace, int top)
{
    g_autofree uint32_t *last_end = g_new0(uint32_t, (gsize)trace->n_ranks);
    g_autofree uint32_t *earlier_end = g_new(uint32_t, 2 * trace->messages.length + 2);
    g_autofree int *queue = g_new(int, (gsize)trace->n_ranks);

    /* Message i has the ends 2i + 2 and 2i + 3. */
    for (uint32_t end = 2; end < 2 * trace->messages.length + 2; end++) {
        MvMessage message = mv_trace_message(trace, end / 2 - 1);
        int rank = end % 2 == 0 ? message.from : message.to;

        earlier_end[end] = last_end[rank];
        last_end[rank] = end;
    }
    queue[0] = top;
    for (int next = 0, length = 1; next < length; next++) {
        for (uint32_t end = last_end[queue[next]]; end != 0 && length < trace->n_ranks;
             end = earlier_end[end]) {
            MvMessage message = mv_trace_message(trace, end / 2 - 1);
            int other = end % 2 == 0 ? message.to : message.from;

            if (other != top && nodes[other].parent < 0)
                queue[length++] = other;
            adopt(nodes, top, &message, end % 2 == 0);
        }
    }
}

/* Data flows down from the top if that sends before it receives; otherwise up, seen backwards. */
static Node *grow_tree(const MvLayout *layout, const MvTrace *trace, int top,
                       bool first_element_only)
{
    Node *nodes = g_new0(Node, (gsize)trace->n_ranks);
    size_t n = trace->scenario == NULL ? 0 : trace->messages.length;
    size_t first = 0;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        nodes[rank] = (Node){-1, -1, -1, 0, 0, false};
    while (first < n && mv_trace_message(trace, first).from != top &&
           mv_trace_message(trace, first).to != top)
        first++;

    bool downwards = first < n && !first_element_only && layout->has_message == NULL &&
                     mv_trace_message(trace, first).from == top;
    for (size_t i = 0; i < n; i++) {
        size_t index = downwards ? i : n - 1 - i;
        MvMessage message = mv_trace_message(trace, index);

        if (mv_layout_has_message(layout, index) &&
            (!first_element_only || mv_trace_range(trace, message.source)->offset == 0))
            adopt(nodes, top, &message, downwards);
    }

    if (trace->scenario == NULL)
        spread(nodes, trace, top);

    /* Ranks that were never reached, or took no part, lie below the top. */
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        nodes[rank].is_stray = trace->scenario == NULL && nodes[rank].parent < 0;
        adopt(nodes, top, &(MvMessage){.from = top, .to = rank}, true);
    }
    return nodes;
}

/* Children come in rank order, counted from the top, and strays after them. */
static void link_children(Node *nodes, int n_ranks, int top)
{
    for (int label = 2 * n_ranks - 1; label > 0; label--) {
        int rank = (top + label) % n_ranks;

        if (rank == top || nodes[rank].is_stray != (label > n_ranks))
            continue;
        nodes[rank].next_sibling = nodes[nodes[rank].parent].first_child;
        nodes[nodes[rank].parent].first_child = rank;
    }
}

void mv_arrange_own_tree(MvLayout *layout, const MvTrace *trace, int top, bool first_element_only)
{
    g_autofree Node *nodes = grow_tree(layout, trace, top, first_element_only);
    g_autofree int *place_of = g_new(int, (gsize)trace->n_ranks);
    int widest = trace->n_ranks > MV_NEVER_MERGED_RANKS ? 4 : trace->n_ranks;
    int n_columns = 0;
    int depth = 0;

    link_children(nodes, trace->n_ranks, top);
    for (int place = 0, rank = top; place < trace->n_ranks; place++) {
        place_of[rank] = place;
        nodes[rank].first_column = n_columns;
        depth = MAX(depth, nodes[rank].depth);
        if (nodes[rank].parent >= 0 && !nodes[rank].is_stray)
            g_array_append_vals(layout->edges, &(MvEdge){nodes[rank].parent, rank}, 1);
        if (nodes[rank].first_child >= 0) {
            rank = nodes[rank].first_child;
            continue;
        }
        /* A leaf ends every subtree of which it is the last. */
        for (n_columns++; rank >= 0; rank = nodes[rank].parent) {
            int width = MIN(n_columns - nodes[rank].first_column, widest);

            layout->places[place_of[rank]] =
                (MvPlace){{nodes[rank].first_column + (width - 1) / 2.0, nodes[rank].depth},
                          rank,
                          (float)width,
                          NULL};
            if (nodes[rank].next_sibling >= 0) {
                rank = nodes[rank].next_sibling;
                break;
            }
        }
    }

    layout->in_rows = depth < 6 || depth < n_columns;
    for (MvPlace *place = layout->places;
         !layout->in_rows && place < layout->places + trace->n_ranks; place++)
        *place = (MvPlace){{place->position.y, place->position.x}, place->rank, 1, NULL};
}
