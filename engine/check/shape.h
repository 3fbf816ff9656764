/* Describes who sends to whom, for code whose algorithm is not in the catalogue. */
#pragma once

#include "traces/model/trace.h"

/* What is true of all the traces, such as "a ring"; or NULL. The largest comes last. */
char *mv_describe_shape(MvTrace *const *traces, size_t n_traces);
