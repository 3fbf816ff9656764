/* The keyboard: which key activates which of the window's actions. */
#pragma once

#include <gtk/gtk.h>

/* A row without keys starts a group. Presentation remotes send Page Down, Page Up, F5, Escape, and
 * a full stop or B. */
typedef struct {
    const char *keys; /* The shortcuts window shows the first two. */
    const char *action;
    const char *title; /* untranslated, or NULL if another row stands for it */
} MvKey;

extern const MvKey mv_keys[];
extern const size_t mv_n_keys;

/* The row of an action, which must have one. */
const MvKey *mv_key_of(const char *action);

void mv_add_keys(GtkWidget *window);
