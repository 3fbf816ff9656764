/* Writes the JSON that a page's script reads. Each value is followed by a comma, and closing a list
 * or an object takes the last comma away. */
#pragma once

#include <glib.h>

/* `key` is NULL inside a list. */
void mv_put_open(GString *json, const char *key, char bracket);
void mv_put_close(GString *json, char bracket);
void mv_put_text(GString *json, const char *key, const char *text);
void mv_put_whole(GString *json, const char *key, gint64 number);

/* The same as mv_put_text(), but it frees the text. */
void mv_put_taken_text(GString *json, const char *key, char *text);

/* A list of values that were written elsewhere. */
void mv_put_list(GString *json, const char *key, const GString *values);

/* Writes lists one after another, each as its differences from the one before.
 *
 * An entry is JSON text, but never a list of two. That form stands for entries that are kept:
 * [skip, n] passes over `skip` entries of the list before, and keeps the next n. */
typedef struct {
    GPtrArray *before;
    GPtrArray *entries;
    GString *lists;
} MvDifferences;

MvDifferences mv_differences_new();
void mv_differences_clear(MvDifferences *differences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvDifferences, mv_differences_clear)

/* Takes one value, with its comma, out of `entry`. */
void mv_differences_add(MvDifferences *differences, GString *entry);
void mv_differences_end_list(MvDifferences *differences);
