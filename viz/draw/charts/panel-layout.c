#include "viz/draw/charts/panel-layout.h"

#include "viz/draw/charts/cell-rows.h"

#define STEP_HEADING 22.0
#define PHASE_RULE 7.0 /* with the space around it */
#define BETWEEN_LINES 10.0
#define NARROWEST_PANEL 44.0
#define SMALLEST_CELL 4.0
#define AMPLE_CELL 38.0                     /* Larger cells are not worth another line. */
#define LETTER_WIDTH (0.56 * MV_PHASE_TEXT) /* a little over the mean */

/* Of two layouts, the one that starts a line for each phase wins unless its cells are this much
 * smaller. One that has no room for a phase's name loses likewise. */
#define TIDY_BONUS 1.25

static const MvPoint largest_cell = {110, 64};
static const MvPoint largest_strip = {190, 52};

enum { MAX_DRAWN_CELLS = 8192 };

MvPanelParts mv_panel_parts(const MvPanelLayout *layout, MvPoint size)
{
    double phase_heading =
        layout->name_lines > 0 ? layout->name_lines * MV_PHASE_LINE + PHASE_RULE : 0;
    MvPanelParts parts = {phase_heading, phase_heading + STEP_HEADING, size.x, {size.x, 0}};

    parts.pitch.y = MAX(size.y - parts.headings - BETWEEN_LINES, 1) / layout->n_ranks;
    if (layout->cells != NULL) {
        double width = mv_row_width(layout->cells);

        /* As wide as a cell and a half, within limits. */
        parts.strip = CLAMP(size.x * 1.5 / (width + 1.5), 18, 0.5 * size.x);
        parts.pitch.x = (size.x - parts.strip) / width;
    }
    return parts;
}

/* Arrows between rows that are any closer would look level. */
static double lowest_panel(const MvPanelLayout *layout)
{
    return MAX(120, 60 + 3.0 * layout->n_ranks);
}

static int phase_of(const MvPanelLayout *layout, int step)
{
    for (int i = 0; i < layout->n_phases; i++)
        if (step >= layout->phases[i].first_step && step <= layout->phases[i].last_step)
            return i;
    return -1;
}

/* With `by_phase`, each phase starts a line, and the start has a column to itself. */
static void break_lines(MvPanelLayout *layout, int most_columns, bool by_phase)
{
    int indent = by_phase && layout->panels[0].step == 0 && most_columns > 1;

    layout->n_columns = 1;
    for (int i = 0, line = 0, column = 0; i < layout->n_panels; i++, column++) {
        MvPanel *panel = &layout->panels[i];

        if (column == most_columns || (by_phase && i > indent && panel->phase != panel[-1].phase)) {
            line++;
            column = indent;
        }
        panel->line = line;
        panel->column = column;
        layout->n_lines = line + 1;
        layout->n_columns = MAX(layout->n_columns, column + 1);
    }
}

/* Panels fill the room, but a few of them do not become huge. */
static void choose_size(MvPanelLayout *layout, MvPoint room)
{
    MvPoint largest = layout->cells != NULL ? largest_cell : largest_strip;
    double n_columns = layout->cells != NULL ? mv_row_width(layout->cells) + 1.5 : 1;
    double extra = mv_panel_parts(layout, room).headings + BETWEEN_LINES;

    layout->size = (MvPoint){MIN(room.x / layout->n_columns, largest.x * n_columns),
                             MIN(room.y / layout->n_lines, largest.y * layout->n_ranks + extra)};
}

/* Whether some line has enough of each phase's panels to write its name above them. */
static bool names_fit(const MvPanelLayout *layout)
{
    double room[MV_MAX_PHASES] = {};

    for (int i = 0, run = 0; i < layout->n_panels; i++) {
        const MvPanel *panel = &layout->panels[i];

        run =
            i > 0 && panel->phase == panel[-1].phase && panel->line == panel[-1].line ? run + 1 : 1;
        if (panel->phase >= 0)
            room[panel->phase] =
                MAX(room[panel->phase], run * layout->size.x * (layout->name_lines > 1 ? 1.6 : 1));
    }
    for (int i = 0; i < layout->n_phases; i++)
        if (room[i] > 0 &&
            room[i] < LETTER_WIDTH * (double)g_utf8_strlen(layout->phases[i].name, -1))
            return false;
    return true;
}

