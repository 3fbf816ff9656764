#include "traces/playback/cells.h"

#include <string.h>

/* To size the rows takes a look at every holding in every step. */
#define MOST_LOOKS 3e7

static MvVectorKind kind_of(MvCollectiveId collective)
{
    switch (collective) {
    case MV_BROADCAST:
        return MV_VECTOR_COPIED;
    case MV_REDUCE:
    case MV_ALLREDUCE:
    case MV_REDUCE_SCATTER:
        return MV_VECTOR_COMBINED;
    case MV_SCAN:
    case MV_EXSCAN:
        return MV_VECTOR_PREFIX;
    case MV_SCATTER:
        return MV_VECTOR_SCATTERED;
    case MV_GATHER:
    case MV_ALLGATHER:
        return MV_VECTOR_GATHERED;
    case MV_SHIFT:
        return MV_VECTOR_SHIFTED;
    case MV_BARRIER:
        return MV_VECTOR_NEWS;
    default:
        return MV_VECTOR_ADDRESSED;
    }
}

MvCells *mv_cells_begin(const MvPlayback *playback, MvCollectiveId collective)
{
    const MvTrace *trace = playback->trace;
    if (trace->n_ranks > MV_MAX_CELL_RANKS)
        return NULL;

    MvCells *cells = g_new0(MvCells, 1);
    cells->playback = playback;
    cells->kind = kind_of(collective);
    cells->is_inclusive = collective == MV_SCAN;
    cells->pieces = g_array_new(FALSE, FALSE, sizeof(MvPiece));
    cells->carried = g_array_new(FALSE, FALSE, sizeof(MvHolding));
    cells->first_carried = g_new0(uint32_t, trace->messages.length + 1);
    for (int rank = 0; rank < trace->n_ranks; rank++)
        cells->holdings[rank] = g_array_new(FALSE, FALSE, sizeof(MvHolding));
    return cells;
}

void mv_cells_free(MvCells *cells)
{
    for (int rank = 0; rank < cells->playback->trace->n_ranks; rank++)
        g_array_unref(cells->holdings[rank]);
    g_array_unref(cells->pieces);
    g_array_unref(cells->carried);
    g_clear_pointer(&cells->texts, g_string_chunk_free);
    g_free(cells->first_carried);
    g_free(cells);
}

/* A rank's holdings up to the end of a step. */
typedef struct {
    const MvHolding *first;
    const MvHolding *end;
    int step;
} Past;

static Past past_of(const MvCells *cells, int rank, int step)
{
    const GArray *holdings = cells->holdings[rank];
    Past past = {(const void *)holdings->data, (const void *)holdings->data, step};

    for (guint i = 0; i < holdings->len && past.end->since <= step; i++)
        past.end++;
    return past;
}

static bool is_same_value(const MvHolding *a, const MvHolding *b)
{
    return a->piece == b->piece && a->contributors == b->contributors;
}

/* A piece's cell shows its newest value that still matters, or else its newest. Another value that
 * still matters goes in the second row. Returns whether any did. */
static bool fill_vector(const MvCells *cells, Past past, MvCell *row)
{
    bool needs_second_row = false;

    for (const MvHolding *holding = past.first; holding != past.end; holding++) {
        /* A broadcast may overwrite a result, but only with the same values. */
        bool is_final = cells->kind == MV_VECTOR_COPIED && holding->location.buffer == MV_RESULT;
        MvCell cell = {holding, .is_spent = holding->until <= past.step && !is_final};
        MvCell *place = &row[holding->piece];
        bool is_taken = place->holding != NULL && !place->is_spent;

        if (is_taken && !cell.is_spent && !is_same_value(place->holding, holding)) {
            row[cells->n_columns + holding->piece] = *place;
            needs_second_row = true;
        }
        if (!is_taken || !cell.is_spent)
            *place = cell;
    }
    return needs_second_row;
}

/* The prefix grows in the result. The total is the other value that contains the rank's own.
 * Returns whether that is ever more than the input. */
static bool fill_prefix(const MvCells *cells, Past past, MvCell *row)
{
    bool needs_second_row = !cells->is_inclusive;

    for (const MvHolding *holding = past.first; holding != past.end; holding++) {
        uint32_t buffer = holding->location.buffer;

        if (buffer == MV_RESULT || (buffer == MV_INPUT && cells->is_inclusive))
            row[holding->piece] = (MvCell){.holding = holding};
        if (buffer != MV_RESULT &&
            (holding->contributors & mv_rank_bit(holding->location.rank)) != 0) {
            row[cells->n_columns + holding->piece] =
                (MvCell){holding, .is_spent = holding->until <= past.step};
            needs_second_row |= buffer == MV_SCRATCH;
        }
    }
    return needs_second_row;
}

/* Adds a cell to a list that is in the order of the pieces, unless its value is there already.
 * Returns the new length. */
