#include "engine/check/class/submissions.h"

#include <string.h>

#include "base/text.h"
#include "engine/check/languages/definitions.h"

enum { MAX_FILES = 200, MAX_DEPTH = 8 };

/* How platforms name a student's file or folder. */
static const char *const exported_names[] = {
    /* Moodle: Ana Núñez_4711_assignsubmission_file_, and then perhaps the file's name */
    "^(?<name>.+?)_(?<id>\\d+)_assignsubmission_[a-z]+_?(?<file>.*)$",
    /* Blackboard: Homework 1_anunez_attempt_2026-10-01-12-30-00_bcast.c */
    "^.*_(?<name>[^_]+)_attempt_[\\d-]{19}_?(?<file>.*)(?<id>)$",
    /* Canvas: nunezana_LATE_4711_90210_bcast-1.c */
    "^(?<name>\\D.*?)_(?:LATE_|late_)?(?<id>\\d{3,})_\\d{3,}_(?<file>.+)$",
};

static void free_submission(void *data)
{
    MvSubmission *submission = data;

    g_free(submission->path);
    g_free(submission->name);
    g_free(submission->id);
    g_ptr_array_unref(submission->paths);
    g_ptr_array_unref(submission->names);
    g_free(submission->problem);
    g_free(submission);
}

void mv_class_clear(MvClass *class)
{
    g_clear_pointer(&class->submissions, g_ptr_array_unref);
    g_clear_pointer(&class->left_out, g_ptr_array_unref);
}

