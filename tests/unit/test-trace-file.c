#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "describe.h"
#include "narrate.h"
#include "support.h"
#include "trace-file.h"

/* All that a user could see of a trace. */
static char *tell_everything(MvTrace *trace)
{
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    GString *text = g_string_new(NULL);

    for (int step = playback != NULL ? mv_playback_end(playback) : -1; step >= 0; step--) {
        g_autofree char *story =
            step > 0 ? mv_narrate_step(playback, step) : mv_describe_call(trace);
        g_autofree char *contents = contents_text(playback, (MvMoment){step, MV_PHASE_DONE});

        g_string_append_printf(text, "%s\n%s\n", story, contents);
    }
    return g_string_free(text, FALSE);
}

static GBytes *saved_bytes(const MvTrace *trace)
{
    g_autofree char *path = scratch_path("saved.mpiviz");
    char *bytes = NULL;
    gsize size = 0;

    g_remove(path);
    g_assert_true(mv_trace_save(trace, path, NULL));
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static MvTrace *load_bytes(const void *bytes, size_t size, GError **error)
{
    g_autofree char *path = write_scratch("loaded.mpiviz", bytes, (gssize)size);

    return mv_trace_load(path, error);
}

static void test_any_scenario_survives_a_file(void)
{
    for (int i = 0; i < 150; i++) {
        g_autofree char *words = random_scenario(1, 20, true);
        g_autoptr(MvTrace) trace = simulate("%s", words);
        g_autoptr(GBytes) bytes = saved_bytes(trace);
        g_autoptr(MvTrace) loaded =
            load_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
        g_autoptr(GBytes) again = saved_bytes(loaded);
        g_autofree char *expected = tell_everything(trace);

        assert_text(tell_everything(loaded), expected);
        g_assert_true(g_bytes_equal(bytes, again));
    }
}

static void test_cut_files_are_refused(void)
{
    g_autoptr(MvTrace) trace = simulate("reduce ranks=3");
    g_autoptr(GBytes) bytes = saved_bytes(trace);

    for (size_t size = 0; size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(load_bytes(g_bytes_get_data(bytes, NULL), size, &error));
        assert_contains(error->message, size > 0 ? "cut short" : "is empty");
    }
}

static void test_a_flipped_bit_never_changes_the_story(void)
{
    g_autoptr(MvTrace) trace = simulate("reduce ranks=3");
    g_autofree char *expected = tell_everything(trace);
    gsize size = 0;
    g_autofree uint8_t *bytes = g_bytes_unref_to_data(saved_bytes(trace), &size);
    int n_opened = 0;

    for (size_t at = 0; at < size; at++) {
        uint8_t bit = (uint8_t)(1 << g_test_rand_int_range(0, 8));

        bytes[at] ^= bit;
        g_autoptr(MvTrace) loaded = load_bytes(bytes, size, NULL);
        if (loaded != NULL) {
            assert_text(tell_everything(loaded), expected);
            n_opened++;
        }
        bytes[at] ^= bit;
    }
    g_assert_cmpint(n_opened, <, 8); /* the padding after the facts */
}

/* A forged file has right checksums, so only the checks on its records protect a reader. */
static void test_forged_records_are_refused_or_harmless(void)
{
    int n_refused = 0;

    for (int i = 0; i < 1500; i++) {
        g_autoptr(MvTrace) trace = simulate("%s ranks=5 root=3", i % 2 == 0 ? "scatter" : "reduce");
        const MvTable *tables[] = {&trace->ranks, &trace->ranges, &trace->messages, &trace->work};
        const size_t sizes[] = {sizeof(MvRank), sizeof(MvRange), sizeof(MvMessage),
                                sizeof(MvWorkRecord)};
        int table = g_test_rand_int_range(0, 4);
        int word = g_test_rand_int_range(0, (int)(tables[table]->length * sizes[table] / 4));

        ((int32_t *)tables[table]->records)[word] = g_test_rand_int_range(-2, 9);

        g_autoptr(GBytes) bytes = saved_bytes(trace);
        g_autoptr(MvTrace) loaded =
            load_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
        if (loaded != NULL && loaded->ranks.length > 0 &&
            mv_shape_elements(&mv_trace_rank(loaded, 0)->shape) < 1000)
            g_free(tell_everything(loaded));
        n_refused += loaded == NULL;
    }
    g_assert_cmpint(n_refused, >, 300);
}

static void test_a_newer_version_is_named(void)
{
    g_autoptr(MvTrace) trace = simulate("reduce");
    gsize size = 0;
    g_autofree MvFileHeader *header = g_bytes_unref_to_data(saved_bytes(trace), &size);
    g_autoptr(GError) error = NULL;

    header->version = 99;
    g_assert_null(load_bytes(header, size, &error));
    assert_contains(error->message, "format version 99");
}

static void test_saving_keeps_links_and_permissions(void)
{
    g_autoptr(MvTrace) trace = simulate("reduce");
    g_autofree char *target = write_scratch("target", "old", -1);
    g_autofree char *link = scratch_path("link");
    struct stat status;

    g_assert_cmpint(chmod(target, 0600), ==, 0);
    g_assert_cmpint(symlink(target, link), ==, 0);
    g_assert_true(mv_trace_save(trace, link, NULL));
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    g_assert_cmpint(stat(target, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    g_assert_cmpint(status.st_size, >, 1000);
}

/* These files are never rewritten: each later release must open them. */
static void test_version_1_opens(void)
{
    g_autoptr(MvTrace) simulated =
        mv_trace_load(g_test_get_filename(G_TEST_DIST, "data", "v1-simulated.mpiviz", NULL), NULL);
    g_autoptr(MvTrace) measured =
        mv_trace_load(g_test_get_filename(G_TEST_DIST, "data", "v1-measured.mpiviz", NULL), NULL);
    g_autoptr(MvTrace) folder =
        mv_trace_load(g_test_get_filename(G_TEST_DIST, "data", "v1-killed", NULL), NULL);
    g_autoptr(MvPlayback) scatter = mv_playback_new(simulated, NULL, NULL);
    g_autoptr(MvPlayback) allreduce = mv_playback_new(measured, NULL, NULL);

    assert_text(steps_text(simulated), "{4→2} {4→0} {0→1, 2→3, 4→5}");
    assert_text(contents_text(scatter, (MvMoment){1, MV_PHASE_DONE}), "- - c:d - a:b:e:f -");
    g_assert_cmpfloat(simulated->totals.time, ==, 35);
    assert_text(contents_text(allreduce, (MvMoment){3, MV_PHASE_DONE}), "10 10 10 10");
    g_assert_cmpstr(measured->hosts[3], ==, "node4");
    g_assert_cmpstr(measured->switches[3], ==, "leaf2");
    g_assert_false(folder->complete);
    g_assert_cmpint(mv_trace_rank(folder, 1)->fate, ==, MV_FATE_FAILED);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/file/any-scenario-survives", test_any_scenario_survives_a_file);
    g_test_add_func("/file/cut-files-are-refused", test_cut_files_are_refused);
    g_test_add_func("/file/flipped-bit", test_a_flipped_bit_never_changes_the_story);
    g_test_add_func("/file/forged-records", test_forged_records_are_refused_or_harmless);
    g_test_add_func("/file/newer-version", test_a_newer_version_is_named);
    g_test_add_func("/file/links-and-permissions", test_saving_keeps_links_and_permissions);
    g_test_add_func("/file/version-1-opens", test_version_1_opens);
    return g_test_run();
}
