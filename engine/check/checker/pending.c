#include "engine/check/checker/pending.h"

#include "base/i18n.h"
#include "engine/check/checker/checker.h"
#include "engine/check/checker/forbidden.h"
#include "engine/check/checker/notice.h"
#include "traces/format/checksum.h"

enum { MAX_WATCHED = 256 };

typedef struct {
    MPI_Request request;
    const char *start;
    size_t size;
    bool receives;
    bool is_forbidden;
    uint64_t checksum;
    MvFrames origin;
} Pending;

static Pending watched[MAX_WATCHED];
static int n_watched;

void mv_pending_add(MPI_Request request, const void *start, size_t size, bool receives)
{
    if (n_watched < MAX_WATCHED && size > 0)
        watched[n_watched++] = (Pending){.request = request,
                                         .start = start,
                                         .size = size,
                                         .receives = receives,
                                         .checksum = receives ? 0 : mv_checksum_bytes(start, size),
                                         .origin = mv_frames_here()};
}

static void check_send(const Pending *send)
{
    bool is_gone = mv_find_forbidden(send->start, send->size) != NULL;

    if (!is_gone && mv_checksum_bytes(send->start, send->size) == send->checksum)
        return;
    mv_notice(MV_FAULT_PENDING_BUFFER, &send->origin,
              is_gone ? _("rank %d let go of the buffer of a send before it waited for that send.")
                      : _("rank %d changed the buffer of a send before it waited for that send."),
              mv_checker.rank);
    mv_give_up(MV_PART_FAILED);
}

void mv_pending_end(MPI_Request request)
{
    for (Pending *it = watched; it < watched + n_watched; it++) {
        if (it->request == request) {
            if (!it->receives)
                check_send(it);
            *it = watched[--n_watched];
            return;
        }
    }
}

/* Memory that is forbidden for another reason stays so. */
void mv_pending_forbid(bool is_forbidden)
{
    for (Pending *it = watched; it < watched + n_watched; it++) {
        if (it->receives && it->is_forbidden != is_forbidden &&
            (!is_forbidden || mv_find_forbidden(it->start, it->size) == NULL)) {
            mv_forbid_memory(it->start, it->size, is_forbidden);
            it->is_forbidden = is_forbidden;
        }
    }
}

void mv_pending_clear(void)
{
    mv_pending_forbid(false);
    n_watched = 0;
}

bool mv_pending_notice_access(const char *address)
{
    for (const Pending *it = watched; it < watched + n_watched; it++) {
        if (it->is_forbidden && address >= it->start && address < it->start + it->size) {
            mv_notice(MV_FAULT_PENDING_BUFFER, &it->origin,
                      _("rank %d used the buffer of a receive before it waited for that receive."),
                      mv_checker.rank);
            return true;
        }
    }
    return false;
}
