#include "viz/window/panels/side-panel.h"

#include "viz/window/panels/code-pane.h"
#include "viz/window/panels/explain-pane.h"
#include "viz/window/panels/history.h"
#include "viz/window/panels/inspector.h"
#include "viz/window/panels/profile-pane.h"
#include "viz/window/panels/scenario-panel.h"

enum { NARROW = 369, WIDE = 451 };

struct _MvSidePanel {
    GtkBox parent_instance;
    MvLessonBar *lesson_bar;
    MvProfilePane *profile_pane;
    GtkExpander *lesson_choices;
    MvScenarioPanel *scenario_panel;
    GtkWidget *tabs;
    GtkWidget *code_button;
    GtkWidget *explain_button;
    MvHistory *history;
    MvCodePane *code_pane;
    AdwBin *beside_steps;
    MvExplainPane *explain_pane;
    MvInspector *inspector;
    GtkWidget *legend_box;
    MvLegend *legend;

    AdwBin *under_overview;
    MvSession *session;
    MvSelection *selection;
    MvSideSwitches switches;
    MvMoment code_moment; /* what the code pane shows */
};

G_DEFINE_FINAL_TYPE(MvSidePanel, mv_side_panel, GTK_TYPE_BOX)

MvLessonBar *mv_side_panel_lesson_bar(MvSidePanel *self)
{
    return self->lesson_bar;
}

MvLegend *mv_side_panel_legend(MvSidePanel *self)
{
    return self->legend;
}

void mv_side_panel_show_moment(MvSidePanel *self, MvMoment moment)
{
    if (moment.step != self->code_moment.step || moment.phase != self->code_moment.phase)
        mv_code_pane_show(self->code_pane, mv_session_playback(self->session)->trace, moment);
    self->code_moment = moment;
}

static void show(void *widget, bool shown)
{
    gtk_widget_set_visible(widget, shown);
}

/* A pane that leaves the window stops its work, and starts again when it is next shown. */
static void place_explanation(MvSidePanel *self, AdwBin *place, bool shown)
{
    g_autoptr(GtkWidget) pane = g_object_ref(GTK_WIDGET(self->explain_pane));
    AdwBin *before = ADW_BIN(gtk_widget_get_parent(pane));

    if (before != place) {
        show(pane, false);
        adw_bin_set_child(before, NULL);
        adw_bin_set_child(place, pane);
    }
    show(pane, shown);
    show(self->beside_steps, shown && place == self->beside_steps);
}

/* The selection takes the legend's place. */
static void update_bottom(MvSidePanel *self)
{
    bool has_bottom = !self->switches.is_bare && !mv_session_shows_overview(self->session);
    bool has_selection = mv_selection_text(self->selection) != NULL;

    show(self->inspector, has_bottom && has_selection);
    show(self->legend_box, has_bottom && !has_selection);
}

static void update(MvSidePanel *self)
{
    const MvPlayback *playback = mv_session_playback(self->session);
    const MvTrace *trace = playback != NULL ? playback->trace : NULL;
    bool has_code = trace != NULL && trace->scenario != NULL;
    bool is_real = trace != NULL && (trace->measured || !has_code);
    bool overview = mv_session_shows_overview(self->session);
    bool lesson = gtk_widget_get_visible(GTK_WIDGET(self->lesson_bar));
    bool may_tell = !mv_session_hides_future(self->session);
    bool code = self->switches.code && has_code && may_tell;
    bool explain = self->switches.explain && may_tell;
    bool has_pane = !overview && (code || explain);
    bool has_tools = !self->switches.is_bare && !overview;

    /* A program's tables and large type need more room. A style would change the width too late:
     * GTK can measure the panel before it has noticed that. */
    bool is_wide = (trace != NULL && !has_code) || self->switches.is_bare;
    gtk_widget_set_size_request(GTK_WIDGET(self), is_wide ? WIDE : NARROW, -1);
    show(self, !self->switches.is_bare || lesson || has_pane);
    show(self->profile_pane, !self->switches.is_bare && overview);
    show(self->lesson_choices, has_tools && lesson);
    show(self->scenario_panel,
         has_tools && (!lesson || gtk_expander_get_expanded(self->lesson_choices)));
    show(self->tabs, has_tools && !lesson);
    show(self->code_button, has_code && may_tell);
    show(self->explain_button, (is_real || explain) && may_tell);
    show(self->history, has_tools && !lesson && !has_pane);
    show(self->code_pane, code);
    place_explanation(self, overview ? self->under_overview : self->beside_steps, explain);
    update_bottom(self);
}

void mv_side_panel_set_switches(MvSidePanel *self, MvSideSwitches switches)
{
    self->switches = switches;
    update(self);
}

static void on_document_changed(MvSidePanel *self)
{
    self->code_moment.step = -1;
}

void mv_side_panel_connect(MvSidePanel *self, MvLoader *loader, MvSelection *selection,
                           AdwBin *under_overview)
{
    MvSession *session = self->session = mv_loader_session(loader);

    self->selection = selection;
    self->under_overview = under_overview;
    mv_scenario_panel_set_session(self->scenario_panel, session, loader);
    mv_history_set_session(self->history, session);
    mv_inspector_set_session(self->inspector, session, selection);
    mv_profile_pane_set_session(self->profile_pane, session);
    mv_explain_pane_set_session(self->explain_pane, session, loader, selection);
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_document_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "changed", G_CALLBACK(update_bottom), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->lesson_choices, "notify::expanded", G_CALLBACK(update), self);
}

static void mv_side_panel_class_init(MvSidePanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(MV_TYPE_LESSON_BAR);
    g_type_ensure(MV_TYPE_PROFILE_PANE);
    g_type_ensure(MV_TYPE_SCENARIO_PANEL);
    g_type_ensure(MV_TYPE_HISTORY);
    g_type_ensure(MV_TYPE_CODE_PANE);
    g_type_ensure(MV_TYPE_EXPLAIN_PANE);
    g_type_ensure(MV_TYPE_INSPECTOR);
    g_type_ensure(MV_TYPE_LEGEND);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/side-panel.ui");
#define BIND(child) gtk_widget_class_bind_template_child(widget_class, MvSidePanel, child)
    BIND(lesson_bar);
    BIND(profile_pane);
    BIND(lesson_choices);
    BIND(scenario_panel);
    BIND(tabs);
    BIND(code_button);
    BIND(explain_button);
    BIND(history);
    BIND(code_pane);
    BIND(beside_steps);
    BIND(explain_pane);
    BIND(inspector);
    BIND(legend_box);
    BIND(legend);
}

static void mv_side_panel_init(MvSidePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
