/* Catches what AddressSanitizer finds, and words it. Without the sanitizer, nothing is found. */
#pragma once

#include <stddef.h>

void mv_catch_memory_errors(void);

/* Marks memory that the student's code must not touch, or lifts that mark. */
void mv_forbid_memory(const void *start, size_t size, bool is_forbidden);

/* The first byte that must not be touched, or NULL. */
const void *mv_find_forbidden(const void *start, size_t size);

/* For memory that the library is about to use. It gives the case up if that must not be touched. */
void mv_check_memory(const void *start, size_t size, bool writes);
