#include "analysis/text/describe-algorithm.h"
#include "algorithms/collectives.h"
#include "analysis/text/describe-program.h"
#include "analysis/text/describe.h"
#include "base/text.h"

enum { MAX_NAMES_IN_LABEL = 3 };

char *mv_describe_match(const MvMatch *match)
{
    GString *text = g_string_new(match->algorithm->name);
    g_autofree char *segment = mv_describe_bytes(match->segment_bytes);

    if (match->arity > 0)
        mv_append_sentence(text,
                           (match->algorithm->choices & MV_TAKES(RADIX)) != 0
                               ? _("with radix %d")
                               : _("with fan-out %d"),
                           match->arity);
    if (match->segment_bytes > 0)
        mv_append_sentence(text, _("in segments of %s"), segment);
    return g_string_free(text, FALSE);
}

/* "a", "a or b", or "a, b or c" */
static char *join_choices(GPtrArray *names)
{
    g_autofree char *last = g_strdup(names->pdata[names->len - 1]);

    g_ptr_array_remove_index(names, names->len - 1);
    if (names->len == 0)
        return g_steal_pointer(&last);
    g_ptr_array_add(names, NULL);

    g_autofree char *others = g_strjoinv(", ", (char **)names->pdata);
    return g_strdup_printf(_("%s or %s"), others, last);
}

/* Inside Open MPI, users know an algorithm by the name that selects it there. */
static char *label(const MvTracedCall *traced, const MvAlgorithm *algorithm)
{
    if (mv_is_open_mpis_call(traced) && algorithm->open_mpi != NULL)
        return g_strdelimit(g_strdup(algorithm->open_mpi), "_", ' ');
    if (traced->collective != NULL)
        return g_strdup(algorithm->name);
    return g_strdup_printf(_("%s by %s"), mv_collectives[algorithm->collective].name,
                           algorithm->name);
}

char *mv_name_algorithm(const MvTracedCall *traced, const GArray *matches)
{
    guint n = mv_n_likeliest(matches);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    if (n > MAX_NAMES_IN_LABEL)
        return g_strdup_printf(_("one of %u algorithms"), n);
    for (guint i = 0; i < n; i++)
        g_ptr_array_add(names, label(traced, g_array_index(matches, MvMatch, i).algorithm));
    return n > 0 ? join_choices(names) : NULL;
}

static void append_shape(GString *text, const MvTracedCall *traced)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    uint32_t n = traced->summary->n_messages;
    uint64_t sizes[2] = {UINT64_MAX, 0};

    for (size_t i = 0; i < n; i++) {
        MvMessage message = mv_trace_message(traced->trace, mv_traced_message(traced, i));
        uint64_t bytes = mv_message_bytes(traced->trace, mv_traced_message(traced, i));

        sizes[0] = MIN(sizes[0], bytes);
        sizes[1] = MAX(sizes[1], bytes);
        g_hash_table_add(ranks, GINT_TO_POINTER(message.from));
        g_hash_table_add(ranks, GINT_TO_POINTER(message.to));
    }

    g_autofree char *smallest = mv_describe_bytes(sizes[0]);
    g_autofree char *largest = mv_describe_bytes(sizes[1]);
    g_autofree char *range = g_strjoin("–", smallest, sizes[0] < sizes[1] ? largest : NULL, NULL);
    mv_append_sentence(text, _("Messages: %u, of %s. Ranks involved: %u."), n, range,
                       g_hash_table_size(ranks));
}

/* Lists the matches from `first` up to `end`. It names each collective that is not `known`. */
static char *list_matches(const MvMatch *first, const MvMatch *end, const MvCollective *known,
                          bool with_open_mpi)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (const MvMatch *match = first; match < end; match++) {
        const MvCollective *collective = &mv_collectives[match->algorithm->collective];
        g_autofree char *name = mv_describe_match(match);
        GString *text = g_string_new(NULL);

        if (collective != known)
            g_string_printf(text, _("%s by %s"), collective->name, name);
        else
            g_string_assign(text, name);
        if (with_open_mpi && match->algorithm->open_mpi != NULL)
            mv_append_sentence(text, _("(Open MPI's %s)"), match->algorithm->open_mpi);
        g_ptr_array_add(names, g_string_free(text, FALSE));
    }
    return join_choices(names);
}

void mv_append_other_matches(GString *text, const GArray *matches)
{
    const MvMatch *all = (const void *)matches->data;

    if (matches->len > 1) {
        g_autofree char *list = list_matches(all + 1, all + matches->len,
                                             &mv_collectives[all->algorithm->collective], false);

        mv_append_sentence(text, _("The messages also fit %s."), list);
    }
}

static void append_only_match(GString *text, const MvTracedCall *traced, const GArray *matches)
{
    const MvMatch *match = mv_only_match(matches);
    g_autofree char *name = mv_describe_match(match);

    mv_append_sentence(text, _("The messages are those of %s by the algorithm %s"),
                       mv_collectives[match->algorithm->collective].name, name);
    if (match->root >= 0)
        g_string_append_printf(text, _(", root %d"), mv_match_world_root(traced, match));
    if (match->algorithm->open_mpi != NULL)
        mv_append_sentence(text, _("(Open MPI's %s)"), match->algorithm->open_mpi);
    g_string_append_c(text, '.');
    mv_append_other_matches(text, matches);
}

void mv_append_likeliest(GString *text, const GArray *matches, const MvCollective *known,
                         bool is_open_mpis)
{
    const MvMatch *all = (const void *)matches->data;
    g_autofree char *list = list_matches(all, all + mv_n_likeliest(matches), known, is_open_mpis);

    mv_append_sentence(
        text, _("Several algorithms fit, and the messages do not show which one ran: %s."), list);
}

char *mv_describe_algorithm(const MvTracedCall *traced, const GArray *matches)
{
    GString *text = g_string_new(NULL);
    guint n = mv_n_likeliest(matches);

    if (n == 1) {
        append_only_match(text, traced, matches);
    } else if (n > 1) {
        mv_append_likeliest(text, matches, traced->collective, mv_is_open_mpis_call(traced));
    } else if (traced->summary->n_messages > 0) {
        append_shape(text, traced);
    } else {
        mv_append_sentence(text, _("No messages are on record, so no algorithm can be named."));
    }
    return g_string_free(text, FALSE);
}
