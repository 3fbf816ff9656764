/* Host names as schedulers and people write them. */
#pragma once

#include "error.h"

enum { MV_MAX_HOST_ENTRIES = 1 << 22 };

/* Appends the names in a list such as "login,node[020,036-038]", keeping leading zeros. The error
 * is a phrase, for the caller to say where the list came from. */
bool mv_host_list_expand(const char *list, GPtrArray *names, GError **error);

/* The same for "Node1" and "node1.example.org". An IP address stays whole. */
char *mv_host_key(const char *name);

/* Splits a file into lines of words, without comments. A blank line has no words. Blanks, commas
 * and semicolons separate words, except inside brackets. Returns an array of NULL-ended vectors. */
GPtrArray *mv_split_words(const char *text);
GPtrArray *mv_read_words(const char *path, GError **error);
