#include "viz/teaching/lineage.h"

#include "analysis/text/describe.h"
#include "base/keys.h"
#include "base/text.h"
#include "traces/playback/contents.h"

enum {
    /* Of a longer expression only the top is written, with the values of its parts. */
    MAX_WRITTEN_LEAVES = 64,
    MAX_BRIEF_LEAVES = 16,
    TOP_LEVELS = 3,
    MAX_TOLD_HOPS = 12,
    /* This many actions take about a tenth of a second to search. */
    MAX_SEARCHED_ACTIONS = 1 << 23,
};

typedef struct {
    GArray *messages;
    GArray *ranks; /* whose inputs it has */
    guint n_leaves;
    bool is_cut;
} Walk;

static void sort_and_merge(GArray *array)
{
    uint32_t *numbers = (void *)array->data;
    guint n = 0;

    g_array_sort(array, mv_compare_indices);
    for (guint i = 0; i < array->len; i++)
        if (n == 0 || numbers[i] != numbers[n - 1])
            numbers[n++] = numbers[i];
    g_array_set_size(array, n);
}

/* A chain may be a million ranks long, so the walk keeps its own stack. */
static void walk_back(const MvPlayback *playback, MvLocation start, Walk *walk)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(MvLocation));
    int64_t budget = MAX_SEARCHED_ACTIONS;

    for (g_array_append_val(stack, start); stack->len > 0 && budget > 0;) {
        MvLocation location = g_array_index(stack, MvLocation, stack->len - 1);
        MvWrite write = mv_last_write(playback, location);
        MvLocation operands[2];
        int n = mv_write_operands(playback, write, operands);

        budget -= 16 + location.before - MAX(write.action, playback->first_action[location.rank]);
        g_array_append_vals(g_array_set_size(stack, stack->len - 1), operands, (guint)n);
        walk->n_leaves += n == 0;
        if (write.action == MV_FROM_INPUT)
            g_array_append_val(walk->ranks, location.rank);
        else if (write.action >= 0 && playback->actions[write.action].kind != MV_ACTION_WORK)
            g_array_append_vals(walk->messages, &(uint32_t){playback->actions[write.action].index},
                                1);
    }
    walk->is_cut = stack->len > 0;
    sort_and_merge(walk->messages);
    sort_and_merge(walk->ranks);
}

static void append_value(GString *text, const MvPlayback *playback, MvLocation location)
{
    const char *value = mv_value_at(playback, location, mv_last_write(playback, location));

    if (value != NULL)
        mv_append_element(text, playback->trace->values.element, value);
    else
        g_string_append(text, "?");
}

static void append_expression(GString *text, const MvPlayback *playback, MvLocation location,
                              int levels)
{
    const char *symbol = mv_op_symbols[playback->trace->op];
    MvLocation operands[2] = {location};
    size_t start = text->len;
    int n = 1;

    while (n == 1 && levels > 0)
        n = mv_write_operands(playback, mv_last_write(playback, operands[0]), operands);
    if (n < 2) {
        append_value(text, playback, location);
        if (text->str[start] == '-')
            g_string_append_c(g_string_insert_c(text, (gssize)start, '('), ')');
        return;
    }
    append_expression(g_string_append_c(text, '('), playback, operands[0], levels - 1);
    g_string_append_printf(text, g_ascii_isalpha(*symbol) ? " %s " : "%s", symbol);
    append_expression(text, playback, operands[1], levels - 1);
    g_string_append_c(text, ')');
}

static void append_way(GString *text, const MvTrace *trace, const GArray *messages)
{
    const uint32_t *indices = (const void *)messages->data;
    g_autoptr(GString) way = g_string_new(NULL);

    g_string_printf(way, "%d", mv_trace_message(trace, *indices).from);
    for (guint i = 0; i < messages->len; i++)
        g_string_append_printf(way, " → %d", mv_trace_message(trace, indices[i]).to);
    mv_append_sentence(text, _("Its way: %s."), way->str);
}

