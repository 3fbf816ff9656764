/* Values as text: "1:2:3", where a colon separates memory locations. Each function lists up to
 * `max_values`, and ends with "…" if there are more, or if a run did not keep the rest. */
#pragma once

#include "playback.h"

void mv_append_element(GString *text, MvElement type, const char *element);
char *mv_elements_text(MvElement type, const char *elements, uint32_t count, uint32_t max_values);

/* What a rank holds that still matters: what it will send, combine or return. When nothing does,
 * this is what it passed on last, and `spent` is set. */
char *mv_playback_contents(const MvPlayback *playback, int rank, MvMoment moment,
                           uint32_t max_values, bool *spent);

/* What the message with this index carried. */
char *mv_playback_payload(const MvPlayback *playback, size_t index, uint32_t max_values);

/* The operands of the rank's first combine in a step, as in "1 + 2", and optionally its result.
 * Returns NULL if it has none. */
char *mv_playback_combination(const MvPlayback *playback, int rank, int step, uint32_t max_values,
                              char **result);
