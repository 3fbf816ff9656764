/* Preloaded into ranks, this makes one of them misbehave in mid-collective.
 *
 * FAULT is "KIND RANK N": the fault strikes in that rank's Nth MPI_Isend, or in each if N is 0. */
#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_due(const char *kind)
{
    static long n_sends;
    char *rest = getenv("FAULT");
    int rank = 0;

    if (rest == NULL || strncmp(rest, kind, strlen(kind)) != 0)
        return 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strtol(rest + strlen(kind), &rest, 10) != rank)
        return 0;
    return ++n_sends == strtol(rest, NULL, 10) || strtol(rest, NULL, 10) == 0;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    static const int64_t garbage = 1000;

    if (is_due("kill"))
        raise(SIGKILL);
    if (is_due("crash"))
        raise(SIGSEGV);
    if (is_due("freeze"))
        raise(SIGSTOP);
    if (is_due("hang"))
        for (;;)
            pause();
    if (is_due("dawdle"))
        usleep(700000);
    if (is_due("talk")) {
        puts("to <b>stdout</b>");
        fputs("to stderr \033[2J\n", stderr);
    }
    return PMPI_Isend(is_due("corrupt") ? &garbage : buf, count, datatype, dest, tag, comm,
                      request);
}
