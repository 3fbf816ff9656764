#include "viz/export/web/holdings.h"

#include "analysis/text/narrate.h"
#include "base/text.h"
#include "viz/export/web/json-text.h"
#include "viz/teaching/lineage.h"

enum { MAX_LISTED_RANKS = 1024, MAX_MOVING_MESSAGES = 128, MAX_TOLD_VALUES = 8 };

MvValueTable mv_value_table_new(const MvPlayback *playback, MvLabels labels)
{
    return (MvValueTable){playback, mv_settle_labels(labels, playback),
                          g_hash_table_new(NULL, NULL), g_string_new(NULL)};
}

void mv_value_table_clear(MvValueTable *table)
{
    g_hash_table_unref(table->numbers);
    g_string_free(table->values, TRUE);
}

/* Values */

/* The others are what messages carry. */
static bool is_held(const MvCells *cells, const MvHolding *holding)
{
    const GArray *held = cells->holdings[holding->location.rank];

    return (uintptr_t)holding - (uintptr_t)held->data < held->len * sizeof *holding;
}

static void append_lineage(GString *text, const MvValueTable *table, const MvHolding *holding)
{
    g_autoptr(MvLineage) lineage = mv_trace_value_briefly(table->playback, holding->location);

    if (holding->count > 1) {
        g_autofree char *values =
            mv_cell_values(table->playback->cells, (MvCell){.holding = holding}, MAX_TOLD_VALUES);

        mv_append_sentence(text, _("Its elements are %s. What follows is about the first."),
                           values);
    }
    g_string_append_printf(text, "\n%s", lineage->text);
}

static char *tell_story(const MvValueTable *table, const MvHolding *holding)
{
    GString *text = g_string_new(NULL);

    if (holding->since > 0)
        mv_append_sentence(text, _("Rank %d has had this since step %d."), holding->location.rank,
                           holding->since);
    else
        mv_append_sentence(text, _("Rank %d has had this from the start."), holding->location.rank);
    if (mv_trace_has_buffers(table->playback->trace) &&
        table->playback->cells->kind != MV_VECTOR_NEWS)
        append_lineage(text, table, holding);
    return g_string_free(text, FALSE);
}

int mv_value_number(MvValueTable *table, const MvHolding *holding)
{
    const MvCells *cells = table->playback->cells;
    void *known = NULL;

    if (holding == NULL || !is_held(cells, holding))
        return -1;
    if (g_hash_table_lookup_extended(table->numbers, holding, NULL, &known))
        return GPOINTER_TO_INT(known);

    int number = (int)g_hash_table_size(table->numbers);
    g_hash_table_insert(table->numbers, (void *)holding, GINT_TO_POINTER(number));
    mv_put_open(table->values, NULL, '[');
    mv_put_taken_text(table->values, NULL,
                      mv_cell_text(cells, (MvCell){.holding = holding}, table->labels));
    mv_put_taken_text(table->values, NULL, tell_story(table, holding));
    mv_put_close(table->values, ']');
    return number;
}

/* Ranks */

/* With cells, the values follow one by one, so that a step stores only those that changed. */
static char *describe_rank(const MvValueTable *table, int rank, MvMoment moment,
                           const MvMessage *latest)
{
    const MvPlayback *playback = table->playback;
    MvState state = mv_playback_state(playback, rank, moment);

    if (playback->cells != NULL) {
        g_autofree char *doing = mv_narrate_stop(playback, rank, state);

        return g_strdup_printf(_("Rank %d · %s"), rank, doing);
    }

    g_autofree char *line = mv_narrate_rank(playback, rank, moment, state, table->labels);
    g_autofree char *source =
        latest->step > 0 ? g_strdup_printf(_("Its latest message came from rank %d, in step %u."),
                                           latest->from, latest->step)
                         : NULL;
    return g_strjoin("\n", line, source, NULL);
}

/* The number of a value that is no longer needed has its bits flipped. */
static void add_values(MvDifferences *lists, GString *entry, MvValueTable *table, int rank,
                       int step)
{
    const MvCells *cells = table->playback->cells;
    MvCell row[MV_MAX_CELLS];

    mv_cells_of_rank(cells, rank, step, row);
    for (int i = 0; i < mv_n_cells(cells); i++) {
        int number = mv_value_number(table, row[i].holding);

        if (number >= 0) {
            mv_put_whole(entry, NULL, row[i].is_spent ? ~number : number);
            mv_differences_add(lists, entry);
        }
    }
}

void mv_put_holdings(GString *json, MvValueTable *table, int first_step, int last_step)
{
    const MvTrace *trace = table->playback->trace;
    if (trace->n_ranks > MAX_LISTED_RANKS)
        return;

    g_auto(MvDifferences) lists = mv_differences_new();
    g_autoptr(GString) entry = g_string_new(NULL);
    g_autofree MvMessage *latest = g_new0(MvMessage, (gsize)trace->n_ranks);
    uint32_t next = 0;

    for (int step = first_step; step <= last_step; step++) {
        MvMoment moment = {MIN(step, trace->last_step + 1), MV_PHASE_DONE};

        for (; next < trace->first_message[MIN(step, trace->last_step) + 1]; next++) {
            MvMessage message = mv_trace_message(trace, next);

            if (mv_message_arrived(&message))
                latest[message.to] = message;
        }
        for (int rank = 0; rank < trace->n_ranks; rank++) {
            mv_put_taken_text(entry, NULL, describe_rank(table, rank, moment, &latest[rank]));
            mv_differences_add(&lists, entry);
            if (table->playback->cells != NULL)
                add_values(&lists, entry, table, rank, moment.step);
        }
        mv_differences_end_list(&lists);
    }
    mv_put_list(json, "holdings", lists.lists);
}

/* Moves */

static int find_value(MvValueTable *table, const MvCell *row, MvCell carried)
{
    int place = mv_find_cell(table->playback->cells, row, carried);

    return place >= 0 ? mv_value_number(table, row[place].holding) : -1;
}

static void put_moves_of(GString *json, MvValueTable *table, uint32_t index, uint32_t place)
{
    const MvCells *cells = table->playback->cells;
    MvMessage message = mv_trace_message(table->playback->trace, index);
    MvCell carried[MV_MAX_CELLS];
    MvCell sender[MV_MAX_CELLS];
    MvCell receiver[MV_MAX_CELLS];
    int n = cells != NULL ? mv_cells_of_message(cells, index, carried) : 0;

    if (!mv_message_arrived(&message))
        return;
    if (n == 0) {
        g_string_append_printf(json, "[%u,-1,-1],", place);
        return;
    }
    mv_cells_of_rank(cells, message.from, (int)message.step - 1, sender);
    mv_cells_of_rank(cells, message.to, (int)message.step, receiver);
    for (int i = 0; i < n; i++) {
        int source = find_value(table, sender, carried[i]);

        g_string_append_printf(json, "[%u,%d,%d],", place, source,
                               find_value(table, receiver, carried[i]));
    }
}

void mv_put_moves(GString *json, MvValueTable *table, int step)
{
    const MvTrace *trace = table->playback->trace;
    uint32_t first = trace->first_message[MIN(step, trace->last_step + 1)];
    uint32_t n = trace->first_message[MIN(step, trace->last_step) + 1] - first;

    mv_put_open(json, NULL, '[');
    for (uint32_t i = 0; step > 0 && n <= MAX_MOVING_MESSAGES && i < n; i++)
        put_moves_of(json, table, first + i, i);
    mv_put_close(json, ']');
}
