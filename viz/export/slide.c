#include "viz/export/slide.h"

#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/text.h"
#include "viz/draw/legend-entries.h"
#include "viz/draw/phase-bar.h"
#include "viz/export/sheet.h"

#define MARGIN 28.0
#define GUTTER 40.0
#define TITLE_HEIGHT 56.0
#define SIDE_NAME_HEIGHT 36.0
#define BAR_TEXT 15.0
#define BAR_STEP_WIDTH 62.0
#define LEGEND_TEXT 13.0
#define LEGEND_ROW 21.0
#define COST_HEIGHT 28.0
#define BOTTOM (MV_SLIDE_HEIGHT - 8.0)

/* Only a failure's story, or a list that the user typed, is ever longer. */
enum { MAX_CAPTION_LENGTH = 800 };

bool mv_deck_load(MvDeck *deck, MvTrace *trace, MvTrace *beside, MvViewKind view,
                  GCancellable *cancellable, GError **error)
{
    for (int side = 0; side < (beside != NULL ? 2 : 1); side++) {
        deck->playbacks[side] = mv_playback_new(side == 0 ? trace : beside, cancellable, error);
        if (deck->playbacks[side] == NULL)
            return false;
        deck->figures[deck->n_figures++] = mv_figure_new(
            deck->playbacks[side], side == 0 ? view : mv_view_beside(view, trace, beside));
    }
    return true;
}

void mv_deck_clear(MvDeck *deck)
{
    for (int side = 0; side < deck->n_figures; side++) {
        mv_figure_free(deck->figures[side]);
        mv_playback_free(deck->playbacks[side]);
    }
}

static const MvTrace *trace_of(const MvDeck *deck, int side)
{
    return deck->figures[side]->playback->trace;
}

/* The shorter of two stays at its end. */
static int own_step(const MvDeck *deck, int side, int step)
{
    return MIN(step, mv_playback_end(deck->figures[side]->playback));
}

static MvRect column_of(const MvDeck *deck, int side, double top, double bottom)
{
    double pitch = (MV_SLIDE_WIDTH - 2 * MARGIN + GUTTER) / deck->n_figures;

    return (MvRect){MARGIN + side * pitch, top, MARGIN + (side + 1) * pitch - GUTTER, bottom};
}

/* Headings */

static char *deck_title(const MvDeck *deck)
{
    return deck->n_figures > 1 || deck->hides_future ? mv_describe_call(trace_of(deck, 0))
                                                     : mv_narrate_title(trace_of(deck, 0));
}

/* The algorithm is enough, unless the side is of another call than the title says. */
static char *side_name(const MvDeck *deck, int side)
{
    const MvTrace *trace = trace_of(deck, side);
    g_autofree char *title = deck_title(deck);
    g_autofree char *call = mv_describe_call(trace);

    return trace->scenario != NULL && g_str_equal(call, title)
               ? g_strdup(mv_narrate_algorithm(trace))
               : mv_narrate_title(trace);
}

/* A bold name at the left of a line, and a remark at its right. */
static void draw_heading(MvPainter *painter, MvRect line, const char *name, double size,
                         const char *remark, double remark_size, MvColour remark_colour)
{
    double middle = mv_rect_centre(line).y;
    MvPoint room = {mv_rect_width(line) / 2, mv_rect_height(line)};

    mv_painter_fit_text(painter, remark, room, remark_size, MV_SMALLEST_TEXT, false);
    mv_painter_draw_text(painter, (MvPoint){line.right, middle}, 1, remark_colour);
    room.x = mv_rect_width(line) - mv_painter_text_size(painter).x - 16;
    if (mv_painter_set_text(painter, name, size, true) > room.x)
        mv_painter_fit_text(painter, name, room, size, MV_SMALLEST_TEXT, false);
    mv_painter_draw_text(painter, (MvPoint){line.left, middle}, 0,
                         mv_painter_palette(painter)->ink);
}

