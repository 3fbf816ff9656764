/* A blocking call becomes a non-blocking one and a polling loop. So the checker can tell when ranks
 * are stuck, take them out of the call, and decide which send goes next. */
#include "engine/check/checker/referee.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/i18n.h"
#include "base/memory.h"
#include "engine/check/checker/checker.h"
#include "engine/check/checker/memory-errors.h"
#include "engine/check/checker/notice.h"
#include "engine/check/checker/pace.h"
#include "engine/check/checker/pending.h"
#include "engine/record/words.h"

/* The arguments of a send or a receive. A request or a status follows. */
enum { BUFFER, COUNT, TYPE, PEER, TAG, COMM, LAST };

static int n_open_requests;
static bool has_unseen_requests;
static unsigned shuffle;

void mv_referee_begin_case(void)
{
    mv_checker.end_of_room = NULL;
    n_open_requests = 0;
    has_unseen_requests = false;
    shuffle = (unsigned)(mv_checker.entry->tried.seed * MV_MAX_CHECKED_RANKS + mv_checker.rank);
}

bool mv_referee_is_tidy(void)
{
    return n_open_requests == 0 && !has_unseen_requests;
}

static bool is_unbuffered(void)
{
    return mv_checker.entry->tried.variant == MV_VARIANT_UNBUFFERED;
}

static void wait_for_turn(void)
{
    const MvCase *tried = &mv_checker.entry->tried;
    MvCaseVariant variant =
        tried->variant < MV_VARIANT_RISING ? mv_checker.board->usual_order : tried->variant;
    uint32_t rank = (uint32_t)mv_checker.rank;

    if (variant == MV_VARIANT_RISING || variant == MV_VARIANT_REPEATED)
        mv_pace_take_turn(MV_MAX_CHECKED_RANKS - rank);
    else if (variant == MV_VARIANT_FALLING)
        mv_pace_take_turn(1 + rank);
    else if (variant == MV_VARIANT_SHUFFLED)
        mv_pace_take_turn((uint32_t)rand_r(&shuffle) % 1024 * MV_MAX_CHECKED_RANKS + 1 + rank);
}

/* 0 if the data has gaps, or if MPI will refuse it. */
static size_t solid_size(MvData data)
{
    MPI_Aint start = 0;
    MPI_Aint extent = 0;
    MPI_Aint true_start = 0;
    MPI_Aint true_extent = 0;
    int size = 0;

    if (data.count <= 0 || data.type == MPI_DATATYPE_NULL || data.start == NULL)
        return 0;
    PMPI_Type_size(data.type, &size);
    PMPI_Type_get_extent(data.type, &start, &extent);
    PMPI_Type_get_true_extent(data.type, &true_start, &true_extent);
    return true_start == 0 && extent == size && true_extent == size
               ? (size_t)data.count * (size_t)size
               : 0;
}

static void check_data(MvData data, bool writes)
{
    mv_check_memory(data.start, solid_size(data), writes);
}

/* The sanitizer cannot see what the library writes to an array of requests or statuses. */
static void check_requests(const MPI_Request *requests, int n)
{
    if (requests != NULL && n > 0)
        mv_check_memory(requests, (size_t)n * sizeof(MPI_Request), true);
}

static void check_statuses(const MPI_Status *statuses, int n, const MPI_Status *ignored)
{
    if (statuses != ignored && n > 0)
        mv_check_memory(statuses, (size_t)n * sizeof(MPI_Status), true);
}

/* Waiting */

static int wait_for(int result, MPI_Request *request, MPI_Status *status)
{
    int is_done = 0;

    mv_pace_move();
    while (result == MPI_SUCCESS && !mv_checker.must_give_up &&
           (result = PMPI_Test(request, &is_done, status)) == MPI_SUCCESS && !is_done)
        mv_pace_idle();
    return result;
}

