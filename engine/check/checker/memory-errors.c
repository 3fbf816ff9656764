#undef _FORTIFY_SOURCE /* It would define memcpy too. */
#include "engine/check/checker/memory-errors.h"

#include <string.h>

#include "base/i18n.h"
#include "engine/check/checker/checker.h"
#include "engine/check/checker/forbidden.h"
#include "engine/check/checker/notice.h"
#include "engine/check/checker/pending.h"
#include "engine/check/checker/trial.h"

/* The sanitizer goes on after a report from inside memcpy and its kin, and each takes a while. */
enum { MAX_REPORTS = 20, MAX_STACK = 32, MAX_SCANNED = 1 << 26 };

static struct {
    const char *(*locate)(const void *address, char *name, size_t length, void **start,
                          size_t *size);
    size_t (*allocated_at)(const void *address, void **stack, size_t depth, int *thread);
    void *(*reported_address)(void);
    int (*reported_writing)(void);
    size_t (*reported_size)(void);
    const char *(*reported_kind)(void);
} asan;

static void notice_block(const char *address, const char *start, size_t size, bool writes)
{
    void *stack[MAX_STACK];
    MvFrames origin =
        mv_frames_among(stack, (int)asan.allocated_at(address, stack, MAX_STACK, &(int){}));

    mv_notice(MV_FAULT_MEMORY, &origin,
              address < start ? _("rank %d used memory before the start of a block of %zu bytes.")
              : address < start + size ? _("rank %d used a block of %zu bytes after freeing it.")
              : writes                 ? _("rank %d wrote past the end of a block of %zu bytes.")
                                       : _("rank %d read past the end of a block of %zu bytes."),
              mv_checker.rank, size);
}

static void notice_access(const char *address, size_t length, bool writes)
{
    const char *first = mv_find_forbidden(address, length);
    char name[64] = "";
    void *start = NULL;
    size_t size = 0;

    address = first != NULL ? first : address;
    if (mv_trial_notice_access(mv_checker.trial, address, writes) ||
        mv_pending_notice_access(address))
        return;

    const char *region = asan.locate(address, name, sizeof name, &start, &size);
    if (strcmp(region, "heap") == 0)
        notice_block(address, start, size, writes);
    else if (*name != '\0' && (address < (char *)start || address >= (char *)start + size))
        mv_notice(MV_FAULT_MEMORY, NULL,
                  writes ? _("rank %d wrote outside its variable “%s”, which has %zu bytes.")
                         : _("rank %d read outside its variable “%s”, which has %zu bytes."),
                  mv_checker.rank, name, size);
    else
        mv_notice(MV_FAULT_MEMORY, NULL,
                  writes ? _("rank %d wrote to memory outside its variables.")
                         : _("rank %d read memory outside its variables."),
                  mv_checker.rank);
}

[[noreturn]] static void refuse_access(const void *address, size_t size, bool writes)
{
    notice_access(address, size, writes);
    mv_give_up(MV_PART_FAILED);
}

void mv_notice_in_place(void)
{
    mv_notice(MV_FAULT_CRASH, NULL, _("rank %d used MPI_IN_PLACE as the address of data."),
              mv_checker.rank);
}

void mv_check_memory(const void *start, size_t size, bool writes)
{
    if (size > 0 && start == MPI_IN_PLACE) {
        mv_notice_in_place();
        mv_give_up(MV_PART_FAILED);
    }
    if (size > 0 && mv_find_forbidden(start, size) != NULL)
        refuse_access(start, size, writes);
}

size_t mv_limit_receive(const void *start, size_t size)
{
    const char *first = mv_find_forbidden(start, size < MAX_SCANNED ? size : MAX_SCANNED);

    if (first == NULL)
        return size;
    mv_checker.end_of_room = first;
    return (size_t)(first - (const char *)start);
}

void mv_notice_end_of_room(void)
{
    notice_access(mv_checker.end_of_room, 1, true);
}

