#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "i18n.h"

typedef union {
    int integer;
    double real;
    char text[MV_TEXT_WIDTH];
} Value;

/* MPI asks for inout = in op inout. */
static void concatenate(void *in, void *inout, int *n,
                        MPI_Datatype *type) // NOLINT: MPI's signature
{
    mv_op_function(MV_OP_CONCAT, MV_TYPE_STRING)(inout, in, inout, (size_t)*n, MV_TEXT_WIDTH);
}

static void choose_type(MvTrial *trial)
{
    static bool is_made;
    static MPI_Datatype text;
    static MPI_Op concat;
    const MPI_Op ops[] = {[MV_OP_SUM] = MPI_SUM, [MV_OP_MIN] = MPI_MIN, [MV_OP_MAX] = MPI_MAX};
    const size_t sizes[] = {sizeof(int), sizeof(double), MV_TEXT_WIDTH};
    MvCheckType type = trial->tried.type;

    if (!is_made) {
        MPI_Type_contiguous(MV_TEXT_WIDTH, MPI_CHAR, &text);
        MPI_Type_commit(&text);
        MPI_Op_create(concatenate, false, &concat);
        is_made = true;
    }
    trial->type = type == MV_CHECK_TEXT ? text : type == MV_CHECK_INT ? MPI_INT : MPI_DOUBLE;
    trial->op = type == MV_CHECK_TEXT ? concat : ops[trial->tried.op];
    trial->element_size = sizes[type];
}

/* No two numbers of a case are equal, and the largest is not always the last rank's. */
static Value input_of(const MvTrial *trial, int rank, uint32_t index)
{
    int n_ranks = trial->tried.n_ranks;
    int place = (rank + (int)(index % (uint32_t)n_ranks)) % n_ranks;
    int number = 1 + place + n_ranks * (int)index;
    Value value;

    memset(&value, 0, sizeof value);
    if (trial->tried.type == MV_CHECK_INT)
        value.integer = number;
    else if (trial->tried.type == MV_CHECK_DOUBLE)
        value.real = number + 0.25;
    else
        *value.text = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-"[place];
    return value;
}

/* It differs from rank to rank, so that what a rank passes on unfilled is not taken for untouched.
 */
static char poison_of(const MvTrial *trial)
{
    return (char)(0x81 + trial->rank);
}

static MvGuarded new_guarded(const MvTrial *trial, uint32_t count)
{
    size_t guard =
        1024 + 2 * (size_t)trial->tried.n_ranks * trial->tried.count * trial->element_size;
    size_t size = count * trial->element_size;
    char *memory = mv_resize(NULL, 2 * guard + size, 1);

    memset(memory, poison_of(trial), 2 * guard + size);
    return (MvGuarded){memory, memory + guard, size, guard};
}

void mv_trial_init(MvTrial *trial, const MvCheckScope *scope, const MvCase *tried, int rank)
{
    *trial = (MvTrial){.tried = *tried,
                       .scenario = {.collective = &mv_collectives[scope->collective],
                                    .n_ranks = tried->n_ranks,
                                    .root = tried->root,
                                    .count = tried->count,
                                    .values.starts = scope->uneven ? trial->starts : NULL},
                       .rank = rank};
    for (int other = 0; other < tried->n_ranks; other++) {
        trial->counts[other] = (int)mv_case_count(scope, tried, other);
        trial->starts[other + 1] = trial->starts[other] + (uint32_t)trial->counts[other];
    }
    choose_type(trial);
    trial->shape = trial->scenario.collective->shape(&trial->scenario, rank);

    /* MPI_Exscan leaves rank 0's result undefined, so that may be written. */
    trial->input = new_guarded(trial, trial->shape.size[MV_INPUT]);
    trial->result = new_guarded(
        trial, scope->collective == MV_EXSCAN ? tried->count : trial->shape.size[MV_RESULT]);

    const MvGuarded *filled =
        trial->shape.start_buffer == MV_INPUT ? &trial->input : &trial->result;
    for (uint32_t i = 0; i < trial->shape.size[trial->shape.start_buffer]; i++) {
        Value value = input_of(trial, rank, i);

        memcpy(filled->start + i * trial->element_size, &value, trial->element_size);
    }
}

void mv_trial_clear(MvTrial *trial)
{
    free(trial->input.memory);
    free(trial->result.memory);
}

