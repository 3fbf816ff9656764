/* Measures how far this host's clock is from rank 0's. */
#pragma once

#include "journal.h"

/* All ranks call it. */
MvClockEvent mv_clock_measure(void);
