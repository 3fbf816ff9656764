/* Values as text: "1:2:3", where a colon separates memory locations. Each function lists up to
 * `max_values`, and ends with "…" if there are more, or if a run did not keep the rest. */
#pragma once

#include "traces/playback/locations.h"

void mv_append_element(GString *text, MvElement type, const char *element);
char *mv_elements_text(MvElement type, const char *elements, uint32_t count, uint32_t max_values);

/* What a rank holds that still matters: what it will send, combine or return. When nothing does,
 * this is what it passed on last, and `spent` is set. */
char *mv_playback_contents(const MvPlayback *playback, int rank, MvMoment moment,
                           uint32_t max_values, bool *spent);

/* The MvLocation of each of those values; a program has none. */
GArray *mv_playback_locations(const MvPlayback *playback, int rank, MvMoment moment,
                              uint32_t max_values);

/* A range of a rank's memory, just before one of its actions. */
char *mv_playback_range(const MvPlayback *playback, int rank, uint32_t next_action,
                        const MvRange *range, uint32_t max_values);

/* What the message with this index carried, or its size if a recording kept no values. */
char *mv_playback_payload(const MvPlayback *playback, size_t index, uint32_t max_values);

/* The operands of the rank's first combine in a step that uses `operand`, or any if that is NULL,
 * as in "1 + 2"; and optionally its result. Returns NULL if there is none. */
char *mv_playback_combination(const MvPlayback *playback, int rank, int step,
                              const MvRange *operand, uint32_t max_values, char **result);

/* The same for what a message's receiver does with it. */
static inline char *mv_playback_use_of(const MvPlayback *playback, const MvMessage *message,
                                       uint32_t max_values, char **result)
{
    const MvRange *target = mv_trace_range(playback->trace, message->target);

    return target->count > 0 ? mv_playback_combination(playback, message->to, (int)message->step,
                                                       target, max_values, result)
                             : NULL;
}

/* The message to tell of in this one's place, so that a rank that combines several in a short step
 * is told in the order in which it computes. */
size_t mv_playback_told_instead(const MvPlayback *playback, size_t index);

/* The values that a recording keeps as a text of the trace. */
char *mv_describe_values(const MvTrace *trace, uint32_t text, uint32_t max_values);
