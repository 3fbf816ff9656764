#include "engine/check/languages/statement.h"
#include "tests/unit/support.h"

static void assert_proposal(const char *collective, const char *path, const char *source,
                            const char *expected)
{
    g_autoptr(GPtrArray) definitions = mv_find_definitions(path, source);
    g_autofree char *options = mv_propose_options(mv_find_form(collective, NULL),
                                                  mv_language_of(path), definitions->pdata[0]);

    g_assert_cmpstr(options, ==, expected);
}

static void test_names_as_students_choose_them(void)
{
    static const char *const names[][3] = {
        {"my_rank", "my_procs", "my_root_rank"},
        {"taskid", "numtasks", "root_process"},
        {"ProcRank", "ProcNum", "rootRank"},
        {"pid", "total_procs", "root"},
        {"my_world_rank", "numberOfProcesses", "rank_root"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *source =
            g_strdup_printf("void f(int *a, int %s, int %s, int %s, int n) {}\n", names[i][0],
                            names[i][1], names[i][2]);

        assert_proposal("bcast", "a.c", source,
                        "--call-as 'f(result, rank, size, root, count)' --type int");
    }
}

static void test_it_asks_for_what_it_cannot_tell(void)
{
    assert_proposal("bcast", "a.c", "void f(int depth, int *a, int n, int root) {}\n",
                    "--call-as 'f(?, result, count, root)' --type int");
    assert_proposal("allreduce", "a.c", "void f(int *in, int *out, int n, int op) {}\n",
                    "--call-as 'f(input, result, count, ?)' --type int --op sum");
    assert_proposal("allgather", "a.py", "def f(send, recv, comm, fanout):\n    pass\n",
                    "--call-as 'f(input, result, comm, ?)' --type int,double");
    assert_proposal("barrier", "a.c", "void f(MPI_Comm c, int phase) {}\n",
                    "--call-as 'f(comm, ?)'");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/statement/names-as-students-choose-them", test_names_as_students_choose_them);
    g_test_add_func("/statement/asks-for-what-it-cannot-tell",
                    test_it_asks_for_what_it_cannot_tell);
    return g_test_run();
}
