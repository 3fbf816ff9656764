/* What the window's actions work on. The window owns it all. */
#pragma once

#include "viz/window/canvas/viewer.h"
#include "viz/window/panels/lesson-bar.h"
#include "viz/window/state/loader.h"

typedef struct {
    GtkWindow *window;
    MvSession *session;
    MvLoader *loader;
    MvSelection *selection;
    MvViewer *viewer;
    MvLessonBar *lesson_bar;
    AdwToastOverlay *toasts;
    MvViewRequest *command_line;  /* what the window was started with, or NULL */
    const MvViewRequest *pending; /* to apply when its trace has loaded, or NULL */
    int pending_step;             /* to go to when the compared trace has loaded, or MV_NO_STEP */
    int question_step;            /* at which a view request asks its question, or MV_NO_STEP */
} MvWindowContext;

static inline bool mv_context_is_on(const MvWindowContext *context, const char *action)
{
    g_autoptr(GVariant) state =
        g_action_group_get_action_state(G_ACTION_GROUP(context->window), action);

    return g_variant_get_boolean(state);
}

static inline void mv_context_switch(const MvWindowContext *context, const char *action, bool on)
{
    g_action_group_change_action_state(G_ACTION_GROUP(context->window), action,
                                       g_variant_new_boolean(on));
}