/* One poll for what a wait or a probe waits for. */
static int poll_once(const MvIntercepted *call, int *is_done)
{
    void *const *at = (void *const *)call->words;
    int result = MPI_SUCCESS;

    switch (call->symbol->function) {
    case MV_MPI_Wait:
        return PMPI_Test(at[0], is_done, at[1]);
    case MV_MPI_Waitall:
        return PMPI_Testall(mv_int(call, 0), at[1], is_done, at[2]);
    case MV_MPI_Waitany:
        return PMPI_Testany(mv_int(call, 0), at[1], at[2], is_done, at[3]);
    case MV_MPI_Waitsome:
        result = PMPI_Testsome(mv_int(call, 0), at[1], at[2], at[3], at[4]);
        *is_done = result == MPI_SUCCESS && *(int *)at[2] != 0;
        return result;
    case MV_MPI_Probe:
        return PMPI_Iprobe(mv_int(call, 0), mv_int(call, 1), MV_WORD(MPI_Comm, call, 2), is_done,
                           at[3]);
    default:
        return PMPI_Improbe(mv_int(call, 0), mv_int(call, 1), MV_WORD(MPI_Comm, call, 2), is_done,
                            at[3], at[4]);
    }
}

static int poll_until_done(const MvIntercepted *call)
{
    int is_done = 0;
    int result = MPI_SUCCESS;

    while ((result = poll_once(call, &is_done)) == MPI_SUCCESS && !is_done &&
           !mv_checker.must_give_up)
        mv_pace_idle();
    mv_pace_move();
    return result;
}

static void note_polling(void)
{
    mv_checker.entry->polls = true;
    mv_checker.entry->has_choice = true;
}

/* A wait or a test. The requests that it completes become null. */
static int complete(const MvIntercepted *call, int n, const MPI_Request *requests)
{
    bool tests = call->symbol->manner == MV_POLLS;
    int n_before = n_open_requests;

    n = requests != NULL && n > 0 ? n : 0;
    check_requests(requests, n);

    MPI_Request *before = mv_allocate((size_t)n + 1, sizeof(MPI_Request));
    for (int i = 0; i < n; i++)
        before[i] = requests[i];

    int result = tests ? mv_pass_to_library(call) : poll_until_done(call);
    for (int i = 0; i < n; i++) {
        if (before[i] != MPI_REQUEST_NULL && requests[i] == MPI_REQUEST_NULL) {
            n_open_requests--;
            mv_pending_end(before[i]);
        }
    }
    free(before);
    if (tests) {
        note_polling();
        (n_open_requests < n_before ? mv_pace_move : mv_pace_idle)();
    }
    return result;
}

/* Sending and receiving */

/* `place` is that of the peer, which the tag follows. */
static int start_send(const MvIntercepted *call, MvData data, int place, MPI_Comm comm,
                      MPI_Request *request)
{
    MvFunction function = call->symbol->function;
    bool is_ready = function == MV_MPI_Rsend || function == MV_MPI_Irsend;
    bool waits = is_unbuffered() || function == MV_MPI_Ssend || function == MV_MPI_Issend;

    if (mv_int(call, place) != MPI_PROC_NULL)
        check_data(data, false);
    wait_for_turn();
    mv_checker.entry->n_unreceived += mv_int(call, place) != MPI_PROC_NULL;
    return (waits && !is_ready ? PMPI_Issend : PMPI_Isend)(data.start, (int)data.count, data.type,
                                                           mv_int(call, place),
                                                           mv_int(call, place + 1), comm, request);
}

static int start_receive(const MvIntercepted *call, MvData data, int place, MPI_Comm comm,
                         MPI_Request *request)
{
    size_t size = mv_int(call, place) != MPI_PROC_NULL ? solid_size(data) : 0;

    if (mv_int(call, place) == MPI_ANY_SOURCE)
        mv_checker.entry->has_choice = true;
    if (size > 0 && data.start == MPI_IN_PLACE)
        check_data(data, true);
    if (size > 0)
        data.count = (int64_t)(mv_limit_receive(data.start, size) / (size / (size_t)data.count));
    mv_checker.entry->n_unreceived -= mv_int(call, place) != MPI_PROC_NULL;
    return PMPI_Irecv((void *)data.start, (int)data.count, data.type, mv_int(call, place),
                      mv_int(call, place + 1), comm, request);
}