static void append_sources(GString *text, const MvTrace *trace, const Walk *walk)
{
    g_autofree char *ranks =
        mv_list_ranks((const int *)(void *)walk->ranks->data, (int)walk->ranks->len, 60);
    guint n = walk->messages->len;

    if (walk->is_cut) {
        mv_append_sentence(text,
                           _("It is too large to follow whole; %u of its messages are marked."), n);
        return;
    }
    if (walk->ranks->len > 0)
        mv_append_sentence(text,
                           ngettext("It comes from the input of rank %s.",
                                    "It comes from the inputs of ranks %s.", walk->ranks->len),
                           ranks);
    if (walk->n_leaves == 1 && n > 0 && n <= MAX_TOLD_HOPS)
        append_way(text, trace, walk->messages);
    else if (n > 0)
        mv_append_sentence(text, ngettext("%u message built it.", "%u messages built it.", n), n);
}

static MvLineage *trace_value(const MvPlayback *playback, MvLocation location, guint max_leaves)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(int));
    Walk walk = {g_array_new(FALSE, FALSE, sizeof(uint32_t)), ranks, 0, false};
    g_autoptr(GString) value = g_string_new(NULL);
    GString *text = g_string_new(NULL);

    walk_back(playback, location, &walk);

    bool is_whole = walk.n_leaves <= max_leaves && !walk.is_cut;
    append_value(value, playback, location);
    if (walk.n_leaves > 1)
        append_expression(g_string_append(value, " = "), playback, location,
                          is_whole ? MAX_WRITTEN_LEAVES : TOP_LEVELS);
    mv_append_sentence(text, _("On rank %d: %s"), location.rank, value->str);
    g_string_append_c(text, '\n');
    append_sources(text, playback->trace, &walk);
    if (!is_whole && walk.n_leaves > 1)
        mv_append_sentence(text, _("Only the last operations are written out."));

    MvLineage *lineage = g_new(MvLineage, 1);
    *lineage = (MvLineage){g_strchomp(g_string_free(text, FALSE)), walk.messages};
    return lineage;
}

MvLineage *mv_trace_value(const MvPlayback *playback, MvLocation location)
{
    return trace_value(playback, location, MAX_WRITTEN_LEAVES);
}

MvLineage *mv_trace_value_briefly(const MvPlayback *playback, MvLocation location)
{
    return trace_value(playback, location, MAX_BRIEF_LEAVES);
}

/* Going back through the steps, a rank matters from when it sent to one that does. */
MvLineage *mv_trace_causes(const MvPlayback *playback, int rank, MvMoment moment)
{
    const MvTrace *trace = playback->trace;
    g_autofree uint32_t *matters_until = g_new0(uint32_t, (gsize)trace->n_ranks);
    MvLineage *lineage = g_new(MvLineage, 1);
    int step = MIN(moment.step, trace->last_step);

    lineage->messages = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    matters_until[rank] = (uint32_t)step;
    for (uint32_t i = trace->first_message[step + 1]; i-- > 0;) {
        MvMessage message = mv_trace_message(trace, i);

        if (mv_message_arrived(&message) && message.step <= matters_until[message.to]) {
            g_array_append_val(lineage->messages, i);
            matters_until[message.from] = MAX(matters_until[message.from], message.step - 1);
        }
    }
    sort_and_merge(lineage->messages);
    lineage->text = g_strdup_printf(
        ngettext("%u message has led up to rank %d so far. A recording does not show what ranks "
                 "compute.",
                 "%u messages have led up to rank %d so far. A recording does not show what ranks "
                 "compute.",
                 lineage->messages->len),
        lineage->messages->len, rank);
    return lineage;
}

void mv_lineage_free(MvLineage *lineage)
{
    g_free(lineage->text);
    g_array_unref(lineage->messages);
    g_free(lineage);
}
