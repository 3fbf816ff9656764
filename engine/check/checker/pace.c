/* The board counts the moves of all ranks. A rank that polls in vain goes up one level of idleness
 * whenever all the others have reached its own level, and any move resets all levels. So level n
 * means that the ranks have polled in turn n times, and nothing has happened. Unlike a time limit,
 * that holds on a machine under any load. */
#include "engine/check/checker/pace.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "engine/check/checker/checker.h"
#include "engine/rank/watchdog.h"

constexpr uint64_t STOPPED = UINT64_MAX;
constexpr uint64_t VANISHED = UINT64_MAX - 1;

/* MPICH may need several rounds to connect two ranks for their first message. */
#ifdef OPEN_MPI
enum { QUIET_LEVEL = 3 };
#else
enum { QUIET_LEVEL = 10 };
#endif

enum { MANY_POLLS = 12000, STUCK_LEVEL = 30, BYTES_A_LEVEL = 4096, YIELD_US = 100 };

constexpr int64_t MS = 1'000'000;

static int64_t idle_since;

static void nap(_Atomic uint32_t *word, uint32_t seen, const struct timespec *longest)
{
    syscall(SYS_futex, word, FUTEX_WAIT, seen, longest, NULL, 0);
}

void mv_await(_Atomic uint32_t *word, uint32_t least)
{
    for (uint32_t seen = *word; seen < least; seen = *word)
        nap(word, seen, NULL);
}

void mv_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static MvPace *own_pace(void)
{
    return &mv_checker.board->paces[mv_checker.rank];
}

void mv_pace_move(void)
{
    own_pace()->idleness = 0;
    mv_checker.board->n_moves++;
}

void mv_pace_vanish(void)
{
    mv_checker.board->n_moves++;
    own_pace()->idleness = VANISHED;
}

/* Returns this rank's level. An idleness is the count of moves, followed by a level. */
static uint32_t rise(void)
{
    MvBoard *board = mv_checker.board;
    uint64_t start = (uint64_t)board->n_moves << 32;
    uint64_t own = own_pace()->idleness;
    bool is_last = true;

    if (own < start) {
        own = start;
        idle_since = mv_now();
    }
    for (int rank = 0; rank < mv_checker.entry->tried.n_ranks; rank++)
        is_last &= rank == mv_checker.rank || board->paces[rank].idleness >= own;
    own_pace()->idleness = own + is_last;
    return (uint32_t)own + is_last;
}

static bool all_are_in_sight(void)
{
    for (int rank = 0; rank < mv_checker.entry->tried.n_ranks; rank++)
        if (mv_checker.board->paces[rank].idleness == VANISHED ||
            mv_checker.board->paces[rank].priority != 0)
            return false;
    return true;
}

/* A polling loop may give up by itself, so the first one gets time for that. A long message moves
 * in many parts, and only its end counts as a move. */
static bool is_stuck(uint32_t level)
{
    const MvBoard *board = mv_checker.board;
    const MvEntry *entry = mv_checker.entry;
    size_t bytes = (size_t)entry->tried.n_ranks * entry->tried.count * mv_checker.extent;
    bool is_in_doubt = board->is_patient || (entry->polls && !board->has_stuck_polling);

    if (entry->noticed.fault >= MV_FAULT_PENDING_BUFFER)
        return level > QUIET_LEVEL;
    return level > STUCK_LEVEL + bytes / BYTES_A_LEVEL && all_are_in_sight() &&
           mv_now() - idle_since > (is_in_doubt ? 1000 : 2) * MS;
}

/* A probe that found a message would return at once, and so the case's own communicator is no use.
 */
static void poll_library(void)
{
    PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &(int){}, MPI_STATUS_IGNORE);
}

/* Open MPI has just yielded, if the cores are shared. MPICH never does. */
static void let_others_run(void)
{
#ifndef OPEN_MPI
    sched_yield();
#endif
}

void mv_pace_idle(void)
{
    MvEntry *entry = mv_checker.entry;

    if (is_stuck(rise()))
        entry->is_stuck = true;
    if (entry->is_stuck) {
        if (entry->polls)
            mv_checker.board->has_stuck_polling = true;
        mv_give_up(MV_PART_STUCK);
    }
    let_others_run();
}

static bool is_first_in_line(uint32_t priority)
{
    for (int rank = 0; rank < mv_checker.entry->tried.n_ranks; rank++)
        if (mv_checker.board->paces[rank].priority > priority)
            return false;
    return true;
}

/* Code may poll some number of times, and then take its message for granted. To find that, the
 * smallest case holds each send back for long. */
static uint32_t quiet_level(void)
{
    const MvEntry *entry = mv_checker.entry;

    return entry->polls && entry->tried.n_ranks == 2 && entry->tried.variant == MV_VARIANT_FALLING
               ? MANY_POLLS
               : QUIET_LEVEL;
}

/* A rank may wait for this one in a way that the board does not show, so a turn comes in any case
 * after a second without a move. */
void mv_pace_take_turn(uint32_t priority)
{
    own_pace()->priority = priority;
    mv_pace_move();
    while (!((rise() > quiet_level() || mv_now() - idle_since > 1000 * MS) &&
             is_first_in_line(priority))) {
        poll_library();
        let_others_run();
    }
    mv_pace_move();
    own_pace()->priority = 0;
}

void mv_pace_stop(bool is_tidy)
{
    MvEntry *entry = mv_checker.entry;
    uint32_t n_ranks = (uint32_t)entry->tried.n_ranks;

    mv_pace_move();
    if (is_tidy)
        own_pace()->idleness = STOPPED;
    if (++entry->n_stopped == n_ranks)
        mv_wake(&entry->n_stopped);
    for (uint32_t seen = entry->n_stopped; seen < n_ranks; seen = entry->n_stopped) {
        if (is_tidy)
            nap(&entry->n_stopped, seen, &(struct timespec){.tv_nsec = MS});
        else
            rise();
        if (entry->n_stopped < n_ranks)
            poll_library();
        let_others_run();
    }
    mv_pace_move();
}

static void yield_now(int signal)
{
    sched_yield();
}

/* MPICH polls without a pause. On shared cores, each of its waits then takes a whole time slice of
 * every rank that waits too. */
void mv_pace_yield_in_library(bool yields)
{
#ifdef OPEN_MPI
    yields = false;
#endif
    static bool is_on;
    struct timeval period = {.tv_usec = yields ? YIELD_US : 0};

    if (yields == is_on)
        return;
    is_on = yields;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = yield_now, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}
