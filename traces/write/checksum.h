/* The checksum of docs/trace-format.md. It finds accidents, not forgeries. */
#pragma once

#include "range.h"

/* Takes bytes in any number of pieces. Start from all zeros. */
typedef struct {
    uint64_t state;
    uint64_t n_bytes;
    uint64_t partial_word;
} MvChecksum;

void mv_checksum_add(MvChecksum *checksum, const void *bytes, size_t size);
uint64_t mv_checksum_finish(const MvChecksum *checksum);

uint64_t mv_checksum_bytes(const void *bytes, size_t size);
uint64_t mv_checksum_range(const MvMemory *memory, const MvRange *range);
