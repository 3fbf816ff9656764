/* The view of every step: a panel for each, under the names of the phases. Arrows lead from one
 * panel's rows to the next one's, so a line of panels reads from left to right. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "viz/draw/charts/cell-rows.h"
#include "viz/draw/charts/panel-layout.h"
#include "viz/draw/charts/samples.h"
#include "viz/draw/charts/step-arrows.h"

#define CAPTION_HEIGHT 42.0
#define MARGIN 10.0
#define DEEPEST_ZOOM ((MvPoint){120, 56}) /* a cell */

enum {
    MAX_ARROWS = 1024,
    MAX_ARROWS_OF_MANY_RANKS = 400,
    FEWEST_ARROWS_IN_PANEL = 16,
    MANY_RANKS = 64
};

typedef struct {
    const MvPlayback *playback;
    MvPanelLayout layout; /* of the latest frame */
    MvPoint unit;         /* A panel is this many of the stage's cells wide and high. */
} EveryStep;

typedef struct {
    const MvPlayback *playback;
    const MvPanelLayout *layout;
    MvPainter *painter;
    const MvFrame *frame;
    MvRect screen;
    MvPoint origin;
    MvPoint size; /* of a panel, at this zoom */
    MvPanelParts parts;
    MvCellStyle style;
    bool has_long_titles;
    uint32_t arrows_in_panel;
} Drawing;

static void *create(const MvPlayback *playback, MvViewKind view)
{
    EveryStep *figure = g_new0(EveryStep, 1);

    figure->playback = playback;
    return figure;
}

static double label_width(int n_ranks)
{
    return 14 + 8.5 * floor(log10(MAX(n_ranks - 1, 1)) + 1);
}

/* The stage's cells are as large as those in the panels, so the camera knows what can be read. */
static MvStage stage(void *self, const MvFrame *frame)
{
    EveryStep *figure = self;
    const MvPanelLayout *layout = &figure->layout;
    MvRect margins = {MARGIN + label_width(figure->playback->trace->n_ranks), 2, MARGIN,
                      CAPTION_HEIGHT};
    MvPoint room = {MAX(frame->width - margins.left - margins.right, 1),
                    MAX(frame->height - margins.top - margins.bottom, 1)};

    figure->layout = mv_lay_out_panels(figure->playback, frame, room);

    MvPoint pitch = mv_panel_parts(layout, layout->size).pitch;
    MvPoint largest = {MAX(2 * pitch.x, DEEPEST_ZOOM.x), MAX(2 * pitch.y, DEEPEST_ZOOM.y)};
    MvPoint spare = {(room.x - layout->n_columns * layout->size.x) / 2 / pitch.x,
                     (room.y - layout->n_lines * layout->size.y) / 2 / pitch.y};
    figure->unit = (MvPoint){layout->size.x / pitch.x, layout->size.y / pitch.y};
    return (MvStage){{-spare.x, -spare.y, room.x / pitch.x - spare.x, room.y / pitch.y - spare.y},
                     .is_chart = true,
                     .margins = margins,
                     .largest = largest,
                     .widest = largest.x};
}

/* In the panel of the frame's step. */
static MvPoint locate(void *self, int rank, const MvFrame *frame)
{
    const EveryStep *figure = self;
    const MvPanelLayout *layout = &figure->layout;
    const MvPanel *panel =
        &layout
             ->panels[CLAMP(frame->moment.step - layout->panels[0].step, 0, layout->n_panels - 1)];

    return (MvPoint){(panel->column + 0.5) * figure->unit.x,
                     (panel->line + (rank + 0.5) / layout->n_ranks) * figure->unit.y};
}

/* With its headings. */
static MvRect box_of(const Drawing *drawing, const MvPanel *panel)
{
    MvPoint corner = {drawing->origin.x + panel->column * drawing->size.x,
                      drawing->origin.y + panel->line * drawing->size.y};

    return (MvRect){corner.x, corner.y, corner.x + drawing->size.x,
                    corner.y + drawing->parts.headings +
                        drawing->layout->n_ranks * drawing->parts.pitch.y};
}

/* Of the panel's cells. */
static MvView view_of(const Drawing *drawing, const MvPanel *panel)
{
    MvRect box = box_of(drawing, panel);

    return (MvView){drawing->screen,
                    {box.left + drawing->parts.strip, box.top + drawing->parts.headings},
                    drawing->parts.pitch};
}

static bool is_on_screen(const Drawing *drawing, const MvPanel *panel)
{
    return mv_rects_overlap(box_of(drawing, panel), drawing->screen);
}

/* Only the guesses are drawn in such a panel. */
static bool is_hidden(const Drawing *drawing, const MvPanel *panel)
{
    return drawing->frame->hides_future && panel->step > drawing->frame->moment.step;
}