static int add_in_order(MvCell *list, int length, const MvHolding *holding)
{
    int place = length;

    while (place > 0 && list[place - 1].holding->piece > holding->piece)
        place--;
    if (length == MV_MAX_CELLS || (place > 0 && is_same_value(list[place - 1].holding, holding)))
        return length;
    memmove(list + place + 1, list + place, (size_t)(length - place) * sizeof *list);
    list[place] = (MvCell){.holding = holding};
    return length + 1;
}

/* In the order of their sources, an alltoall's blocks start as a row and end as a column. */
static int fill_list(Past past, MvCell *row)
{
    int length = 0;

    for (const MvHolding *holding = past.first; holding != past.end; holding++)
        if (holding->until > past.step)
            length = add_in_order(row, length, holding);
    return length;
}

/* Returns how many cells the rank needs. */
static int fill(const MvCells *cells, Past past, MvCell *row)
{
    memset(row, 0, MV_MAX_CELLS * sizeof *row);
    if (!mv_cells_have_fixed_places(cells))
        return fill_list(past, row);

    bool needs_second_row = cells->kind == MV_VECTOR_PREFIX ? fill_prefix(cells, past, row)
                                                            : fill_vector(cells, past, row);
    return cells->n_columns * (needs_second_row ? 2 : 1);
}

static int count_cells(const MvCells *cells)
{
    const MvTrace *trace = cells->playback->trace;
    MvCell row[MV_MAX_CELLS];
    int most = 0;

    for (int rank = 0; rank < trace->n_ranks; rank++) {
        for (int step = 0; step <= trace->last_step; step++) {
            int n = fill(cells, past_of(cells, rank, step), row);

            most = MAX(most, n);
        }
    }
    return most;
}

static bool choose_size(MvCells *cells)
{
    const MvTrace *trace = cells->playback->trace;
    double n_holdings = 0;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        n_holdings += MAX(cells->holdings[rank]->len, MV_MAX_CELLS);
    cells->n_columns = mv_cells_have_fixed_places(cells) ? (int)cells->pieces->len : 1;
    if (cells->n_columns == 0 || cells->n_columns > MV_MAX_CELL_COLUMNS ||
        n_holdings * trace->last_step > MOST_LOOKS)
        return false;

    int n_cells = count_cells(cells);
    cells->n_columns = mv_cells_have_fixed_places(cells) ? cells->n_columns : n_cells;
    cells->n_rows = n_cells > cells->n_columns ? 2 : 1;
    return n_cells > 0 && cells->n_columns <= MV_MAX_CELL_COLUMNS;
}

MvCells *mv_cells_finish(MvCells *cells)
{
    if (choose_size(cells))
        return cells;
    mv_cells_free(cells);
    return NULL;
}

/* A copy within a rank changes nothing that the picture shows. */
static bool was_held(const MvCell *before, int n_cells, const MvHolding *holding)
{
    for (int i = 0; i < n_cells; i++)
        if (before[i].holding != NULL && is_same_value(before[i].holding, holding))
            return true;
    return false;
}

void mv_cells_of_rank(const MvCells *cells, int rank, int step, MvCell row[static MV_MAX_CELLS])
{
    int n_cells = mv_n_cells(cells);
    MvCell before[MV_MAX_CELLS];

    fill(cells, past_of(cells, rank, step), row);
    if (step == 0)
        return;
    fill(cells, past_of(cells, rank, step - 1), before);
    for (int i = 0; i < n_cells; i++)
        row[i].is_new = row[i].holding != NULL && row[i].holding->since == step &&
                        !was_held(before, n_cells, row[i].holding);
}

void mv_cells_at_moment(const MvCells *cells, int rank, MvMoment moment,
                        MvCell row[static MV_MAX_CELLS])
{
    if (moment.phase == MV_PHASE_DONE || moment.step == 0)
        mv_cells_of_rank(cells, rank, moment.step, row);
    else
        fill(cells, past_of(cells, rank, moment.step - 1), row);
}

int mv_cells_of_message(const MvCells *cells, size_t message, MvCell carried[static MV_MAX_CELLS])
{
    int length = 0;

    for (uint32_t i = cells->first_carried[message]; i < cells->first_carried[message + 1]; i++)
        length = add_in_order(carried, length, &g_array_index(cells->carried, MvHolding, i));
    return length;
}

/* The last row comes first, since a scan sends its total. */
int mv_find_cell(const MvCells *cells, const MvCell *row, MvCell carried)
{
    for (int i = mv_n_cells(cells); i-- > 0;)
        if (row[i].holding != NULL && is_same_value(row[i].holding, carried.holding))
            return i;
    return mv_cells_have_fixed_places(cells) ? carried.holding->piece : -1;
}

const char *mv_cell_row_name(const MvCells *cells, int row)
{
    if (cells->kind != MV_VECTOR_PREFIX)
        return NULL;
    return row == 0 ? _("prefix") : _("total");
}
