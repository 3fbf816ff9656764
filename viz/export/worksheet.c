#include "viz/export/worksheet.h"

#include <string.h>

#include "analysis/text/narrate.h"
#include "base/text.h"
#include "viz/draw/figure.h"
#include "viz/export/worksheet-table.h"
#include "viz/teaching/givens.h"
#include "viz/teaching/pseudocode.h"
#include "viz/teaching/step-cost.h"

#define TEXT_SIZE 13.0
#define FIGURE_HEIGHT 260.0

enum { MAX_RANKS = 64, MAX_STEPS = 128, LONGEST_NUMBERED_PIECE = 2 };

static void write_paragraph(MvPaper *paper, const char *text, double size, double space_below)
{
    MvPainter *painter = paper->sheet.painter;

    mv_paper_make_room(paper, 2 * size);
    paper->y += mv_painter_paragraph(painter, text,
                                     (MvRect){MV_PAPER_MARGIN, paper->y,
                                              MV_PAPER_WIDTH - MV_PAPER_MARGIN, MV_PAPER_HEIGHT},
                                     size, MV_ALIGN_LEFT, mv_painter_palette(painter)->ink) +
                space_below;
}

static void write_code(MvPaper *paper)
{
    g_autoptr(GArray) lines = mv_trace_code(paper->playback->trace, (MvMoment){});

    for (guint i = 0; i < lines->len; i++) {
        const char *line = g_array_index(lines, MvCodeLine, i).text;
        g_autofree char *indented =
            g_strdup_printf("%*s%s", 6 + 2 * (int)strspn(line, " "), "", line);

        write_paragraph(paper, indented, TEXT_SIZE, i + 1 == lines->len ? 8 : 0);
    }
}

/* A rule that speaks of rows, columns or hosts needs a picture of them. */
static MvViewKind needed_view(const MvTrace *trace)
{
    MvTopology topology = trace->own_topology;

    if (trace->scenario == NULL)
        return MV_VIEW_USUAL;
    if (topology == MV_SWITCHED_TREE && trace->hosts != NULL)
        return MV_VIEW_HOSTS;
    return topology == MV_MESH || topology == MV_TORUS ? MV_VIEW_NETWORK : MV_VIEW_USUAL;
}

static void write_figure(MvPaper *paper, MvViewKind view)
{
    g_autoptr(MvFigure) figure = mv_figure_new(paper->playback, view);
    MvFrame frame = mv_frame(MV_PAPER_WIDTH - 2 * MV_PAPER_MARGIN, FIGURE_HEIGHT, 0);
    MvPainter *painter = paper->sheet.painter;

    frame.hides_future = true;
    frame.labels = paper->labels;
    mv_paper_make_room(paper, FIGURE_HEIGHT);
    mv_painter_begin_transform(painter, (MvPoint){MV_PAPER_MARGIN, paper->y}, 0, 1);
    mv_figure_draw(figure, painter, &frame);
    mv_painter_end_transform(painter);
    paper->y += FIGURE_HEIGHT + 8;
}

static void append_how_to_read(GString *text, const MvCells *cells, MvLabels labels)
{
    bool has_names = labels == MV_LABELS_NAMES;

    if (cells->kind == MV_VECTOR_NEWS)
        mv_append_sentence(text,
                           _("A cell lists the ranks that are known to have entered. A "
                             "message is empty (∅), but passes on all that its sender knows."));
    else if (mv_cells_combine(cells) && has_names)
        mv_append_sentence(text, _("a₀₁ is piece a of ranks 0 and 1, combined."));
    if (cells->kind == MV_VECTOR_PREFIX && cells->n_rows > 1)
        mv_append_sentence(text, _("A rank's upper cell is its prefix, and its lower cell is the "
                                   "total that it passes on."));
    else if (cells->n_rows > 1)
        mv_append_sentence(text,
                           _("A lower cell is for a value that the rank has yet to combine."));
    if (cells->kind == MV_VECTOR_SCATTERED)
        mv_append_sentence(text, _("→2 is the block for rank 2."));
    if (cells->kind == MV_VECTOR_GATHERED || cells->kind == MV_VECTOR_SHIFTED)
        mv_append_sentence(text, _("a₂ is the block from rank 2."));
    if (cells->kind == MV_VECTOR_ADDRESSED)
        mv_append_sentence(text, _("0→2 is the block from rank 0 for rank 2."));
    if (cells->kind == MV_VECTOR_ADDRESSED && !has_names &&
        !cells->playback->trace->has_role[MV_ROLE_PROBED])
        mv_append_sentence(text,
                           _("A rank starts with its blocks in the order of their receivers."));
}