/* Headings */

static bool is_same_run(const MvPanel *a, const MvPanel *b)
{
    return a->line == b->line && a->phase == b->phase;
}

/* The space nearest to the middle, or NULL. */
static char *find_break(char *text)
{
    char *middle = text + strlen(text) / 2;
    char *best = NULL;

    for (char *at = strchr(text, ' '); at != NULL; at = strchr(at + 1, ' '))
        if (best == NULL || labs(at - middle) < labs(best - middle))
            best = at;
    return best;
}

/* On one line above the rule, or on two if it must. */
static void draw_phase_name(const Drawing *drawing, const char *name, MvRect rule)
{
    MvPainter *painter = drawing->painter;
    MvColour ink = mv_painter_palette(painter)->ink;
    MvPoint at = {rule.left, rule.top - 11};
    g_autofree char *upper = g_strdup(name);
    char *space = drawing->layout->name_lines > 1 ? find_break(upper) : NULL;

    if (mv_painter_set_text(painter, name, MV_PHASE_TEXT, true) <= mv_rect_width(rule)) {
        mv_painter_draw_text(painter, at, 0, ink);
    } else if (space != NULL) {
        *space = '\0';
        if (mv_painter_set_text(painter, upper, MV_PHASE_TEXT, true) > mv_rect_width(rule) ||
            mv_painter_set_text(painter, space + 1, MV_PHASE_TEXT, true) > mv_rect_width(rule))
            return;
        mv_painter_draw_text(painter, at, 0, ink);
        mv_painter_set_text(painter, upper, MV_PHASE_TEXT, true);
        mv_painter_draw_text(painter, (MvPoint){at.x, at.y - MV_PHASE_LINE}, 0, ink);
    }
}

/* A rule runs above the phase's panels in one line. */
static void draw_phase(const Drawing *drawing, const MvPanel *first, const MvPanel *last)
{
    MvRect run = mv_rect_union(box_of(drawing, first), box_of(drawing, last));
    double y = run.top + drawing->parts.phase_heading - 3;
    MvRect rule = {MAX(run.left + 6, drawing->screen.left), y,
                   MIN(run.right - 2, drawing->screen.right), y + 2};

    if (rule.left >= rule.right || y < drawing->screen.top || y > drawing->screen.bottom)
        return;
    mv_painter_rect(drawing->painter, rule, mv_painter_palette(drawing->painter)->faint_ink);
    draw_phase_name(drawing, drawing->layout->phases[first->phase].name, rule);
}

static void draw_phases(const Drawing *drawing)
{
    const MvPanel *panels = drawing->layout->panels;
    int n = drawing->layout->n_panels;

    n -= is_hidden(drawing, &panels[n - 1]);
    for (int first = 0, last = 0; first < n; first = ++last) {
        while (last + 1 < n && is_same_run(&panels[first], &panels[last + 1]))
            last++;
        if (panels[first].phase >= 0)
            draw_phase(drawing, &panels[first], &panels[last]);
    }
}

static char *title_of(const Drawing *drawing, int step, bool is_long)
{
    return is_long || step == 0 ? mv_narrate_step_number(drawing->playback->trace, step)
                                : g_strdup_printf("%d", step);
}

static bool has_room_for_long_titles(const Drawing *drawing)
{
    g_autofree char *title =
        title_of(drawing, drawing->layout->panels[drawing->layout->n_panels - 1].step, true);

    return mv_painter_set_text(drawing->painter, title, MV_CHART_TEXT, true) + 10 <=
           drawing->size.x;
}

/* Above the cells if it fits there, or else above the whole panel. It stays on screen for as long
 * as the panel's rows do. */
static void draw_title(const Drawing *drawing, const MvPanel *panel)
{
    const MvPalette *palette = mv_painter_palette(drawing->painter);
    MvRect box = box_of(drawing, panel);
    g_autofree char *title = title_of(drawing, panel->step, drawing->has_long_titles);
    double width = mv_painter_set_text(drawing->painter, title, MV_CHART_TEXT, false);
    double left = box.left + (drawing->layout->cells != NULL ? drawing->parts.strip : 0);
    MvPoint at = {MIN((left + box.right) / 2, box.right - width / 2),
                  box.top + drawing->parts.headings - 11};

    if (at.y < drawing->screen.top && box.bottom > drawing->screen.top + 2 * MV_CHART_LINE) {
        at.y = drawing->screen.top + 8;
        mv_painter_rect(drawing->painter, mv_rect_around(at, width + 8, 20), palette->paper);
    }
    if (width <= drawing->size.x && mv_rect_contains(drawing->screen, at))
        mv_painter_draw_text(drawing->painter, at, 0.5, palette->ink);
}

