#include "engine/check/checker/notice.h"

#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unwind.h>

#include "engine/check/checker/checker.h"
#include "engine/record/site-modules.h"

/* Returns false once the student's frames have ended. Those below belong to an abandoned call. */
static bool add_frame(MvFrames *frames, uintptr_t address)
{
    int n = 0;

    while (n < MV_MAX_FRAMES && frames->offsets[n] != 0)
        n++;
    if (mv_find_module(address)->load_offset == mv_checker.code_offset && n < MV_MAX_FRAMES)
        frames->offsets[n] = (uint32_t)(address - mv_checker.code_offset);
    else if (n > 0)
        return false;
    return true;
}

MvFrames mv_frames_among(void *const *addresses, int n)
{
    MvFrames frames = {};

    for (int i = 0; i < n && add_frame(&frames, (uintptr_t)addresses[i] - 1); i++)
        continue;
    return frames;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *frames)
{
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);

    return add_frame(frames, address - !is_exact) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

MvFrames mv_frames_here(void)
{
    MvFrames frames = {};

    if (mv_checker.is_in_call)
        _Unwind_Backtrace(visit, &frames);
    return frames;
}

void mv_post_notice(const MvNoticed *noticed)
{
    MvEntry *entry = mv_checker.entry;

    while (atomic_exchange(&entry->is_locked, true))
        sched_yield();
    if (noticed->fault > entry->noticed.fault ||
        (noticed->fault == entry->noticed.fault && noticed->rank < entry->noticed.rank))
        entry->noticed = *noticed;
    entry->is_locked = false;
}

void mv_notice(MvFault fault, const MvFrames *origin, const char *format, ...)
{
    MvNoticed noticed = {.fault = fault,
                         .rank = mv_checker.rank,
                         .place = mv_frames_here(),
                         .origin = origin != NULL ? *origin : (MvFrames){}};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(noticed.text, sizeof noticed.text, format, arguments);
    va_end(arguments);
    mv_post_notice(&noticed);
}
