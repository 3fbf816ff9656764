#include "viz/export/web/json-text.h"

#include "base/numbers.h"

static void put_key(GString *json, const char *key)
{
    if (key != NULL)
        g_string_append_printf(json, "\"%s\":", key);
}

void mv_put_open(GString *json, const char *key, char bracket)
{
    put_key(json, key);
    g_string_append_c(json, bracket);
}

void mv_put_close(GString *json, char bracket)
{
    if (json->str[json->len - 1] == ',')
        g_string_truncate(json, json->len - 1);
    g_string_append_c(g_string_append_c(json, bracket), ',');
}

void mv_put_text(GString *json, const char *key, const char *text)
{
    mv_put_open(json, key, '"');
    for (; *text != '\0'; text++) {
        if ((guchar)*text < ' ')
            g_string_append_printf(json, "\\u%04x", (guint)*text);
        else if (*text == '"' || *text == '\\')
            g_string_append_c(g_string_append_c(json, '\\'), *text);
        else
            g_string_append_c(json, *text);
    }
    g_string_append(json, "\",");
}

void mv_put_taken_text(GString *json, const char *key, char *text)
{
    mv_put_text(json, key, text);
    g_free(text);
}

void mv_put_whole(GString *json, const char *key, gint64 number)
{
    char digits[MV_NUMBER_TEXT_SIZE];

    put_key(json, key);
    mv_format_integer(number, digits);
    g_string_append_c(g_string_append(json, digits), ',');
}

void mv_put_list(GString *json, const char *key, const GString *values)
{
    mv_put_open(json, key, '[');
    g_string_append_len(json, values->str, (gssize)values->len);
    mv_put_close(json, ']');
}

/* Differences */

MvDifferences mv_differences_new()
{
    return (MvDifferences){g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free), g_string_new(NULL)};
}

void mv_differences_clear(MvDifferences *differences)
{
    g_ptr_array_unref(differences->before);
    g_ptr_array_unref(differences->entries);
    g_string_free(differences->lists, TRUE);
}

void mv_differences_add(MvDifferences *differences, GString *entry)
{
    g_ptr_array_add(differences->entries, g_strdup(entry->str));
    g_string_truncate(entry, 0);
}

static guint count_equal(const GPtrArray *before, guint old, const GPtrArray *entries, guint new)
{
    guint n = 0;

    while (old + n < before->len && new + n < entries->len &&
           g_str_equal(before->pdata[old + n], entries->pdata[new + n]))
        n++;
    return n;
}

void mv_differences_end_list(MvDifferences *differences)
{
    GPtrArray *before = differences->before;
    GPtrArray *entries = differences->entries;
    GString *json = differences->lists;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    guint next = 0; /* in `before`, after what was kept last */

    for (guint i = before->len; i-- > 0;)
        g_hash_table_insert(places, before->pdata[i], GUINT_TO_POINTER(i));
    mv_put_open(json, NULL, '[');
    for (guint i = 0; i < entries->len;) {
        void *place = NULL;

        if (!g_hash_table_lookup_extended(places, entries->pdata[i], NULL, &place)) {
            g_string_append(json, entries->pdata[i++]);
            continue;
        }

        guint start = GPOINTER_TO_UINT(place);
        guint n = count_equal(before, start, entries, i);
        g_string_append_printf(json, "[%d,%u],", (int)start - (int)next, n);
        next = start + n;
        i += n;
    }
    mv_put_close(json, ']');
    g_ptr_array_set_size(before, 0);
    differences->before = entries;
    differences->entries = before;
}
