/* The inputs of a check. Each value shows which element it is, and whose inputs it holds. So a
 * picture can follow the data of code that it knows nothing about. */
#pragma once

#include <stdint.h>

/* With uneven blocks, some are empty. */
static inline uint32_t mv_uneven_count(uint32_t count, int rank)
{
    return count * (uint32_t)((rank + 1) % 3);
}

/* The bytes of a buffer that nothing has written. They differ from rank to rank, so that what a
 * rank passes on unfilled is not taken for untouched. */
static inline char mv_unwritten_byte(int rank)
{
    return (char)(0x81 + rank);
}

static inline int mv_unwritten_int(int rank)
{
    return (int)((unsigned char)mv_unwritten_byte(rank) * 0x01010101U);
}

/* For data that is only moved: 302 is the third element of rank 2. */
enum { MV_LABEL_STEP = 100 };

static inline int mv_label_of_copy(int rank, uint32_t index)
{
    return MV_LABEL_STEP * ((int)index + 1) + rank;
}

/* For sums, each rank has a digit: 1 + 100 = 101 holds ranks 0 and 2. What lies above the digits
 * gives the element. Binary digits carry when a rank is added twice, so such labels also count the
 * inputs in them. */
typedef struct {
    int base; /* 0 if an int is too small for the labels */
    int64_t above;
} MvSumLabels;

enum { MV_LABEL_TALLY = 32 };

static inline MvSumLabels mv_sum_labels(int n_ranks, uint64_t n_elements)
{
    int64_t power = 1;

    if (n_ranks < 1 || n_ranks >= MV_LABEL_TALLY || n_elements == 0 || n_elements > MV_LABEL_STEP)
        return (MvSumLabels){};
    for (int rank = 0; rank < n_ranks && power <= INT32_MAX; rank++)
        power *= 10;
    if (power * (n_ranks * ((int64_t)n_elements - 1) + 1) <= INT32_MAX)
        return (MvSumLabels){10, power};
    power = INT64_C(1) << n_ranks;
    if (power * (n_ranks * (MV_LABEL_TALLY * ((int64_t)n_elements - 1) + 1) + 1) <= INT32_MAX)
        return (MvSumLabels){2, power};
    return (MvSumLabels){};
}

static inline int mv_label_of_term(MvSumLabels labels, int rank, uint32_t index)
{
    int64_t digit = 1;

    while (rank-- > 0)
        digit *= labels.base;
    return (int)(digit + labels.above * (labels.base == 2 ? MV_LABEL_TALLY * index + 1 : index));
}