static void draw_title(MvPainter *painter, const MvDeck *deck)
{
    g_autofree char *name = deck_title(deck);
    g_autofree char *title =
        deck->is_handout ? g_strdup_printf(_("%s: every step"), name) : g_strdup(name);
    g_autofree char *first = mv_describe_origin_and_model(trace_of(deck, 0));
    g_autofree char *last = mv_describe_origin_and_model(trace_of(deck, deck->n_figures - 1));
    g_autofree char *origin = g_str_equal(first, last)
                                  ? g_strdup(first)
                                  : g_strdup_printf(_("Left: %s. Right: %s."), first, last);
    g_autofree char *remark =
        deck->heading != NULL ? g_strjoin(" · ", name, origin, NULL) : g_strdup(origin);

    draw_heading(painter, (MvRect){MARGIN, 10, MV_SLIDE_WIDTH - MARGIN, TITLE_HEIGHT},
                 deck->heading != NULL ? deck->heading : title, 28, remark, 15,
                 mv_painter_palette(painter)->faint_ink);
}

static void draw_side_name(MvPainter *painter, const MvDeck *deck, int side, double top)
{
    g_autofree char *name = side_name(deck, side);
    g_autofree char *cost =
        deck->hides_future ? g_strdup("") : mv_describe_total_time(trace_of(deck, side));

    draw_heading(painter, column_of(deck, side, top, top + SIDE_NAME_HEIGHT - 4), name, 23, cost,
                 21, mv_painter_palette(painter)->ink);
}

/* A few steps do not need the whole width. */
static void draw_bar(MvPainter *painter, const MvTrace *trace, MvRect room, int step)
{
    MvRect rect = room;
    MvPhaseBar bar;

    rect.right = room.left + MAX(trace->last_step, 2) * BAR_STEP_WIDTH;
    do {
        rect.right = MIN(rect.right, room.right);
        bar = mv_phase_bar(painter, trace, rect, BAR_TEXT);
        rect.right += 2 * BAR_STEP_WIDTH;
    } while (!bar.fits_all_names && bar.rect.right < room.right);
    mv_draw_phase_bar(painter, &bar, step);
}

/* Figures and their legend */

static MvLegendSet draw_figures(MvPainter *painter, const MvDeck *deck, int step, double top,
                                double bottom)
{
    MvLegendSet legend = 0;

    for (int side = 0; side < deck->n_figures; side++) {
        MvRect column = column_of(deck, side, top, bottom);
        MvFrame frame =
            mv_frame(mv_rect_width(column) + GUTTER - 8, bottom - top, own_step(deck, side, step));

        frame.marks = side == 0 ? deck->marks : NULL;
        frame.labels = deck->labels;
        frame.hides_future = deck->hides_future;
        frame.longest_time =
            mv_shared_time(trace_of(deck, side), trace_of(deck, deck->n_figures - 1 - side));
        mv_painter_begin_transform(painter, (MvPoint){column.left - GUTTER / 2 + 4, top}, 0, 1);
        mv_figure_draw(deck->figures[side], painter, &frame);
        mv_painter_end_transform(painter);
        legend |= deck->figures[side]->legend;
    }
    return legend;
}

/* Returns the number of rows. */
static int draw_legend(MvPainter *painter, MvLegendSet items, double top)
{
    g_autoptr(GArray) entries = mv_legend_entries(items);
    double left = MARGIN;
    int row = 0;

    for (guint i = 0; i < entries->len; i++) {
        const MvLegendEntry *entry = &g_array_index(entries, MvLegendEntry, i);
        double sample = mv_sample_width(entry) > 0 ? mv_sample_width(entry) + 6 : 0;
        double width = sample + mv_painter_set_text(painter, entry->name, LEGEND_TEXT, false);

        if (left + width > MV_SLIDE_WIDTH - MARGIN) {
            left = MARGIN;
            row++;
        }

        MvPoint corner = {left, top + row * LEGEND_ROW};
        mv_painter_draw_text(painter, (MvPoint){left + sample, corner.y + MV_SAMPLE_HEIGHT / 2.0},
                             0, mv_painter_palette(painter)->faint_ink);
        mv_draw_sample(painter, entry, corner);
        left += width + 20;
    }
    return row + 1;
}

