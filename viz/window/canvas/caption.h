/* The words under a picture: the step's heading, its idea, and the cost so far. Its height does not
 * depend on them, so the picture stays where it is. A long idea gets smaller type. */
#pragma once

#include <gtk/gtk.h>

#define MV_TYPE_CAPTION (mv_caption_get_type())
G_DECLARE_FINAL_TYPE(MvCaption, mv_caption, MV, CAPTION, GtkBox)

void mv_caption_set_text(MvCaption *self, const char *heading, const char *idea, const char *cost);

/* Under one of two pictures, the cost has a line of its own, and the idea has more lines. */
void mv_caption_set_narrow(MvCaption *self, bool narrow);
