#include "algorithms/parts/levels.h"

#include "base/i18n.h"

static int host_leader(const MvScenario *scenario, int host)
{
    const MvPlacement *placement = scenario->placement;

    return placement->host_of[scenario->root] == host
               ? scenario->root
               : placement->ranks[placement->first_rank[host]];
}

static int leading_host(const MvScenario *scenario, int switch_number)
{
    const MvPlacement *placement = scenario->placement;
    int roots_host = placement->host_of[scenario->root];

    return placement->switch_of[roots_host] == switch_number ? roots_host
                                                             : placement->first_host[switch_number];
}

static int rank_on_host(const MvPlanner *plan, int index)
{
    const MvPlacement *placement = plan->scenario->placement;

    return placement->ranks[placement->first_rank[placement->host_of[plan->rank]] + index];
}

static int leader_on_switch(const MvPlanner *plan, int index)
{
    const MvPlacement *placement = plan->scenario->placement;

    return host_leader(plan->scenario,
                       placement->first_host[placement->switch_of[placement->host_of[plan->rank]]] +
                           index);
}

static int leader_of_switch(const MvPlanner *plan, int index)
{
    return host_leader(plan->scenario, leading_host(plan->scenario, index));
}

/* From the bottom up. */
static void find_levels(const MvPlanner *plan, MvGroup levels[3])
{
    const MvScenario *scenario = plan->scenario;
    const MvPlacement *placement = scenario->placement;
    int host = placement->host_of[plan->rank];
    int switch_number = placement->switch_of[host];
    int first_rank = placement->first_rank[host];
    int first_host = placement->first_host[switch_number];

    levels[0] = (MvGroup){
        .size = placement->first_rank[host + 1] - first_rank,
        .me = placement->index_of[plan->rank] - first_rank,
        .root = placement->index_of[host_leader(scenario, host)] - first_rank,
        .largest = placement->most_ranks,
        .member = rank_on_host,
    };
    levels[1] = (MvGroup){
        .size = placement->first_host[switch_number + 1] - first_host,
        .me = mv_leads(levels[0]) ? host - first_host : -1,
        .root = leading_host(scenario, switch_number) - first_host,
        .largest = placement->most_hosts,
        .member = leader_on_switch,
    };
    levels[2] = (MvGroup){
        .size = placement->n_switches,
        .me = mv_leads(levels[1]) ? switch_number : -1,
        .root = placement->switch_of[placement->host_of[scenario->root]],
        .largest = placement->n_switches,
        .member = leader_of_switch,
    };
}

static void note_single_host(const MvPlanner *plan)
{
    if (plan->scenario->placement->n_hosts == 1)
        mv_note(plan,
                N_("All ranks share one host, so there is only one level. To see more, simulate "
                   "with --ranks-per-host and --hosts-per-switch, or run on several hosts."));
}

void mv_hierarchical_broadcast(MvPlanner *plan, MvRange data)
{
    MvGroup levels[3];

    find_levels(plan, levels);
    for (int level = 2; level >= 0; level--) {
        note_single_host(plan);
        mv_binomial_broadcast(plan, levels[level], data);
    }
}

void mv_hierarchical_reduce(MvPlanner *plan, MvRange partial)
{
    MvGroup levels[3];

    find_levels(plan, levels);
    for (int level = 0; level < 3; level++) {
        note_single_host(plan);
        mv_binomial_reduce(plan, levels[level], level == 0 ? mv_vector(plan, MV_INPUT) : partial,
                           partial);
    }
}

void mv_mesh_broadcast(MvPlanner *plan, MvRange data)
{
    mv_binomial_broadcast(plan, mv_only_if(mv_leads(mv_column(plan)), mv_row(plan)), data);
    mv_binomial_broadcast(plan, mv_column(plan), data);
}

void mv_mesh_reduce(MvPlanner *plan, MvRange partial)
{
    mv_binomial_reduce(plan, mv_column(plan), mv_vector(plan, MV_INPUT), partial);
    mv_binomial_reduce(plan, mv_only_if(mv_leads(mv_column(plan)), mv_row(plan)), partial, partial);
}
