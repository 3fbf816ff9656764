#include "legend.h"

#include "arrows.h"
#include "glyphs.h"

enum { N_COLUMNS = 3, SAMPLE_HEIGHT = 18, ARROW_WIDTH = 34 };

typedef struct {
    bool is_arrow;
    bool is_shared_link;
    MvState state;
    MvArrowStyle style;
} Sample;

struct _MvLegend {
    GtkGrid parent_instance;
    int n_entries;
};

G_DEFINE_FINAL_TYPE(MvLegend, mv_legend, GTK_TYPE_GRID)

static void draw_sample(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const Sample *sample = data;
    bool dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    g_auto(MvPen) pen = mv_pen_new(cr, mv_palette(dark), "sans");
    MvRoute route = {{{1, height / 2.0}, {width - 1, height / 2.0}}, 2};

    if (sample->is_shared_link)
        mv_draw_shared_link(&pen, &route, 2, 1);
    if (sample->is_arrow)
        mv_draw_arrow(&pen, &route, sample->style, 1.5);
    else
        mv_draw_swatch(&pen, sample->state, (MvRect){0, 0, width, height});
}

static void add_entry(MvLegend *self, const char *name, Sample sample)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width",
                                   sample.is_arrow ? ARROW_WIDTH : SAMPLE_HEIGHT, "content-height",
                                   SAMPLE_HEIGHT, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *label = gtk_label_new(name);

    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_sample,
                                   g_memdup2(&sample, sizeof sample), g_free);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
    gtk_widget_add_css_class(label, "story");
    gtk_widget_set_hexpand(box, TRUE);
    gtk_box_append(GTK_BOX(box), area);
    gtk_box_append(GTK_BOX(box), label);
    gtk_grid_attach(GTK_GRID(self), box, self->n_entries % N_COLUMNS, self->n_entries / N_COLUMNS,
                    1, 1);
    self->n_entries++;
}

static void add_arrow(MvLegend *self, bool occurs, const char *name, MvArrowStyle style)
{
    if (occurs)
        add_entry(self, name, (Sample){.is_arrow = true, .style = style});
}

static bool can_occur(MvState state, const MvTrace *trace)
{
    switch (state) {
    case MV_STATE_PROBING:
        return trace->has_role[MV_ROLE_PROBED];
    case MV_STATE_IN_BARRIER:
        return trace->has_role[MV_ROLE_SIGNAL];
    case MV_STATE_COMBINING:
        return !trace->is_program;
    case MV_STATE_ABSENT:
        return trace->whole != NULL;
    case MV_STATE_BLOCKED:
    case MV_STATE_FAILED:
        return trace->measured;
    default:
        return state != MV_STATE_MISSING || !trace->complete;
    }
}

static void on_loaded(MvLegend *self, MvSession *session)
{
    const MvTrace *trace = mv_session_playback(session)->trace;
    const MvTotals *totals = &trace->totals;

    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self))) != NULL;)
        gtk_grid_remove(GTK_GRID(self), child);
    self->n_entries = 0;
    for (MvState state = 0; state < MV_N_STATES; state++)
        if (can_occur(state, trace))
            add_entry(self, mv_state_name(state), (Sample){.state = state});
    add_arrow(self, trace->has_via[MV_VIA_SEND], _("Message"), (MvArrowStyle){.via = MV_VIA_SEND});
    add_arrow(self, trace->has_via[MV_VIA_WRITE], _("Remote write"),
              (MvArrowStyle){.via = MV_VIA_WRITE});
    add_arrow(self, trace->has_via[MV_VIA_READ], _("Remote read"),
              (MvArrowStyle){.via = MV_VIA_READ});
    add_arrow(self, trace->has_role[MV_ROLE_PROBED], _("Synchronous"),
              (MvArrowStyle){.probed = true});
    add_arrow(self, totals->n_host_crossings > totals->n_switch_crossings, _("Other host"),
              (MvArrowStyle){.reach = MV_ACROSS_HOSTS});
    add_arrow(self, totals->n_switch_crossings > 0, _("Other switch"),
              (MvArrowStyle){.reach = MV_ACROSS_SWITCHES});
    add_arrow(self, !trace->complete, _("Not received"), (MvArrowStyle){.lost = true});
    if (mv_trace_number(trace, "congestion") > 1)
        add_entry(self, _("Shared link"), (Sample){.is_arrow = true, .is_shared_link = true});
}

void mv_legend_watch(MvLegend *self, MvSession *session)
{
    g_signal_connect_object(session, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
}

static void mv_legend_class_init(MvLegendClass *klass)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void mv_legend_init(MvLegend *self)
{
    gtk_grid_set_row_spacing(GTK_GRID(self), 3);
    gtk_grid_set_column_spacing(GTK_GRID(self), 6);
}
