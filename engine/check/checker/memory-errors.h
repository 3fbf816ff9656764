/* Catches what AddressSanitizer finds, and words it. Without the sanitizer, nothing is found. */
#pragma once

#include <stddef.h>

void mv_catch_memory_errors(void);

void mv_notice_in_place(void);

/* For memory that the library is about to use. It gives the case up if that must not be touched. */
void mv_check_memory(const void *start, size_t size, bool writes);

/* A receive may offer more room than there is, as long as its message fits. This returns how much
 * there is. If MPI then finds a message too long, that message would have run past the end. */
size_t mv_limit_receive(const void *start, size_t size);
void mv_notice_end_of_room(void);
