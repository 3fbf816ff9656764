/* The first elements of a buffer, for --values. Without it, no buffer is ever read. */
#pragma once

#include "recorder.h"

void mv_note_values(MvSampleKind of, uint32_t number, MvData data);

/* Returns the data if it can be read after the call has returned, and otherwise none: the program
 * may free a type of its own by then. */
MvData mv_data_for_later(MvData data);