static int transfer(const MvIntercepted *call, bool sends)
{
    MPI_Request own = MPI_REQUEST_NULL;
    bool blocks = call->symbol->manner == MV_BLOCKS;
    MPI_Request *request = blocks ? &own : mv_pointer(call, LAST);
    MvData data = mv_data(call, BUFFER);
    MvFunction function = call->symbol->function;

    if (!blocks)
        check_requests(request, 1);
    else if (!sends)
        check_statuses(mv_pointer(call, LAST), 1, MPI_STATUS_IGNORE);

    int result = (sends ? start_send : start_receive)(call, data, PEER,
                                                      MV_WORD(MPI_Comm, call, COMM), request);

    if (blocks)
        return wait_for(result, request, sends ? MPI_STATUS_IGNORE : mv_pointer(call, LAST));
    n_open_requests++;
    if (result == MPI_SUCCESS && is_unbuffered() && mv_int(call, PEER) != MPI_PROC_NULL &&
        function != MV_MPI_Irsend)
        mv_pending_add(*request, data.start, solid_size(data), !sends);
    return result;
}

/* The places are those of the peer to send to, of the buffer to receive in, and of its peer. */
static int exchange(const MvIntercepted *call, MvData out, int in, int from)
{
    MPI_Comm comm = MV_WORD(MPI_Comm, call, from + 2);
    MPI_Request send = MPI_REQUEST_NULL;
    MPI_Request receive = MPI_REQUEST_NULL;
    int result = start_receive(call, mv_data(call, in), from, comm, &receive);

    if (result == MPI_SUCCESS)
        result = start_send(call, out, PEER, comm, &send);
    result = wait_for(result, &receive, mv_pointer(call, from + 3));
    return wait_for(result, &send, MPI_STATUS_IGNORE);
}

static int exchange_in_place(const MvIntercepted *call)
{
    enum { FROM = 5, REPLACE_COMM = 7 };
    MvData data = mv_data(call, BUFFER);
    MPI_Comm comm = MV_WORD(MPI_Comm, call, REPLACE_COMM);
    int room = 0;
    int used = 0;

    check_data(data, true);
    PMPI_Pack_size((int)data.count, data.type, comm, &room);

    void *packed = mv_allocate((size_t)room + 1, 1);
    int result = PMPI_Pack(data.start, (int)data.count, data.type, packed, room, &used, comm);
    if (result == MPI_SUCCESS)
        result = exchange(call, (MvData){packed, used, MPI_PACKED}, BUFFER, FROM);
    free(packed);
    return result;
}

/* The other calls */

static int barrier(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;

    return wait_for(PMPI_Ibarrier(comm, &request), &request, MPI_STATUS_IGNORE);
}

static int probe(const MvIntercepted *call)
{
    enum { FOUND = 3 };

    mv_checker.entry->has_choice = true;
    if (call->symbol->manner == MV_BLOCKS)
        return poll_until_done(call);

    int result = mv_pass_to_library(call);
    note_polling();
    if (result == MPI_SUCCESS && !*MV_WORD(int *, call, FOUND))
        mv_pace_idle();
    return result;
}

static int pass_on(const MvIntercepted *call)
{
    const MvFunctionInfo *info = &mv_functions[call->symbol->function];

    if (info->role == MV_SENDS || info->model == MV_MPI_Start || info->model == MV_MPI_Startall)
        wait_for_turn();
    has_unseen_requests |= info->role != MV_MANAGES;
    if (info->manner == MV_PREPARES)
        mv_checker.entry->has_choice = true;
    mv_pace_vanish();
    mv_pace_yield_in_library(info->manner == MV_BLOCKS);

    int result = mv_pass_to_library(call);
    mv_pace_yield_in_library(false);
    return result;
}

static int prepare_send(const MvIntercepted *call)
{
    MvData data = mv_data(call, BUFFER);

    return PMPI_Ssend_init(data.start, (int)data.count, data.type, mv_int(call, PEER),
                           mv_int(call, TAG), MV_WORD(MPI_Comm, call, COMM),
                           mv_pointer(call, LAST));
}

