#include "viz/draw/thumbnail.h"

#include "algorithms/collectives.h"
#include "algorithms/showcase.h"
#include "analysis/text/narrate.h"
#include "engine/simulate/simulator.h"

enum { THUMBNAIL_RANKS = 8 };

/* Few steps leave a part of the picture empty, so that a short algorithm looks short. */
enum { FEWEST_COLUMNS = 4 };

#define THINNEST_LINE 0.7
#define THICKEST_LINE 1.7

typedef struct {
    MvPainter *painter;
    const MvTrace *trace;
    MvRect rect;
    uint64_t most_bytes;
} Thumbnail;

MvTrace *mv_simulate_for_thumbnail(const MvAlgorithm *algorithm)
{
    MvChoices choices = {.text[MV_CHOICE_COLLECTIVE] = mv_collectives[algorithm->collective].name,
                         .text[MV_CHOICE_ALGORITHM] = algorithm->name};

    /* Some algorithms need a square. */
    for (int n_ranks = THUMBNAIL_RANKS; n_ranks <= THUMBNAIL_RANKS + 1; n_ranks++) {
        MvChoices shown = choices;

        mv_choose_whole(&shown, MV_CHOICE_RANKS, n_ranks);
        mv_choose_showcase(&shown);

        MvTrace *trace = mv_simulate_choices(&shown, false, NULL, NULL);
        if (trace != NULL)
            return trace;
    }
    return NULL;
}

/* Where a rank is when a step has ended. */
static MvPoint place_of(const Thumbnail *self, int rank, int step)
{
    MvRect rect = self->rect;

    return (MvPoint){rect.left + (rect.right - rect.left) * step /
                                     MAX(self->trace->last_step, FEWEST_COLUMNS),
                     rect.top + (rect.bottom - rect.top) * (rank + 0.5) / self->trace->n_ranks};
}

static void draw_line(MvPainter *painter, MvPoint from, MvPoint to, MvColour colour, double width)
{
    mv_painter_move_to(painter, from.x, from.y);
    mv_painter_line_to(painter, to.x, to.y);
    mv_painter_stroke(painter, colour, width);
}

static void draw_ranks(const Thumbnail *self)
{
    const MvPalette *palette = mv_painter_palette(self->painter);

    for (int rank = 0; rank < self->trace->n_ranks; rank++)
        draw_line(self->painter, place_of(self, rank, 0),
                  place_of(self, rank, self->trace->last_step),
                  mv_colour_mix(palette->paper, palette->edge, 0.6), 1);
}

static void draw_phase(const Thumbnail *self, MvNamedPhase phase, MvColour colour)
{
    const MvTrace *trace = self->trace;

    for (size_t i = trace->first_message[phase.first_step];
         i < trace->first_message[phase.last_step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);
        double share = (double)mv_message_bytes(trace, i) / (double)self->most_bytes;

        draw_line(self->painter, place_of(self, message.from, (int)message.step - 1),
                  place_of(self, message.to, (int)message.step), colour,
                  THINNEST_LINE + (THICKEST_LINE - THINNEST_LINE) * share);
    }
}

/* A line has the full width if it carries the whole vector, or else if it is the longest. */
static uint64_t most_bytes(const MvTrace *trace)
{
    double count = mv_trace_number(trace, MV_CHOICE_COUNT);
    uint64_t most = count >= 1 ? (uint64_t)count * trace->values.element.size : 1;

    for (size_t i = 0; i < trace->messages.length; i++)
        most = MAX(most, mv_message_bytes(trace, i));
    return most;
}

void mv_draw_thumbnail(MvPainter *painter, const MvTrace *trace, MvRect rect)
{
    const MvPalette *palette = mv_painter_palette(painter);
    const Thumbnail self = {painter, trace, rect, most_bytes(trace)};
    MvNamedPhase phases[MV_MAX_PHASES];
    int n_phases = mv_narrate_phases(trace, phases);

    draw_ranks(&self);
    for (int i = 0; i < n_phases; i++)
        draw_phase(&self, phases[i], i % 2 == 0 ? palette->accent : palette->ink);
}
