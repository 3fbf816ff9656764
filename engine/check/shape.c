#include "engine/check/shape.h"

#include "engine/check/contract.h"

typedef struct {
    bool is_tree;
    bool is_flat;
    bool is_ring;
    bool is_two_way_ring;
    bool is_complete;
    bool doubles; /* Each message goes a power of two ranks up, or each goes so down. */
    bool flips_bits;
    bool only_rises; /* Each message goes to a higher rank. */
    int most_children;
    uint64_t heap_arities; /* Bit k: the children of rank r are k·r + 1 to k·r + k. */
} Shape;

static bool is_power_of_two(int number)
{
    return (number & (number - 1)) == 0;
}

/* Ranks count from the top. */
static void look_at_tree(Shape *shape, const uint64_t *linked, int n_ranks, int top)
{
    int order[MV_MAX_CHECKED_RANKS] = {top};
    uint64_t seen = UINT64_C(1) << top;
    int n_seen = 1;
    int n_links = 0;

    for (int i = 0; i < n_seen; i++) {
        int parent = order[i];
        uint64_t children = linked[parent] & ~seen;

        seen |= children;
        n_links += __builtin_popcountll(linked[parent]);
        shape->most_children = MAX(shape->most_children, __builtin_popcountll(children));
        shape->is_flat &= i == 0 || children == 0;
        for (; children != 0; children &= children - 1) {
            int child = order[n_seen++] = __builtin_ctzll(children);

            for (int k = 1; k < MV_MAX_CHECKED_RANKS; k++)
                if (((child - top + n_ranks) % n_ranks - 1) / k !=
                    (parent - top + n_ranks) % n_ranks)
                    shape->heap_arities &= ~(UINT64_C(1) << k);
        }
    }
    shape->is_tree &= n_seen == n_ranks && n_links == 2 * (n_ranks - 1);
}

static void look_at(Shape *shape, const MvTrace *trace)
{
    uint64_t linked[MV_MAX_CHECKED_RANKS] = {};
    int n = trace->n_ranks;
    bool goes_up = true, goes_down = true, doubles_up = true, doubles_down = true;

    for (size_t i = 0; i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);
        int up = (message.to - message.from + n) % n;

        if (up == 0)
            continue;
        linked[message.from] |= UINT64_C(1) << message.to;
        linked[message.to] |= UINT64_C(1) << message.from;
        goes_up &= up == 1;
        goes_down &= up == n - 1;
        doubles_up &= is_power_of_two(up);
        doubles_down &= is_power_of_two(n - up);
        shape->is_two_way_ring &= up == 1 || up == n - 1;
        shape->only_rises &= message.to > message.from;
        shape->flips_bits &= is_power_of_two(message.from ^ message.to);
    }
    shape->is_ring &= goes_up || goes_down;
    shape->doubles &= doubles_up || doubles_down;
    for (int rank = 0; rank < n; rank++)
        shape->is_complete &= __builtin_popcountll(linked[rank]) == n - 1;
    look_at_tree(shape, linked, n, MAX(trace->root, 0));
}

static char *describe_tree(const Shape *shape)
{
    int k = shape->most_children;

    if (shape->is_flat)
        return g_strdup(_("a flat tree, in which all other ranks are children of one"));
    if (k == 1)
        return g_strdup(_("a chain"));
    if ((shape->heap_arities >> k & 1) == 0)
        return g_strdup_printf(_("a tree in which a rank has up to %d children"), k);
    return k == 2   ? g_strdup(_("a binary tree in heap order"))
           : k == 3 ? g_strdup(_("a tree with three children a rank"))
                    : g_strdup_printf(_("a tree with %d children a rank"), k);
}

/* On fewer than three ranks, all shapes look alike. */
char *mv_describe_shape(MvTrace *const *traces, size_t n_traces)
{
    Shape shape = {true, true, true, true, true, true, true, true, 0, UINT64_MAX};

    if (n_traces == 0 || traces[n_traces - 1]->n_ranks < 3)
        return NULL;
    for (size_t i = 0; i < n_traces; i++)
        look_at(&shape, traces[i]);
    if (shape.is_tree)
        return describe_tree(&shape);
    if (shape.only_rises && shape.doubles && !shape.flips_bits && !shape.is_complete)
        return g_strdup(_("a line with jumps of 1, 2, 4 and so on"));
    return g_strdup(shape.is_ring           ? _("a ring")
                    : shape.flips_bits      ? _("a hypercube, in which partners differ in one bit")
                    : shape.is_complete     ? _("a direct link between every two ranks")
                    : shape.is_two_way_ring ? _("a ring that is used in both directions")
                    : shape.doubles         ? _("a circle with jumps of 1, 2, 4 and so on")
                                            : NULL);
}
