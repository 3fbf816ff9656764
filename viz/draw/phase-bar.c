#include "viz/draw/phase-bar.h"

#define THICKNESS 8.0
#define STEP_GAP 5.0
#define PHASE_GAP 18.0
#define NARROWEST_MARK 14.0 /* With less room for a step, a phase is one long mark. */

static int n_steps(const MvNamedPhase *phase)
{
    return phase->last_step - phase->first_step + 1;
}

/* Steps are equally wide, except that a phase is at least as wide as `least` says. */
static double step_width(const MvPhaseBar *bar, const double *least, double room)
{
    double width = room;

    for (int round = 0; round <= bar->n_phases; round++) {
        double rest = room;
        double n_sharing = 0;

        for (int i = 0; i < bar->n_phases; i++) {
            if (least[i] > width * n_steps(&bar->phases[i]))
                rest -= least[i];
            else
                n_sharing += n_steps(&bar->phases[i]);
        }
        width = n_sharing > 0 ? rest / n_sharing : width;
    }
    return width;
}

MvPhaseBar mv_phase_bar(MvPainter *painter, const MvTrace *trace, MvRect rect, double text_size)
{
    MvPhaseBar bar = {.rect = rect, .text_size = text_size};
    double least[MV_MAX_PHASES] = {};
    double needed = 0;

    bar.n_phases = mv_narrate_phases(trace, bar.phases);
    for (int i = 0; i < bar.n_phases; i++) {
        least[i] = mv_painter_set_text(painter, bar.phases[i].name, text_size, true);
        needed += least[i];
    }

    double room = MAX(mv_rect_width(rect) - PHASE_GAP * (bar.n_phases - 1), bar.n_phases);
    bar.fits_all_names = needed <= room;
    for (int i = 0; !bar.fits_all_names && i < bar.n_phases; i++)
        least[i] = MIN(NARROWEST_MARK, room / bar.n_phases);

    double width = step_width(&bar, least, room);
    for (int i = 0; i < bar.n_phases; i++) {
        bar.lefts[i] = i > 0 ? bar.rights[i - 1] + PHASE_GAP : rect.left;
        bar.rights[i] = bar.lefts[i] + MAX(least[i], width * n_steps(&bar.phases[i]));
    }
    return bar;
}

static void draw_mark(MvPainter *painter, double left, double right, double top, bool is_done)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_rounded_path(painter, (MvRect){left, top, right, top + THICKNESS},
                            MIN(THICKNESS, right - left) / 2);
    mv_painter_fill(painter,
                    is_done ? palette->accent : mv_colour_mix(palette->paper, palette->ink, 0.17));
}

static void draw_marks(MvPainter *painter, const MvPhaseBar *bar, int index, int step)
{
    int n = n_steps(&bar->phases[index]);
    int n_done = CLAMP(step - bar->phases[index].first_step + 1, 0, n);
    double left = bar->lefts[index];
    double width = bar->rights[index] - left;
    double pitch = (width + STEP_GAP) / n;

    if (pitch >= NARROWEST_MARK) {
        for (int i = 0; i < n; i++)
            draw_mark(painter, left + i * pitch, left + (i + 1) * pitch - STEP_GAP, bar->rect.top,
                      i < n_done);
        return;
    }
    draw_mark(painter, left, left + width, bar->rect.top, false);
    if (n_done > 0)
        draw_mark(painter, left, left + MAX(width * n_done / n, MIN(THICKNESS, width)),
                  bar->rect.top, true);
}

static void draw_name(MvPainter *painter, const MvPhaseBar *bar, int index, bool is_current)
{
    const MvPalette *palette = mv_painter_palette(painter);
    const char *name = bar->phases[index].name;
    double room = mv_rect_width(bar->rect);

    if (*name == '\0' || !(is_current || bar->fits_all_names))
        return;
    if (mv_painter_set_text(painter, name, bar->text_size, is_current) > room)
        mv_painter_fit_text(painter, name, (MvPoint){room, 2 * bar->text_size}, bar->text_size,
                            MV_SMALLEST_TEXT, false);
    mv_painter_draw_text(
        painter,
        (MvPoint){MIN(bar->lefts[index], bar->rect.right - mv_painter_text_size(painter).x),
                  bar->rect.top + THICKNESS + 4 + 0.7 * bar->text_size},
        0, is_current ? palette->ink : palette->faint_ink);
}

void mv_draw_phase_bar(MvPainter *painter, const MvPhaseBar *bar, int step)
{
    for (int i = 0; i < bar->n_phases; i++) {
        draw_marks(painter, bar, i, step);
        draw_name(painter, bar, i,
                  step >= bar->phases[i].first_step && step <= bar->phases[i].last_step);
    }
}

int mv_phase_bar_step_at(const MvPhaseBar *bar, double x)
{
    if (x < bar->rect.left)
        return 0;
    if (bar->n_phases == 0)
        return 1;
    if (x > bar->rect.right)
        return bar->phases[bar->n_phases - 1].last_step + 1;

    int i = 0;
    while (i < bar->n_phases - 1 && x > bar->rights[i] + PHASE_GAP / 2)
        i++;

    int n = n_steps(&bar->phases[i]);
    double place = floor((x - bar->lefts[i]) / (bar->rights[i] - bar->lefts[i]) * n);
    return bar->phases[i].first_step + (int)fmin(fmax(place, 0), n - 1);
}
