#include "viz/export/worksheet-table.h"

#include "analysis/text/narrate.h"
#include "traces/playback/contents.h"
#include "viz/draw/cell.h"
#include "viz/teaching/givens.h"

#define TEXT_SIZE 14.0
#define LINE_HEIGHT 22.0
#define HEAD_HEIGHT 20.0
#define CELL_HEIGHT 28.0
#define RANK_WIDTH 40.0
#define TO_WIDTH 32.0
#define GAP 12.0
#define PADDING 4.0
#define NARROWEST_CELL 36.0
#define NARROWEST_TEXT 56.0
#define WIDEST_SENDS 250.0
#define MOST_WIDENING 1.6
#define ROOM (MV_PAPER_WIDTH - 2 * MV_PAPER_MARGIN - RANK_WIDTH)

enum { MAX_VALUES = 64 };

/* Each step has a panel of three columns: Sends, To and Holds. */
typedef struct {
    MvPaper *paper;
    MvPainter *painter;
    const MvPlayback *playback;
    const MvCells *cells;
    MvGiven *given;
    MvCellStyle style;
    double cell_width; /* 0 if the cells do not fit, so that Holds is text */
    double sends_width;
    double holds_width;
    int lines_a_message;
} Table;

void mv_paper_write_footer(MvPaper *paper)
{
    MvPainter *painter = paper->sheet.painter;

    mv_painter_set_text(painter, paper->footer, MV_SMALLEST_TEXT, false);
    mv_painter_draw_text(
        painter,
        (MvPoint){MV_PAPER_WIDTH - MV_PAPER_MARGIN, MV_PAPER_HEIGHT - MV_PAPER_MARGIN / 1.5}, 1,
        mv_painter_palette(painter)->faint_ink);
}

void mv_paper_make_room(MvPaper *paper, double height)
{
    if (paper->y + height > MV_PAPER_HEIGHT - MV_PAPER_MARGIN && paper->y > MV_PAPER_MARGIN) {
        mv_paper_write_footer(paper);
        mv_sheet_turn_page(&paper->sheet);
        paper->y = MV_PAPER_MARGIN;
    }
}

/* The texts */

/* The indices of the messages that a rank sends in a step. */
static GArray *list_sends(const MvPlayback *playback, int rank, int step)
{
    GArray *sends = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t end = mv_playback_next_action(playback, rank, (MvMoment){step, MV_PHASE_DONE});

    for (uint32_t i = mv_playback_next_action(playback, rank, (MvMoment){step, MV_PHASE_IN_FLIGHT});
         i < end; i++)
        if (playback->actions[i].kind == MV_ACTION_SEND)
            g_array_append_vals(sends, &(uint32_t){playback->actions[i].index}, 1);
    return sends;
}

static char *cell_text(const Table *table, MvCell cell)
{
    return table->paper->labels == MV_LABELS_NAMES
               ? mv_cell_text(table->cells, cell, MV_LABELS_NAMES)
               : mv_cell_values(table->cells, cell, MAX_VALUES);
}

static void append_cell(GString *text, const Table *table, MvCell cell, bool has_value)
{
    g_autofree char *value = cell_text(table, cell);
    g_autofree char *piece = mv_piece_name(table->cells, cell.holding->piece);
    bool is_numbered = table->paper->labels == MV_LABELS_NUMBERS;

    g_string_append(text, text->len > 0 ? ", " : "");
    if (is_numbered && (mv_has_lettered_pieces(table->cells) || !has_value))
        g_string_append_printf(text, "%s = %s", piece, has_value ? value : "__");
    else if (has_value || !mv_cells_combine(table->cells))
        g_string_append(text, value);
    else
        g_string_append_printf(text, "%s__", piece);
}

static char *carried_text(const Table *table, uint32_t message, MvGiven given)
{
    if (given < MV_GIVEN_PIECES)
        return g_strdup("");

    MvCell carried[MV_MAX_CELLS];
    int n = table->cells != NULL ? mv_cells_of_message(table->cells, message, carried) : 0;
    g_autoptr(GString) text = g_string_new(NULL);

    if (n == 0) {
        g_autofree char *payload = mv_playback_payload(table->playback, message, MAX_VALUES);

        return g_strdup(*payload != '\0' ? payload : "∅");
    }
    /* With one piece there is nothing to choose. */
    for (int i = 0; i < n && (given > MV_GIVEN_PIECES || table->cells->pieces->len > 1); i++)
        append_cell(text, table, carried[i], given > MV_GIVEN_PIECES);
    return g_strdup(text->str);
}

