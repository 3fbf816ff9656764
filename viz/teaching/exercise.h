/* One exercise for each student. The same seed always gives the same one. */
#pragma once

#include "engine/simulate/simulator.h"

/* Simulates some choices, with a size and a root that the seed picks, where those are open. */
MvTrace *mv_vary_scenario(MvChoices choices, guint32 seed, GError **error);

/* Simulates a trace's scenario again, with values that the seed picks. A program is taken as it is.
 */
MvTrace *mv_vary_values(MvTrace *trace, guint32 seed, GError **error);