/* The sanitizer holds its locks here, so the case is given up a little later. */
static void on_report(const char *text)
{
    static int n_reports;
    const char *kind = asan.reported_kind();

    if (!mv_checker.is_in_call)
        return;
    n_reports = mv_checker.must_give_up ? n_reports + 1 : 0;
    mv_checker.must_give_up = true;
    if (n_reports > MAX_REPORTS)
        mv_end_job();
    if (asan.reported_size() > 0)
        notice_access(asan.reported_address(), 1, asan.reported_writing() != 0);
    else if (strstr(kind, "overlap") != NULL)
        mv_notice(MV_FAULT_MEMORY, NULL,
                  _("rank %d copied between areas that overlap, which only memmove allows."),
                  mv_checker.rank);
    else
        mv_notice(MV_FAULT_MEMORY, NULL, _("rank %d misused memory (%s)."), mv_checker.rank, kind);
}

void mv_catch_memory_errors(void)
{
    void (*set_callback)(void (*)(const char *));

    if (MV_FIND_IN_SANITIZER(set_callback, "set_error_report_callback") == NULL)
        return;
    MV_FIND_IN_SANITIZER(asan.locate, "locate_address");
    MV_FIND_IN_SANITIZER(asan.allocated_at, "get_alloc_stack");
    MV_FIND_IN_SANITIZER(asan.reported_address, "get_report_address");
    MV_FIND_IN_SANITIZER(asan.reported_writing, "get_report_access_type");
    MV_FIND_IN_SANITIZER(asan.reported_size, "get_report_access_size");
    MV_FIND_IN_SANITIZER(asan.reported_kind, "get_report_description");
    mv_allow_forbidding();
    set_callback(on_report);
}

/* The sanitizer would find these faults too, but takes milliseconds over each report. */
static void check_copy(void *to, const void *from, size_t size)
{
    if (!mv_checker.is_in_call || mv_checker.recorded->is_inside || size == 0)
        return;
    mv_check_memory(from, size, false);
    mv_check_memory(to, size, true);
}

#define CHECK_FIRST(name)                                                                          \
    MV_EXPORT void *name(void *to, const void *from, size_t size)                                  \
    {                                                                                              \
        static void *(*next)(void *, const void *, size_t);                                        \
                                                                                                   \
        if (next == NULL)                                                                          \
            *(void **)&next = dlsym(RTLD_NEXT, #name);                                             \
        check_copy(to, from, size);                                                                \
        return next(to, from, size);                                                               \
    }

CHECK_FIRST(memcpy)  // NOLINT(readability-inconsistent-declaration-parameter-name)
CHECK_FIRST(memmove) // NOLINT(readability-inconsistent-declaration-parameter-name)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizer's names */

MV_EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "halt_on_error=0:suppress_equal_pcs=0:symbolize=0:print_legend=0:color=never:"
           "detect_stack_use_after_return=0:detect_odr_violation=0:handle_sigbus=0:"
           "handle_sigfpe=0:quarantine_size_mb=4:malloc_context_size=2";
}

/* Compiled code calls these instead of a bad access. They take the place of the sanitizer's own,
 * which would end the process. */
#define REPORT(name, size, writes, ...)                                                            \
    MV_EXPORT void __asan_report_##name(void *address __VA_OPT__(, ) __VA_ARGS__);                 \
    void __asan_report_##name(void *address __VA_OPT__(, ) __VA_ARGS__)                            \
    {                                                                                              \
        refuse_access(address, size, writes);                                                      \
    }
#define REPORT_BOTH(size) REPORT(load##size, size, false) REPORT(store##size, size, true)

REPORT_BOTH(1)
REPORT_BOTH(2)
REPORT_BOTH(4)
REPORT_BOTH(8)
REPORT_BOTH(16)
REPORT(load_n, size, false, size_t size)
REPORT(store_n, size, true, size_t size)

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