/* The legend is known only after the figures are drawn, so this draws both where nobody sees. */
static int count_legend_rows(const MvDeck *deck, int step, double top, double bottom)
{
    MvSheet sheet = mv_sheet_new(MV_PNG, 1, 1, false);
    int n_rows =
        draw_legend(sheet.painter, draw_figures(sheet.painter, deck, step, top, bottom), 0);

    g_bytes_unref(mv_sheet_finish(&sheet));
    return n_rows;
}

void mv_draw_slide_picture(MvPainter *painter, const MvDeck *deck, int step, double height)
{
    bool has_bar = !deck->is_handout && !deck->hides_future;
    double bar_top = TITLE_HEIGHT + (deck->n_figures > 1 ? SIDE_NAME_HEIGHT : 4);
    double top = bar_top + (has_bar ? mv_phase_bar_height(BAR_TEXT) : 0);

    mv_painter_rect(painter, (MvRect){0, 0, MV_SLIDE_WIDTH, MV_SLIDE_HEIGHT},
                    mv_painter_palette(painter)->paper);
    draw_title(painter, deck);
    for (int side = 0; side < deck->n_figures; side++) {
        if (deck->n_figures > 1)
            draw_side_name(painter, deck, side, TITLE_HEIGHT);
        if (has_bar)
            draw_bar(painter, trace_of(deck, side), column_of(deck, side, bar_top, top), step);
    }

    /* Room for two rows keeps the figure in the same place from one slide to the next. */
    int least_rows = deck->is_handout ? 1 : 2;
    int n_rows = count_legend_rows(deck, step, top, height - least_rows * LEGEND_ROW);
    double bottom = height - MAX(n_rows, least_rows) * LEGEND_ROW;
    draw_legend(painter, draw_figures(painter, deck, step, top, bottom),
                bottom + (n_rows < least_rows ? LEGEND_ROW / 2 : 0));
}

/* Captions */

static char *idea_of(const MvDeck *deck, int side, int step)
{
    const MvTrace *trace = trace_of(deck, side);

    if (deck->is_handout || (step == 0 && deck->n_figures > 1))
        return trace->scenario != NULL ? g_strdup(mv_translate(trace->scenario->method))
                                       : mv_narrate_opening(trace);

    g_autofree char *idea = mv_narrate_idea(trace, step);
    if (step == 0 || step > trace->last_step)
        return g_steal_pointer(&idea);
    return trace->complete ? g_strdup_printf(_("Step %d of %d. %s"), step, trace->last_step, idea)
                           : g_strdup_printf(_("Step %d. %s"), step, idea);
}

static char *cost_of(const MvDeck *deck, int side, int step)
{
    const MvTrace *trace = trace_of(deck, side);

    return mv_narrate_size_and_cost(trace, deck->is_handout ? trace->last_step + 1 : step);
}

void mv_draw_slide_captions(MvPainter *painter, const MvDeck *deck, int step)
{
    const MvPalette *palette = mv_painter_palette(painter);
    bool is_alone = deck->n_figures == 1;

    for (int side = 0; side < deck->n_figures; side++) {
        g_autofree char *whole = idea_of(deck, side, step);
        g_autofree char *idea = mv_abridge(whole, MAX_CAPTION_LENGTH / deck->n_figures);
        g_autofree char *cost = cost_of(deck, side, step);
        MvRect box = column_of(deck, side, MV_SLIDE_PICTURE_HEIGHT,
                               BOTTOM - (*cost != '\0' ? COST_HEIGHT : 0));

        box.top += 3 + mv_painter_paragraph(painter, idea, box, is_alone ? 22 : 18, MV_ALIGN_LEFT,
                                            palette->ink);
        box.bottom = BOTTOM + 6;
        mv_painter_paragraph(painter, cost, box, is_alone ? 18 : 15, MV_ALIGN_LEFT,
                             palette->faint_ink);
    }
}
