#include "traces/playback/cell-labels.h"

#include <string.h>

#include "traces/playback/contents.h"

enum { N_LETTERS = 26, MAX_VALUES_IN_TEXT = 4 };

MvLabels mv_settle_labels(MvLabels labels, const MvPlayback *playback)
{
    const MvCells *cells = playback->cells;

    if (cells == NULL)
        return MV_LABELS_NUMBERS;
    if (cells->kind == MV_VECTOR_NEWS)
        return MV_LABELS_NAMES;
    if (labels != MV_LABELS_USUAL)
        return labels;
    if (mv_trace_choice(playback->trace, MV_CHOICE_VALUES) != NULL)
        return MV_LABELS_NUMBERS;
    for (int i = 0; i < (int)cells->pieces->len; i++) {
        const MvPiece *piece = mv_cells_piece(cells, i);

        if (piece->count > 1 || cells->kind == MV_VECTOR_ADDRESSED ||
            (piece->number > 0 && cells->kind != MV_VECTOR_SCATTERED))
            return MV_LABELS_NAMES;
    }
    return MV_LABELS_NUMBERS;
}

void mv_append_number_set(GString *text, const int *numbers, int n)
{
    for (int first = 0, last = 0; first < n; first = ++last) {
        while (last + 1 < n && numbers[last + 1] == numbers[last] + 1)
            last++;
        last = last - first < 2 ? first : last;
        g_string_append_printf(text, first > 0 ? ",%d" : "%d", numbers[first]);
        if (last > first)
            g_string_append_printf(text, "–%d", numbers[last]);
    }
}

/* While every rank has one digit, the digits of a subscript need no commas. */
static void write_ranks(char text[static MV_CELL_NAME_SIZE], uint64_t contributors, int n_ranks,
                        bool may_join)
{
    g_autoptr(GString) list = g_string_new(NULL);
    int ranks[MV_MAX_CELL_RANKS];
    int n = 0;

    for (int rank = 0; rank < n_ranks; rank++)
        if ((contributors & mv_rank_bit(rank)) != 0)
            ranks[n++] = rank;
    mv_append_number_set(list, ranks, n);
    if (may_join && n_ranks <= 10 && (n <= 3 || n < g_utf8_strlen(list->str, -1))) {
        g_string_truncate(list, 0);
        for (int i = 0; i < n; i++)
            g_string_append_c(list, (char)('0' + ranks[i]));
    }
    g_strlcpy(text, list->str, MV_CELL_NAME_SIZE);
}

/* a to z, and then aa, ab and so on. */
static void write_letters(MvCellName *name, const char *prefix, int number)
{
    char letters[] = {(char)('a' + number / N_LETTERS % N_LETTERS - 1),
                      (char)('a' + number % N_LETTERS), '\0'};

    g_snprintf(name->base, sizeof name->base, "%s%s", prefix, letters + (number < N_LETTERS));
}

MvCellName mv_piece_letter(const MvCells *cells, int piece)
{
    MvCellName name = {};

    write_letters(&name, "", mv_cells_piece(cells, piece)->number);
    return name;
}

MvCellName mv_cell_name(const MvCells *cells, MvCell cell)
{
    const MvTrace *trace = cells->playback->trace;
    const MvPiece *piece = mv_cells_piece(cells, cell.holding->piece);
    MvCellName name = {};

    if (cell.holding->is_wrong && (cell.holding->contributors == 0 || !mv_cells_combine(cells))) {
        g_strlcpy(name.base, "?", sizeof name.base);
    } else if (cells->kind == MV_VECTOR_NEWS) {
        write_ranks(name.base, cell.holding->contributors, trace->n_ranks, false);
    } else if (cells->kind == MV_VECTOR_SCATTERED) {
        g_snprintf(name.base, sizeof name.base, "→%d", piece->destination);
    } else if (cells->kind == MV_VECTOR_ADDRESSED) {
        g_snprintf(name.base, sizeof name.base, piece->destination >= 0 ? "%d→%d" : "%d→?",
                   piece->source, piece->destination);
    } else if (mv_cell_is_full(cells, cell) &&
               (trace->op == MV_OP_SUM || trace->op == MV_OP_PROD)) {
        write_letters(&name, trace->op == MV_OP_SUM ? "Σ" : "Π", piece->number);
    } else {
        write_letters(&name, "", piece->number);
        if (cells->kind != MV_VECTOR_COPIED)
            write_ranks(name.subscript, cell.holding->contributors, trace->n_ranks, true);
    }
    return name;
}

char *mv_cell_values(const MvCells *cells, MvCell cell, uint32_t max_values)
{
    const MvHolding *holding = cell.holding;
    if (!mv_trace_has_buffers(cells->playback->trace))
        return g_strdup(holding->values);

    MvLocation location = holding->location;
    MvRange range = mv_range((MvBuffer)location.buffer, location.position, holding->count);
    g_autofree char *values =
        mv_playback_range(cells->playback, location.rank, location.before, &range, max_values);
    bool has_more = holding->count < mv_cells_piece(cells, holding->piece)->count &&
                    !g_str_has_suffix(values, "…");
    return g_strconcat(values, has_more ? ":…" : NULL, NULL);
}

char *mv_cell_text(const MvCells *cells, MvCell cell, MvLabels labels)
{
    if (mv_settle_labels(labels, cells->playback) == MV_LABELS_NUMBERS)
        return mv_cell_values(cells, cell, MAX_VALUES_IN_TEXT);

    MvCellName name = mv_cell_name(cells, cell);
    GString *text = g_string_new(name.base);
    for (const char *next = name.subscript; *next != '\0'; next = g_utf8_next_char(next)) {
        if (g_ascii_isdigit(*next))
            g_string_append_unichar(text, U'₀' + (gunichar)(*next - '0'));
        else
            g_string_append(text, *next == ',' ? "," : "₋");
    }
    return g_string_free(text, FALSE);
}

char *mv_cells_text(const MvCells *cells, const MvCell *list, int n_cells, MvLabels labels)
{
    GString *text = g_string_new(NULL);

    labels = mv_settle_labels(labels, cells->playback);
    for (int i = 0; i < n_cells; i++) {
        g_autofree char *label = list[i].holding != NULL && !list[i].is_spent
                                     ? mv_cell_text(cells, list[i], labels)
                                     : NULL;

        if (label != NULL)
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", label);
    }
    return g_string_free(text, FALSE);
}
