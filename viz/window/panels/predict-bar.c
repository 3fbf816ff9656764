#include "viz/window/panels/predict-bar.h"

#include "viz/teaching/question.h"
#include "viz/window/prose.h"

struct _MvPredictBar {
    GtkBox parent_instance;
    GtkLabel *question;
    GtkEntry *entry;
    GtkButton *check_button;
    GtkLabel *verdict;
    MvSession *session;
    MvSelection *selection;
    GArray *questions; /* MvQuestion, about the next step; NULL while the bar is hidden */
    guint asked;
    bool is_checked;
    bool is_busy; /* The entry and the guesses follow each other, but not in a circle. */
};

G_DEFINE_FINAL_TYPE(MvPredictBar, mv_predict_bar, GTK_TYPE_BOX)

/* NULL after the last step. */
static const MvQuestion *current(MvPredictBar *self)
{
    return self->questions != NULL && self->asked < self->questions->len
               ? &g_array_index(self->questions, MvQuestion, self->asked)
               : NULL;
}

static bool asks_for_pairs(MvPredictBar *self)
{
    return current(self) != NULL && current(self)->kind == MV_ASK_PAIRS;
}

static void set_entry(MvPredictBar *self, const char *text)
{
    self->is_busy = true;
    gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
    self->is_busy = false;
}

static void say(MvPredictBar *self, const char *text)
{
    mv_label_set_prose(self->verdict, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text, -1);
}

static void ask(MvPredictBar *self)
{
    const MvQuestion *question = current(self);
    bool takes_words = question != NULL && !asks_for_pairs(self);

    self->is_checked = false;
    gtk_label_set_text(self->question,
                       question != NULL ? question->text : _("That was the last step."));
    say(self, question != NULL ? question->hint : "");
    gtk_entry_set_input_purpose(self->entry, takes_words ? GTK_INPUT_PURPOSE_FREE_FORM
                                                         : GTK_INPUT_PURPOSE_DIGITS);
    gtk_entry_set_placeholder_text(self->entry, asks_for_pairs(self) ? "3>1, 7>2" : "");
    gtk_button_set_label(self->check_button, _("Check"));
    gtk_widget_set_sensitive(GTK_WIDGET(self->check_button), question != NULL);
}

static void start_step(MvPredictBar *self)
{
    const MvPlayback *playback = mv_session_playback(self->session);

    g_clear_pointer(&self->questions, g_array_unref);
    if (playback != NULL && gtk_widget_get_visible(GTK_WIDGET(self)))
        self->questions =
            mv_step_questions(playback, mv_session_own_step(self->session, MV_MAIN) + 1,
                              mv_session_labels(self->session));
    self->asked = 0;
    set_entry(self, "");
    ask(self);
}

static bool read_guesses(MvPredictBar *self, GError **error)
{
    return mv_parse_guesses(gtk_editable_get_text(GTK_EDITABLE(self->entry)),
                            mv_session_playback(self->session)->trace->n_ranks,
                            mv_selection_guesses(self->selection), error);
}

static void redraw_guesses(MvPredictBar *self)
{
    self->is_busy = true;
    mv_selection_changed(self->selection);
    self->is_busy = false;
}

static void on_typed(MvPredictBar *self)
{
    if (self->is_busy || current(self) == NULL)
        return;
    ask(self);
    if (asks_for_pairs(self)) {
        read_guesses(self, NULL);
        redraw_guesses(self);
    }
}

/* The picture shows the verdict on each pair. */
static char *judge(MvPredictBar *self, GError **error)
{
    const MvPlayback *playback = mv_session_playback(self->session);

    if (!asks_for_pairs(self))
        return mv_judge_answer(playback, current(self),
                               gtk_editable_get_text(GTK_EDITABLE(self->entry)), &(bool){}, error);
    return read_guesses(self, error) ? mv_judge_guesses(playback, current(self)->step,
                                                        mv_selection_guesses(self->selection))
                                     : NULL;
}

static bool is_last_question(MvPredictBar *self)
{
    return self->asked + 1 == self->questions->len;
}

static void go_on(MvPredictBar *self)
{
    if (is_last_question(self)) {
        mv_session_set_step(self->session, current(self)->step);
    } else {
        self->asked++;
        set_entry(self, "");
        ask(self);
    }
    gtk_entry_grab_focus_without_selecting(self->entry);
}

static void on_check(MvPredictBar *self)
{
    g_autoptr(GError) error = NULL;

    if (current(self) == NULL)
        return;
    if (self->is_checked) {
        go_on(self);
        return;
    }

    g_autofree char *verdict = judge(self, &error);
    say(self, verdict != NULL ? verdict : error->message);
    if (verdict == NULL)
        return;
    self->is_checked = true;
    gtk_button_set_label(self->check_button,
                         is_last_question(self) ? _("Next Step") : _("Next Question"));
    redraw_guesses(self);
}

static void on_selection(MvPredictBar *self)
{
    const GArray *guesses = mv_selection_guesses(self->selection);

    if (self->is_busy || !asks_for_pairs(self) ||
        (guesses->len > 0 && g_array_index(guesses, MvGuess, 0).verdict != MV_GUESS_OPEN))
        return;

    g_autofree char *text = mv_format_guesses(guesses);
    set_entry(self, text);
    ask(self);
}

static void on_visible(MvPredictBar *self)
{
    bool is_visible = gtk_widget_get_visible(GTK_WIDGET(self));

    mv_selection_set_predicting(self->selection, is_visible);
    start_step(self);
    if (is_visible)
        gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

void mv_predict_bar_set_session(MvPredictBar *self, MvSession *session, MvSelection *selection)
{
    self->session = session;
    self->selection = selection;
    g_signal_connect_object(selection, "changed", G_CALLBACK(on_selection), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::document", G_CALLBACK(start_step), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::step", G_CALLBACK(start_step), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::labels", G_CALLBACK(start_step), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect(self, "notify::visible", G_CALLBACK(on_visible), NULL);
}

static void mv_predict_bar_finalize(GObject *object)
{
    g_clear_pointer(&MV_PREDICT_BAR(object)->questions, g_array_unref);
    G_OBJECT_CLASS(mv_predict_bar_parent_class)->finalize(object);
}

static void mv_predict_bar_class_init(MvPredictBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = mv_predict_bar_finalize;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/predict-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, MvPredictBar, question);
    gtk_widget_class_bind_template_child(widget_class, MvPredictBar, entry);
    gtk_widget_class_bind_template_child(widget_class, MvPredictBar, check_button);
    gtk_widget_class_bind_template_child(widget_class, MvPredictBar, verdict);
    gtk_widget_class_bind_template_callback(widget_class, on_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_check);
}

static void mv_predict_bar_init(MvPredictBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
