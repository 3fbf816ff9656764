/* The datatype, the operator and the values of a case. */
#pragma once

#include <mpi.h>

#include "engine/check/cases.h"

typedef struct {
    MvCase tried;
    bool reduces;
    int repeat;
    MvSumLabels labels;
    MPI_Datatype type;
    MPI_Op op;
    size_t extent;
} MvElements;

MvElements mv_elements(MvCollectiveId collective, const MvCase *tried, int repeat);

/* Writes element `index` of the inputs of some ranks, combined in rank order. It leaves a gap in
 * the element as it is. */
void mv_write_element(const MvElements *elements, MvOrigin origin, char *place);

/* The caller frees it. */
char *mv_describe_element(const MvElements *elements, const char *place);
