#include "library-check.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "transport.h"

enum { EQUAL, CLOSE, DIFFERENT };

/* MPI asks for inout = in op inout. */
static void concatenate(void *in, void *inout, int *n,
                        MPI_Datatype *type) // NOLINT: MPI's signature
{
    int size = 0;

    MPI_Type_size(*type, &size);
    mv_op_function(MV_OP_CONCAT, MV_TYPE_STRING)(inout, in, inout, (size_t)*n, (size_t)size);
}

/* The v forms, for uneven blocks. */
static void call_uneven(const MvScenario *scenario, const MvMemory *memory, MPI_Datatype type)
{
    const void *input = mv_memory_buffer(memory, MV_INPUT);
    void *result = mv_memory_buffer(memory, MV_RESULT);
    const int *starts = (const int *)scenario->values.starts;
    int *counts = mv_allocate((size_t)scenario->n_ranks, sizeof *counts);
    int n_inputs = (int)memory->shape->size[MV_INPUT];

    for (int rank = 0; rank < scenario->n_ranks; rank++)
        counts[rank] = (int)mv_block_size(scenario, rank);
    if (scenario->algorithm->collective == MV_SCATTER)
        MPI_Scatterv(input, counts, starts, type, result, (int)memory->shape->size[MV_RESULT], type,
                     scenario->root, MPI_COMM_WORLD);
    else if (scenario->algorithm->collective == MV_GATHER)
        MPI_Gatherv(input, n_inputs, type, result, counts, starts, type, scenario->root,
                    MPI_COMM_WORLD);
    else
        MPI_Allgatherv(input, n_inputs, type, result, counts, starts, type, MPI_COMM_WORLD);
    free(counts);
}

static void call_library(const MvScenario *scenario, const MvMemory *memory, MPI_Datatype type,
                         MPI_Op op)
{
    const void *input = mv_memory_buffer(memory, MV_INPUT);
    void *result = mv_memory_buffer(memory, MV_RESULT);
    int count = (int)scenario->count;
    int root = scenario->root;

    if (scenario->values.starts != NULL) {
        call_uneven(scenario, memory, type);
        return;
    }
    switch (scenario->algorithm->collective) {
    case MV_BROADCAST:
        MPI_Bcast(result, count, type, root, MPI_COMM_WORLD);
        break;
    case MV_SCATTER:
        MPI_Scatter(input, count, type, result, count, type, root, MPI_COMM_WORLD);
        break;
    case MV_GATHER:
        MPI_Gather(input, count, type, result, count, type, root, MPI_COMM_WORLD);
        break;
    case MV_REDUCE:
        MPI_Reduce(input, result, count, type, op, root, MPI_COMM_WORLD);
        break;
    case MV_ALLREDUCE:
        MPI_Allreduce(input, result, count, type, op, MPI_COMM_WORLD);
        break;
    case MV_ALLGATHER:
        MPI_Allgather(input, count, type, result, count, type, MPI_COMM_WORLD);
        break;
    case MV_ALLTOALL:
        MPI_Alltoall(input, count, type, result, count, type, MPI_COMM_WORLD);
        break;
    case MV_REDUCE_SCATTER:
        MPI_Reduce_scatter_block(input, result, count, type, op, MPI_COMM_WORLD);
        break;
    case MV_SCAN:
        MPI_Scan(input, result, count, type, op, MPI_COMM_WORLD);
        break;
    case MV_EXSCAN:
        MPI_Exscan(input, result, count, type, op, MPI_COMM_WORLD);
        break;
    default:
        break;
    }
}

bool mv_has_mpi_call(const MvScenario *scenario)
{
    return scenario->algorithm->collective < MV_BARRIER;
}

static void follow_definition(const MvScenario *scenario, const MvMemory *memory, int rank)
{
    char *result = mv_memory_buffer(memory, MV_RESULT);

    for (uint32_t i = 0; i < memory->shape->size[MV_RESULT]; i++) {
        MvOrigin origin = scenario->collective->origin(scenario, rank, i);

        mv_values_fill(&scenario->values,
                       scenario->collective->shape(scenario, origin.first_rank).first_value +
                           origin.index,
                       1, result + i * memory->element_size);
    }
}