static int carry_out(const MvIntercepted *call)
{
    switch (call->symbol->function) {
    case MV_MPI_Send:
    case MV_MPI_Ssend:
    case MV_MPI_Rsend:
    case MV_MPI_Isend:
    case MV_MPI_Issend:
    case MV_MPI_Irsend:
        return transfer(call, true);
    case MV_MPI_Recv:
    case MV_MPI_Irecv:
        return transfer(call, false);
    case MV_MPI_Send_init:
        return is_unbuffered() ? prepare_send(call) : pass_on(call);
    case MV_MPI_Sendrecv:
        return exchange(call, mv_data(call, BUFFER), 5, 8);
    case MV_MPI_Sendrecv_replace:
        return exchange_in_place(call);
    case MV_MPI_Wait:
    case MV_MPI_Test:
        return complete(call, 1, mv_pointer(call, 0));
    case MV_MPI_Waitany:
    case MV_MPI_Waitsome:
        mv_checker.entry->has_choice = true;
        [[fallthrough]];
    case MV_MPI_Testany:
    case MV_MPI_Testsome:
        return complete(call, mv_int(call, 0), mv_pointer(call, 1));
    case MV_MPI_Waitall:
    case MV_MPI_Testall:
        check_statuses(mv_pointer(call, call->symbol->function == MV_MPI_Waitall ? 2 : 3),
                       mv_int(call, 0), MPI_STATUSES_IGNORE);
        return complete(call, mv_int(call, 0), mv_pointer(call, 1));
    case MV_MPI_Request_get_status:
    case MV_MPI_Request_free:
        mv_pending_clear(); /* The code may now know that any of them is complete. */
        return pass_on(call);
    case MV_MPI_Probe:
    case MV_MPI_Mprobe:
    case MV_MPI_Iprobe:
    case MV_MPI_Improbe:
        return probe(call);
    case MV_MPI_Barrier:
        return barrier(MV_WORD(MPI_Comm, call, 0));
    default:
        return pass_on(call);
    }
}

static void refuse_if_forbidden(MvFunction function)
{
    if (function == MV_MPI_Abort) {
        mv_notice(MV_FAULT_CRASH, NULL, _("rank %d called MPI_Abort."), mv_checker.rank);
        mv_give_up(MV_PART_FAILED);
    }
    if (function == MV_MPI_Finalize || function == MV_MPI_Init || function == MV_MPI_Init_thread) {
        mv_notice(MV_FAULT_CRASH, NULL, _("rank %d called %s, which only the main program may do."),
                  mv_checker.rank, mv_functions[function].name);
        mv_give_up(MV_PART_FAILED);
    }
    if (mv_functions[function].role == MV_COLLECTS &&
        (mv_functions[function].model != MV_MPI_Barrier ||
         mv_checker.board->collective == MV_BARRIER)) {
        mv_notice(MV_FAULT_COLLECTIVE, NULL,
                  _("it calls the library's %s, instead of sends and receives."),
                  mv_functions[function].name);
        mv_give_up(MV_PART_FAILED);
    }
}

/* The preloaded library finds this by its name. */
MV_EXPORT int mpiviz_referee(const MvIntercepted *call);
int mpiviz_referee(const MvIntercepted *call)
{
    if (!mv_checker.is_in_call || call != mv_checker.recorded->call)
        return mv_pass_to_library(call);
    if (mv_checker.must_give_up)
        mv_give_up(MV_PART_FAILED);
    refuse_if_forbidden(call->symbol->function);
    mv_pending_forbid(false);

    int result = call->symbol->is_large ? pass_on(call) : carry_out(call);
    if (mv_checker.must_give_up)
        mv_give_up(MV_PART_FAILED);
    if (call->symbol->manner != MV_POLLS || call->symbol->function == MV_MPI_Request_get_status)
        mv_pace_move();
    mv_pending_forbid(true);
    return result;
}

/* The sanitizer cannot see into the library's arithmetic. */
MV_EXPORT int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    if (mv_checker.is_in_call) {
        check_data((MvData){in, count, type}, false);
        check_data((MvData){inout, count, type}, true);
    }
    return PMPI_Reduce_local(in, inout, count, type, op);
}

/* A sleep proves nothing about the order of events, and over all cases it would take minutes. */
static bool skips_sleep(void)
{
    return mv_checker.is_in_call && !mv_checker.recorded->is_inside && gettid() == getpid() &&
           sched_yield() == 0;
}

MV_EXPORT int nanosleep(const struct timespec *duration, struct timespec *rest)
{
    return skips_sleep() ? 0 : (int)syscall(SYS_nanosleep, duration, rest);
}

MV_EXPORT int usleep(useconds_t microseconds)
{
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000L},
                     NULL);
}

MV_EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec rest = {};

    nanosleep(&(struct timespec){.tv_sec = seconds}, &rest);
    return (unsigned)rest.tv_sec;
}
