#include "engine/check/checker/trial.h"

#include <stdlib.h>
#include <string.h>

#include "algorithms/collectives.h"
#include "base/i18n.h"
#include "base/memory.h"
#include "engine/check/checker/forbidden.h"
#include "engine/check/checker/notice.h"

enum { MIN_GUARD = 1024, MAX_GUARD = 1 << 16 };

static void forbid_guards(const MvGuarded *buffer, bool is_forbidden)
{
    mv_forbid_memory(buffer->memory, buffer->guard, is_forbidden);
    mv_forbid_memory(buffer->start + buffer->size, buffer->guard, is_forbidden);
}

static MvGuarded new_guarded(const MvTrial *trial, uint32_t count)
{
    size_t all = (size_t)trial->tried.n_ranks * trial->tried.count * trial->extent;
    size_t guard = MIN_GUARD * (1 + (all < MAX_GUARD ? all : MAX_GUARD) * 2 / MIN_GUARD);
    size_t size = count * trial->extent;
    char *memory = mv_resize(NULL, 2 * guard + size, 1);
    MvGuarded buffer = {memory, memory + guard, size, guard};

    memset(memory, mv_unwritten_byte(trial->rank), 2 * guard + size);
    forbid_guards(&buffer, true);
    return buffer;
}

static char *element_at(const MvTrial *trial, MvBuffer buffer, uint32_t index)
{
    int block = 0;

    if ((int)buffer == trial->uneven_buffer) {
        while (index >= trial->starts[block + 1])
            block++;
        index = index - trial->starts[block] + (uint32_t)trial->displacements[block];
    }
    return (buffer == MV_INPUT ? trial->input : trial->result).start + index * trial->extent;
}

/* Returns the elements of all gaps. There is one after each scattered block. */
static uint32_t lay_blocks_out(MvTrial *trial, bool uneven)
{
    const MvCase *tried = &trial->tried;
    bool is_scattered = tried->variant == MV_VARIANT_SCATTERED;
    int n = tried->n_ranks;

    for (int rank = 0; rank < n; rank++) {
        trial->counts[rank] = (int)mv_case_count(uneven, tried, rank);
        trial->starts[rank + 1] = trial->starts[rank] + (uint32_t)trial->counts[rank];
    }
    for (int rank = 0; rank < n; rank++)
        trial->displacements[rank] =
            is_scattered ? (int)(trial->starts[n] - trial->starts[rank + 1]) + n - 1 - rank
                         : (int)trial->starts[rank];
    trial->uneven_buffer = !is_scattered || (tried->root >= 0 && tried->root != trial->rank) ? -1
                           : trial->collective == MV_SCATTER ? MV_INPUT
                                                             : MV_RESULT;
    return (uint32_t)n;
}

/* In place, a scatter's root keeps its block in the send buffer. Any other input lies in the
 * receive buffer. */
static bool has_input_in_result(const MvTrial *trial)
{
    return trial->shape.start_buffer == MV_RESULT ||
           (trial->is_in_place && trial->collective != MV_SCATTER);
}

static bool has_result(const MvTrial *trial)
{
    return !trial->is_in_place || trial->collective != MV_SCATTER;
}

static void write_input(const MvTrial *trial)
{
    bool gathers = trial->collective == MV_GATHER || trial->collective == MV_ALLGATHER;
    uint32_t first = trial->is_in_place && gathers ? trial->starts[trial->rank] : 0;
    MvBuffer buffer = has_input_in_result(trial) ? MV_RESULT : MV_INPUT;

    memset(trial->input.start, mv_unwritten_byte(trial->rank) ^ 1, trial->input.size);
    for (uint32_t i = 0; i < trial->shape.size[trial->shape.start_buffer]; i++)
        mv_write_element(&trial->elements, (MvOrigin){trial->rank, trial->rank, i},
                         element_at(trial, buffer, first + i));
}