static MvSubmission *add_submission(MvClass *class, const char *path, const char *name,
                                    const char *id)
{
    MvSubmission *submission = g_new(MvSubmission, 1);
    g_autofree char *clean = g_strdelimit(mv_clean_text(name, -1), "\t\r\n", ' ');

    /* A Mac stores a letter and its accent apart. */
    *submission = (MvSubmission){g_strdup(path), g_utf8_normalize(clean, -1, G_NORMALIZE_NFC),
                                 g_strdup(id), g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(class->submissions, submission);
    return submission;
}

static bool is_source(const char *path)
{
    return mv_language_of(path) != MV_NO_LANGUAGE;
}

static bool is_archive(const char *path)
{
    return mv_matches("\\.(zip|tar|t?gz|bz2|xz|7z|rar)$", path);
}

static bool is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

/* A student's link could point to another's work, or to the lecturer's own files. */
static bool is_link(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The paths in a folder, in order, without what systems and tools leave there. */
static GPtrArray *list_folder(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;)
        if (!mv_matches(
                "^(\\..*|__MACOSX|__pycache__|CMakeFiles|site-packages|Thumbs.db|desktop.ini)$",
                name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static void add_file(MvSubmission *submission, const char *path, const char *name)
{
    if (is_archive(name) && submission->problem == NULL)
        submission->problem = g_strdup_printf(_("%s is an archive; unpack it first."), path);
    if ((is_source(name) || mv_is_header(name)) && submission->paths->len < MAX_FILES &&
        !g_ptr_array_find_with_equal_func(submission->paths, path, g_str_equal, NULL)) {
        g_ptr_array_add(submission->paths, g_strdup(path));
        g_ptr_array_add(submission->names, g_path_get_basename(name));
    }
}

/* The files that lie less deep come first. */
static void add_tree(MvSubmission *submission, const char *folder, int depth)
{
    g_autoptr(GPtrArray) paths = list_folder(folder);

    for (guint i = 0; i < paths->len; i++)
        if (!is_link(paths->pdata[i]) && g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR))
            add_file(submission, paths->pdata[i], paths->pdata[i]);
    for (guint i = 0; i < paths->len && depth < MAX_DEPTH; i++)
        if (!is_link(paths->pdata[i]) && is_folder(paths->pdata[i]))
            add_tree(submission, paths->pdata[i], depth + 1);
}

/* Whether a name such as "util/tree.h" leads to a header in the folder, by way of no link. */
static bool is_header_in(const char *folder, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    g_autoptr(GString) path = g_string_new(folder);

    for (char **part = parts; *part != NULL; part++)
        if (g_str_equal(*part, "..") ||
            is_link(g_string_append(g_string_append_c(path, '/'), *part)->str))
            return false;
    return mv_is_header(name) && g_file_test(path->str, G_FILE_TEST_IS_REGULAR);
}

/* Adds the headers of a folder that the submission includes, apart from `others`. */
static void add_included(MvSubmission *submission, const char *folder, GHashTable *others)
{
    g_autoptr(GRegex) include = g_regex_new("include\\s*[\"'](?:\\./)?([^\"'\\n]+)",
                                            G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);

    for (guint i = 0; i < submission->paths->len; i++) {
        g_autofree char *text = mv_read_source(submission->paths->pdata[i], NULL);
        g_autoptr(GMatchInfo) match = NULL;

        for (g_regex_match(include, mv_or_empty(text), 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 1);
            g_autofree char *path = g_build_filename(folder, name, NULL);

            if (is_header_in(folder, name) &&
                (others == NULL ||
                 (strchr(name, '/') == NULL && !g_hash_table_contains(others, path))))
                add_file(submission, path, name);
        }
    }
}

static void finish(void *data, void *unused)
{
    MvSubmission *submission = data;
    bool has_source = false;

    for (guint i = 0; i < submission->names->len; i++)
        has_source |= is_source(submission->names->pdata[i]);
    if (has_source)
        g_clear_pointer(&submission->problem, g_free);
    else if (submission->problem == NULL)
        submission->problem = g_strdup_printf(
            _("%s has no file that ends in .c, .cpp, .f90 or .py."), submission->path);
    g_ptr_array_add(submission->paths, NULL);
    g_ptr_array_add(submission->names, NULL);
}

static GMatchInfo *match_exported(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(exported_names); i++) {
        g_autoptr(GRegex) regex = g_regex_new(exported_names[i], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;

        if (g_regex_match(regex, name, 0, &match))
            return g_steal_pointer(&match);
    }
    return NULL;
}

/* A folder of a class, as it is read. */
typedef struct {
    MvClass *class;
    GHashTable *students; /* from "ID NAME" to the MvSubmission, for exported names */
    GHashTable *owned;    /* the paths of the headers that are some student's own */
} Reader;

/* A platform may give a student several entries. Canvas numbers a file that is handed in again. */
static void add_exported(Reader *reader, const char *path, const GMatchInfo *match)
{
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    g_autofree char *id = g_match_info_fetch_named(match, "id");
    g_autofree char *file = g_match_info_fetch_named(match, "file");
    g_autoptr(GRegex) number = g_regex_new("-\\d+(?=\\.\\w+$)", G_REGEX_RAW, 0, NULL);
    g_autofree char *first_name =
        g_regex_replace_literal(number, mv_or_empty(file), -1, 0, "", 0, NULL);
    char *key = g_strjoin(" ", mv_or_empty(id), name, NULL);
    MvSubmission *submission = g_hash_table_lookup(reader->students, key);

    if (submission == NULL)
        submission = add_submission(reader->class, path, name, mv_or_empty(id));
    g_hash_table_replace(reader->students, key, submission);
    g_hash_table_add(reader->owned, g_strdup(path));
    if (is_folder(path))
        add_tree(submission, path, 0);
    else
        add_file(submission, path, first_name);
}

/* alice.h belongs to alice.c. */
static void claim_headers(Reader *reader, MvSubmission *submission)
{
    static const char *const endings[] = {"h", "hh", "hpp", "inc"};
    int stem = (int)(strrchr(submission->path, '.') - submission->path);

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        char *header = g_strdup_printf("%.*s.%s", stem, submission->path, endings[i]);

        if (!is_link(header) && g_file_test(header, G_FILE_TEST_IS_REGULAR))
            add_file(submission, header, header);
        g_hash_table_add(reader->owned, header);
    }
}

static void add_entry(Reader *reader, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GMatchInfo) exported = match_exported(name);

    if (is_link(path)) {
        add_submission(reader->class, path, name, "")->problem = g_strdup_printf(
            _("%s is a link, and links in a class's folder are not followed."), path);
    } else if (exported != NULL) {
        add_exported(reader, path, exported);
    } else if (is_folder(path)) {
        add_tree(add_submission(reader->class, path, name, ""), path, 0);
    } else if (is_source(path) || is_archive(path)) {
        MvSubmission *submission = add_submission(reader->class, path, name, "");

        add_file(submission, path, path);
        claim_headers(reader, submission);
    } else if (!mv_is_header(path)) {
        g_ptr_array_add(reader->class->left_out, g_strdup(path));
    }
}

/* Unpacking an export often gives one folder, with the class inside. */
static bool holds_a_class(const char *folder)
{
    g_autofree char *own_name = g_path_get_basename(folder);
    g_autoptr(GMatchInfo) own = match_exported(own_name);
    g_autoptr(GPtrArray) paths = list_folder(folder);
    guint n_students = 0;

    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        g_autoptr(GMatchInfo) exported = match_exported(name);

        if (exported == NULL && (is_source(name) || mv_matches("^(src|include)$", name)))
            return false;
        n_students += exported != NULL || is_folder(paths->pdata[i]);
    }
    return own == NULL && !is_link(folder) && n_students > 1;
}

