/* Watches the buffers of pending sends and receives for what the student's own statements do to
 * them. The recorder sees only what MPI calls do. */
#pragma once

#include <mpi.h>
#include <stddef.h>

/* `request` must differ from all other handles, as it does if no send is complete at once. */
void mv_pending_add(MPI_Request request, const void *start, size_t size, bool receives);

/* Gives the case up if the data of a send has changed. */
void mv_pending_end(MPI_Request request);

/* The library may use the buffers of receives, and the student's code may not. */
void mv_pending_forbid(bool is_forbidden);

void mv_pending_clear(void);

/* Returns false if the address is in no such buffer. */
bool mv_pending_notice_access(const char *address);