static void write_task(MvPaper *paper)
{
    const MvCells *cells = paper->playback->cells;
    g_autoptr(GString) text = g_string_new(
        _("Complete the table. For each step, write what each rank sends, and to whom."));

    if (cells != NULL) {
        mv_append_sentence(text, !mv_cells_have_fixed_places(cells)
                                     ? _("Then write the blocks that it holds after the step.")
                                     : _("Then fill in each of its cells that gets a new value."));
        append_how_to_read(text, cells, paper->labels);
    }
    write_paragraph(paper, text->str, TEXT_SIZE, 8);
}

/* The time is asked for only if it is the sum of steps that a student can work out. */
static bool has_plain_time(const MvTrace *trace, MvStepCost *cost)
{
    for (int step = 1; step <= trace->last_step; step++)
        if (!mv_step_cost(trace, step, cost) || cost->congestion > 1)
            return false;
    return trace->last_step > 0;
}

static bool has_long_pieces(const MvCells *cells)
{
    for (int i = 0; i < (int)cells->pieces->len; i++)
        if (mv_cells_piece(cells, i)->count > LONGEST_NUMBERED_PIECE)
            return true;
    return false;
}

static void append_sizes(GString *text, const MvPaper *paper)
{
    const MvCells *cells = paper->playback->cells;
    uint32_t size = paper->playback->trace->values.element.size;

    mv_append_sentence(
        text, ngettext("An element takes %u byte.", "An element takes %u bytes.", size), size);
    if (cells == NULL || (paper->labels == MV_LABELS_NUMBERS && !has_long_pieces(cells)))
        return;

    uint32_t count = mv_piece_size(cells);
    if (count > 0) {
        mv_append_sentence(
            text, ngettext("A piece has %u element.", "A piece has %u elements.", count), count);
        return;
    }
    mv_append_sentence(text, _("The pieces have these numbers of elements."));
    for (int i = 0; i < (int)cells->pieces->len; i++) {
        g_autofree char *name = mv_piece_name(cells, i);

        g_string_append_printf(text, "%s %s: %u", i > 0 ? "," : "", name,
                               mv_cells_piece(cells, i)->count);
    }
    g_string_append_c(text, '.');
}

static void write_totals(MvPaper *paper)
{
    const MvTrace *trace = paper->playback->trace;
    g_autoptr(GString) text =
        g_string_new(_("How many messages are sent in all, and how many bytes?"));
    MvStepCost cost;

    if (trace->scenario != NULL && trace->totals.n_bytes > 0)
        append_sizes(text, paper);
    if (paper->is_key)
        mv_append_sentence(text, _("Messages: %llu. Bytes: %llu."),
                           (unsigned long long)trace->totals.n_messages,
                           (unsigned long long)trace->totals.n_bytes);
    write_paragraph(paper, text->str, TEXT_SIZE, 16);
    if (!has_plain_time(trace, &cost))
        return;

    g_string_assign(text, _("How long does the whole collective take?"));
    mv_append_sentence(
        text, _("A message of m elements takes ts + tw·m. Here ts is %.10g, and tw is %.10g."),
        cost.ts, cost.tw);
    mv_append_sentence(text, _("A rank sends one message at a time, and receives one at a time."));
    if (paper->is_key)
        mv_append_sentence(text, _("Time: %.10g."), trace->totals.time);
    write_paragraph(paper, text->str, TEXT_SIZE, 0);
}

/* Numbers make each student's sheet different. But long pieces would be too much to add up, and
 * an alltoall's numbers do not say where they go. */