static char *held_text(const Table *table, int rank, int step)
{
    bool spent = false;

    if (table->cells == NULL) {
        g_autofree char *contents = mv_playback_contents(
            table->playback, rank, (MvMoment){step, MV_PHASE_DONE}, MAX_VALUES, &spent);

        return g_strdup(spent ? "" : contents);
    }

    MvCell row[MV_MAX_CELLS];
    GString *text = g_string_new(NULL);

    mv_cells_of_rank(table->cells, rank, step, row);
    for (int i = 0; i < table->cells->n_rows * table->cells->n_columns; i++)
        if (row[i].holding != NULL && !row[i].is_spent)
            append_cell(text, table, row[i], true);
    return g_string_free(text, FALSE);
}

/* The sizes. They follow from the answers, so that a sheet and its key look alike. */

/* This takes the text over. */
static double measure(const Table *table, char *text)
{
    g_autofree char *taken = text;

    return mv_painter_set_text(table->painter, taken, TEXT_SIZE, true) + 2 * PADDING;
}

static double widest_cell(const Table *table)
{
    double widest = NARROWEST_CELL;

    for (int rank = 0; rank < table->playback->trace->n_ranks; rank++) {
        const GArray *holdings = table->cells->holdings[rank];

        for (guint i = 0; i < holdings->len; i++) {
            MvCell cell = {.holding = &g_array_index(holdings, MvHolding, i)};

            widest = fmax(widest, measure(table, cell_text(table, cell)) + 2 * PADDING);
        }
    }
    return ceil(widest);
}

/* Words do not fill a line to its end. */
static int count_lines(double width, double room)
{
    return width <= room ? 1 : (int)ceil(1.2 * width / room);
}

static double widest_held(const Table *table, int rank)
{
    double widest = 0;

    for (int step = 0; step <= table->playback->trace->last_step; step++) {
        g_autofree char *text = held_text(table, rank, step);

        if (*text != '\0')
            widest = fmax(widest, measure(table, g_steal_pointer(&text)));
    }
    return widest;
}

static void choose_widths(Table *table)
{
    const MvTrace *trace = table->playback->trace;
    const MvCells *cells = table->cells;
    double widest = NARROWEST_TEXT;

    for (uint32_t i = 0; i < trace->messages.length; i++)
        widest = fmax(widest, fmax(measure(table, carried_text(table, i, MV_GIVEN_ALL)),
                                   measure(table, carried_text(table, i, MV_GIVEN_PIECES))));
    table->sends_width = ceil(fmin(widest, WIDEST_SENDS));
    table->lines_a_message = count_lines(widest, table->sends_width);

    double room = ROOM - table->sends_width - TO_WIDTH;
    double cell_width = cells != NULL ? widest_cell(table) : 0;
    if (cells != NULL && cell_width * cells->n_columns <= room) {
        table->cell_width = cell_width;
        table->holds_width = cell_width * cells->n_columns;
        table->style = (MvCellStyle){cells, table->paper->labels, .text_size = TEXT_SIZE + 1};
        return;
    }
    for (int rank = 0; rank < trace->n_ranks; rank++)
        table->holds_width = fmax(table->holds_width, ceil(fmin(widest_held(table, rank), room)));
}

static double row_height(const Table *table, int rank, int first_step, int n_steps)
{
    int n_lines = table->cell_width == 0 && table->holds_width > 0
                      ? count_lines(widest_held(table, rank), table->holds_width)
                      : 1;

    for (int step = first_step; step < first_step + n_steps; step++) {
        g_autoptr(GArray) sends = list_sends(table->playback, rank, step);

        n_lines = MAX(n_lines, (int)sends->len * table->lines_a_message);
    }
    return fmax(n_lines * LINE_HEIGHT + 1.5 * PADDING,
                CELL_HEIGHT * (table->cell_width > 0 ? table->cells->n_rows : 1));
}

static double panel_width(const Table *table)
{
    return table->sends_width + TO_WIDTH + table->holds_width;
}

/* Handwriting needs more room than print, so the panels grow to fill the page. */
static void widen(Table *table, int n_across)
{
    double room = (ROOM + GAP) / n_across - GAP - TO_WIDTH;
    double scale = fmin(room / (table->sends_width + table->holds_width), MOST_WIDENING);

    table->sends_width *= scale;
    table->holds_width *= scale;
    table->cell_width *= scale;
}

