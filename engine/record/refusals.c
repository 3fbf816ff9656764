#include "engine/record/refusals.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "engine/rank/watchdog.h"
#include "engine/record/bad-arguments.h"
#include "engine/record/communicators.h"
#include "engine/record/open-mpi-layout.h"

static MPI_Comm_errhandler_function *really_give_up;

/* Open MPI adds the function's name to the arguments. */
static void give_up(MPI_Comm *comm, int *code, ...)
{
    char cause[MPI_MAX_ERROR_STRING] = "";
    char argument[100] = "";
    char message[2 * MPI_MAX_ERROR_STRING];
    va_list more;

    va_start(more, code);
    const char *function = va_arg(more, const char *);
    va_end(more);

    if (mv_is_recording) {
        PMPI_Error_string(*code, cause, &(int){});

        const MvCommunicatorInfo *info = mpiviz_thread.is_inside && comm != NULL
                                             ? mv_handles_find(&mv_communicators, MV_KEY(*comm))
                                             : NULL;
        if (info != NULL)
            mv_describe_bad_argument(mpiviz_thread.call, info->n_peers, *code, argument,
                                     sizeof argument);
        snprintf(message, sizeof message, "%s failed with %s.%s",
                 function != NULL ? function : "a call", cause, argument);
        mv_lock();
        mv_journal_write_rank_metadata(&mv_recorder.journal, "error", message);
        mv_unlock();
        mv_watchdog_note_stop(MV_STOP_ERROR);
    }
    really_give_up(comm, code, function, NULL);
}

void mv_refusals_attach(void)
{
    MPI_Comm_errhandler_function **place = mv_open_mpi_find_fatal_handler();

    if (place != NULL) {
        really_give_up = *place;
        *place = give_up;
    }
}
