#include "viz/draw/graph/columns.h"

int mv_half_of_piece(const MvCells *cells, int piece)
{
    const MvPiece *last = mv_cells_piece(cells, (int)cells->pieces->len - 1);

    return 2 * (uint64_t)mv_cells_piece(cells, piece)->first >= (uint64_t)last->first + last->count;
}

static MvColumns number_columns(const MvLayout *layout, const MvCells *cells, const bool *is_wanted)
{
    MvColumns columns = {};

    for (int i = 0; i < cells->n_columns; i++) {
        bool is_shown = (is_wanted == NULL || is_wanted[i]) &&
                        (layout->has_message == NULL || mv_half_of_piece(cells, i) == layout->half);

        columns.place[i] = (int16_t)(is_shown ? columns.n++ : -1);
    }
    return columns;
}

void mv_choose_columns(MvLayout *layout, const MvCells *cells)
{
    MvCell row[MV_MAX_CELLS];

    layout->all_columns = number_columns(layout, cells, NULL);
    layout->held_columns = g_new(MvColumns, (gsize)layout->n_places);
    for (int rank = 0; rank < layout->n_places; rank++) {
        bool is_held[MV_MAX_CELL_COLUMNS] = {};

        /* A cell with a fixed place stays there once it is spent, so the last step has them all. */
        int last = cells->playback->trace->last_step;
        for (int step = mv_cells_have_fixed_places(cells) ? last : 0; step <= last; step++) {
            mv_cells_at_moment(cells, rank, (MvMoment){step + 1, MV_PHASE_IN_FLIGHT}, row);
            for (int i = 0; i < mv_n_cells(cells); i++)
                is_held[i % cells->n_columns] |= row[i].holding != NULL;
        }
        layout->held_columns[rank] = number_columns(layout, cells, is_held);
    }
}
