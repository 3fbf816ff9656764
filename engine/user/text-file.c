#include "text-file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FILE_BYTES = 64 << 20 };
enum { NO_BREAK_SPACE = 0xa0, ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };

/* The path may be a pipe, as in <(scontrol show hostnames), so its size is not known ahead. */
char *mv_read_text(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FILE *file = fopen(path, "re");
    int failure = file == NULL ? errno : 0;
    char bytes[65536];

    for (size_t n; failure == 0 && text->len < MAX_FILE_BYTES &&
                   (n = fread(bytes, 1, sizeof bytes, file)) > 0;)
        g_string_append_len(text, bytes, (gssize)n);
    if (file != NULL) {
        failure = ferror(file) ? errno : 0;
        fclose(file);
    }
    if (failure != 0)
        mv_reject(error, _("Cannot read %s (%s); check the file's name and permissions."), path,
                  g_strerror(failure));
    else if (strlen(text->str) < text->len)
        mv_reject(error, _("%s is not plain text; save it as UTF-8."), path);
    else if (text->len >= MAX_FILE_BYTES)
        mv_reject(error, _("%s is over the limit of %d MiB for a text file; choose another."), path,
                  MAX_FILE_BYTES >> 20);
    else
        return g_strdup(text->str + (g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0));
    return NULL;
}

char *mv_plain_line(const char *line, size_t length)
{
    g_autofree char *clean = mv_clean_text(line, (gssize)length);
    GString *plain = g_string_sized_new(length);

    for (const char *c = clean; *c != '\0'; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);

        if (letter != ZERO_WIDTH_SPACE && letter != BYTE_ORDER_MARK)
            g_string_append_unichar(plain, letter == NO_BREAK_SPACE ? ' ' : letter);
    }
    return g_string_free(plain, FALSE);
}
