#include <string.h>

#include "algorithms/catalogue.h"
#include "algorithms/verify.h"
#include "tests/unit/support.h"
#include "traces/playback/cell-labels.h"

/* The verifier runs the schedule itself, element by element. The cells come from the trace. */
typedef struct {
    const char *words;
    const MvPlayback *playback;
    const MvVerifier *verifier;
    MvMoment moment;
} Proof;

static bool is_still_there(const Proof *proof, MvLocation then)
{
    MvLocation now =
        mv_location(proof->playback, then.rank, proof->moment, then.buffer, then.position);

    return mv_last_write(proof->playback, now).action ==
           mv_last_write(proof->playback, then).action;
}

static void check_cell(const Proof *proof, MvCell cell)
{
    const MvPiece *piece = mv_cells_piece(proof->playback->cells, cell.holding->piece);
    MvLocation location = cell.holding->location;

    if (cell.is_spent && !is_still_there(proof, location))
        return;
    for (uint32_t i = 0; i < cell.holding->count; i++) {
        uint32_t index = 0;
        uint64_t contributors = mv_verifier_contributors(
            proof->verifier, location.rank, location.buffer, location.position + i, &index);
        bool is_one_run = piece->count == cell.holding->count;

        if (contributors != cell.holding->contributors || (is_one_run && index != piece->first + i))
            g_error("%.200s, step %d: a cell of rank %d is not what the verifier has there",
                    proof->words, proof->moment.step, location.rank);
    }
}

/* Every element that the verifier finds in a result must be in one of the rank's cells. */
static void check_result_is_shown(const Proof *proof, int rank, const MvCell *row)
{
    const MvCells *cells = proof->playback->cells;
    uint32_t n_shown = 0;

    for (int i = 0; i < cells->n_columns; i++)
        if (row[i].holding != NULL && !row[i].is_spent)
            n_shown += mv_cells_piece(cells, row[i].holding->piece)->count;
    if (n_shown != mv_trace_rank(proof->playback->trace, rank)->shape.size[MV_RESULT])
        g_error("%.200s: rank %d does not end with just its result", proof->words, rank);
}

static void check_messages(const Proof *proof)
{
    const MvTrace *trace = proof->playback->trace;
    MvCell carried[MV_MAX_CELLS];

    for (uint32_t i = trace->first_message[proof->moment.step];
         i < trace->first_message[proof->moment.step + 1]; i++) {
        int n = mv_cells_of_message(proof->playback->cells, i, carried);
        uint32_t n_elements = 0;

        for (int k = 0; k < n; k++) {
            check_cell(proof, carried[k]);
            n_elements += mv_cells_piece(proof->playback->cells, carried[k].holding->piece)->count;
        }
        /* A sparse exchange also sends counts, which are no part of the vector. */
        if (!g_str_has_prefix(proof->words, "sparse-exchange"))
            g_assert_cmpuint(n_elements, ==,
                             mv_trace_range(trace, mv_trace_message(trace, i).source)->count);
    }
}

static void watch(const MvVerifier *verifier, int round, bool has_worked, void *data)
{
    Proof *proof = data;
    const MvCells *cells = proof->playback->cells;
    MvCell row[MV_MAX_CELLS];

    proof->verifier = verifier;
    proof->moment = (MvMoment){round, has_worked ? MV_PHASE_DONE : MV_PHASE_ARRIVED};
    if (!has_worked) {
        check_messages(proof);
        return;
    }
    for (int rank = 0; rank < proof->playback->trace->n_ranks; rank++) {
        mv_cells_of_rank(cells, rank, round, row);
        for (int i = 0; i < mv_n_cells(cells); i++) {
            if (row[i].holding != NULL)
                check_cell(proof, row[i]);
        }
        if (round == proof->playback->trace->last_step) {
            mv_cells_of_rank(cells, rank, round + 1, row);
            check_result_is_shown(proof, rank, row);
        }
    }
}

/* Returns whether the trace has cells. */
static bool prove(const char *words)
{
    g_autoptr(MvScenario) scenario = scenario_if_allowed("%s", words);
    if (scenario == NULL)
        return true;

    g_autoptr(MvTrace) trace = simulate("%s", words);
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    Proof proof = {.words = words, .playback = playback};
    if (playback->cells != NULL)
        g_assert_true(mv_verify_and_watch(scenario, watch, &proof, NULL));
    return playback->cells != NULL;
}

