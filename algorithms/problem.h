/* Errors for the code that has only libc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* One translated sentence that names a cause and its cure. */
typedef struct {
    char text[768];
} MvProblem;

/* Describes the problem and returns false, so that a caller can `return mv_refuse(...)`. */
bool mv_refuse(MvProblem *problem, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Like calloc, realloc and asprintf, but they end the program when memory runs out. */
void *mv_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *mv_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *mv_format(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));
