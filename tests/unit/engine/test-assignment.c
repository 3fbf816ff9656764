#include <math.h>

#include "engine/check/class/assignment.h"
#include "tests/unit/support.h"

static bool parse(MvAssignment *assignment, const char *text, GError **error)
{
    return mv_assignment_parse(assignment, text, "a.ini", error) &&
           mv_assignment_settle(assignment, error);
}

static void test_as_people_type_it(void)
{
    g_auto(MvAssignment) assignment = {};

    g_assert_true(parse(&assignment,
                        "; Week 3\r\n [assignment] \r\n  Collective = MPI_Allreduce\r\n"
                        "ranks\xc2\xa0= 2, 4-5  # no more\r\nIn place = no\r\nfunction =\r\n"
                        "call_as = \"a[0] = f(x); g(\\n)\"\r\n"
                        "[Limits]\rsteps = at most 2 log2(p)\ralgorithm = ring; hypercube\r"
                        "[POINTS]\ncorrect = 6\nsteps = 1,5\nalgorithm = .25",
                        NULL));
    g_assert_cmpint(assignment.contract.collective, ==, MV_ALLREDUCE);
    g_assert_cmpuint(assignment.contract.sizes, ==, 0b11010);
    g_assert_false(assignment.contract.in_place);
    g_assert_null(assignment.typed[MV_KEY_FUNCTION]);
    g_assert_cmpstr(assignment.typed[MV_KEY_CALL_AS], ==, "a[0] = f(x); g(\\n)");
    g_assert_cmpuint(assignment.algorithms->len, ==, 2);
    g_assert_cmpfloat(mv_assignment_most_points(&assignment), ==, 7.75);
    g_assert_cmpfloat(mv_assignment_points(&assignment, 1U << MV_CRITERION_STEPS), ==, 1.5);
}

static void test_options_go_before_the_file(void)
{
    g_auto(MvAssignment) assignment = {
        .typed = {[MV_TERM_RANKS] = g_strdup("3"), [MV_KEY_COLLECTIVE] = g_strdup("broadcast")}};

    g_assert_true(parse(&assignment, "[Assignment]\nranks=8\nroot=1", NULL));
    g_assert_cmpuint(assignment.contract.sizes, ==, 0b100);
    g_assert_cmpuint(assignment.contract.roots, ==, 0b10);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "no group [Assignment]"},
        {"ranks=2", "Begin with [Assignment]"},
        {"[Assignment]\nranks: 2", "KEY = VALUE"},
        {"[Assignment]\nrank=2", "ranks"},
        {"[Assignment]\nranks=2\nranks=3", "twice"},
        {"[Assignment]\nranks=2\nRanks=3", "twice"},
        {"[Assignment]\nranks=99", "[Assignment] ranks: "},
        {"[Assignment]\ncollective=scan", "on scan, and not on bcast"},
        {"[Limit]\nsteps=2", "Limits"},
        {"[Limits]\nsteps=log2(n)", "in terms of p"},
        {"[Limits]\nalgorithm=rabenseifner", "binomial"},
        {"[Points]\nsteps=2", "does not ask for that"},
        {"[Points]\nin-place=2", "does not ask for that"},
        {"[Points]\ncorrect=1,000", "no number of points"},
        {"[Points]\ncorrect=-1", "no number of points"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(MvAssignment) assignment = {.typed[MV_KEY_COLLECTIVE] = g_strdup("bcast")};
        g_autoptr(GError) error = NULL;

        g_assert_false(parse(&assignment, cases[i][0], &error));
        if (!g_str_has_prefix(error->message, "a.ini") ||
            strstr(error->message, cases[i][1]) == NULL)
            g_error("“%s” gave “%s”", cases[i][0], error->message);
    }
}

static void test_limits(void)
{
    for (int p = 1, depth = 0; p <= 64; p++) {
        depth += 1 << depth < p;
        g_assert_cmpfloat(mv_limit_value("log2(p)", p), ==, depth);
        g_assert_cmpfloat(mv_limit_value("ceil(log2(p)) + 2", p), ==, depth + 2);
        g_assert_cmpfloat(mv_limit_value("2 log P", p), ==, 2 * depth);
        g_assert_cmpfloat(mv_limit_value("p*log2(p)", p), ==, p * depth);
        g_assert_cmpfloat(mv_limit_value("<= 2(p - 1)", p), ==, 2 * (p - 1));
        g_assert_cmpfloat(mv_limit_value("p(p-1)/2", p), ==, p * (p - 1) / 2.0);
    }
    g_assert_true(isnan(mv_limit_value("log10(p)", 8)));
    g_assert_true(isnan(mv_limit_value("p^2", 8)));
    g_assert_true(isnan(mv_limit_value("2 3", 8)));
    g_assert_true(isnan(mv_limit_value("", 8)));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/assignment/as-people-type-it", test_as_people_type_it);
    g_test_add_func("/assignment/options-go-before-the-file", test_options_go_before_the_file);
    g_test_add_func("/assignment/refusals", test_refusals);
    g_test_add_func("/assignment/limits", test_limits);
    return g_test_run();
}
