#include "viz/teaching/views.h"

const char *const mv_view_names[MV_N_VIEWS] = {"tree",       "network",  "hosts",     "cube",
                                               "memory",     "timeline", "real-time", "matrix",
                                               "every-step", "buffers"};

bool mv_view_applies(MvViewKind view, const MvTrace *trace)
{
    if (view == MV_VIEW_TREE)
        return trace->drawing != MV_DRAW_NETWORK || trace->network.topology == MV_HYPERCUBE;
    return view != MV_VIEW_HOSTS || trace->hosts != NULL;
}

MvViewKind mv_usual_view(const MvTrace *trace)
{
    return mv_is_on_own_topology(trace) && trace->drawing != MV_DRAW_NETWORK ? MV_VIEW_TREE
                                                                             : MV_VIEW_NETWORK;
}

bool mv_settle_view(MvViewKind *view, const MvTrace *trace, GError **error)
{
    *view = *view == MV_VIEW_USUAL ? mv_usual_view(trace) : *view;
    return mv_view_applies(*view, trace) ||
           mv_fail(error, MV_ERROR_INPUT,
                   *view == MV_VIEW_HOSTS
                       ? _("This trace names no hosts; choose another view.")
                       : _("These messages form no tree; choose the view network."));
}

MvViewKind mv_view_beside(MvViewKind view, const MvTrace *first, const MvTrace *other)
{
    return view == mv_usual_view(first) || !mv_view_applies(view, other) ? mv_usual_view(other)
                                                                         : view;
}

double mv_shared_time(const MvTrace *trace, const MvTrace *other)
{
    return mv_trace_is_modelled(trace) == mv_trace_is_modelled(other) ? other->totals.time : 0;
}
