/* Which traces are too large for a page. */
#pragma once

#include "viz/export/sequence.h"

/* A refusal says what would fit. */
bool mv_check_page_size(const MvSequence *sequence, GError **error);
