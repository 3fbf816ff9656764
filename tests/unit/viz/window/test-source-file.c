#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "tests/unit/support.h"
#include "viz/window/state/source-file.h"

/* "2: b|c|d" for three lines from line 2 on, or NULL. The trace lies in the scratch folder. */
static char *lines_of(const char *file, uint32_t line)
{
    g_autofree char *trace = scratch_path("a.mpiviz");
    g_autoptr(MvSourceLines) source = mv_source_lines(file, line, 1, trace);
    if (source == NULL)
        return NULL;

    g_ptr_array_add(source->lines, NULL);
    g_autofree char *joined = g_strjoinv("|", (char **)source->lines->pdata);
    return g_strdup_printf("%u: %s", source->first_line, joined);
}

static void test_lines_around(void)
{
    g_autofree char *path = write_scratch("a.c", "a\r\n\nc\nd", -1);

    assert_text(lines_of(path, 1), "1: a|");
    assert_text(lines_of(path, 3), "2: |c|d");
    assert_text(lines_of(path, 4), "3: c|d");
    g_assert_null(lines_of(path, 0));
    g_assert_null(lines_of(path, 5));
    g_assert_null(lines_of(path, UINT32_MAX));
}

static void test_a_file_beside_the_trace(void)
{
    g_free(write_scratch("moved.c", "here\n", -1));
    assert_text(lines_of("/no/such/folder/moved.c", 1), "1: here");
    assert_text(lines_of("moved.c", 1), "1: here");
    g_assert_null(mv_source_lines("no-such-file.c", 1, 1, "relative.mpiviz"));
}

static void test_only_plain_text_is_read(void)
{
    g_autofree char *pipe = scratch_path("pipe.c");
    g_autofree char *link = scratch_path("link.c");
    g_autofree char *binary = write_scratch("binary.c", "a\n\0b\n", 5);
    g_autofree char *text = g_strnfill(17 << 20, '\n');
    g_autofree char *huge = write_scratch("huge.c", text, -1);
    const char *files[] = {pipe, link, binary, huge, "/dev/zero", "/proc/self/status", "/", ""};

    g_assert_no_errno(mkfifo(pipe, 0600));
    g_assert_no_errno(symlink(pipe, link));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_assert_null(lines_of(files[i], 1));
}

static void test_lines_are_short_and_clean(void)
{
    g_autofree char *wall = g_strnfill(1 << 20, 'x');
    g_autofree char *text = g_strconcat("<b>\033[2J\xff</b>\n", wall, NULL);
    g_autofree char *path = write_scratch("odd.c", text, -1);
    g_autofree char *lines = lines_of(path, 1);

    g_assert_true(g_utf8_validate(lines, -1, NULL));
    g_assert_null(strchr(lines, '\033'));
    assert_contains(lines, "</b>|xxx");
    g_assert_cmpuint(strlen(lines), <, 1000);
}

static void test_a_newer_file_is_noted(void)
{
    g_autofree char *trace = write_scratch("old.mpiviz", "", 0);
    g_autofree char *path = write_scratch("new.c", "a\n", -1);

    for (time_t time = 999; time <= 1001; time++) {
        g_assert_no_errno(utime(trace, &(struct utimbuf){1000, 1000}));
        g_assert_no_errno(utime(path, &(struct utimbuf){time, time}));

        g_autoptr(MvSourceLines) source = mv_source_lines(path, 1, 1, trace);
        g_assert_true(source->is_newer == (time > 1000));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/source-file/around", test_lines_around);
    g_test_add_func("/source-file/beside", test_a_file_beside_the_trace);
    g_test_add_func("/source-file/plain", test_only_plain_text_is_read);
    g_test_add_func("/source-file/clean", test_lines_are_short_and_clean);
    g_test_add_func("/source-file/newer", test_a_newer_file_is_noted);
    return g_test_run();
}
