/* Memory that AddressSanitizer keeps the student's code from. Without the sanitizer there is none.
 */
#pragma once

#include <dlfcn.h>
#include <stddef.h>

#define MV_FIND_IN_SANITIZER(function, name)                                                       \
    (*(void **)&(function) = dlsym(RTLD_DEFAULT, "__asan_" name))

void mv_allow_forbidding(void);
void mv_forbid_memory(const void *start, size_t size, bool is_forbidden);

/* The first byte that must not be touched, or NULL. */
const void *mv_find_forbidden(const void *start, size_t size);
