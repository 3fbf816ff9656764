#include "text.h"

#include <stdio.h>
#include <stdlib.h>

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