static void test_the_catalogue_agrees_with_the_verifier(void)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        const MvCollective *collective = &mv_collectives[(*entry)->collective];

        for (int n_ranks = 1; n_ranks <= 16 && (*entry)->collective != MV_BARRIER; n_ranks++) {
            int count = (*entry)->collective == MV_BLOCK_FETCH ? 2 : n_ranks + n_ranks % 3;
            g_autofree char *words =
                g_strdup_printf("%s algorithm=%s ranks=%d count=%d", collective->name,
                                (*entry)->name, n_ranks, count);

            if (!prove(words) && n_ranks > 1)
                g_error("%s has no cells", words);
        }
    }
}

static void test_random_scenarios_agree_with_the_verifier(void)
{
    int n_with_cells = 0;

    for (int i = 0; i < 1500; i++) {
        g_autofree char *words = random_scenario(1, i % 10 == 0 ? 64 : 16, false);

        n_with_cells += prove(words);
    }
    g_assert_cmpint(n_with_cells, >, 1000);
}

/* Spent cells are in brackets, new ones have a star, and "|" parts the ranks. */
static char *cells_text(const char *words, int step)
{
    g_autoptr(MvTrace) trace = simulate("%s", words);
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    const MvCells *cells = playback->cells;
    GString *text = g_string_new(NULL);
    MvCell row[MV_MAX_CELLS];

    for (int rank = 0; rank < trace->n_ranks; rank++) {
        mv_cells_of_rank(cells, rank, step, row);
        for (int i = 0; i < mv_n_cells(cells); i++) {
            g_autofree char *label = row[i].holding != NULL
                                         ? mv_cell_text(cells, row[i], MV_LABELS_USUAL)
                                         : g_strdup("-");

            g_string_append(text, i > 0 ? " " : rank > 0 ? " | " : "");
            g_string_append_printf(text,
                                   row[i].is_spent ? "(%s)"
                                   : row[i].is_new ? "%s*"
                                                   : "%s",
                                   label);
        }
    }
    return g_string_free(text, FALSE);
}

static void test_a_ring_as_books_draw_it(void)
{
    const char *expected = "(a₀) b₀ c₀₂₃* (d₀₃) | (a₀₁) (b₁) c₁ d₀₁₃* | "
                           "a₀₁₂* (b₁₂) (c₂) d₂ | a₃ b₁₂₃* (c₂₃) (d₃)";

    assert_text(cells_text("allreduce algorithm=ring ranks=4 count=4", 2), expected);
    assert_text(cells_text("allreduce algorithm=ring ranks=4 count=1000003", 2), expected);
    assert_text(cells_text("allreduce algorithm=ring ranks=2 count=2", 2), "Σa* Σb | Σa Σb*");
}

static void test_an_alltoall_is_a_transpose(void)
{
    assert_text(cells_text("alltoall algorithm=bruck ranks=3", 0),
                "0→0 0→1 0→2 | 1→0 1→1 1→2 | 2→0 2→1 2→2");
    assert_text(cells_text("alltoall algorithm=bruck ranks=3", 3),
                "0→0 1→0 2→0 | 0→1 1→1 2→1 | 0→2 1→2 2→2");
}

static void test_a_scan_has_a_prefix_and_a_total(void)
{
    assert_text(cells_text("scan ranks=4 values=1,2,3,4", 1), "1 3* | 3* 3* | 3 7* | 7* 7*");
}

static void test_a_set_of_ranks_is_abridged(void)
{
    g_autoptr(GString) text = g_string_new(NULL);

    mv_append_number_set(text, (int[]){0, 1, 2, 3, 6, 8, 9, 11, 12, 13}, 10);
    g_assert_cmpstr(text->str, ==, "0–3,6,8,9,11–13");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/cells/ring", test_a_ring_as_books_draw_it);
    g_test_add_func("/cells/transpose", test_an_alltoall_is_a_transpose);
    g_test_add_func("/cells/scan", test_a_scan_has_a_prefix_and_a_total);
    g_test_add_func("/cells/set-of-ranks", test_a_set_of_ranks_is_abridged);
    g_test_add_func("/cells/catalogue", test_the_catalogue_agrees_with_the_verifier);
    g_test_add_func("/cells/random", test_random_scenarios_agree_with_the_verifier);
    return g_test_run();
}
