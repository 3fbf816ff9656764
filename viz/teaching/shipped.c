#include "viz/teaching/shipped.h"

#include <string.h>

#include "base/programs.h"

static const struct {
    const char *folder;
    const char *suffix;
} shelves[] = {
    [MV_EXAMPLES] = {"data/examples", ".mpiviz"},
    [MV_LESSONS] = {"data/lessons", ".lesson"},
};

char *mv_shipped_find(MvShelf shelf, const char *name)
{
    g_autofree char *folder = mv_program_find_data(shelves[shelf].folder);
    g_autofree char *path =
        folder != NULL ? g_strconcat(folder, "/", name, shelves[shelf].suffix, NULL) : NULL;

    return path != NULL && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

/* Lesson 10 comes after lesson 9. */
static int compare_names(const void *a, const void *b)
{
    const char *first = *(char *const *)a;
    const char *second = *(char *const *)b;
    guint64 first_number = g_ascii_strtoull(first, NULL, 10);
    guint64 second_number = g_ascii_strtoull(second, NULL, 10);

    if (first_number != second_number)
        return first_number < second_number ? -1 : 1;
    return strcmp(first, second);
}

GPtrArray *mv_shipped_list(MvShelf shelf)
{
    const char *suffix = shelves[shelf].suffix;
    g_autofree char *folder = mv_program_find_data(shelves[shelf].folder);
    g_autoptr(GDir) dir = folder != NULL ? g_dir_open(folder, 0, NULL) : NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(suffix)));
    g_ptr_array_sort(names, compare_names);
    return names;
}
