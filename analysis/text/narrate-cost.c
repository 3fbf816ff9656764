/* The size of a step's messages, and the cost up to the end of the step. */
#include "algorithms/collectives.h"
#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/text.h"

/* Beyond this, looking back over all earlier steps would slow each step of the window. */
enum { MAX_MESSAGES_LOOKED_BACK = 1 << 13 };

static uint64_t n_elements(const MvTrace *trace, size_t index)
{
    return mv_message_bytes(trace, index) / MAX(trace->values.element.size, 1);
}

typedef enum { IN_ELEMENTS, IN_VECTORS, IN_BLOCKS } Unit;

/* What the m of the formulas stands for, if messages can be measured in it. */
static Unit unit_of(const MvTrace *trace)
{
    const MvCollective *collective =
        mv_find_collective(mv_trace_choice(trace, MV_CHOICE_COLLECTIVE));
    double count = mv_trace_number(trace, MV_CHOICE_COUNT);

    if (collective == NULL || !(count >= 1 && count <= MV_MAX_BUFFER_ELEMENTS))
        return IN_ELEMENTS;
    switch (collective - mv_collectives) {
    case MV_BROADCAST:
    case MV_REDUCE:
    case MV_ALLREDUCE:
    case MV_SCAN:
    case MV_EXSCAN:
        return IN_VECTORS;
    case MV_SPARSE_EXCHANGE:
    case MV_BLOCK_FETCH:
        return IN_ELEMENTS;
    default:
        return IN_BLOCKS;
    }
}

typedef struct {
    uint64_t above;
    uint64_t below; /* 0 if there is no simple fraction */
} Fraction;

/* So many elements as a multiple of m. */
static Fraction in_counts(const MvTrace *trace, uint64_t elements)
{
    if (unit_of(trace) == IN_ELEMENTS)
        return (Fraction){};

    uint64_t count = (uint64_t)mv_trace_number(trace, MV_CHOICE_COUNT);
    uint64_t divisor = count;
    for (uint64_t rest = elements % count; rest != 0;) {
        uint64_t next = divisor % rest;

        divisor = rest;
        rest = next;
    }

    Fraction fraction = {elements / divisor, count / divisor};
    return fraction.below <= MAX(16, 2 * (uint64_t)trace->n_ranks) ? fraction : (Fraction){};
}

/* Sizes */

static char *describe_amount(const MvTrace *trace, uint64_t bytes)
{
    if (!mv_trace_has_buffers(trace))
        return mv_describe_bytes(bytes);

    unsigned long long n = bytes / MAX(trace->values.element.size, 1);
    Fraction share = in_counts(trace, n);
    unsigned long long above = share.above;
    if (unit_of(trace) == IN_BLOCKS && share.below == 1)
        return g_strdup_printf(ngettext("%llu block", "%llu blocks", above), above);
    if (unit_of(trace) == IN_VECTORS && share.below > 1)
        return g_strdup_printf(_("%llu/%llu of the vector"), above,
                               (unsigned long long)share.below);
    if (unit_of(trace) == IN_VECTORS && share.above == 1 && n > 1)
        return g_strdup(_("the whole vector"));
    return g_strdup_printf(ngettext("%llu element", "%llu elements", n), n);
}

char *mv_narrate_size(const MvTrace *trace, int step)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    size_t n = 0;

    if (step < 1 || step > trace->last_step)
        return g_strdup("");
    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);

        if (mv_message_exists(&message)) {
            uint64_t bytes = mv_message_bytes(trace, i);

            least = MIN(least, bytes);
            most = MAX(most, bytes);
            n++;
        }
    }
    if (n == 0)
        return g_strdup("");
    if (most == 0)
        return g_strdup(n == 1 ? _("The message is empty.") : _("The messages are empty."));

    g_autofree char *amount = describe_amount(trace, most);
    return g_strdup_printf(n == 1          ? _("The message carries %s.")
                           : least == most ? _("Each message carries %s.")
                           : least == 0 ? _("The longest message carries %s, and some are empty.")
                                        : _("The longest message carries %s."),
                           amount);
}

/* Cost. Under ts and tw, a message starts at time 0 or when another at one of its two ranks ends.
 * So the time is the sum along a chain of messages, which is found from its end. */

typedef struct {
    uint64_t n_messages;
    uint64_t elements; /* An element counts once for each message that shares its link. */
    uint64_t hops;
    bool is_even; /* All its messages take equally long. */
} Chain;

/* Returns false if the model does not explain the message's time. */
static bool extend(Chain *chain, const MvTrace *trace, size_t index)
{
    MvMessage message = mv_trace_message(trace, index);
    double th = mv_trace_number(trace, MV_CHOICE_TH);
    uint64_t hops =
        th > 0 ? (uint64_t)mv_network_hops(&trace->network, message.from, message.to) : 0;
    double streaming =
        message.received - message.sent - mv_trace_number(trace, MV_CHOICE_TS) - th * (double)hops;
    double elements = round(streaming / mv_trace_number(trace, MV_CHOICE_TW));

    if (!(elements >= (double)n_elements(trace, index) && elements < 1e15))
        return false;
    chain->is_even = chain->is_even && chain->elements == chain->n_messages * (uint64_t)elements &&
                     chain->hops == chain->n_messages * hops;
    chain->n_messages++;
    chain->elements += (uint64_t)elements;
    chain->hops += hops;
    return true;
}