/* A label is a little wider than high, and an arrow needs much more width to show its slope.
 * Of equal layouts, the one with the fewest lines wins, and then the one with the most even lines.
 */
static double score_of(const MvPanelLayout *layout, bool by_phase)
{
    MvPoint pitch = mv_panel_parts(layout, layout->size).pitch;
    double size = MIN(pitch.x / (layout->cells != NULL ? 1.3 : 2.5), pitch.y);

    size = MIN(size, AMPLE_CELL) - 0.02 * layout->n_lines - 0.0001 * layout->n_columns;
    return size * (by_phase ? TIDY_BONUS : 1) * (names_fit(layout) ? TIDY_BONUS : 1);
}

static void try_lines(MvPanelLayout *layout, MvPoint room)
{
    MvPanelLayout trial = *layout;
    double best = -HUGE_VAL;

    for (int n_columns = layout->n_panels; n_columns > 0; n_columns--) {
        for (int by_phase = 0; by_phase <= (layout->n_phases > 0); by_phase++) {
            break_lines(&trial, n_columns, by_phase == 1);
            choose_size(&trial, room);

            double score = score_of(&trial, by_phase == 1);
            if (trial.size.x < NARROWEST_PANEL ||
                (trial.n_lines > 1 && trial.size.y < lowest_panel(layout)))
                score -= 1000;
            if (score > best) {
                best = score;
                *layout = trial;
            }
        }
    }
}

static void choose_lines(MvPanelLayout *layout, MvPoint room)
{
    layout->name_lines = layout->n_phases > 0;
    try_lines(layout, room);
    if (!names_fit(layout)) {
        layout->name_lines = 2;
        try_lines(layout, room);
    }
}

static void list_panels(MvPanelLayout *layout, int first_step, int last_step)
{
    layout->n_panels = 0;
    for (int step = first_step; step <= last_step; step++)
        layout->panels[layout->n_panels++] = (MvPanel){step, .phase = phase_of(layout, step)};
}

static bool try_cells(MvPanelLayout *layout, MvPoint room)
{
    if (layout->cells == NULL ||
        (layout->n_steps + 1) * layout->n_ranks * mv_n_cells(layout->cells) > MAX_DRAWN_CELLS)
        return false;
    list_panels(layout, 0, layout->n_steps);
    choose_lines(layout, room);

    MvPoint pitch = mv_panel_parts(layout, layout->size).pitch;
    return MIN(pitch.x, pitch.y) >= SMALLEST_CELL;
}

MvPanelLayout mv_lay_out_panels(const MvPlayback *playback, const MvFrame *frame, MvPoint room)
{
    const MvTrace *trace = playback->trace;
    /* Guesses are about the next step, and need its panel. */
    int current = frame->moment.step + (mv_frame_n_guesses(frame) > 0);
    MvPanelLayout layout = {.cells = playback->cells,
                            .n_ranks = trace->n_ranks,
                            .n_steps = frame->hides_future ? MIN(current, trace->last_step)
                                                           : trace->last_step};
    int page =
        (int)CLAMP(floor(room.x / NARROWEST_PANEL) * MAX(floor(room.y / lowest_panel(&layout)), 1),
                   1, MV_MAX_PANELS);

    layout.n_phases = mv_narrate_phases(trace, layout.phases);
    layout.n_phases = layout.n_phases > 1 ? layout.n_phases : 0;
    if (layout.n_steps < page && try_cells(&layout, room))
        return layout;

    int first = (CLAMP(current, 1, MAX(layout.n_steps, 1)) - 1) / page * page + 1;
    layout.cells = NULL;
    list_panels(&layout, MIN(first, layout.n_steps), MIN(first + page - 1, layout.n_steps));
    choose_lines(&layout, room);
    return layout;
}
