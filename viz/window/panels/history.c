#include "viz/window/panels/history.h"

#include "analysis/text/narrate.h"
#include "viz/window/canvas/step-words.h"
#include "viz/window/prose.h"

/* A long trace keeps only the entries near the current step. */
enum { MAX_ROWS = 64 };

struct _MvHistory {
    GtkBox parent_instance;
    GtkLabel *description;
    GtkScrolledWindow *scroller;
    GtkListBox *list;
    MvSession *session;
    int first_step; /* of the first row */
    int n_rows;
    bool unfolds; /* The user last unfolded a list of messages, so new rows do too. */
    guint scroll_source;
};

G_DEFINE_FINAL_TYPE(MvHistory, mv_history, GTK_TYPE_BOX)

static GtkWidget *new_label(const char *text, const char *style)
{
    GtkWidget *label = mv_prose_label_new(text);

    gtk_widget_add_css_class(label, style);
    return label;
}

static GtkWidget *new_story(MvHistory *self, int step)
{
    g_autofree char *story =
        mv_narrate_step(mv_session_playback(self->session), step, mv_session_labels(self->session));

    return new_label(story, "story");
}

/* The messages are put into words only when someone wants to read them. */
static void on_unfolded(GtkExpander *fold, GParamSpec *unused, MvHistory *self)
{
    self->unfolds = gtk_expander_get_expanded(fold);
    if (self->unfolds)
        gtk_expander_set_child(
            fold, new_story(self, GPOINTER_TO_INT(g_object_get_data(G_OBJECT(fold), "step"))));
}

static GtkWidget *new_fold(MvHistory *self, const MvTrace *trace, int step)
{
    guint n = trace->first_message[step + 1] - trace->first_message[step];
    g_autofree char *name = g_strdup_printf(ngettext("%u message", "%u messages", n), n);
    GtkWidget *fold = gtk_expander_new(name);

    gtk_widget_add_css_class(fold, "fold");
    gtk_widget_set_focus_on_click(fold, FALSE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(fold), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_object_set_data(G_OBJECT(fold), "step", GINT_TO_POINTER(step));
    g_signal_connect(fold, "notify::expanded", G_CALLBACK(on_unfolded), self);
    gtk_expander_set_expanded(GTK_EXPANDER(fold), self->unfolds);
    return fold;
}

static void add_row(MvHistory *self, int step, int position)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    g_autofree char *heading = mv_step_heading(self->session, trace, step);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focus-on-click", FALSE, NULL);

    gtk_box_append(GTK_BOX(box), new_label(heading, "step-heading"));
    if (step <= trace->last_step) {
        g_autofree char *idea = mv_narrate_idea(trace, step);

        gtk_box_append(GTK_BOX(box), new_label(idea, "story"));
        gtk_box_append(GTK_BOX(box), new_fold(self, trace, step));
    } else {
        gtk_box_append(GTK_BOX(box), new_story(self, step));
    }
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, heading, -1);
    gtk_list_box_insert(self->list, row, position);
    self->n_rows++;
}

static void remove_row(MvHistory *self, int position)
{
    gtk_list_box_remove(self->list,
                        GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, position)));
    self->n_rows--;
}

static void remove_rows(MvHistory *self, int step)
{
    while (self->n_rows > 0)
        remove_row(self, 0);
    self->first_step = MAX(step - MAX_ROWS / 4, 1);
}

/* Entries stay when the user goes back, so that a click can go forward again. */
static void add_rows_up_to(MvHistory *self, int step)
{
    if (step == 0 || step < self->first_step - MAX_ROWS || step > self->first_step + 2 * MAX_ROWS)
        remove_rows(self, step);
    while (self->first_step + self->n_rows <= step)
        add_row(self, self->first_step + self->n_rows, -1);
    while (step > 0 && self->first_step > step)
        add_row(self, --self->first_step, 0);
    while (self->n_rows > MAX_ROWS) {
        bool from_start = step - self->first_step > MAX_ROWS / 2;

        remove_row(self, from_start ? 0 : self->n_rows - 1);
        self->first_step += from_start;
    }
}

static void scroll_to_current(void *data)
{
    MvHistory *self = data;
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    graphene_rect_t bounds;

    self->scroll_source = 0;
    if (row != NULL && gtk_widget_compute_bounds(GTK_WIDGET(row), GTK_WIDGET(self->list), &bounds))
        gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                                  (double)bounds.origin.y,
                                  (double)(bounds.origin.y + bounds.size.height));
}

/* A new row has no place until the list has been laid out, which changes the adjustment. */
static void scroll_soon(MvHistory *self)
{
    if (self->scroll_source == 0)
        self->scroll_source = g_idle_add_once(scroll_to_current, self);
}

static void on_step_changed(MvHistory *self)
{
    int step = mv_session_own_step(self->session, MV_MAIN);

    add_rows_up_to(self, step);
    for (int i = 0; i < self->n_rows; i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, i);

        gtk_widget_set_opacity(GTK_WIDGET(row), self->first_step + i > step ? 0.55 : 1);
        if (self->first_step + i == step)
            gtk_list_box_select_row(self->list, row);
    }
    scroll_soon(self);
}

static void write_again(MvHistory *self)
{
    if (mv_session_playback(self->session) == NULL)
        return;

    g_autofree char *opening = mv_opening_words(self->session);
    mv_label_set_prose(self->description, opening);
    remove_rows(self, mv_session_own_step(self->session, MV_MAIN));
    on_step_changed(self);
}

static void on_row_activated(MvHistory *self, GtkListBoxRow *row)
{
    mv_session_set_step(self->session, self->first_step + gtk_list_box_row_get_index(row));
}

void mv_history_set_session(MvHistory *self, MvSession *session)
{
    self->session = session;
    g_signal_connect_object(session, "notify::document", G_CALLBACK(write_again), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::labels", G_CALLBACK(write_again), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::hides-future", G_CALLBACK(write_again), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::step", G_CALLBACK(on_step_changed), self,
                            G_CONNECT_SWAPPED);
}

static void mv_history_dispose(GObject *object)
{
    G_OBJECT_CLASS(mv_history_parent_class)->dispose(object);
    g_clear_handle_id(&MV_HISTORY(object)->scroll_source, g_source_remove);
}

static void mv_history_class_init(MvHistoryClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = mv_history_dispose;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/history.ui");
    gtk_widget_class_bind_template_child(widget_class, MvHistory, description);
    gtk_widget_class_bind_template_child(widget_class, MvHistory, scroller);
    gtk_widget_class_bind_template_child(widget_class, MvHistory, list);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void mv_history_init(MvHistory *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "changed",
                            G_CALLBACK(scroll_soon), self, G_CONNECT_SWAPPED);
}