/* Drawing */

static void draw_border(const Table *table, MvRect box)
{
    mv_painter_outline(table->painter, mv_rect_grow(box, 0.5), 0,
                       mv_painter_palette(table->painter)->edge, 1);
}

static void draw_text(const Table *table, const char *text, MvRect box)
{
    mv_painter_paragraph(table->painter, text,
                         (MvRect){box.left + PADDING, box.top + PADDING, box.right, box.bottom},
                         TEXT_SIZE, MV_ALIGN_LEFT, mv_painter_palette(table->painter)->ink);
}

static void draw_label(const Table *table, const char *text, MvPoint at, double alignment,
                       bool bold)
{
    mv_painter_set_text(table->painter, text, MV_SMALLEST_TEXT, bold);
    mv_painter_draw_text(table->painter, at, alignment, mv_painter_palette(table->painter)->ink);
}

static void draw_sends(const Table *table, int rank, int step, MvGiven given, MvRect box)
{
    g_autoptr(GArray) sends = list_sends(table->playback, rank, step);
    MvRect to = {box.right, box.top, box.right + TO_WIDTH, box.bottom};

    draw_border(table, box);
    draw_border(table, to);
    if (given > MV_GIVEN_NOTHING && sends->len == 0)
        draw_text(table, "–", to);
    for (guint i = 0; given > MV_GIVEN_NOTHING && i < sends->len; i++) {
        uint32_t message = g_array_index(sends, uint32_t, i);
        g_autofree char *carried = carried_text(table, message, given);
        g_autofree char *receiver =
            g_strdup_printf("%d", mv_trace_message(table->playback->trace, message).to);

        draw_text(table, carried, box);
        draw_text(table, receiver, to);
        to.top = box.top += table->lines_a_message * LINE_HEIGHT;
    }
}

/* On paper, a thin band beside a number would pass for a minus sign. */
static void draw_cell(const Table *table, MvCell cell, MvRect rect)
{
    if (table->paper->labels == MV_LABELS_NAMES || !mv_cells_combine(table->cells))
        mv_draw_cell_box(table->painter, &table->style, cell, rect);
    else if (cell.is_new)
        mv_painter_outline(table->painter, rect, 2, mv_painter_palette(table->painter)->ink, 2);
    mv_draw_cell_label(table->painter, &table->style, cell, rect);
}

static void draw_holds(const Table *table, int rank, int step, bool is_given, MvRect box)
{
    const MvCells *cells = table->cells;
    MvCell row[MV_MAX_CELLS];

    if (table->cell_width == 0) {
        g_autofree char *held = is_given ? held_text(table, rank, step) : g_strdup("");

        draw_border(table, box);
        draw_text(table, held, box);
        return;
    }
    mv_cells_of_rank(cells, rank, step, row);
    for (int i = 0; i < mv_n_cells(cells); i++) {
        int line = i / cells->n_columns;
        double height = mv_rect_height(box) / cells->n_rows;
        double left = box.left + (i % cells->n_columns) * table->cell_width;
        MvRect rect = {left, box.top + line * height, left + table->cell_width,
                       box.top + (line + 1) * height};

        draw_border(table, rect);
        if (is_given && row[i].holding != NULL)
            draw_cell(table, row[i], mv_rect_grow(rect, -2));
    }
}

static double panel_left(const Table *table, int place)
{
    return MV_PAPER_MARGIN + RANK_WIDTH + place * (panel_width(table) + GAP);
}

static void draw_row(const Table *table, int rank, int first_step, int n_steps, double height)
{
    double top = table->paper->y;
    g_autofree char *number = g_strdup_printf("%d", rank);

    draw_label(table, number, (MvPoint){MV_PAPER_MARGIN + RANK_WIDTH / 2, top + height / 2}, 0.5,
               true);
    for (int step = first_step; step < first_step + n_steps; step++) {
        MvGiven given = table->paper->is_key ? MV_GIVEN_ALL : table->given[step];
        double left = panel_left(table, step - first_step);
        double right = left + panel_width(table);

        if (step > 0)
            draw_sends(table, rank, step, given,
                       (MvRect){left, top, left + table->sends_width, top + height});
        if (table->holds_width > 0)
            draw_holds(table, rank, step, given == MV_GIVEN_ALL,
                       (MvRect){right - table->holds_width, top, right, top + height});
    }
    mv_painter_rect(
        table->painter,
        (MvRect){MV_PAPER_MARGIN, top - 0.5, panel_left(table, n_steps) - GAP, top + 0.5},
        mv_painter_palette(table->painter)->faint_ink);
    table->paper->y += height;
}