void mv_trial_init(MvTrial *trial, MvCollectiveId collective, bool uneven, const MvCase *tried,
                   int rank, int repeat)
{
    *trial = (MvTrial){.tried = *tried,
                       .collective = collective,
                       .scenario = {.collective = &mv_collectives[collective],
                                    .n_ranks = tried->n_ranks,
                                    .root = tried->root,
                                    .count = tried->count,
                                    .values.starts = uneven ? trial->starts : NULL},
                       .elements = mv_elements(collective, tried, repeat),
                       .rank = rank,
                       .is_in_place = tried->in_place && (tried->root < 0 || tried->root == rank)};
    trial->extent = trial->elements.extent;

    uint32_t gaps = lay_blocks_out(trial, uneven);
    trial->shape = trial->scenario.collective->shape(&trial->scenario, rank);

    uint32_t n_inputs = trial->shape.size[MV_INPUT];
    uint32_t n_results = trial->shape.size[MV_RESULT];

    /* MPI_Exscan leaves rank 0's result undefined, so that may be written. */
    if (n_results < n_inputs && (collective == MV_EXSCAN || has_input_in_result(trial)))
        n_results = n_inputs;
    trial->input = new_guarded(trial, n_inputs + (trial->uneven_buffer == MV_INPUT ? gaps : 0));
    trial->result = new_guarded(trial, n_results + (trial->uneven_buffer == MV_RESULT ? gaps : 0));
    write_input(trial);
}

MvModuleCall mv_trial_call(MvTrial *trial, MPI_Comm comm)
{
    const MvCase *tried = &trial->tried;
    bool is_terse = tried->variant == MV_VARIANT_TERSE && trial->rank != tried->root;
    bool has_input = !trial->is_in_place || trial->collective == MV_SCATTER;

    int count = trial->counts[trial->rank];
    MvModuleCall call = {.input = has_input ? trial->input.start : MPI_IN_PLACE,
                         .result = has_result(trial) ? trial->result.start : MPI_IN_PLACE,
                         .input_bytes = has_input ? trial->input.size : 0,
                         .result_bytes = has_result(trial) ? trial->result.size : 0,
                         .count = count,
                         .type = trial->elements.type,
                         .counts = is_terse ? NULL : trial->counts,
                         .starts = is_terse ? NULL : trial->displacements,
                         .op = trial->elements.op,
                         .root = tried->root,
                         .comm = comm};
    bool lacks_send = is_terse && trial->collective == MV_SCATTER;
    bool lacks_receive = is_terse && trial->collective == MV_GATHER;

    call.send_count = lacks_send ? 0 : count;
    call.send_type = lacks_send ? MPI_DATATYPE_NULL : call.type;
    call.receive_count = lacks_receive ? 0 : count;
    call.receive_type = lacks_receive ? MPI_DATATYPE_NULL : call.type;
    return call;
}

void mv_trial_lift_guards(const MvTrial *trial)
{
    forbid_guards(&trial->input, false);
    forbid_guards(&trial->result, false);
}

void mv_trial_clear(MvTrial *trial)
{
    free(trial->input.memory);
    free(trial->result.memory);
}

static void notice_overflow(const MvTrial *trial, const MvGuarded *buffer, bool is_before,
                            bool writes)
{
    const MvCase *tried = &trial->tried;
    bool has_no_room =
        buffer->size == 0 && tried->root >= 0 && tried->root != trial->rank && tried->count > 0;

    mv_notice(MV_FAULT_OVERFLOW, NULL,
              is_before ? (writes ? _("rank %d wrote before the start of its %s.")
                                  : _("rank %d read before the start of its %s."))
              : has_no_room
                  ? (writes ? _("rank %d wrote to its %s, which has no room on this rank.")
                            : _("rank %d read its %s, which has no data on this rank."))
              : writes ? _("rank %d wrote past the end of its %s.")
                       : _("rank %d read past the end of its %s."),
              trial->rank,
              buffer == &trial->input             ? _("send buffer")
              : trial->collective == MV_BROADCAST ? _("buffer")
                                                  : _("receive buffer"));
}

static bool notice_access(const MvTrial *trial, const MvGuarded *buffer, const char *address,
                          bool writes)
{
    const char *end = buffer->start + buffer->size;
    bool is_before = address >= buffer->memory && address < buffer->start;
    bool is_after = address >= end && address < end + buffer->guard;

    if (is_before || is_after)
        notice_overflow(trial, buffer, is_before, writes);
    return is_before || is_after;
}

bool mv_trial_notice_access(const MvTrial *trial, const char *address, bool writes)
{
    return notice_access(trial, &trial->input, address, writes) ||
           notice_access(trial, &trial->result, address, writes);
}

static bool is_untouched(const MvTrial *trial, const char *start, size_t size)
{
    return size == 0 ||
           (*start == mv_unwritten_byte(trial->rank) && memcmp(start, start + 1, size - 1) == 0);
}

static void judge_guards(const MvTrial *trial, const MvGuarded *buffer)
{
    if (!is_untouched(trial, buffer->memory, buffer->guard))
        notice_overflow(trial, buffer, true, true);
    if (!is_untouched(trial, buffer->start + buffer->size, buffer->guard))
        notice_overflow(trial, buffer, false, true);
}