static bool is_untouched(const MvTrial *trial, const char *start, size_t size)
{
    return size == 0 || (*start == poison_of(trial) && memcmp(start, start + 1, size - 1) == 0);
}

static bool check_guards(const MvTrial *trial, const MvGuarded *buffer, bool is_input,
                         MvProblem *problem)
{
    const char *name = is_input ? _("send buffer")
                       : trial->scenario.collective == &mv_collectives[MV_BROADCAST]
                           ? _("buffer")
                           : _("receive buffer");

    if (!is_untouched(trial, buffer->memory, buffer->guard))
        return mv_refuse(problem, _("rank %d wrote before the start of its %s."), trial->rank,
                         name);
    if (is_untouched(trial, buffer->start + buffer->size, buffer->guard))
        return true;
    if (buffer->size == 0 && trial->tried.root >= 0 && trial->tried.root != trial->rank &&
        trial->tried.count > 0)
        return mv_refuse(problem, _("rank %d wrote to its %s, which has no room on this rank."),
                         trial->rank, name);
    return mv_refuse(problem, _("rank %d wrote past the end of its %s."), trial->rank, name);
}

/* The library's own operator does the arithmetic, in rank order. */
static Value expected_at(const MvTrial *trial, uint32_t element)
{
    MvOrigin origin = trial->scenario.collective->origin(&trial->scenario, trial->rank, element);
    Value expected = input_of(trial, origin.last_rank, origin.index);

    for (int rank = origin.last_rank - 1; rank >= origin.first_rank; rank--) {
        Value left = input_of(trial, rank, origin.index);

        MPI_Reduce_local(&left, &expected, 1, trial->type, trial->op);
    }
    return expected;
}

static char *text_of(const MvTrial *trial, const char *element)
{
    Value value;

    memcpy(&value, element, trial->element_size);
    if (trial->tried.type == MV_CHECK_INT)
        return mv_format("%d", value.integer);
    if (trial->tried.type == MV_CHECK_DOUBLE)
        return mv_format("%.12g", value.real);
    for (char *c = value.text; c < value.text + MV_TEXT_WIDTH && *c != '\0'; c++)
        if (*c <= ' ' || *c >= 127)
            *c = '?';
    return mv_format("%.*s", MV_TEXT_WIDTH, *value.text != '\0' ? value.text : "\"\"");
}

static MvFault describe_wrong(const MvTrial *trial, uint32_t element, const Value *expected,
                              MvProblem *problem)
{
    const char *found = trial->result.start + element * trial->element_size;
    char *held = text_of(trial, found);
    char *wanted = text_of(trial, (const char *)expected);
    bool is_missing = is_untouched(trial, found, trial->element_size);

    if (is_untouched(trial, trial->result.start, trial->result.size))
        mv_refuse(problem, _("rank %d never received the data."), trial->rank);
    else if (is_missing)
        mv_refuse(problem, _("rank %d never received element %u of its result."), trial->rank,
                  element);
    else if (trial->shape.size[MV_RESULT] == 1)
        mv_refuse(problem, _("rank %d holds %s, expected %s."), trial->rank, held, wanted);
    else
        mv_refuse(problem, _("rank %d holds %s, expected %s, at element %u."), trial->rank, held,
                  wanted, element);
    free(held);
    free(wanted);
    return is_missing ? MV_FAULT_NO_DATA : MV_FAULT_VALUE;
}

MvFault mv_trial_judge(const MvTrial *trial, MvProblem *problem)
{
    size_t size = trial->element_size;

    if (!check_guards(trial, &trial->result, false, problem) ||
        !check_guards(trial, &trial->input, true, problem))
        return MV_FAULT_OVERFLOW;
    for (uint32_t i = 0; i < trial->shape.size[MV_INPUT]; i++) {
        Value original = input_of(trial, trial->rank, i);

        if (memcmp(trial->input.start + i * size, &original, size) != 0) {
            mv_refuse(problem, _("rank %d changed its send buffer, which belongs to the caller."),
                      trial->rank);
            return MV_FAULT_INPUT;
        }
    }
    for (uint32_t i = 0; i < trial->shape.size[MV_RESULT]; i++) {
        Value expected = expected_at(trial, i);

        if (memcmp(trial->result.start + i * size, &expected, size) != 0)
            return describe_wrong(trial, i, &expected, problem);
    }
    return MV_FAULT_NONE;
}
