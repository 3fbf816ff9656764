#include "viz/teaching/givens.h"

#include "algorithms/cube.h"
#include "analysis/text/narrate.h"
#include "base/text.h"
#include "traces/playback/contents.h"

enum { MAX_VALUES = 64 };

bool mv_has_lettered_pieces(const MvCells *cells)
{
    return cells != NULL && cells->pieces->len > 1 &&
           (cells->kind == MV_VECTOR_COPIED || mv_cells_combine(cells));
}

uint32_t mv_piece_size(const MvCells *cells)
{
    for (guint i = 1; cells != NULL && i < cells->pieces->len; i++)
        if (mv_cells_piece(cells, (int)i)->count != mv_cells_piece(cells, 0)->count)
            return 0;
    return cells != NULL ? mv_cells_piece(cells, 0)->count : 0;
}

char *mv_piece_name(const MvCells *cells, int piece)
{
    int source = mv_cells_piece(cells, piece)->source;
    const MvHolding holding = {.piece = piece,
                               .contributors = source >= 0 ? mv_rank_bit(source) : 0};

    return mv_cell_text(cells, (MvCell){.holding = &holding}, MV_LABELS_NAMES);
}

/* Whether all partners differ in the same bits, or are equally far apart round a ring. */
static bool has_plain_pattern(const MvTrace *trace, int step)
{
    bool same_bits = true;
    bool same_distance = true;

    for (uint32_t i = trace->first_message[step] + 1; i < trace->first_message[step + 1]; i++) {
        MvMessage one = mv_trace_message(trace, i - 1);
        MvMessage other = mv_trace_message(trace, i);

        same_bits &= (one.from ^ one.to) == (other.from ^ other.to);
        same_distance &= (one.to - one.from - other.to + other.from) % trace->n_ranks == 0;
    }
    return same_bits || same_distance;
}

/* Words leave open how a tree of the algorithm's own numbers its ranks. */
static bool follows_from_first_step(const MvTrace *trace, MvNamedPhase phase)
{
    for (int step = phase.first_step; step <= phase.last_step; step++)
        if (!has_plain_pattern(trace, step))
            return false;
    return trace->drawing != MV_DRAW_FIRST_TREE;
}

static bool has_one_message(const MvTrace *trace, int step)
{
    return trace->first_message[step + 1] - trace->first_message[step] == 1;
}

static bool have_same_ranks(const MvTrace *trace, int step, int other_step)
{
    MvMessage one = mv_trace_message(trace, trace->first_message[step]);
    MvMessage other = mv_trace_message(trace, trace->first_message[other_step]);

    return MIN(one.from, one.to) == MIN(other.from, other.to) &&
           MAX(one.from, one.to) == MAX(other.from, other.to);
}

/* Where ranks take turns, the examples go on until they show whose turn is second. */
static int last_example(const MvTrace *trace, MvNamedPhase phase)
{
    int step = phase.first_step;

    while (step < phase.last_step && has_one_message(trace, step) &&
           has_one_message(trace, step + 1) && have_same_ranks(trace, phase.first_step, step))
        step++;
    return step;
}

MvGiven *mv_given_steps(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    MvGiven *given = g_new0(MvGiven, (size_t)trace->last_step + 1);
    MvNamedPhase phases[MV_MAX_PHASES];
    int n_phases = mv_narrate_phases(trace, phases);

    for (const MvNamedPhase *phase = phases; phase < phases + n_phases; phase++) {
        MvGiven later = follows_from_first_step(trace, *phase)    ? MV_GIVEN_NOTHING
                        : mv_has_lettered_pieces(playback->cells) ? MV_GIVEN_PIECES
                                                                  : MV_GIVEN_RECEIVERS;

        /* The values of a later phase would give away how the one before it ends. */
        for (int step = phase->first_step; step <= phase->last_step; step++)
            given[step] = step <= last_example(trace, *phase) ? MV_GIVEN_PIECES : later;
    }
    /* A program has no rule to go by. */
    for (int step = 1; step <= trace->last_step && trace->scenario == NULL; step++)
        given[step] = MV_GIVEN_MESSAGES;
    given[0] = MV_GIVEN_ALL;
    if (trace->last_step > 1)
        given[1] = MV_GIVEN_ALL;
    return given;
}

