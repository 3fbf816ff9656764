#include "viz/teaching/exercise.h"

#include "algorithms/showcase.h"
#include "traces/playback/cells.h"

enum { MAX_VALUES = 1 << 16 };

/* A seed picks among the few largest sizes whose table a student can fill in by hand. */
enum { MOST_RANKS = 8, FEWEST_RANKS = 3, N_SIZES = 3, MOST_CELLS = 256 };

/* Small enough to work out by hand, and all different where that is possible. */
static char *pick_values(const MvTrace *trace, guint n, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    bool is_text = trace->values.element.type == MV_TYPE_STRING;
    bool is_logical = trace->op == MV_OP_LAND || trace->op == MV_OP_LOR || trace->op == MV_OP_LXOR;
    guint n_kinds = is_text ? 26 : is_logical ? 2 : trace->op == MV_OP_PROD ? 4 : MAX(n, 30);
    g_autofree guint *deck = g_new(guint, n_kinds);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < n_kinds; i++)
        deck[i] = i;
    for (guint i = 0; i < n; i++) {
        guint top = n <= n_kinds ? i : 0;
        guint place = (guint)g_rand_int_range(random, (gint32)top, (gint32)n_kinds);
        guint card = deck[place];

        deck[place] = deck[top];
        deck[top] = card;
        g_string_append_printf(text, is_text ? "%s%c" : "%s%u", i > 0 ? "," : "",
                               card + (is_text ? 'a' : !is_logical));
    }
    return g_string_free(text, FALSE);
}

MvTrace *mv_vary_values(MvTrace *trace, guint32 seed, GError **error)
{
    MvChoices choices = *mv_trace_choices(trace);
    uint64_t n_values = 0;

    for (int rank = 0; rank < trace->n_ranks; rank++) {
        const MvShape *shape = &mv_trace_rank(trace, rank)->shape;

        if (shape->size[shape->start_buffer] > 0)
            n_values = MAX(n_values, shape->first_value + shape->size[shape->start_buffer]);
    }
    if (n_values == 0)
        return mv_trace_ref(trace);
    if (n_values > MAX_VALUES) {
        mv_fail(error, MV_ERROR_INPUT,
                _("A worksheet has up to %d values; choose a smaller count."), MAX_VALUES);
        return NULL;
    }

    g_autofree char *values = pick_values(trace, (guint)n_values, seed);
    choices.text[MV_CHOICE_VALUES] = values;
    return mv_simulate_as_placed(trace, &choices, NULL, error);
}

/* Returns NULL if the algorithm does not allow this size. */
static MvTrace *simulate_size(MvChoices choices, int n_ranks, GError **error)
{
    if (n_ranks > 0)
        mv_choose_whole(&choices, MV_CHOICE_RANKS, n_ranks);
    mv_choose_showcase(&choices);
    return mv_simulate_choices(&choices, false, NULL, error);
}

static bool is_short_work(MvTrace *trace)
{
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    int n_columns = playback != NULL && playback->cells != NULL ? playback->cells->n_columns : 1;

    return (int64_t)n_columns * trace->n_ranks * trace->last_step <= MOST_CELLS;
}

/* A prime number of ranks makes a grid of one row. */
static bool has_its_shape(const MvTrace *trace)
{
    MvGrid grid = mv_grid(trace->n_ranks, 2);

    return (trace->own_topology != MV_MESH && trace->own_topology != MV_TORUS) ||
           MIN(grid.size[0], grid.size[1]) > 1;
}

/* Returns 0 to leave the size as it is. Lists of values or counts are for one size. */
static int pick_size(const MvChoices *choices, GRand *random)
{
    int sizes[N_SIZES] = {};
    int n_sizes = 0;

    if (mv_is_chosen(choices, MV_CHOICE_RANKS) || mv_is_chosen(choices, MV_CHOICE_VALUES) ||
        mv_is_chosen(choices, MV_CHOICE_COUNTS))
        return 0;
    for (int n_ranks = MOST_RANKS; n_ranks >= FEWEST_RANKS && n_sizes < N_SIZES; n_ranks--) {
        g_autoptr(MvTrace) trace = simulate_size(*choices, n_ranks, NULL);

        if (trace != NULL && has_its_shape(trace) && is_short_work(trace))
            sizes[n_sizes++] = n_ranks;
    }
    return sizes[g_rand_int_range(random, 0, MAX(n_sizes, 1))];
}

MvTrace *mv_vary_scenario(MvChoices choices, guint32 seed, GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, 1}, 2);
    int n_ranks = pick_size(&choices, random);
    g_autoptr(MvTrace) trace = simulate_size(choices, n_ranks, error);

    if (trace == NULL || trace->root < 0 || mv_is_chosen(&choices, MV_CHOICE_ROOT))
        return g_steal_pointer(&trace);
    mv_choose_whole(&choices, MV_CHOICE_ROOT, g_rand_int_range(random, 0, trace->n_ranks));
    return simulate_size(choices, n_ranks, error);
}