/* The ranks' numbers stand before a line's first panel, and stay on screen when it moves off. */
static void draw_ranks(const Drawing *drawing, const MvPanel *first)
{
    const MvPalette *palette = mv_painter_palette(drawing->painter);
    const MvFrame *frame = drawing->frame;
    int n_ranks = drawing->layout->n_ranks;
    MvView view = view_of(drawing, first);
    MvChartRange rows = mv_chart_rows(&view, n_ranks, MV_CHART_LINE);
    bool has_strip = first->step > 0 || drawing->layout->cells == NULL;
    double right =
        MAX(has_strip ? box_of(drawing, first).left : view.origin.x, view.screen.left) - 3;
    char number[MV_NUMBER_TEXT_SIZE];

    for (int rank = (int)rows.first; rank < rows.end; rank += (int)rows.stride) {
        double y = mv_view_point(&view, (MvPoint){0, rank + 0.5}).y;
        double half = CLAMP(view.pitch.y / 2 - 1, 7, 12);
        MvRect box = {right - label_width(n_ranks) + 2, y - half, right, y + half};
        bool is_chosen = rank == frame->selected || rank == frame->hovered;

        if (y < view.screen.top + half || y > view.screen.bottom || box.right > view.screen.right)
            continue;
        mv_painter_box(drawing->painter, box, 4,
                       drawing->layout->cells != NULL ? mv_rank_fill(palette, rank, n_ranks)
                                                      : palette->paper,
                       is_chosen ? palette->accent : palette->paper, is_chosen ? 2 : 1);
        mv_format_integer(rank, number);
        mv_painter_set_text(drawing->painter, number, MV_CHART_TEXT, true);
        mv_painter_draw_text(drawing->painter, mv_rect_centre(box), 0.5, palette->ink);
        mv_painter_add_hit_region(drawing->painter, box, mv_pick_rank(rank));
    }
}

/* Panels */

/* Without cells, a line for each rank leads the eye from one step to the next. */
static void draw_lanes(const Drawing *drawing, const MvView *strip)
{
    const MvPalette *palette = mv_painter_palette(drawing->painter);
    int n_ranks = drawing->layout->n_ranks;
    MvChartRange rows = mv_chart_rows(strip, n_ranks, n_ranks <= MANY_RANKS ? 4 : MV_CHART_LINE);
    MvRect edge = mv_chart_rect(strip, (MvRect){1, 0, 1, n_ranks});

    mv_painter_rect(drawing->painter, (MvRect){edge.left - 1, edge.top, edge.left, edge.bottom},
                    palette->edge);
    for (int64_t rank = rows.first; rank < rows.end; rank += rows.stride) {
        MvRect row = mv_chart_rect(strip, (MvRect){0, (double)rank, 1, (double)rank + 1});
        double y = mv_view_point(strip, (MvPoint){0, (double)rank + 0.5}).y;

        mv_painter_rect(drawing->painter, (MvRect){row.left, y - 0.5, row.right, y + 0.5},
                        mv_colour_mix(palette->paper, palette->edge, 0.6));
        mv_painter_add_hit_region(drawing->painter, mv_chart_visible(strip, row),
                                  mv_pick_rank((int)rank));
    }
}

static void draw_cells(const Drawing *drawing, const MvView *view, int step)
{
    const MvFrame *frame = drawing->frame;
    MvChartRange rows = mv_chart_rows(view, drawing->layout->n_ranks, 0);
    bool is_under_way = frame->hides_future && step == frame->moment.step;
    MvCell row[MV_MAX_CELLS];

    for (int rank = (int)rows.first; rank < rows.end; rank++) {
        mv_get_row(drawing->layout->cells, rank,
                   is_under_way ? frame->moment : (MvMoment){step, MV_PHASE_DONE}, row);
        mv_draw_row(drawing->painter, &drawing->style, view, rank, row);
    }
}

/* Returns false if it left some arrows out. */
static bool draw_panel(const Drawing *drawing, const MvPanel *panel)
{
    const MvTrace *trace = drawing->playback->trace;
    const MvFrame *frame = drawing->frame;
    bool has_cells = drawing->layout->cells != NULL;
    MvRect box = box_of(drawing, panel);
    MvView view = view_of(drawing, panel);
    MvView strip = mv_strip(&view, box.left + (has_cells ? 2 : 0), view.origin.x);
    bool has_all = true;

    if (panel->step > 0 && panel->step == frame->moment.step)
        mv_draw_current_step(drawing->painter,
                             mv_chart_visible(&view, (MvRect){box.left, view.origin.y - 21,
                                                              box.right + 2, box.bottom + 4}));
    if (!has_cells || is_hidden(drawing, panel))
        draw_lanes(drawing, &strip);
    if (!is_hidden(drawing, panel)) {
        if (has_cells)
            draw_cells(drawing, &view, panel->step);
        has_all = mv_draw_step_arrows(drawing->painter, drawing->playback, frame, &strip,
                                      panel->step, drawing->arrows_in_panel);
        mv_draw_marked_arrows(drawing->painter, trace, frame, &strip, panel->step, panel->step);
    }
    if (panel->step == frame->moment.step + 1)
        mv_draw_guesses(drawing->painter, frame, &strip, 0, 1);
    draw_title(drawing, panel);
    return has_all;
}

