/* Writes files into a folder, but never over one that an earlier export did not write, or that has
 * been changed since. A hidden file in the folder keeps their checksums. */
#pragma once

#include <glib.h>

/* Makes the folder if it is missing. It also checks the file that is likeliest to be in the way, so
 * that the user need not wait for a refusal. */
bool mv_prepare_folder(const char *folder, const char *name, GError **error);

/* `files` leads from a name to its GBytes. If one file is in the way, none is written. */
bool mv_write_folder(const char *folder, GHashTable *files, GError **error);
