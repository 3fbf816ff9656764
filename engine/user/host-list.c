#include "host-list.h"

#include <string.h>

#include "text-file.h"

enum { MAX_NAME_LENGTH = 255 };

/* Launchers hand these to ssh and a remote shell, so nothing else may pass. */
static bool is_host_name(const char *name)
{
    return g_ascii_isalnum(*name) && strlen(name) <= MAX_NAME_LENGTH &&
           name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-@")] == '\0';
}

/* Reads "036" or "036-038", and returns what follows, or NULL. */
static const char *read_span(const char *text, guint64 *first, guint64 *last, int *width)
{
    size_t digits = strspn(text, G_CSET_DIGITS);

    *width = (int)digits;
    *first = *last = g_ascii_strtoull(text, NULL, 10);
    if (digits > 0 && digits < 10 && text[digits] == '-') {
        text += digits + 1;
        digits = strspn(text, G_CSET_DIGITS);
        *last = g_ascii_strtoull(text, NULL, 10);
    }
    return digits > 0 && digits < 10 && *first <= *last ? text + digits : NULL;
}

/* Expands the first bracket of a pattern, and the later ones by recursion. */
static bool expand_pattern(const char *pattern, GPtrArray *names, GError **error)
{
    const char *open = strchr(pattern, '[');
    const char *close = open != NULL ? strchr(open, ']') : NULL;

    if (close == NULL) {
        g_ptr_array_add(names, g_strdup(pattern));
        return is_host_name(pattern) || mv_reject(error, _("“%.60s” is not a host name"), pattern);
    }
    for (const char *span = open; span < close;) {
        guint64 first = 0;
        guint64 last = 0;
        int width = 0;

        span = read_span(span + 1 + strspn(span + 1, " "), &first, &last, &width);
        if (span == NULL || (*span != ',' && span != close))
            return mv_reject(error, _("“%.60s” does not have a rising range such as [01-04,07]"),
                             pattern);
        if (names->len + (last - first) >= MV_MAX_HOST_ENTRIES)
            return mv_reject(error, _("there are more than %d hosts"), MV_MAX_HOST_ENTRIES);
        for (guint64 number = first; number <= last; number++) {
            g_autofree char *name =
                g_strdup_printf("%.*s%0*" G_GUINT64_FORMAT "%s", (int)(open - pattern), pattern,
                                width, number, close + 1);
            if (!expand_pattern(name, names, error))
                return false;
        }
    }
    return true;
}

/* The length of the text before one of `marks` outside brackets. */
static size_t word_length(const char *text, const char *marks)
{
    bool in_brackets = false;
    size_t length = 0;

    for (; text[length] != '\0' && (in_brackets || strchr(marks, text[length]) == NULL); length++)
        in_brackets = text[length] == '[' || (in_brackets && text[length] != ']');
    return length;
}

bool mv_host_list_expand(const char *list, GPtrArray *names, GError **error)
{
    for (; *list != '\0'; list += strspn(list, ",")) {
        g_autofree char *pattern = g_strndup(list, word_length(list, ","));
        size_t n_brackets = 0;

        for (const char *c = pattern; *c != '\0'; c++)
            n_brackets += *c == '[';
        if (n_brackets > MAX_NAME_LENGTH)
            return mv_reject(error, _("“%.60s” is not a host name"), pattern);
        if (!expand_pattern(pattern, names, error))
            return false;
        list += strlen(pattern);
    }
    return true;
}

char *mv_host_key(const char *name)
{
    return g_ascii_strdown(name, g_hostname_is_ip_address(name) ? -1 : (gssize)strcspn(name, "."));
}

GPtrArray *mv_split_words(const char *text)
{
    static const char marks[] = " \t,;\"";
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

    while (*text != '\0') {
        g_autofree char *line = g_strndup(text, strcspn(text, "#\r\n"));
        GPtrArray *words = g_ptr_array_new();

        for (const char *word = line + strspn(line, marks); *word != '\0';
             word += strspn(word, marks)) {
            g_ptr_array_add(words, g_strndup(word, word_length(word, marks)));
            word += word_length(word, marks);
        }
        g_ptr_array_add(words, NULL);
        g_ptr_array_add(lines, g_ptr_array_free(words, FALSE));
        text += strcspn(text, "\r\n");
        text += g_str_has_prefix(text, "\r\n") ? 2 : *text != '\0';
    }
    return lines;
}

GPtrArray *mv_read_words(const char *path, GError **error)
{
    g_autofree char *text = mv_read_text(path, error);

    return text != NULL ? mv_split_words(text) : NULL;
}
