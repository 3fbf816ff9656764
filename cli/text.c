#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_WIDTH = 100 };

void mv_print_paragraph(int indent, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    glong column = 0;

    for (char **word = words; *word != NULL; word++) {
        glong length = g_utf8_strlen(*word, -1);

        if (column > 0 && column + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        printf("%*s%s", column == 0 ? indent : 1, "", *word);
        column += (column == 0 ? indent : 1) + length;
    }
    putchar('\n');
}

void mv_print_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line != NULL; line++)
        mv_print_paragraph(line > lines ? 2 : 0, *line);
}

/* printf's widths count bytes, which would misalign "µs". */
void mv_print_column(int width, const char *text)
{
    glong padding = abs(width) - g_utf8_strlen(text, -1);

    if (width < 0)
        fputs(text, stdout);
    while (padding-- > 0)
        putchar(' ');
    if (width >= 0)
        fputs(text, stdout);
}

void mv_print_table(const GPtrArray *cells, const char *alignments)
{
    size_t n_columns = strlen(alignments);
    g_autofree int *widths = g_new0(int, n_columns);

    for (guint i = 0; i < cells->len; i++)
        widths[i % n_columns] = MAX(widths[i % n_columns], (int)g_utf8_strlen(cells->pdata[i], -1));
    for (guint i = 0; i < cells->len; i++) {
        size_t column = i % n_columns;
        bool is_last = column + 1 == n_columns;

        if (!is_last || *(const char *)cells->pdata[i] != '\0') {
            fputs("  ", stdout);
            mv_print_column(alignments[column] == 'r' ? widths[column]
                            : is_last                 ? 0
                                                      : -widths[column],
                            cells->pdata[i]);
        }
        if (is_last)
            putchar('\n');
    }
}
