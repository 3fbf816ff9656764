#include "engine/check/checker/crashes.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/i18n.h"
#include "engine/check/checker/checker.h"
#include "engine/check/checker/memory-errors.h"
#include "engine/check/checker/notice.h"
#include "engine/record/bad-arguments.h"

enum { PAGE = 4096 };

/* A crash inside the library leaves it in any state. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    bool is_near_in_place =
        number == SIGSEGV && (uintptr_t)info->si_addr - (uintptr_t)MPI_IN_PLACE + 1 < PAGE;

    if (mv_checker.entry == NULL)
        _Exit(EXIT_FAILURE);
    if (mv_checker.is_in_call && mv_checker.entry->tried.in_place && is_near_in_place)
        mv_notice_in_place();
    else
        mv_notice(MV_FAULT_CRASH, NULL,
                  mv_checker.is_in_call
                      ? _("rank %d crashed (%s).")
                      : _("rank %d crashed after the call had damaged its memory (%s)."),
                  mv_checker.rank, strsignal(number));
    if (!mv_checker.is_in_call || mv_checker.recorded->is_inside)
        mv_end_job();
    siglongjmp(*mv_checker.after_signal, 1);
}

static void on_mpi_error(MPI_Comm *comm, int *code, ...) // NOLINT: MPI's signature
{
    char text[MPI_MAX_ERROR_STRING];
    char argument[100] = "";
    int class = MPI_ERR_OTHER;
    int n_peers = 0;

    if (!mv_checker.is_in_call)
        return;
    PMPI_Error_class(*code, &class);
    PMPI_Error_string(class, text, &(int){});
    if (mv_checker.recorded->is_inside && (class == MPI_ERR_RANK || class == MPI_ERR_TAG) &&
        PMPI_Comm_size(*comm, &n_peers) == MPI_SUCCESS)
        mv_describe_bad_argument(mv_checker.recorded->call, n_peers, class, argument,
                                 sizeof argument);
    if (mv_checker.end_of_room != NULL && (class == MPI_ERR_TRUNCATE || class == MPI_ERR_IN_STATUS))
        mv_notice_end_of_room();
    else
        mv_notice(MV_FAULT_REFUSED, NULL, _("rank %d made a call that MPI refused (%s).%s"),
                  mv_checker.rank, text, argument);
    mv_checker.must_give_up = true;
    if (!mv_checker.recorded->is_inside)
        mv_give_up(MV_PART_FAILED);
}

/* This takes the place of the C library's, whose handlers would unload the libraries. */
MV_EXPORT void exit(int status)
{
    if (!mv_checker.is_in_call) {
        fflush(NULL);
        _Exit(status);
    }
    mv_notice(MV_FAULT_CRASH, NULL, _("rank %d ended the program."), mv_checker.rank);
    mv_give_up(MV_PART_FAILED);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name in C++'s library
 */
MV_EXPORT void __cxa_throw(void *exception, void *type, void (*destroy)(void *));
void __cxa_throw(void *exception, void *type, void (*destroy)(void *))
{
    void (*next)(void *, void *, void (*)(void *)) = NULL;

    mv_checker.last_throw = mv_frames_here();
    *(void **)&next = dlsym(RTLD_NEXT, "__cxa_throw");
    next(exception, type, destroy);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void mv_catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    alignas(64) static char stack[1 << 17];
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_ONSTACK | SA_SIGINFO | SA_NODEFER};

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}

void mv_catch_mpi_errors(MPI_Comm comm)
{
    MPI_Errhandler handler;

    MPI_Comm_create_errhandler(on_mpi_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
}
