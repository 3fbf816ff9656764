#include "problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "i18n.h"

bool mv_refuse(MvProblem *problem, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

static void *or_exit(void *memory)
{
    if (memory == NULL) {
        fprintf(stderr, "%s\n", _("Out of memory; choose fewer ranks or a smaller count."));
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *mv_allocate(size_t count, size_t size)
{
    return or_exit(calloc(count > 0 ? count : 1, size));
}

void *mv_resize(void *memory, size_t count, size_t size)
{
    return or_exit(realloc(memory, (count > 0 ? count : 1) * size));
}

char *mv_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length >= 0 ? text : NULL);
}
