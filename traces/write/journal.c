#include "journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "checksum.h"
#include "problem.h"

enum { FIRST_CAPACITY = 16384, WINDOW_SIZE = 1 << 21 };

char *mv_rank_file_path(const char *folder, int rank, bool is_log)
{
    return mv_format("%s/rank-%d.%s", folder, rank, is_log ? "log" : "events");
}

static void *map(MvJournal *journal, size_t start, size_t end)
{
    void *mapping =
        mmap(NULL, end - start, PROT_READ | PROT_WRITE, MAP_SHARED, journal->fd, (off_t)start);

    if (mapping != MAP_FAILED)
        return mapping;
    journal->error = errno;
    return NULL;
}

static char *at(const MvJournal *journal, size_t offset)
{
    return journal->window + (offset - journal->start);
}

/* Only the end of the file is mapped, so that a long run takes no more memory than a short one.
 * The space is taken before it is mapped: a store into a hole of a full disk raises SIGBUS. */
static bool move_window(MvJournal *journal, size_t needed)
{
    size_t kept = journal->mark > 0 ? journal->mark : journal->used;
    size_t start = kept - kept % (size_t)sysconf(_SC_PAGESIZE);
    size_t capacity = needed + (needed < WINDOW_SIZE ? needed : WINDOW_SIZE);

    capacity = capacity < journal->limit ? capacity : journal->limit;
    if (journal->error == 0)
        journal->error = needed > capacity
                             ? EFBIG
                             : posix_fallocate(journal->fd, (off_t)start, (off_t)(capacity - start));

    char *window = journal->error == 0 ? map(journal, start, capacity) : NULL;
    if (window == NULL) {
        if (journal->header != NULL)
            journal->header->cut_by = journal->error;
        return false;
    }
    if (journal->window != NULL)
        munmap(journal->window, journal->capacity - journal->start);
    journal->window = window;
    journal->start = start;
    journal->capacity = capacity;
    return true;
}

static bool make_room(MvJournal *journal, size_t size)
{
    if (journal->used + size <= journal->capacity)
        return journal->error == 0;
    return move_window(journal, journal->used + size);
}

bool mv_journal_open(MvJournal *journal, const char *folder, int rank, uint32_t version,
                     size_t limit)
{
    char *path = mv_rank_file_path(folder, rank, false);
    struct rlimit quota = {RLIM_INFINITY, RLIM_INFINITY};

    getrlimit(RLIMIT_FSIZE, &quota); /* Passing it would raise a signal. */
    unlink(path);                    /* A launch that is tried again finds the first one's. */
    *journal = (MvJournal){.fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                           .used = sizeof(MvJournalHeader),
                           .limit = quota.rlim_cur < limit ? quota.rlim_cur : limit};
    if (journal->fd < 0)
        journal->error = errno;
    free(path);
    if (!move_window(journal, FIRST_CAPACITY / 2))
        return false;
    journal->header = map(journal, 0, sizeof *journal->header);
    if (journal->header == NULL)
        return false;
    journal->header->version = version;
    journal->header->rank = rank;
    memcpy(journal->header->magic, MV_JOURNAL_MAGIC, MV_MAGIC_SIZE);
    return true;
}

static size_t padded(size_t size)
{
    return sizeof(MvEventHeader) + (size + 7) / 8 * 8;
}

/* Returns the place for an event's bytes, or NULL. */
static char *begin_event(MvJournal *journal, size_t size)
{
    if (!make_room(journal, padded(size) + sizeof(MvEventHeader)))
        return NULL;
    return at(journal, journal->used) + sizeof(MvEventHeader);
}

static void commit_event(MvJournal *journal, MvEventKind kind, size_t size)
{
    MvEventHeader *header = (void *)at(journal, journal->used);
    MvEventHeader *next = (void *)((char *)header + padded(size));

    /* An earlier call's events may lie there. */
    atomic_store_explicit(&next->kind, MV_EVENT_NONE, memory_order_relaxed);
    header->size = (uint32_t)size;
    atomic_store_explicit(&header->kind, kind, memory_order_release);
    journal->used += padded(size);
}

void mv_journal_append(MvJournal *journal, MvEventKind kind, const void *event, size_t size)
{
    char *bytes = begin_event(journal, size);

    if (bytes != NULL) {
        memcpy(bytes, event, size);
        commit_event(journal, kind, size);
    }
}

void mv_journal_add_fact(void *journal, const char *key, const char *value)
{
    size_t size = strlen(key) + strlen(value) + 2;
    char *bytes = begin_event(journal, size);

    if (bytes != NULL) {
        stpcpy(stpcpy(bytes, key) + 1, value);
        commit_event(journal, MV_EVENT_FACT, size);
    }
}

void mv_journal_add_rank_fact(MvJournal *journal, const char *key, const char *value)
{
    char *numbered = mv_format("%s.%d", key, journal->header->rank);

    mv_journal_add_fact(journal, numbered, value);
    free(numbered);
}

void mv_journal_add_sample(MvJournal *journal, MvSampleKind kind, uint32_t number,
                           const MvMemory *memory, const MvRange *range)
{
    MvSampleEvent sample = {kind, number, mv_checksum_range(memory, range)};
    uint32_t kept = range->count < MV_MEASURED_ELEMENTS ? range->count : MV_MEASURED_ELEMENTS;
    size_t size = sizeof sample + kept * memory->element_size;
    char *bytes = begin_event(journal, size);

    if (bytes != NULL) {
        memcpy(bytes, &sample, sizeof sample);
        mv_memory_pack(memory, range, kept, bytes + sizeof sample);
        commit_event(journal, MV_EVENT_SAMPLE, size);
    }
}

void mv_journal_mark(MvJournal *journal)
{
    journal->mark = journal->used;
    if (make_room(journal, journal->used))
        memset(at(journal, journal->mark), 0, journal->used);
}

void mv_journal_rewind(MvJournal *journal)
{
    journal->used = journal->mark;
}

void mv_journal_close(MvJournal *journal)
{
    if (journal->header != NULL)
        munmap(journal->header, sizeof *journal->header);
    if (journal->window != NULL)
        munmap(journal->window, journal->capacity - journal->start);
    if (journal->fd >= 0 && close(journal->fd) != 0 && journal->error == 0)
        journal->error = errno;
    *journal = (MvJournal){.fd = -1, .error = journal->error};
}
