/* The pending spans form search trees by their start. Each node also knows the highest end below
 * it, so a search passes over most of a tree. Random priorities keep the trees flat (a treap). */
#include "engine/record/overlaps.h"

/* A fault in a loop would repeat for ever. A recording with values grows faster than that anyway,
 * and a check needs the faults of all its cases. */
enum { MAX_OVERLAPS = 32 };

_Atomic size_t mv_n_pending_spans;

static MvSpan *being_read;
static MvSpan *being_written;
static uint64_t n_serials;
static uint64_t doubted_until; /* the latest serial when a shared handle last ended */
static int n_overlaps;

/* Strided buffers may interleave, so only their first byte counts. A derived type that is sent may
 * list a byte twice, and then its size does not prove that it has no holes. */
static MvSpan span_of(MvData data, bool is_written)
{
    const MvDatatypeInfo *type = data.count > 0 ? mv_datatype_of(data) : NULL;
    if (type == NULL || type->size <= 0 || data.start == MPI_IN_PLACE)
        return (MvSpan){};

    uintptr_t start = (uintptr_t)data.start + (uintptr_t)type->first_byte;
    bool is_solid = type->is_dense && (is_written || type->is_basic);
    return (MvSpan){.start = start,
                    .end = start + (is_solid ? (uintptr_t)data.count * (uintptr_t)type->size : 1)};
}

MvBuffers mv_buffers(MvData read, MvData written)
{
    return (MvBuffers){span_of(read, false), span_of(written, true)};
}

static uint64_t priority_of(const MvSpan *span)
{
    uint64_t bits = span->serial * 0x9e3779b97f4a7c15U;

    return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
}

/* Which child of `node` leads to `span`. */
static int side_of(const MvSpan *node, const MvSpan *span)
{
    return span->start != node->start ? span->start > node->start : span->serial > node->serial;
}

static MvSpan *update(MvSpan *node)
{
    node->reach = node->end;
    for (int side = 0; side < 2; side++)
        if (node->children[side] != NULL && node->children[side]->reach > node->reach)
            node->reach = node->children[side]->reach;
    return node;
}

/* These three return the new root. */

static MvSpan *insert(MvSpan *root, MvSpan *span)
{
    if (root == NULL)
        return update(span);

    int side = side_of(root, span);
    MvSpan *child = root->children[side] = insert(root->children[side], span);
    if (priority_of(child) <= priority_of(root))
        return update(root);
    root->children[side] = child->children[!side];
    child->children[!side] = update(root);
    return update(child);
}

static MvSpan *join(MvSpan *lower, MvSpan *higher)
{
    if (lower == NULL || higher == NULL)
        return lower != NULL ? lower : higher;
    if (priority_of(lower) > priority_of(higher)) {
        lower->children[1] = join(lower->children[1], higher);
        return update(lower);
    }
    higher->children[0] = join(lower, higher->children[0]);
    return update(higher);
}

static MvSpan *extract(MvSpan *root, const MvSpan *span)
{
    if (root == span)
        return join(root->children[0], root->children[1]);

    int side = side_of(root, span);
    root->children[side] = extract(root->children[side], span);
    return update(root);
}

static const MvSpan *find(const MvSpan *node, const MvSpan *span)
{
    while (node != NULL && (node->end <= span->start || span->end <= node->start)) {
        const MvSpan *lower = node->children[0];

        node = lower != NULL && lower->reach > span->start ? lower : node->children[1];
    }
    return node;
}

static void drop(MvSpan **tree, MvSpan *span)
{
    if (span->serial != 0) {
        *tree = extract(*tree, span);
        span->serial = 0;
        atomic_store_explicit(&mv_n_pending_spans, mv_n_pending_spans - 1, memory_order_relaxed);
    }
}

/* Drops the spans in doubt that it meets. */
static const MvSpan *find_pending(MvSpan **tree, const MvSpan *span)
{
    const MvSpan *found = NULL;

    while (span->end != 0 && (found = find(*tree, span)) != NULL && found->shares_handle &&
           found->serial <= doubted_until)
        drop(tree, (MvSpan *)found);
    return found;
}

void mv_check_buffers(const MvBuffers *buffers)
{
    if (mv_n_pending_spans == 0)
        return;
    mv_lock();

    const MvSpan *found = find_pending(&being_written, &buffers->written);
    found = found != NULL ? found : find_pending(&being_read, &buffers->written);
    found = found != NULL ? found : find_pending(&being_written, &buffers->read);
    if (found != NULL && n_overlaps < MAX_OVERLAPS) {
        n_overlaps += !mv_recorder.keeps_values;
        mv_write_in_call(MV_NOTED_OVERLAP,
                         &(int64_t){mv_latest(MV_CALL_SERIES) - found->rank_call});
    }
    mv_unlock();
}

static void hold(MvSpan **tree, MvSpan *span)
{
    if (span->end > span->start && span->serial == 0) {
        *span = (MvSpan){.start = span->start,
                         .end = span->end,
                         .serial = ++n_serials,
                         .rank_call = mpiviz_thread.rank_call};
        *tree = insert(*tree, span);
        atomic_store_explicit(&mv_n_pending_spans, mv_n_pending_spans + 1, memory_order_relaxed);
    }
}

void mv_hold_buffers(MvBuffers *buffers)
{
    mv_lock();
    hold(&being_read, &buffers->read);
    hold(&being_written, &buffers->written);
    mv_unlock();
}

void mv_release_buffers(MvBuffers *buffers)
{
    mv_lock();
    if (buffers->read.shares_handle)
        doubted_until = n_serials;
    drop(&being_read, &buffers->read);
    drop(&being_written, &buffers->written);
    mv_unlock();
}
