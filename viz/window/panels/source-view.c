#include "viz/window/panels/source-view.h"

#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "viz/window/prose.h"
#include "viz/window/state/source-file.h"
#include "viz/window/state/tasks.h"

enum { LINES_AROUND = 3, LONGEST_PATH = 400 };

struct _MvSourceView {
    GtkBox parent_instance;
    GtkWidget *frame;
    GtkBox *lines;
    GtkLabel *note;
    GCancellable *reading;
};

typedef struct {
    char *file;
    uint32_t line;
    char *trace_path;
} Request;

G_DEFINE_FINAL_TYPE(MvSourceView, mv_source_view, GTK_TYPE_BOX)

static void free_request(void *data)
{
    Request *request = data;

    g_free(request->file);
    g_free(request->trace_path);
    g_free(request);
}

static void read_in_thread(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const Request *request = data;

    if (!g_task_return_error_if_cancelled(task))
        g_task_return_pointer(
            task, mv_source_lines(request->file, request->line, LINES_AROUND, request->trace_path),
            (GDestroyNotify)mv_source_lines_free);
}

/* The pane is narrow, so the lines lose the indentation that they all have. */
static size_t common_indentation(const GPtrArray *lines)
{
    size_t least = SIZE_MAX;

    for (guint i = 0; i < lines->len; i++)
        if (*(const char *)lines->pdata[i] != '\0')
            least = MIN(least, strspn(lines->pdata[i], " \t"));
    return least;
}

static void list_lines(MvSourceView *self, const MvSourceLines *source, uint32_t marked)
{
    size_t indentation = common_indentation(source->lines);
    int digits = g_snprintf(NULL, 0, "%u", source->first_line + source->lines->len - 1);

    for (guint i = 0; i < source->lines->len; i++) {
        const char *line = source->lines->pdata[i];
        bool is_marked = source->first_line + i == marked;
        g_autofree char *text =
            g_strdup_printf("%*u %s %s", digits, source->first_line + i, is_marked ? "▸" : " ",
                            *line != '\0' ? line + indentation : "");
        GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0,
                                        "single-line-mode", TRUE, NULL);

        gtk_widget_set_css_classes(
            label, (const char *[]){"code-line", is_marked ? "current" : NULL, NULL});
        gtk_box_append(self->lines, label);
    }
}

static char *describe_source(const MvSourceLines *source, const Request *request)
{
    g_autofree char *clean = mv_clean_text(source != NULL ? source->path : request->file, -1);
    g_autofree char *path = mv_abridge(clean, LONGEST_PATH);

    if (source == NULL)
        return g_strdup_printf(_("Line %u of %s is not at hand."), request->line, path);
    if (source->is_newer)
        return g_strdup_printf(_("%s is newer than the trace, so its lines may have moved."), path);
    return g_steal_pointer(&path);
}

static void on_read(GObject *object, GAsyncResult *result, void *unused)
{
    MvSourceView *self = MV_SOURCE_VIEW(object);
    const Request *request = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) cancelled = NULL;
    g_autoptr(MvSourceLines) source = g_task_propagate_pointer(G_TASK(result), &cancelled);
    if (cancelled != NULL)
        return;

    for (GtkWidget *line; (line = gtk_widget_get_first_child(GTK_WIDGET(self->lines))) != NULL;)
        gtk_box_remove(self->lines, line);
    if (source != NULL)
        list_lines(self, source, request->line);

    g_autofree char *note = describe_source(source, request);
    mv_label_set_prose(self->note, note);
    gtk_widget_set_visible(self->frame, source != NULL);
    gtk_widget_set_opacity(GTK_WIDGET(self), 1);
    gtk_widget_show(GTK_WIDGET(self));
}

/* The application does not wait for this task, since a file on a lost server may never open. */
void mv_source_view_show(MvSourceView *self, const char *file, uint32_t line,
                         const char *trace_path)
{
    mv_task_cancel(&self->reading);
    if (line == 0 || *file == '\0') {
        gtk_widget_hide(GTK_WIDGET(self));
        return;
    }

    Request request = {g_strdup(file), line, g_strdup(trace_path)};
    g_autoptr(GTask) task = mv_task_replacing(self, &self->reading, on_read, NULL);
    /* The old lines keep their room until the new ones come, so that the pane does not jump. */
    gtk_widget_set_opacity(GTK_WIDGET(self), 0);
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), free_request);
    g_task_run_in_thread(task, read_in_thread);
}

/* A task keeps the view, so the window's end shows only here. */
static void mv_source_view_unroot(GtkWidget *widget)
{
    mv_task_cancel(&MV_SOURCE_VIEW(widget)->reading);
    GTK_WIDGET_CLASS(mv_source_view_parent_class)->unroot(widget);
}

static void mv_source_view_finalize(GObject *object)
{
    g_clear_object(&MV_SOURCE_VIEW(object)->reading);
    G_OBJECT_CLASS(mv_source_view_parent_class)->finalize(object);
}

static void mv_source_view_class_init(MvSourceViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = mv_source_view_finalize;
    widget_class->unroot = mv_source_view_unroot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/source-view.ui");
    gtk_widget_class_bind_template_child(widget_class, MvSourceView, frame);
    gtk_widget_class_bind_template_child(widget_class, MvSourceView, lines);
    gtk_widget_class_bind_template_child(widget_class, MvSourceView, note);
}

static void mv_source_view_init(MvSourceView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