static MvLabels choose_labels(MvLabels labels, const MvPlayback *playback)
{
    const MvCells *cells = playback->cells;

    if (labels != MV_LABELS_USUAL || cells == NULL || cells->kind == MV_VECTOR_NEWS ||
        !mv_trace_has_buffers(playback->trace))
        return mv_settle_labels(labels, playback);
    if (cells->kind == MV_VECTOR_ADDRESSED)
        return playback->trace->has_role[MV_ROLE_PROBED] ? MV_LABELS_NUMBERS : MV_LABELS_NAMES;
    return has_long_pieces(cells) ? MV_LABELS_NAMES : MV_LABELS_NUMBERS;
}

static void write_sheet(MvPaper *paper, const MvPlayback *playback, MvWorksheets sheets, int index)
{
    const MvTrace *trace = playback->trace;
    MvViewKind view = sheets.view != MV_VIEW_USUAL ? sheets.view : needed_view(trace);
    g_autofree char *title = mv_narrate_title(trace);
    g_autofree char *rule = mv_describe_rule(playback);
    g_autofree char *number = sheets.first_seed >= 0 && trace->scenario != NULL
                                  ? g_strdup_printf(_("Sheet %d."), sheets.first_seed + index)
                                  : g_strdup("");
    g_autoptr(GString) label = g_string_new(number);

    if (index > 0)
        mv_sheet_turn_page(&paper->sheet);
    paper->y = MV_PAPER_MARGIN;
    paper->playback = playback;
    paper->labels = choose_labels(sheets.labels, playback);
    paper->footer = number;
    mv_append_sentence(label,
                       paper->is_key ? _("Answer key") : _("Name: ______________________________"));
    write_paragraph(paper, title, 22, 6);
    write_paragraph(paper, label->str, TEXT_SIZE, 10);
    write_paragraph(paper, rule, TEXT_SIZE, 6);
    write_code(paper);
    if (view != MV_VIEW_USUAL)
        write_figure(paper, view);
    write_task(paper);
    mv_paper_write_table(paper);
    write_totals(paper);
    mv_paper_write_footer(paper);
}

static bool check_sheet(const MvTrace *trace, MvViewKind view, GError **error)
{
    if (trace->n_ranks > MAX_RANKS || trace->last_step > MAX_STEPS)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("A worksheet has up to %d ranks and %d steps, not %d and %d; choose a "
                         "smaller case."),
                       MAX_RANKS, MAX_STEPS, trace->n_ranks, trace->last_step);
    return mv_settle_view(&view, trace, error);
}

static GBytes *draw_sheets(MvWorksheets sheets, bool is_key, GError **error)
{
    MvPaper paper = {mv_sheet_new(MV_PDF, MV_PAPER_WIDTH, MV_PAPER_HEIGHT, false),
                     .is_key = is_key};

    for (int i = 0; i < sheets.n_sheets; i++) {
        g_autoptr(MvPlayback) playback = check_sheet(sheets.traces[i], sheets.view, error)
                                             ? mv_playback_new(sheets.traces[i], NULL, error)
                                             : NULL;

        if (playback == NULL) {
            g_bytes_unref(mv_sheet_finish(&paper.sheet));
            return NULL;
        }
        write_sheet(&paper, playback, sheets, i);
    }
    return mv_sheet_finish(&paper.sheet);
}

bool mv_export_worksheets(MvWorksheets sheets, const char *path, GError **error)
{
    if (mv_picture_format(path) != MV_PDF)
        return mv_fail(error, MV_ERROR_INPUT, _("A worksheet is a PDF; name it NAME.pdf."));

    g_autofree char *key =
        g_strdup_printf("%.*s-key.pdf", (int)(strlen(path) - strlen(".pdf")), path);
    if (g_file_test(key, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("The answer key would need the name %s, which is taken; choose another "
                         "name for the worksheet."),
                       key);

    /* Both are drawn first, so that an interrupt leaves no new sheet beside an old key. */
    g_autoptr(GBytes) exercises = draw_sheets(sheets, false, error);
    g_autoptr(GBytes) answers = exercises != NULL ? draw_sheets(sheets, true, error) : NULL;
    return answers != NULL && mv_write_bytes(exercises, path, error) &&
           mv_write_bytes(answers, key, error);
}
