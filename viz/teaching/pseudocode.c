#include "viz/teaching/pseudocode.h"

#include <string.h>

#include "algorithms/catalogue.h"
#include "base/text.h"

static void clear_line(void *line)
{
    g_free(((MvCodeLine *)line)->text);
}

GArray *mv_trace_code(const MvTrace *trace, MvMoment moment)
{
    g_auto(GStrv) texts = g_strsplit(mv_or_empty(trace->metadata->scenario.code), "\n", 100);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(MvCodeLine));
    int phase = moment.step <= trace->last_step
                    ? mv_phase_of_step(&trace->metadata->scenario, moment.step) + 1
                    : 0;

    g_array_set_clear_func(lines, clear_line);
    for (char **text = texts; *text != NULL; text++) {
        size_t n_tags = strspn(*text, "123456789+");
        bool is_work = memchr(*text, '+', n_tags) != NULL;
        bool in_turn =
            moment.phase == MV_PHASE_DONE || is_work == (moment.phase == MV_PHASE_ARRIVED);
        MvCodeLine line = {g_strdup(*text + n_tags + ((*text)[n_tags] == '|')),
                           in_turn && memchr(*text, '0' + phase, n_tags) != NULL};

        g_array_append_val(lines, line);
    }
    return lines;
}
