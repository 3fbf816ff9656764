#include "traces/playback/runs.h"

static MvRun part_of(MvRun run, uint64_t skipped, uint64_t count)
{
    run.address += skipped;
    run.start += skipped;
    run.count = (uint32_t)MIN(count, run.count - skipped);
    return run;
}

/* The index of the first run that ends after an address. */
static guint find_run(const GArray *memory, uint64_t address)
{
    guint low = 0;

    for (guint high = memory->len; low < high;) {
        guint middle = (low + high) / 2;
        const MvRun *run = &g_array_index(memory, MvRun, middle);

        if (run->address + run->count <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

MvRun mv_run_at(const GArray *memory, uint64_t address, uint32_t count)
{
    guint i = find_run(memory, address);
    if (i == memory->len)
        return (MvRun){.count = count};

    MvRun run = g_array_index(memory, MvRun, i);
    return run.address <= address ? part_of(run, address - run.address, count)
                                  : (MvRun){.count = (uint32_t)MIN(run.address - address, count)};
}

/* Makes a run end at an address, and returns the index of the run after it. */
static guint split_at(GArray *memory, uint64_t address)
{
    guint i = find_run(memory, address);
    if (i == memory->len || g_array_index(memory, MvRun, i).address >= address)
        return i;

    MvRun *head = &g_array_index(memory, MvRun, i);
    MvRun tail = part_of(*head, address - head->address, head->count);
    head->count -= tail.count;
    g_array_insert_val(memory, i + 1, tail);
    return i + 1;
}

void mv_put_run(GArray *memory, MvRun run)
{
    guint first = split_at(memory, run.address);
    guint end = split_at(memory, run.address + run.count);

    if (end > first)
        g_array_remove_range(memory, first, end - first);
    if (run.contributors != 0)
        g_array_insert_val(memory, first, run);
}