static void notice_wrong(const MvTrial *trial, uint32_t element, const char *expected)
{
    const char *found = element_at(trial, MV_RESULT, element);
    char *held = mv_describe_element(&trial->elements, found);
    char *wanted = mv_describe_element(&trial->elements, expected);
    bool looks_right = strcmp(held, wanted) == 0;
    int rank = trial->rank;

    if (is_untouched(trial, trial->result.start, trial->result.size))
        mv_notice(MV_FAULT_NO_DATA, NULL, _("rank %d never received the data."), rank);
    else if (is_untouched(trial, found, trial->extent))
        mv_notice(MV_FAULT_NO_DATA, NULL, _("rank %d never received element %u of its result."),
                  rank, element);
    else if (looks_right && trial->tried.type == MV_CHECK_GAPS)
        mv_notice(MV_FAULT_VALUE, NULL,
                  _("rank %d wrote into the gap of element %u, which belongs to the caller."), rank,
                  element);
    else if (looks_right)
        mv_notice(MV_FAULT_VALUE, NULL,
                  _("rank %d holds only the first bytes of element %u, which has %zu."), rank,
                  element, trial->extent);
    else if (trial->shape.size[MV_RESULT] == 1)
        mv_notice(MV_FAULT_VALUE, NULL, _("rank %d holds %s, expected %s."), rank, held, wanted);
    else
        mv_notice(MV_FAULT_VALUE, NULL, _("rank %d holds %s, expected %s, at element %u."), rank,
                  held, wanted, element);
    free(held);
    free(wanted);
}

/* The gaps of an input hold other bytes than those of a result, so a copy of them shows. */
static bool holds(const MvTrial *trial, MvBuffer buffer, uint32_t index, MvOrigin origin,
                  char *expected)
{
    const char *found = element_at(trial, buffer, index);
    bool is_same = true;

    if (trial->tried.type == MV_CHECK_GAPS)
        memset(expected, mv_unwritten_byte(trial->rank) ^ (buffer == MV_INPUT), trial->extent);
    mv_write_element(&trial->elements, origin, expected);
    for (size_t i = 0; i < trial->extent; i++)
        is_same &= found[i] == expected[i];
    return is_same;
}

static void judge_values(const MvTrial *trial)
{
    alignas(double) char expected[MV_TEXT_WIDTH];

    for (uint32_t i = 0; !has_input_in_result(trial) && i < trial->shape.size[MV_INPUT]; i++) {
        if (!holds(trial, MV_INPUT, i, (MvOrigin){trial->rank, trial->rank, i}, expected)) {
            mv_notice(MV_FAULT_INPUT, NULL,
                      _("rank %d changed its send buffer, which belongs to the caller."),
                      trial->rank);
            return;
        }
    }
    for (uint32_t i = 0; has_result(trial) && i < trial->shape.size[MV_RESULT]; i++) {
        MvOrigin origin = trial->scenario.collective->origin(&trial->scenario, trial->rank, i);

        if (!holds(trial, MV_RESULT, i, origin, expected)) {
            notice_wrong(trial, i, expected);
            return;
        }
    }
}

void mv_trial_judge(const MvTrial *trial)
{
    judge_guards(trial, &trial->result);
    judge_guards(trial, &trial->input);
    judge_values(trial);
    for (int rank = 0; trial->uneven_buffer == MV_RESULT && rank < trial->tried.n_ranks; rank++) {
        size_t gap = (size_t)trial->displacements[rank] + (size_t)trial->counts[rank];

        if (!is_untouched(trial, trial->result.start + gap * trial->extent, trial->extent))
            mv_notice(MV_FAULT_OVERFLOW, NULL,
                      _("rank %d wrote between the blocks of its receive buffer."), trial->rank);
    }
    if (trial->code != MPI_SUCCESS)
        mv_notice(MV_FAULT_RETURN_CODE, NULL,
                  _("rank %d returned the error code %d. A call that has worked must return "
                    "MPI_SUCCESS."),
                  trial->rank, trial->code);
}

uint32_t mv_trial_note_result(const MvTrial *trial, int *first_elements)
{
    MvBuffer buffer = has_result(trial) ? MV_RESULT : MV_INPUT;
    uint32_t first = has_result(trial) ? 0 : trial->starts[trial->rank];

    for (uint32_t i = 0; trial->tried.type == MV_CHECK_INT && i < trial->shape.size[MV_RESULT] &&
                         i < MV_RECORDED_ELEMENTS;
         i++)
        first_elements[i] = *(const int *)(const void *)element_at(trial, buffer, first + i);
    return trial->shape.size[MV_RESULT];
}