/* A rule that halves or doubles leaves open how it rounds, so then each step gets its sentence. */
static int last_told_step(const MvTrace *trace, MvNamedPhase phase)
{
    bool may_round = !mv_is_power_of_two(trace->n_ranks) &&
                     phase.last_step - phase.first_step < mv_cube_dimensions(trace->n_ranks);

    return may_round && follows_from_first_step(trace, phase) ? phase.last_step : phase.first_step;
}

static void append_phases(GString *text, const MvTrace *trace)
{
    MvNamedPhase phases[MV_MAX_PHASES];
    int n_phases = mv_narrate_phases(trace, phases);

    for (int i = 0; i < n_phases; i++) {
        for (int step = phases[i].first_step; step <= last_told_step(trace, phases[i]); step++) {
            g_autofree char *number = mv_narrate_step_number(trace, step);
            g_autofree char *idea = mv_algorithm_idea(trace, step);

            if (idea != NULL)
                g_string_append_printf(text, "\n%s: %s", number, idea);
        }
    }
}

/* In a sparse exchange, the ranks' own data says who sends to whom. */
static void append_neighbours(GString *text, const MvPlayback *playback)
{
    for (size_t i = 0; i < playback->trace->messages.length; i++) {
        MvMessage message = mv_trace_message(playback->trace, i);
        g_autofree char *payload =
            message.role == MV_ROLE_PROBED ? mv_playback_payload(playback, i, MAX_VALUES) : NULL;

        if (payload != NULL)
            mv_append_sentence(text, _("Rank %d has %s for rank %d."), message.from, payload,
                               message.to);
    }
}

/* The words that a rule takes for granted. */
static void append_terms(GString *text, const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;

    g_string_append_c(text, '\n');
    mv_append_sentence(text, _("Here p, the number of ranks, is %d."), trace->n_ranks);
    if (mv_trace_choice(trace, MV_CHOICE_OP) != NULL)
        mv_append_sentence(text, _("Values are combined by the operation %s."),
                           mv_trace_choice(trace, MV_CHOICE_OP));
    if (playback->cells != NULL && playback->cells->kind == MV_VECTOR_COMBINED)
        mv_append_sentence(text, _("No value counts twice: if a piece that arrives has the rank's "
                                   "own value in it already, it replaces the rank's piece."));
    if (g_strcmp0(mv_trace_choice(trace, MV_CHOICE_COLLECTIVE), "reduce-scatter") == 0)
        mv_append_sentence(text, _("The blocks lie in the order of the ranks that they are for."));
    if (trace->tree_root > 0 && mv_is_power_of_two(trace->n_ranks) &&
        g_strcmp0(mv_trace_choice(trace, MV_CHOICE_ALGORITHM), "hypercube") == 0)
        mv_append_sentence(text, _("A rank's label, or place in the cube, is its number XOR %d."),
                           trace->tree_root);
    if (trace->own_topology == MV_HYPERCUBE)
        mv_append_sentence(
            text, _("Neighbours across dimension d have places in the cube that differ only in bit "
                    "d. The lowest bit is bit 0."));
}

char *mv_describe_rule(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    g_autofree char *opening = mv_narrate_opening(trace);
    GString *text = g_string_new(opening);

    if (trace->root >= 0)
        mv_append_sentence(text, _("The root is rank %d."), trace->root);
    if (trace->whole != NULL) {
        g_autofree char *bytes = mv_describe_bytes(trace->summaries->bytes);

        mv_append_sentence(text, _("The size of the call is %s."), bytes);
    }
    append_neighbours(text, playback);
    if (trace->scenario != NULL) {
        append_terms(text, playback);
        append_phases(text, trace);
    }
    return g_string_free(text, FALSE);
}
