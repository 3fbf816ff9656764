#include "viz/window/panels/lesson-bar.h"

#include "base/text.h"
#include "viz/window/prose.h"

static guint turned_signal;

struct _MvLessonBar {
    GtkGrid parent_instance;
    GtkLabel *title;
    GtkLabel *heading;
    GtkLabel *place;
    GtkBox *text;
    GtkScrolledWindow *scroller;
    GtkWidget *previous_button;
    GtkWidget *next_button;
    MvLesson *lesson;
    int page;
};

G_DEFINE_FINAL_TYPE(MvLessonBar, mv_lesson_bar, GTK_TYPE_GRID)

const MvViewRequest *mv_lesson_bar_view_request(MvLessonBar *self)
{
    return self->lesson != NULL
               ? g_array_index(self->lesson->pages, MvPage, self->page).view_request
               : NULL;
}

bool mv_lesson_bar_can_turn(MvLessonBar *self, int by)
{
    return self->lesson != NULL && self->page + by >= 0 &&
           self->page + by < (int)self->lesson->pages->len;
}

static GtkWidget *new_paragraph(const char *text)
{
    if (!g_str_has_prefix(text, "- ") && !g_str_has_prefix(text, "* "))
        return mv_prose_label_new(text);

    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *words = mv_prose_label_new(text + 2);
    gtk_widget_set_hexpand(words, true);
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "label", "•", "yalign", 0.0, NULL));
    gtk_box_append(GTK_BOX(row), words);
    return row;
}

/* A question is its page's last paragraph. */
static void show_text(MvLessonBar *self, const MvPage *page)
{
    g_autofree char *text = mv_abridge(page->text, MV_MAX_PROSE);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (GtkWidget *old; (old = gtk_widget_get_first_child(GTK_WIDGET(self->text))) != NULL;)
        gtk_box_remove(self->text, old);
    for (char **line = lines; *line != NULL; line++) {
        GtkWidget *paragraph = new_paragraph(*line);

        if (line[1] == NULL && page->view_request->question)
            gtk_widget_add_css_class(paragraph, "lesson-question");
        gtk_box_append(self->text, paragraph);
    }
}

void mv_lesson_bar_turn(MvLessonBar *self, int by)
{
    if (!mv_lesson_bar_can_turn(self, by))
        return;
    self->page += by;

    const MvPage *page = &g_array_index(self->lesson->pages, MvPage, self->page);
    g_autofree char *place = g_strdup_printf("%d/%u", self->page + 1, self->lesson->pages->len);
    gtk_label_set_text(self->title, self->lesson->title);
    mv_label_set_prose(self->heading, page->heading);
    gtk_widget_set_visible(GTK_WIDGET(self->heading), *page->heading != '\0');
    gtk_label_set_text(self->place, place);
    show_text(self, page);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    gtk_button_set_label(GTK_BUTTON(self->next_button),
                         page->view_request->question ? _("Show the Answer") : _("Next Page"));
    gtk_widget_set_sensitive(self->previous_button, mv_lesson_bar_can_turn(self, -1));
    gtk_widget_set_sensitive(self->next_button, mv_lesson_bar_can_turn(self, 1));
    g_signal_emit(self, turned_signal, 0);
}

void mv_lesson_bar_start(MvLessonBar *self, MvLesson *lesson)
{
    g_clear_pointer(&self->lesson, mv_lesson_free);
    self->lesson = lesson;
    self->page = 0;
    gtk_widget_set_visible(GTK_WIDGET(self), lesson != NULL);
    mv_lesson_bar_turn(self, 0);
}

static void on_previous(MvLessonBar *self)
{
    mv_lesson_bar_turn(self, -1);
}

static void on_next(MvLessonBar *self)
{
    mv_lesson_bar_turn(self, 1);
}

static void on_close(MvLessonBar *self)
{
    mv_lesson_bar_start(self, NULL);
}

static void mv_lesson_bar_finalize(GObject *object)
{
    g_clear_pointer(&MV_LESSON_BAR(object)->lesson, mv_lesson_free);
    G_OBJECT_CLASS(mv_lesson_bar_parent_class)->finalize(object);
}

static void mv_lesson_bar_class_init(MvLessonBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = mv_lesson_bar_finalize;
    turned_signal = g_signal_new("turned", MV_TYPE_LESSON_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/lesson-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, title);
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, heading);
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, scroller);
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, place);
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, text);
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, previous_button);
    gtk_widget_class_bind_template_child(widget_class, MvLessonBar, next_button);
    gtk_widget_class_bind_template_callback(widget_class, on_previous);
    gtk_widget_class_bind_template_callback(widget_class, on_next);
    gtk_widget_class_bind_template_callback(widget_class, on_close);
}

static void mv_lesson_bar_init(MvLessonBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
