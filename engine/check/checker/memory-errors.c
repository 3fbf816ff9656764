#include "engine/check/checker/memory-errors.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>

#include "base/i18n.h"
#include "engine/check/checker/checker.h"
#include "engine/check/checker/notice.h"
#include "engine/check/checker/pending.h"

/* The sanitizer goes on after a report from inside memcpy and its kin, and each takes a while. */
enum { MAX_REPORTS = 20, MAX_STACK = 32 };

static struct {
    void (*poison)(const void *start, size_t size);
    void (*unpoison)(const void *start, size_t size);
    void *(*find_poison)(const void *start, size_t size);
    const char *(*locate)(const void *address, char *name, size_t length, void **start,
                          size_t *size);
    size_t (*allocated_at)(const void *address, void **stack, size_t depth, int *thread);
    void *(*reported_address)(void);
    int (*reported_writing)(void);
    size_t (*reported_size)(void);
    const char *(*reported_kind)(void);
} asan;

void mv_forbid_memory(const void *start, size_t size, bool is_forbidden)
{
    if (asan.poison != NULL)
        (is_forbidden ? asan.poison : asan.unpoison)(start, size);
}

const void *mv_find_forbidden(const void *start, size_t size)
{
    return asan.find_poison != NULL ? asan.find_poison(start, size) : NULL;
}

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

void mv_check_memory(const void *start, size_t size, bool writes)
{
    if (size > 0 && mv_find_forbidden(start, size) != NULL)
        refuse_access(start, size, writes);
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
    if (mv_checker.entry->tried.in_place && asan.reported_address() == MPI_IN_PLACE)
        mv_notice(MV_FAULT_MEMORY, NULL, _("rank %d used MPI_IN_PLACE as the address of data."),
                  mv_checker.rank);
    else if (asan.reported_size() > 0)
        notice_access(asan.reported_address(), 1, asan.reported_writing() != 0);
    else if (strstr(kind, "overlap") != NULL)
        mv_notice(MV_FAULT_MEMORY, NULL,
                  _("rank %d copied between areas that overlap, which only memmove allows."),
                  mv_checker.rank);
    else
        mv_notice(MV_FAULT_MEMORY, NULL, _("rank %d misused memory (%s)."), mv_checker.rank, kind);
}

#define FIND(function, name) (*(void **)&(function) = dlsym(RTLD_DEFAULT, "__asan_" name))

void mv_catch_memory_errors(void)
{
    void (*set_callback)(void (*)(const char *));

    if (FIND(set_callback, "set_error_report_callback") == NULL)
        return;
    FIND(asan.poison, "poison_memory_region");
    FIND(asan.unpoison, "unpoison_memory_region");
    FIND(asan.find_poison, "region_is_poisoned");
    FIND(asan.locate, "locate_address");
    FIND(asan.allocated_at, "get_alloc_stack");
    FIND(asan.reported_address, "get_report_address");
    FIND(asan.reported_writing, "get_report_access_type");
    FIND(asan.reported_size, "get_report_access_size");
    FIND(asan.reported_kind, "get_report_description");
    set_callback(on_report);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizer's names */

MV_EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "halt_on_error=0:suppress_equal_pcs=0:symbolize=0:print_legend=0:color=never:"
           "detect_stack_use_after_return=0:detect_odr_violation=0:handle_sigbus=0:"
           "handle_sigfpe=0:quarantine_size_mb=4:malloc_context_size=8";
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
