/* The ways to look at a trace. viz/draw has a figure for each. */
#pragma once

#include "traces/model/trace.h"

typedef enum {
    MV_VIEW_USUAL = -1,
    MV_VIEW_TREE,
    MV_VIEW_NETWORK,
    MV_VIEW_HOSTS,
    MV_VIEW_CUBE,
    MV_VIEW_MEMORY,
    MV_VIEW_TIMELINE,
    MV_VIEW_REAL_TIME,
    MV_VIEW_MATRIX,
    MV_VIEW_EVERY_STEP,
    MV_VIEW_BUFFERS,
    MV_N_VIEWS
} MvViewKind;

extern const char *const mv_view_names[MV_N_VIEWS];

/* Whether a view only arranges the ranks: as a tree, on the network, or by host. */
static inline bool mv_view_is_arrangement(MvViewKind view)
{
    return view == MV_VIEW_TREE || view == MV_VIEW_NETWORK || view == MV_VIEW_HOSTS;
}

bool mv_view_applies(MvViewKind view, const MvTrace *trace);

/* A tree algorithm is drawn on its tree, unless the user has moved it to another topology. */
MvViewKind mv_usual_view(const MvTrace *trace);

/* Puts the usual view in place of MV_VIEW_USUAL, and refuses one that does not apply. */
bool mv_settle_view(MvViewKind *view, const MvTrace *trace, GError **error);

/* For a trace beside the first: the same view, unless that is only the first's usual one. */
MvViewKind mv_view_beside(MvViewKind view, const MvTrace *first, const MvTrace *other);

/* The other trace's time, if the two can share an axis; or 0. */
double mv_shared_time(const MvTrace *trace, const MvTrace *other);