static int latest_first(const void *a, const void *b, void *trace)
{
    double first = mv_trace_message(trace, *(const uint32_t *)a).received;
    double second = mv_trace_message(trace, *(const uint32_t *)b).received;

    return (first < second) - (first > second);
}

static bool share_a_rank(const MvMessage *a, const MvMessage *b)
{
    return a->from == b->from || a->from == b->to || a->to == b->from || a->to == b->to;
}

/* Among the first `n` messages. Returns false if there is no such chain. */
static bool find_chain(const MvTrace *trace, uint32_t n, Chain *chain)
{
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), n);
    MvMessage later = {.sent = (double)NAN};

    for (uint32_t i = 0; i < n; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, latest_first, (void *)trace);
    *chain = (Chain){.is_even = true};
    for (uint32_t i = 0; i < n; i++) {
        uint32_t index = g_array_index(order, uint32_t, i);
        MvMessage message = mv_trace_message(trace, index);

        if (i > 0 && (message.received != later.sent || !share_a_rank(&message, &later)))
            continue;
        if (!extend(chain, trace, index))
            return false;
        later = message;
    }
    return later.sent == 0;
}

static void append_factor(GString *text, uint64_t factor)
{
    if (factor != 1)
        g_string_append_printf(text, "%llu·", (unsigned long long)factor);
}

/* "3·ts + 3·tw·m/4" */
static void append_terms(GString *text, const MvTrace *trace, Chain chain)
{
    Fraction share = in_counts(trace, chain.elements);

    append_factor(text, chain.n_messages);
    g_string_append(text, "ts");
    if (chain.elements > 0) {
        g_string_append(text, " + ");
        append_factor(text, share.below > 0 ? share.above : chain.elements);
        g_string_append(text, share.below > 0 ? "tw·m" : "tw");
        if (share.below > 1)
            g_string_append_printf(text, "/%llu", (unsigned long long)share.below);
    }
    if (chain.hops > 0) {
        g_string_append(text, " + ");
        append_factor(text, chain.hops);
        g_string_append(text, "th");
    }
}

char *mv_cost_formula_so_far(const MvTrace *trace, int step)
{
    uint32_t n = trace->first_message[MIN(step, trace->last_step) + 1];
    Chain chain;

    if (trace->measured || !(mv_trace_number(trace, MV_CHOICE_TS) > 0) ||
        n > MAX_MESSAGES_LOOKED_BACK || !find_chain(trace, n, &chain))
        return NULL;

    GString *text = g_string_new(NULL);
    uint64_t length = chain.n_messages;
    if (chain.is_even && length > 1 && chain.elements + chain.hops > 0) {
        g_string_append_printf(text, "%llu·(", (unsigned long long)length);
        append_terms(text, trace, (Chain){1, chain.elements / length, chain.hops / length, true});
        g_string_append_c(text, ')');
    } else {
        append_terms(text, trace, chain);
    }
    return g_string_free(text, FALSE);
}

/* From the start of the trace. NaN if none of these messages arrived. */
static double last_arrival(const MvTrace *trace, size_t first, size_t end)
{
    double latest = (double)NAN;

    for (size_t i = first; i < end; i++)
        latest = fmax(latest, mv_trace_message(trace, i).received);
    return latest;
}

static char *describe_time(const MvTrace *trace, int step, double time, bool is_total)
{
    g_autofree char *shown = mv_describe_time(trace, time);
    g_autofree char *formula = mv_cost_formula_so_far(trace, step);

    if (formula != NULL)
        return g_strdup_printf(is_total ? _("Cost: %s = %s.") : _("Cost so far: %s = %s."), formula,
                               shown);
    if (mv_trace_is_modelled(trace))
        return g_strdup_printf(is_total ? _("Modelled time: %s.") : _("Modelled time so far: %s."),
                               shown);
    return g_strdup_printf(is_total ? _("Measured time: %s.") : _("Measured time so far: %s."),
                           shown);
}

char *mv_narrate_cost(const MvTrace *trace, int step)
{
    if (step == 0 || (step > trace->last_step && !trace->complete))
        return g_strdup("");
    if (step > trace->last_step)
        return describe_time(trace, step, trace->totals.time, true);

    size_t end = trace->first_message[step + 1];
    bool looks_back = end <= MAX_MESSAGES_LOOKED_BACK;
    double time = last_arrival(trace, looks_back ? 0 : trace->first_message[step], end);
    if (isnan(time))
        return g_strdup("");
    if (looks_back)
        return describe_time(trace, step, time, false);

    g_autofree char *shown = mv_describe_time(trace, time);
    return g_strdup_printf(mv_trace_is_modelled(trace) ? _("The step ends at modelled time %s.")
                                                       : _("The step ends at measured time %s."),
                           shown);
}

char *mv_narrate_size_and_cost(const MvTrace *trace, int step)
{
    g_autofree char *size = mv_narrate_size(trace, step);
    g_autofree char *cost = mv_narrate_cost(trace, step);

    return g_strstrip(g_strjoin(" ", size, cost, NULL));
}
