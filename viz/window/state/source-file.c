#include "viz/window/state/source-file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum { LARGEST_FILE = 16 << 20, LONGEST_LINE = 400 };

/* The files of /proc claim to be empty, and reading some of them blocks. */
static bool is_plain(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size > 0 && status->st_size <= LARGEST_FILE;
}

/* Even opening a device can have an effect, so the file is checked before that, and again after. */
static char *read_text(const char *path, struct stat *status)
{
    int file = stat(path, status) == 0 && is_plain(status)
                   ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)
                   : -1;
    if (file < 0)
        return NULL;

    size_t size = fstat(file, status) == 0 && is_plain(status) ? (size_t)status->st_size : 0;
    g_autofree char *text = g_malloc0(size + 1);
    bool is_text = size > 0 && read(file, text, size) == (ssize_t)size && strlen(text) == size;

    close(file);
    return is_text ? g_steal_pointer(&text) : NULL;
}

static char *clean_line(const char *start, size_t length)
{
    g_autofree char *line = g_strndup(start, MIN(length, LONGEST_LINE));

    return mv_clean_text(g_strchomp(g_strdelimit(line, "\r", ' ')), -1);
}

static GPtrArray *cut_lines(const char *text, uint64_t first, uint64_t last)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    for (uint64_t number = 1; number <= last && *text != '\0'; number++) {
        size_t length = strcspn(text, "\n");

        if (number >= first)
            g_ptr_array_add(lines, clean_line(text, length));
        text += length + (text[length] == '\n');
    }
    return lines;
}

static MvSourceLines *read_lines(const char *path, uint32_t line, uint32_t around,
                                 const char *trace_path)
{
    struct stat source = {};
    struct stat trace = {};
    g_autofree char *text = read_text(path, &source);
    if (text == NULL)
        return NULL;

    uint32_t first = line > around ? line - around : 1;
    g_autoptr(GPtrArray) lines = cut_lines(text, first, (uint64_t)line + around);
    if (line < first || line - first >= lines->len)
        return NULL;

    MvSourceLines found = {g_strdup(path), g_steal_pointer(&lines), first,
                           stat(trace_path, &trace) == 0 && source.st_mtime > trace.st_mtime};
    return g_memdup2(&found, sizeof found);
}

MvSourceLines *mv_source_lines(const char *file, uint32_t line, uint32_t around,
                               const char *trace_path)
{
    g_autofree char *trace = g_canonicalize_filename(trace_path, NULL);
    g_autofree char *folder = g_path_get_dirname(trace);
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *named = g_canonicalize_filename(file, folder);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    MvSourceLines *source = read_lines(named, line, around, trace_path);

    return source != NULL ? source : read_lines(beside, line, around, trace_path);
}

void mv_source_lines_free(MvSourceLines *source)
{
    g_free(source->path);
    g_ptr_array_unref(source->lines);
    g_free(source);
}