static bool is_same_file(const char *a, const char *b)
{
    g_autoptr(GFile) first = g_file_new_for_path(a);
    g_autoptr(GFile) second = g_file_new_for_path(b);

    return g_file_equal(first, second);
}

static void add_folder(MvClass *class, const char *folder, const char *reports)
{
    g_autoptr(GPtrArray) paths = list_folder(folder);
    g_autoptr(GHashTable) students = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) owned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint first = class->submissions->len;

    for (guint i = paths->len; i-- > 0;)
        if (reports != NULL && is_same_file(paths->pdata[i], reports))
            g_ptr_array_remove_index(paths, i);
    if (paths->len == 1 && holds_a_class(paths->pdata[0])) {
        add_folder(class, paths->pdata[0], reports);
        return;
    }
    for (guint i = 0; i < paths->len; i++)
        add_entry(&(Reader){class, students, owned}, paths->pdata[i]);
    for (guint i = first; i < class->submissions->len; i++)
        add_included(class->submissions->pdata[i], folder, owned);
}

static bool add_operand(MvClass *class, const char *path, bool together, const char *reports,
                        GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GDir) dir = is_folder(path) ? g_dir_open(path, 0, error) : NULL;

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return mv_fail(error, MV_ERROR_INPUT, _("Cannot read %s; there is no such file or folder."),
                       path);
    if (is_folder(path) && dir == NULL)
        return false;
    if (dir != NULL && !together) {
        add_folder(class, path, reports);
        return true;
    }

    MvSubmission *submission = together && class->submissions->len > 0
                                   ? class->submissions->pdata[0]
                                   : add_submission(class, path, name, "");
    if (dir != NULL) {
        add_tree(submission, path, 0);
    } else {
        add_file(submission, path, path);
        add_included(submission, folder, NULL);
    }
    return true;
}

bool mv_find_class(MvClass *class, const char *const *operands, bool together, const char *reports,
                   GError **error)
{
    *class = (MvClass){g_ptr_array_new_with_free_func(free_submission),
                       g_ptr_array_new_with_free_func(g_free)};
    for (const char *const *operand = operands; *operand != NULL; operand++)
        if (!add_operand(class, *operand, together, reports, error))
            return false;
    g_ptr_array_foreach(class->submissions, finish, NULL);
    return class->submissions->len > 0 ||
           mv_fail(
               error, MV_ERROR_INPUT,
               _("%s holds no submissions; it needs a source file or a folder for each student."),
               operands[0]);
}
