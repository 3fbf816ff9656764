#include "engine/check/checker/forbidden.h"

static void (*poison)(const void *start, size_t size);
static void (*unpoison)(const void *start, size_t size);
static void *(*find_poison)(const void *start, size_t size);

void mv_allow_forbidding(void)
{
    MV_FIND_IN_SANITIZER(poison, "poison_memory_region");
    MV_FIND_IN_SANITIZER(unpoison, "unpoison_memory_region");
    MV_FIND_IN_SANITIZER(find_poison, "region_is_poisoned");
}

void mv_forbid_memory(const void *start, size_t size, bool is_forbidden)
{
    if (poison != NULL)
        (is_forbidden ? poison : unpoison)(start, size);
}

const void *mv_find_forbidden(const void *start, size_t size)
{
    return find_poison != NULL ? find_poison(start, size) : NULL;
}
