#include "analysis/text/narrate.h"

#include "algorithms/collectives.h"
#include "algorithms/cube.h"
#include "analysis/text/describe-program.h"
#include "analysis/text/describe.h"
#include "base/text.h"

enum { MAX_TOLD_PARAMETER = 256 };

const char *mv_narrate_algorithm(const MvTrace *trace)
{
    if (trace->scenario == NULL)
        return NULL;
    return trace->scenario->algorithm_title != NULL
               ? mv_translate(trace->scenario->algorithm_title)
               : mv_or_empty(mv_trace_choice(trace, MV_CHOICE_ALGORITHM));
}

/* "Ring allreduce" */
static char *name_with_algorithm(const MvCollective *collective, const char *algorithm)
{
    /* TRANSLATORS: In this and the next texts, %s is an algorithm, such as "Recursive doubling". */
    const char *formats[MV_N_COLLECTIVES] = {
        [MV_BROADCAST] = _("%s broadcast"),
        [MV_SCATTER] = _("%s scatter"),
        [MV_GATHER] = _("%s gather"),
        [MV_REDUCE] = _("%s reduce"),
        [MV_ALLREDUCE] = _("%s allreduce"),
        [MV_ALLGATHER] = _("%s allgather"),
        [MV_ALLTOALL] = _("%s alltoall"),
        [MV_REDUCE_SCATTER] = _("%s reduce-scatter"),
        [MV_SCAN] = _("%s scan"),
        [MV_EXSCAN] = _("%s exclusive scan"),
        [MV_BARRIER] = _("%s barrier"),
        [MV_SHIFT] = _("%s shift"),
        [MV_SPARSE_EXCHANGE] = _("%s sparse exchange"),
        [MV_BLOCK_FETCH] = _("%s block fetch"),
    };
    g_auto(GStrv) around = g_strsplit(formats[collective - mv_collectives], "%s", 2);

    return g_strjoinv(algorithm, around);
}

char *mv_narrate_title(const MvTrace *trace)
{
    const MvCollective *collective =
        mv_find_collective(mv_trace_choice(trace, MV_CHOICE_COLLECTIVE));
    if (trace->scenario == NULL || collective == NULL)
        return mv_describe_call(trace);

    g_autofree char *name = name_with_algorithm(collective, mv_narrate_algorithm(trace));
    GString *text = g_string_new(name);
    if (mv_collective_reduces(collective) && trace->op != MV_OP_SUM)
        g_string_append_printf(text, " (%s)", mv_op_names[trace->op]);
    mv_append_sentence(text, ngettext("on %d rank", "on %d ranks", (gulong)trace->n_ranks),
                       trace->n_ranks);
    if (trace->root > 0)
        g_string_append_printf(text, _(", root %d"), trace->root);
    return g_string_free(text, FALSE);
}

/* The tree's labels then differ from the ranks in more than a fixed set of bits. */
static bool rotates(const MvTrace *trace)
{
    return trace->tree_root > 0 && !mv_is_power_of_two(trace->n_ranks);
}

static void append_parameters(GString *text, const MvTrace *trace)
{
    const struct {
        MvChoice choice;
        const char *name;
    } parameters[] = {{MV_CHOICE_COUNTS, _("Counts")},
                      {MV_CHOICE_SHIFT, _("Shift")},
                      {MV_CHOICE_RADIX, _("Radix")},
                      {MV_CHOICE_FANOUT, _("Fan-out")},
                      {MV_CHOICE_SEGMENT, _("Segment size")}};

    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        char room[MV_NUMBER_TEXT_SIZE];
        const char *value = mv_choice_text(mv_trace_choices(trace), parameters[i].choice, room);
        g_autofree char *brief = value != NULL ? mv_abridge(value, MAX_TOLD_PARAMETER) : NULL;

        if (brief != NULL && (parameters[i].choice != MV_CHOICE_SEGMENT ||
                              mv_trace_number(trace, MV_CHOICE_SEGMENT) > 0))
            mv_append_sentence(text, "%s: %s.", parameters[i].name, brief);
    }
}

char *mv_narrate_opening(const MvTrace *trace)
{
    if (trace->scenario == NULL)
        return mv_describe_program_opening(trace);

    GString *text = g_string_new(mv_translate(trace->metadata->scenario.purpose));

    mv_append_sentence(text, "%s", mv_translate(trace->metadata->scenario.method));
    append_parameters(text, trace);
    if (rotates(trace) && g_str_equal(mv_trace_choice(trace, MV_CHOICE_ALGORITHM), "hypercube"))
        mv_append_sentence(
            text, _("The tree counts the ranks from rank %d, and rank 0 follows the last."),
            trace->tree_root);
    return g_string_free(text, FALSE);
}

int mv_step_dimension(const MvTrace *trace, int step)
{
    int bits = 0;

    if (step > trace->last_step || trace->network.topology != MV_HYPERCUBE || rotates(trace))
        return -1;
    for (size_t i = trace->first_message[step];
         i < trace->first_message[step + 1] && mv_is_power_of_two(bits); i++)
        bits |= mv_trace_message(trace, i).from ^ mv_trace_message(trace, i).to;
    return bits != 0 && mv_is_power_of_two(bits) ? mv_cube_dimensions(bits) : -1;
}

int mv_narrate_phases(const MvTrace *trace, MvNamedPhase phases[static MV_MAX_PHASES])
{
    const MvScenarioInfo *scenario = &trace->metadata->scenario;
    int n = 0;
    int done = 0;

    for (int i = 0; i < scenario->n_phases; i++) {
        const char *name = mv_translate(scenario->phases[i].name);
        int end = (int)CLAMP(scenario->phase_ends[i], done, trace->last_step);

        if (end > done && (n == 0 || !g_str_equal(name, phases[n - 1].name)))
            phases[n++] = (MvNamedPhase){name, done + 1, end};
        else if (end > done)
            phases[n - 1].last_step = end;
        done = end;
    }
    if (done == trace->last_step)
        return n;
    phases[0] = (MvNamedPhase){"", 1, trace->last_step};
    return 1;
}

char *mv_narrate_step_number(const MvTrace *trace, int step)
{
    if (step > trace->last_step)
        return g_strdup(trace->complete ? _("Finished") : _("Incomplete"));
    return step == 0 ? g_strdup(_("Start")) : g_strdup_printf(_("Step %d"), step);
}

char *mv_narrate_heading(const MvTrace *trace, int step)
{
    /* An incomplete trace may lack its last steps. */
    if (step == 0 || step > trace->last_step || !trace->complete)
        return mv_narrate_step_number(trace, step);

    MvNamedPhase phases[MV_MAX_PHASES] = {};
    const MvNamedPhase *phase = phases;
    if (mv_narrate_phases(trace, phases) == 1)
        return g_strdup_printf(_("Step %d of %d"), step, trace->last_step);
    while (step > phase->last_step)
        phase++;
    if (phase->first_step == phase->last_step)
        return g_strdup(phase->name);
    return g_strdup_printf(_("%s, step %d of %d"), phase->name, step - phase->first_step + 1,
                           phase->last_step - phase->first_step + 1);
}

char *mv_narrate_caption(const MvPlayback *playback, int step)
{
    g_autofree char *idea = mv_narrate_idea(playback->trace, step);
    g_autofree char *cost = mv_narrate_size_and_cost(playback->trace, step);

    return g_strstrip(g_strjoin(" ", idea, cost, NULL));
}