static void compute_expected(const MvScenario *scenario, const MvMemory *memory)
{
    const MPI_Op ops[MV_N_OPS] = {MPI_SUM,  MPI_PROD, MPI_MIN, MPI_MAX,  MPI_LAND,   MPI_LOR,
                                  MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_OP_NULL};
    MvType type = scenario->values.element.type;

    mv_values_load(&scenario->values, memory);
    if (type == MV_TYPE_STRING) {
        MPI_Datatype string = mv_element_datatype(memory->element_size);
        MPI_Op concat;

        MPI_Op_create(concatenate, false, &concat);
        call_library(scenario, memory, string, concat);
        MPI_Op_free(&concat);
        MPI_Type_free(&string);
    } else if (type == MV_TYPE_DOUBLE) {
        call_library(scenario, memory, MPI_DOUBLE, ops[scenario->op]);
    } else {
        /* Only unsigned overflow is defined, and it gives the same bits. */
        bool wraps = scenario->op == MV_OP_SUM || scenario->op == MV_OP_PROD;

        call_library(scenario, memory, wraps ? MPI_UINT64_T : MPI_INT64_T, ops[scenario->op]);
    }
}

/* Leaves in the result, for each element, the sum over its operands of |x|, or for a product that
 * of |log2 |x||, which tells whether some order of the factors could overflow or underflow. */
static void compute_magnitudes(const MvScenario *scenario, const MvMemory *memory)
{
    double *input = (void *)mv_memory_buffer(memory, MV_INPUT);

    mv_values_load(&scenario->values, memory);
    for (uint32_t i = 0; i < memory->shape->size[MV_INPUT]; i++)
        input[i] =
            fabs(scenario->op == MV_OP_PROD && input[i] != 0 ? log2(fabs(input[i])) : input[i]);
    call_library(scenario, memory, MPI_DOUBLE, MPI_SUM);
}

/* Each of p - 1 operations errs by at most half an epsilon, in both results. */
static bool within_rounding(const MvScenario *scenario, double ours, double theirs,
                            double magnitude)
{
    double relative = scenario->n_ranks * DBL_EPSILON;

    if (ours == theirs)
        return true;
    if (scenario->op == MV_OP_SUM)
        return isinf(magnitude) || fabs(ours - theirs) <= relative * magnitude;
    return scenario->op == MV_OP_PROD &&
           (magnitude >= -DBL_MIN_EXP || fabs(ours - theirs) <= relative * fabs(theirs));
}

static int compare_doubles(const MvPlan *plan, const MvMemory *expected)
{
    const double *ours = (void *)mv_memory_buffer(&plan->memory, MV_RESULT);
    const double *theirs = (void *)mv_memory_buffer(expected, MV_RESULT);
    MvMemory magnitudes = *expected;
    int verdict = CLOSE;

    magnitudes.base = mv_allocate(mv_shape_elements(expected->shape), sizeof(double));
    compute_magnitudes(plan->scenario, &magnitudes);

    const double *magnitude = (void *)mv_memory_buffer(&magnitudes, MV_RESULT);
    for (uint32_t i = 0; i < plan->shape.size[MV_RESULT]; i++)
        if (!within_rounding(plan->scenario, ours[i], theirs[i], magnitude[i]))
            verdict = DIFFERENT;
    free(magnitudes.base);
    return verdict;
}

static int worst_of_all(int verdict)
{
    MPI_Allreduce(MPI_IN_PLACE, &verdict, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return verdict;
}

const char *mv_check_against_library(const MvPlan *plan, int rank)
{
    static const char *const names[] = {"equal", "close", "different"};
    const MvScenario *scenario = plan->scenario;
    MvShape shape = plan->shape;
    size_t size = plan->memory.element_size;

    /* MPI_Exscan may write to the result buffer that rank 0 does not have. */
    shape.size[MV_SCRATCH] = scenario->count + 1;
    MvMemory expected = {mv_allocate(mv_shape_elements(&shape), size), &shape, size};
    if (mv_has_mpi_call(scenario))
        compute_expected(scenario, &expected);
    else
        follow_definition(scenario, &expected, rank);

    bool same =
        memcmp(mv_memory_buffer(&expected, MV_RESULT), mv_memory_buffer(&plan->memory, MV_RESULT),
               shape.size[MV_RESULT] * size) == 0;
    int verdict = worst_of_all(same ? EQUAL : DIFFERENT);
    if (verdict == DIFFERENT && mv_collective_reduces(scenario->collective) &&
        scenario->values.element.type == MV_TYPE_DOUBLE)
        verdict = worst_of_all(compare_doubles(plan, &expected));
    free(expected.base);
    return names[verdict];
}
