#include "viz/export/web/folder.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "base/safe-write.h"
#include "viz/export/sheet.h"

#define CHECKSUMS ".mpiviz-checksums"

/* As sha256sum writes it. */
static char *checksum_line(const char *name, GBytes *bytes)
{
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

    return g_strdup_printf("%s  %s\n", checksum, name);
}

/* Returns false if something is there that is not a plain file. `bytes` stays NULL if nothing is.
 */
static bool read_plain_file(const char *path, GBytes **bytes)
{
    GStatBuf status;
    char *contents = NULL;
    gsize size = 0;

    if (g_lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode) || !g_file_get_contents(path, &contents, &size, NULL))
        return false;
    *bytes = g_bytes_new_take(contents, size);
    return true;
}

static bool fail_on_foreign(const char *path, GError **error)
{
    return mv_fail(error, MV_ERROR_INPUT,
                   _("MPIViz did not write %s as it is now, and will not replace it; move it away, "
                     "or name another folder."),
                   path);
}

static bool read_checksums(const char *folder, GString *known, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CHECKSUMS, NULL);
    g_autoptr(GBytes) old = NULL;

    if (!read_plain_file(path, &old))
        return fail_on_foreign(path, error);
    if (old != NULL)
        g_string_append_len(known, g_bytes_get_data(old, NULL), (gssize)g_bytes_get_size(old));
    return true;
}

static bool check_file(const char *folder, const char *name, const GString *known, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) old = NULL;
    if (!read_plain_file(path, &old))
        return fail_on_foreign(path, error);

    g_autofree char *old_line = old != NULL ? checksum_line(name, old) : NULL;
    return old == NULL || strstr(known->str, old_line) != NULL || fail_on_foreign(path, error);
}

bool mv_prepare_folder(const char *folder, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return mv_fail(error, MV_ERROR_INPUT, _("%s is a file; name a folder for the site."),
                       folder);
    if (g_mkdir_with_parents(folder, 0777) != 0 || g_access(folder, W_OK) != 0)
        return mv_fail_to_write(error, folder, errno);
    return read_checksums(folder, known, error) && check_file(folder, name, known, error);
}

/* Replacing a file waits for the disk, so one that stays the same is left alone. */
static bool write_file(const char *folder, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) old = NULL;

    return (read_plain_file(path, &old) && old != NULL && g_bytes_equal(old, bytes)) ||
           mv_write_bytes(bytes, path, error);
}

/* The old checksums stay, and the new ones come first. So an export that is interrupted can be
 * started again. */
bool mv_write_folder(const char *folder, GHashTable *files, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    g_autoptr(GList) names = g_hash_table_get_keys(files);

    if (!read_checksums(folder, known, error))
        return false;
    for (const GList *name = names; name != NULL; name = name->next) {
        g_autofree char *line = checksum_line(name->data, g_hash_table_lookup(files, name->data));

        if (strstr(known->str, line) == NULL)
            g_string_append(known, line);
        if (!check_file(folder, name->data, known, error))
            return false;
    }

    g_autoptr(GBytes) checksums = g_bytes_new(known->str, known->len);
    if (!write_file(folder, CHECKSUMS, checksums, error))
        return false;
    for (const GList *name = names; name != NULL; name = name->next)
        if (!write_file(folder, name->data, g_hash_table_lookup(files, name->data), error))
            return false;
    return true;
}
