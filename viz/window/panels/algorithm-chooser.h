/* A button with an algorithm's usual name. It opens all the algorithms of the collective, each with
 * a small picture and a line on when it wins. It emits "chosen" when the user picks another. */
#pragma once

#include <gtk/gtk.h>

#include "algorithms/catalogue.h"

#define MV_TYPE_ALGORITHM_CHOOSER (mv_algorithm_chooser_get_type())
G_DECLARE_FINAL_TYPE(MvAlgorithmChooser, mv_algorithm_chooser, MV, ALGORITHM_CHOOSER, GtkBox)

const MvAlgorithm *mv_algorithm_chooser_get(MvAlgorithmChooser *self);
void mv_algorithm_chooser_set(MvAlgorithmChooser *self, const MvAlgorithm *algorithm);

/* Lists only the names, for while the user is asked a question. */
void mv_algorithm_chooser_hide_hints(MvAlgorithmChooser *self, bool hidden);
