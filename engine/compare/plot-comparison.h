#pragma once

#include "engine/compare/comparison.h"

/* Fills in the comparison's plot. Algorithms with the same times share one curve. */
void mv_plot_comparison(MvComparison *comparison);
