#include "engine/check/checker/elements.h"

#include <limits.h>
#include <string.h>

#include "algorithms/collectives.h"
#include "base/memory.h"

typedef struct {
    int first;
    int gap;
    int second;
} Gapped;

/* MPI asks for inout = in op inout. */
static void concatenate(void *in, void *inout, int *n,
                        MPI_Datatype *type) // NOLINT: MPI's signature
{
    mv_op_function(MV_OP_CONCAT, MV_TYPE_STRING)(inout, in, inout, (size_t)*n, MV_TEXT_WIDTH);
}

static void add_gapped(void *in, void *inout, int *n, MPI_Datatype *type) // NOLINT: the same
{
    const Gapped *left = in;

    for (Gapped *right = inout; right < (Gapped *)inout + *n; left++, right++) {
        right->first += left->first;
        right->second += left->second;
    }
}

MvElements mv_elements(MvCollectiveId collective, const MvCase *tried, int repeat)
{
    static bool is_made;
    static MPI_Datatype text, gapped;
    static MPI_Op concat, gapped_sum;

    if (!is_made) {
        MPI_Type_contiguous(MV_TEXT_WIDTH, MPI_CHAR, &text);
        MPI_Type_vector(2, 1, 2, MPI_INT, &gapped);
        MPI_Type_commit(&text);
        MPI_Type_commit(&gapped);
        MPI_Op_create(concatenate, false, &concat);
        MPI_Op_create(add_gapped, true, &gapped_sum);
        is_made = true;
    }

    const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, text, MPI_FLOAT, MPI_LONG, gapped};
    const size_t extents[] = {sizeof(int),   sizeof(double), MV_TEXT_WIDTH,
                              sizeof(float), sizeof(long),   sizeof(Gapped)};
    const MPI_Op ops[MV_N_OPS] = {[MV_OP_SUM] = tried->type == MV_CHECK_GAPS ? gapped_sum : MPI_SUM,
                                  [MV_OP_MIN] = MPI_MIN,
                                  [MV_OP_MAX] = MPI_MAX,
                                  [MV_OP_CONCAT] = concat};
    return (MvElements){*tried,
                        mv_collective_reduces(&mv_collectives[collective]),
                        repeat,
                        repeat == 0 ? mv_case_sum_labels(collective, tried) : (MvSumLabels){},
                        types[tried->type],
                        ops[tried->op],
                        extents[tried->type]};
}

/* A rank's place in the order of the values. For one element, the last rank has the maximum, and a
 * middle one the minimum. Further elements move them on. */
static int place_of(const MvElements *elements, int rank, uint32_t index)
{
    int n_ranks = elements->tried.n_ranks;

    if (elements->tried.op == MV_OP_MAX)
        rank = n_ranks - 1 - rank;
    if (elements->tried.op == MV_OP_MIN)
        rank += (n_ranks + 1) / 2;
    return (rank + elements->repeat + (int)(index % (uint32_t)n_ranks)) % n_ranks;
}

/* A maximum is negative, which catches code that starts from zero. No sum overflows its type. */
static int number_of(const MvElements *elements, int rank, uint32_t index)
{
    const MvCase *tried = &elements->tried;

    index %= tried->type == MV_CHECK_FLOAT ? 509 : 65521;
    if (!elements->reduces)
        return mv_label_of_copy(rank, index + (uint32_t)elements->repeat);
    if (elements->labels.base != 0)
        return mv_label_of_term(elements->labels, rank, index);
    return (1 + place_of(elements, rank, index) + tried->n_ranks * (int)index +
            100 * elements->repeat) *
           (tried->op == MV_OP_MAX ? -1 : 1);
}

static void write_text(const MvElements *elements, MvOrigin origin, char *place)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-";

    memset(place, 0, MV_TEXT_WIDTH);
    for (int rank = origin.first_rank; rank <= origin.last_rank; rank++)
        *place++ = letters[place_of(elements, rank, origin.index)];
    for (uint32_t rest = origin.index + 1; !elements->reduces && rest > 0; rest /= 26)
        *place++ = letters[rest % 26];
}

/* A sum of doubles is exact but does not fit a float, and a long does not fit an int. */
void mv_write_element(const MvElements *elements, MvOrigin origin, char *place)
{
    MvOp op = elements->tried.op;
    int n_terms = op == MV_OP_SUM ? origin.last_rank - origin.first_rank + 1 : 1;
    int number = number_of(elements, origin.first_rank, origin.index);

    for (int rank = origin.first_rank + 1; rank <= origin.last_rank; rank++) {
        int next = number_of(elements, rank, origin.index);

        number = op == MV_OP_SUM                        ? number + next
                 : (op == MV_OP_MIN) == (next < number) ? next
                                                        : number;
    }
    switch (elements->tried.type) {
    case MV_CHECK_DOUBLE:
        *(double *)(void *)place =
            number + n_terms * (op == MV_OP_SUM && elements->reduces ? 0.25 + 0x1p-24 : 0.25);
        break;
    case MV_CHECK_FLOAT:
        *(float *)(void *)place = (float)(number + n_terms * 0.25);
        break;
    case MV_CHECK_LONG:
        *(long *)(void *)place = number + n_terms * (LONG_MAX >> 30);
        break;
    case MV_CHECK_TEXT:
        write_text(elements, origin, place);
        break;
    case MV_CHECK_GAPS:
        ((Gapped *)(void *)place)->second = -number;
        [[fallthrough]];
    default:
        *(int *)(void *)place = number;
    }
}

char *mv_describe_element(const MvElements *elements, const char *place)
{
    const void *value = place;

    switch (elements->tried.type) {
    case MV_CHECK_INT:
        return mv_format("%d", *(const int *)value);
    case MV_CHECK_DOUBLE:
        return mv_format("%.15g", *(const double *)value);
    case MV_CHECK_FLOAT:
        return mv_format("%.9g", (double)*(const float *)value);
    case MV_CHECK_LONG:
        return mv_format("%ld", *(const long *)value);
    case MV_CHECK_GAPS:
        return mv_format("(%d, %d)", ((const Gapped *)value)->first,
                         ((const Gapped *)value)->second);
    default:
        break;
    }

    char *text = mv_format("%.*s", MV_TEXT_WIDTH, *place != '\0' ? place : "\"\"");
    for (char *c = text; *c != '\0'; c++)
        if (*c <= ' ' || *c >= 127)
            *c = '?';
    return text;
}