static char *step_heading(const MvTrace *trace, int step, const char *number)
{
    MvNamedPhase phases[MV_MAX_PHASES];
    int n_phases = mv_narrate_phases(trace, phases);

    for (int i = 0; i < n_phases && n_phases > 1; i++)
        if (phases[i].first_step == step && *phases[i].name != '\0')
            return g_strdup_printf("%s: %s", number, phases[i].name);
    return g_strdup(number);
}

static void draw_column_names(const Table *table, MvPoint at)
{
    const MvCells *cells = table->cells;

    if (table->cell_width == 0 || cells->n_columns == 1 || !mv_cells_have_fixed_places(cells)) {
        draw_label(table, table->holds_width > 0 ? _("Holds") : "", at, 0, false);
        return;
    }
    for (int i = 0; i < cells->n_columns; i++) {
        g_autofree char *name = mv_piece_name(cells, i);

        draw_label(table, name, (MvPoint){at.x + (i + 0.5) * table->cell_width, at.y}, 0.5, false);
    }
}

static void draw_headings(const Table *table, int first_step, int n_steps)
{
    double y = table->paper->y + 1.5 * HEAD_HEIGHT;

    draw_label(table, _("Rank"), (MvPoint){MV_PAPER_MARGIN, y}, 0, false);
    for (int step = first_step; step < first_step + n_steps; step++) {
        g_autofree char *number = mv_narrate_step_number(table->playback->trace, step);
        g_autofree char *heading = step_heading(table->playback->trace, step, number);
        double left = panel_left(table, step - first_step);
        double holds = left + table->sends_width + TO_WIDTH;

        if (mv_painter_set_text(table->painter, heading, TEXT_SIZE, true) > panel_width(table))
            mv_painter_set_text(table->painter, number, TEXT_SIZE, true);
        mv_painter_draw_text(table->painter, (MvPoint){step > 0 ? left : holds, y - HEAD_HEIGHT}, 0,
                             mv_painter_palette(table->painter)->ink);
        draw_column_names(table, (MvPoint){holds, y});
        if (step > 0) {
            draw_label(table, _("Sends"), (MvPoint){left, y}, 0, false);
            draw_label(table, _("To"), (MvPoint){holds - TO_WIDTH, y}, 0, false);
        }
    }
    table->paper->y += 2 * HEAD_HEIGHT;
}

/* Some steps side by side. They stay on one page if they are short. */
static void draw_steps(const Table *table, int first_step, int n_steps)
{
    int n_ranks = table->playback->trace->n_ranks;
    g_autofree double *heights = g_new(double, (size_t)n_ranks);
    double whole_height = 2 * HEAD_HEIGHT;
    MvPaper *paper = table->paper;

    for (int rank = 0; rank < n_ranks; rank++)
        whole_height += heights[rank] = row_height(table, rank, first_step, n_steps);
    mv_paper_make_room(paper, fmin(whole_height, MV_PAPER_HEIGHT / 2));
    for (int rank = 0; rank < n_ranks; rank++) {
        mv_paper_make_room(paper, heights[rank] + (rank == 0 ? 2 * HEAD_HEIGHT : 0));
        if (rank == 0 || paper->y == MV_PAPER_MARGIN)
            draw_headings(table, first_step, n_steps);
        draw_row(table, rank, first_step, n_steps, heights[rank]);
    }
    paper->y += GAP;
}

void mv_paper_write_table(MvPaper *paper)
{
    const MvPlayback *playback = paper->playback;
    g_autofree MvGiven *given = mv_given_steps(playback);
    Table table = {paper, paper->sheet.painter, playback, playback->cells, .given = given};
    int end = mv_playback_end(playback);

    choose_widths(&table);

    int n_across = MAX((int)((ROOM + GAP) / (panel_width(&table) + GAP)), 1);
    int first_step = table.holds_width > 0 ? 0 : 1;
    widen(&table, CLAMP(end - first_step, 1, n_across));
    for (int step = first_step; step < end; step += n_across)
        draw_steps(&table, step, MIN(n_across, end - step));
}