static char *caption_of(const Drawing *drawing, bool has_all_arrows)
{
    const MvPanelLayout *layout = drawing->layout;
    int first = layout->panels[0].step;
    int last = layout->panels[layout->n_panels - 1].step;
    GString *text = g_string_new(NULL);

    if (first > 1 || last < layout->n_steps)
        mv_append_sentence(text, _("Only steps %d to %d fit; go to another step for its page."),
                           first, last);
    if (!has_all_arrows)
        mv_append_sentence(text, _("Only some of the arrows are drawn."));
    if (layout->cells == NULL && drawing->playback->cells != NULL)
        mv_append_sentence(text, _("The cells do not fit; the memory view has them."));
    if (layout->cells != NULL)
        mv_append_sentence(text,
                           layout->cells->kind == MV_VECTOR_NEWS
                               ? _("A panel shows whom each rank has heard from after that step.")
                               : _("A panel shows what each rank holds after that step."));
    if (layout->cells != NULL && layout->cells->n_rows > 1)
        mv_append_sentence(text, layout->cells->kind == MV_VECTOR_PREFIX
                                     ? _("The prefix is on the left, and the total on the right.")
                                     : _("On the right is what it has still to combine."));
    return g_string_free(text, FALSE);
}

static Drawing begin_drawing(const EveryStep *figure, MvPainter *painter, const MvFrame *frame,
                             const MvView *view)
{
    const MvPanelLayout *layout = &figure->layout;
    Drawing drawing = {figure->playback,
                       layout,
                       painter,
                       frame,
                       view->screen,
                       view->origin,
                       .size = {figure->unit.x * view->pitch.x, figure->unit.y * view->pitch.y}};
    uint32_t n_on_screen = 0;

    drawing.parts = mv_panel_parts(layout, drawing.size);
    drawing.has_long_titles = has_room_for_long_titles(&drawing);
    if (layout->cells != NULL)
        drawing.style = mv_row_style(painter, layout->cells, frame, drawing.parts.pitch);
    if (mv_rows_are_crowded(layout->n_ranks, drawing.parts.pitch))
        drawing.style.text_size = 0;
    for (int i = 0; i < layout->n_panels; i++)
        n_on_screen += is_on_screen(&drawing, &layout->panels[i]);
    drawing.arrows_in_panel =
        (layout->n_ranks > MANY_RANKS ? MAX_ARROWS_OF_MANY_RANKS : MAX_ARROWS) /
        MAX(n_on_screen, 1);
    drawing.arrows_in_panel = MAX(drawing.arrows_in_panel, FEWEST_ARROWS_IN_PANEL);
    return drawing;
}

static void draw(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view)
{
    const Drawing drawing = begin_drawing(self, painter, frame, view);
    const MvPanelLayout *layout = drawing.layout;
    bool is_rough =
        layout->n_ranks > MANY_RANKS || mv_rows_are_crowded(layout->n_ranks, drawing.parts.pitch);
    bool has_all_arrows = true;

    mv_painter_begin_clip(painter, mv_rect_grow(view->screen, 2));
    if (layout->n_ranks >= MANY_RANKS)
        mv_painter_reduce_antialias(painter, is_rough ? MV_ANTIALIAS_NONE : MV_ANTIALIAS_FAST);
    draw_phases(&drawing);
    for (int i = 0; i < layout->n_panels; i++)
        if (is_on_screen(&drawing, &layout->panels[i]))
            has_all_arrows &= draw_panel(&drawing, &layout->panels[i]);
    mv_painter_end_clip(painter);
    for (int i = 0; i < layout->n_panels; i++)
        if (i == 0 || layout->panels[i].line != layout->panels[i - 1].line)
            draw_ranks(&drawing, &layout->panels[i]);

    g_autofree char *caption = caption_of(&drawing, has_all_arrows);
    if (*caption != '\0')
        mv_draw_caption(painter, frame, view, caption);
}

const MvFigureClass mv_every_step_figure = {create, g_free, stage, draw, locate, NULL};
