/* A plot on logarithmic axes. Each curve has its name at its end, and a colour, a dash and a shape
 * of its own. */
#include "viz/draw/charts/curves.h"

#include "base/i18n.h"
#include "viz/draw/arrows.h"

#define TEXT 14.0
#define LINE 19.0
#define MARGIN 14.0
#define LEADER 34.0 /* between the frame and the names */
#define NAMES_APART 5.0
#define KEY_SAMPLE 36.0

typedef struct {
    const MvSeries *series;
    guint style;
    MvRoute line;
    MvPoint end;
    MvPoint size; /* of its name */
    MvRect label;
    bool is_in_margin;
} Curve;

typedef struct {
    MvPainter *painter;
    const MvPlot *plot;
    MvRect frame;   /* in pixels */
    MvRect range;   /* of the logarithms; top is the larger */
    GArray *curves; /* Curve: those that have a point */
} Axes;

static Curve *curve_at(const Axes *axes, guint index)
{
    return &g_array_index(axes->curves, Curve, index);
}

static MvPoint place(const Axes *axes, double x, double y)
{
    return (MvPoint){axes->frame.left + (log10(x) - axes->range.left) / mv_rect_width(axes->range) *
                                            mv_rect_width(axes->frame),
                     axes->frame.top + (log10(y) - axes->range.top) / mv_rect_height(axes->range) *
                                           mv_rect_height(axes->frame)};
}

static bool has_point(const MvPlot *plot, const double *ys, guint k)
{
    return ys != NULL && isfinite(log10(plot->xs[k]) + log10(ys[k]));
}

static MvPoint measure_name(MvPainter *painter, const char *name)
{
    g_auto(GStrv) lines = g_strsplit(name, "\n", -1);
    MvPoint size = {};

    for (char **line = lines; *line != NULL; line++)
        size = (MvPoint){fmax(size.x, mv_painter_set_text(painter, *line, TEXT, false)),
                         size.y + LINE};
    return size;
}

/* Also finds the range, which is a little wider than the points. */
static void list_curves(Axes *axes)
{
    const MvPlot *plot = axes->plot;
    MvRect range = {HUGE_VAL, -HUGE_VAL, -HUGE_VAL, HUGE_VAL};

    for (guint i = 0; i < plot->series->len; i++) {
        const MvSeries *series = &g_array_index(plot->series, MvSeries, i);
        Curve curve = {series, axes->curves->len,
                       .size = measure_name(axes->painter, series->name)};
        bool is_drawn = false;

        for (guint k = 0; k < 2 * plot->n_points; k++) {
            const double *ys = k % 2 == 0 ? series->line : series->marks;
            if (!has_point(plot, ys, k / 2))
                continue;

            MvPoint at = {log10(plot->xs[k / 2]), log10(ys[k / 2])};
            range = (MvRect){MIN(range.left, at.x), MAX(range.top, at.y), MAX(range.right, at.x),
                             MIN(range.bottom, at.y)};
            is_drawn = true;
        }
        if (is_drawn)
            g_array_append_val(axes->curves, curve);
    }
    axes->range = axes->curves->len == 0 ? (MvRect){0, 1, 1, 0}
                                         : (MvRect){range.left - 0.02, range.top + 0.2,
                                                    range.right + 0.02, range.bottom - 0.2};
}

static void trace_curve(const Axes *axes, Curve *curve)
{
    const MvPlot *plot = axes->plot;

    for (guint k = 0; k < plot->n_points; k++) {
        if (has_point(plot, curve->series->line, k) && curve->line.n_points < MV_ROUTE_POINTS)
            curve->end = curve->line.points[curve->line.n_points++] =
                place(axes, plot->xs[k], curve->series->line[k]);
        if (has_point(plot, curve->series->marks, k))
            curve->end = place(axes, plot->xs[k], curve->series->marks[k]);
    }
}

/* Axes */

/* "20 000" */
static char *describe_tick(double value)
{
    if (value < 1000 || value >= 1e12)
        return g_strdup_printf("%g", value);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f", value);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ' ');
    return g_string_free(text, FALSE);
}

/* Powers of ten between two logarithms. If `apart` decades allow it, also 2 and 5 times those. */
static GArray *list_ticks(double low, double high, double apart)
{
    static const double factors[] = {1, 2, 5};
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(double));
    int stride = (int)CLAMP(ceil(apart), 1, 1000);

    for (int decade = (int)floor(low); decade <= high; decade += stride) {
        for (int i = 0; i < (apart <= log10(2) ? 3 : 1); i++) {
            double value = factors[i] * pow(10, decade);

            if (log10(value) >= low && log10(value) <= high)
                g_array_append_val(ticks, value);
        }
    }
    return ticks;
}

static double widest_tick(MvPainter *painter, double low, double high)
{
    g_autoptr(GArray) ticks = list_ticks(low, high, 0);
    double widest = 0;

    for (guint i = 0; i < ticks->len; i++) {
        g_autofree char *text = describe_tick(g_array_index(ticks, double, i));

        widest = fmax(widest, mv_painter_set_text(painter, text, TEXT, false));
    }
    return widest;
}

static void draw_label(MvPainter *painter, const char *text, MvPoint at, double alignment)
{
    mv_painter_set_text(painter, text, TEXT, false);
    mv_painter_draw_text(painter, at, alignment, mv_painter_palette(painter)->faint_ink);
}

static void draw_tick(const Axes *axes, double value, bool is_x)
{
    const MvPalette *palette = mv_painter_palette(axes->painter);
    MvRect frame = axes->frame;
    MvPoint at = place(axes, value, value);
    g_autofree char *text = describe_tick(value);

    mv_painter_rect(axes->painter,
                    is_x ? (MvRect){at.x - 0.5, frame.top, at.x + 0.5, frame.bottom}
                         : (MvRect){frame.left, at.y - 0.5, frame.right, at.y + 0.5},
                    mv_colour_mix(palette->paper, palette->edge, 0.45));
    draw_label(axes->painter, text,
               is_x ? (MvPoint){at.x, frame.bottom + LINE + 1} : (MvPoint){frame.left - 8, at.y},
               is_x ? 0.5 : 1);
}

static void draw_grid(const Axes *axes)
{
    MvRect frame = axes->frame;
    MvRect range = axes->range;
    double x_apart = widest_tick(axes->painter, range.left, range.right) + 12;
    g_autoptr(GArray) xs =
        list_ticks(range.left, range.right, x_apart * mv_rect_width(range) / mv_rect_width(frame));
    g_autoptr(GArray) ys = list_ticks(range.bottom, range.top,
                                      -1.3 * LINE * mv_rect_height(range) / mv_rect_height(frame));

    if (xs->len == 0)
        g_array_append_val(xs, axes->plot->xs[0]);
    for (guint i = 0; i < xs->len; i++)
        draw_tick(axes, g_array_index(xs, double, i), true);
    for (guint i = 0; i < ys->len; i++)
        draw_tick(axes, g_array_index(ys, double, i), false);
    draw_label(axes->painter, axes->plot->x_label,
               (MvPoint){mv_rect_centre(frame).x, frame.bottom + 2.1 * LINE}, 0.5);
    draw_label(axes->painter, axes->plot->y_label, (MvPoint){MARGIN, frame.top - 1.8 * LINE}, 0);
}

/* The first one says what they are. One that has no room for its number is only a line. */
static void draw_landmarks(const Axes *axes)
{
    MvPainter *painter = axes->painter;
    const GArray *landmarks = axes->plot->landmarks;
    MvColour ink = mv_painter_palette(painter)->faint_ink;
    double free_from = axes->frame.left;

    for (guint i = 0; i < landmarks->len; i++) {
        double value = g_array_index(landmarks, double, i);
        double x = place(axes, value, 1).x;
        MvRoute line =
            mv_route_straight((MvPoint){x, axes->frame.top - 4}, (MvPoint){x, axes->frame.bottom});
        g_autofree char *text = i == 0 ? g_strdup_printf(_("Lead changes at %.6g"), value)
                                       : g_strdup_printf("%.6g", value);
        double width = mv_painter_set_text(painter, text, TEXT, false);
        double left = i == 0 ? fmax(x + 8 - width, free_from) : x - width / 2;

        mv_painter_set_dash(painter, (MvDash){2, 4});
        mv_draw_route(painter, &line, ink, 1);
        mv_painter_set_dash(painter, MV_SOLID);
        if (left >= free_from && left + width <= axes->frame.right + LEADER) {
            mv_painter_draw_text(painter, (MvPoint){left, axes->frame.top - 0.7 * LINE}, 0, ink);
            free_from = left + width + 10;
        }
    }
}

/* Names */

static bool crosses(const MvRoute *line, MvRect box)
{
    for (int i = 1; i < line->n_points; i++)
        for (int part = 0; part <= 16; part++)
            if (mv_rect_contains(
                    box, mv_point_between(line->points[i - 1], line->points[i], part / 16.0)))
                return true;
    return false;
}

/* Another curve may need a line from its end to the margin. */
static bool is_free(const Axes *axes, const Curve *own, MvRect box)
{
    MvRect wider = mv_rect_grow(box, 3);
    bool is_clear = mv_rect_contains(axes->frame, (MvPoint){box.left, box.top}) &&
                    mv_rect_contains(axes->frame, (MvPoint){box.right, box.bottom});

    for (guint i = 0; i < axes->curves->len && is_clear; i++) {
        const Curve *curve = curve_at(axes, i);
        MvRect leader = {curve->end.x, curve->end.y, axes->frame.right, curve->end.y};

        is_clear = !crosses(&curve->line, wider) && !mv_rects_overlap(curve->label, wider) &&
                   (curve == own || !mv_rects_overlap(leader, box));
    }
    return is_clear;
}

/* A curve that ends early has its name right there, if nothing is in the way. */
static bool place_name_inside(const Axes *axes, Curve *curve)
{
    MvPoint size = curve->size;
    const MvPoint offsets[] = {{size.x / 2 + 10, 0},
                               {0, -size.y / 2 - 8},
                               {-size.x / 2, -size.y / 2 - 8},
                               {size.x / 2 + 4, size.y / 2 + 4}};

    for (guint i = 0; i < G_N_ELEMENTS(offsets) && curve->end.x < axes->frame.right - LEADER; i++) {
        MvRect box = mv_rect_around(
            (MvPoint){curve->end.x + offsets[i].x, curve->end.y + offsets[i].y}, size.x, size.y);

        if (is_free(axes, curve, box)) {
            curve->label = box;
            return true;
        }
    }
    return false;
}

static int compare_ends(const void *a, const void *b)
{
    double first = ((const Curve *)a)->end.y;
    double second = ((const Curve *)b)->end.y;

    return (first > second) - (first < second);
}

/* Each name in the margin pushes the next one down, or with a direction of -1 up, from `limit` on.
 * `middles` has the height of each curve's name. */
static void push_apart(const Axes *axes, double *middles, int direction, double limit)
{
    for (guint k = 0; k < axes->curves->len; k++) {
        guint i = direction > 0 ? k : axes->curves->len - 1 - k;
        double half = (curve_at(axes, i)->size.y + NAMES_APART) / 2;

        if (curve_at(axes, i)->is_in_margin) {
            middles[i] = direction * fmax(direction * middles[i], direction * limit + half);
            limit = middles[i] + direction * half;
        }
    }
}

/* The other names go into the margin, in the order of the curves. A crowd of them is centred on its
 * curves: it lies half way between being pushed down and being pushed up. */
static void place_names(const Axes *axes, double top, double bottom)
{
    guint n = axes->curves->len;
    g_autofree double *down = g_new0(double, n);
    g_autofree double *up = g_new0(double, n);

    g_array_sort(axes->curves, compare_ends);
    for (guint i = 0; i < n; i++) {
        curve_at(axes, i)->is_in_margin = !place_name_inside(axes, curve_at(axes, i));
        down[i] = up[i] = curve_at(axes, i)->end.y;
    }
    push_apart(axes, down, 1, top);
    push_apart(axes, up, -1, bottom);
    for (guint i = 0; i < n; i++)
        down[i] = (down[i] + up[i]) / 2;
    push_apart(axes, down, 1, top);
    push_apart(axes, down, -1, bottom);
    for (guint i = 0; i < n; i++) {
        Curve *curve = curve_at(axes, i);

        if (curve->is_in_margin)
            curve->label =
                mv_rect_around((MvPoint){axes->frame.right + LEADER + curve->size.x / 2, down[i]},
                               curve->size.x, curve->size.y);
    }
}

/* Curves */

/* Dark enough to be read as text. */
static MvColour colour_of(MvPainter *painter, const Curve *curve)
{
    static const int hues[] = {0, 5, 2, 7, 1, 3, 4}; /* Yellow is too faint. */

    return mv_colour_mix(mv_rank_colour(hues[curve->style % G_N_ELEMENTS(hues)], 8),
                         mv_painter_palette(painter)->ink, 0.28);
}

/* A polygon of three to five corners, pointing up or down. */
static void draw_mark(MvPainter *painter, MvPoint at, const Curve *curve)
{
    int n_corners = 3 + (int)curve->style % 3;

    for (int i = 0; i < n_corners; i++) {
        double angle = G_PI * (2.0 * i / n_corners + curve->style / 3 % 2);

        mv_painter_line_to(painter, at.x + 5.5 * sin(angle), at.y - 5.5 * cos(angle));
    }
    mv_painter_close_path(painter);
    mv_painter_fill(painter, colour_of(painter, curve));
}

static void draw_line(MvPainter *painter, const Curve *curve, const MvRoute *line)
{
    static const MvDash dashes[] = {{0, 0}, {8, 6}, {0.1, 5}};

    mv_painter_set_dash(painter, dashes[curve->style % G_N_ELEMENTS(dashes)]);
    mv_draw_route(painter, line, colour_of(painter, curve), 2.5);
    mv_painter_set_dash(painter, MV_SOLID);
}

static void draw_curve(const Axes *axes, const Curve *curve)
{
    const MvPlot *plot = axes->plot;

    draw_line(axes->painter, curve, &curve->line);
    for (guint k = 0; k < plot->n_points; k++)
        if (has_point(plot, curve->series->marks, k))
            draw_mark(axes->painter, place(axes, plot->xs[k], curve->series->marks[k]), curve);
}

/* A thin line leads from a dot at the curve's end to a bar along all its names. */
static void draw_name(const Axes *axes, const Curve *curve)
{
    MvPainter *painter = axes->painter;
    MvColour colour = colour_of(painter, curve);
    MvRect label = curve->label;
    MvPoint bar = {label.left - 6, mv_rect_centre(label).y};
    MvRoute leader = {{curve->end, {axes->frame.right, curve->end.y}, bar}, 3};
    g_auto(GStrv) lines = g_strsplit(curve->series->name, "\n", -1);

    if (curve->series->marks == NULL) {
        mv_painter_arc(painter, curve->end, 3.5, 0, 2 * G_PI);
        mv_painter_fill(painter, colour);
    }
    if (curve->is_in_margin) {
        mv_draw_route(painter, &leader, colour, 0.8);
        mv_painter_rect(painter, (MvRect){bar.x - 1, label.top + 2, bar.x + 1, label.bottom - 2},
                        colour);
    }
    for (int i = 0; lines[i] != NULL; i++) {
        mv_painter_set_text(painter, lines[i], TEXT, false);
        mv_painter_draw_text(painter, (MvPoint){label.left, label.top + (i + 0.5) * LINE}, 0,
                             colour);
    }
}

/* Each name follows a sample of its line, in the order of the curves' ends. */
static void draw_key(const Axes *axes, double top)
{
    g_array_sort(axes->curves, compare_ends);
    for (guint i = 0; i < axes->curves->len; i++) {
        Curve *curve = curve_at(axes, i);
        MvRoute sample = mv_route_straight((MvPoint){MARGIN, top + LINE / 2},
                                           (MvPoint){MARGIN + KEY_SAMPLE, top + LINE / 2});

        curve->label = (MvRect){.left = MARGIN + KEY_SAMPLE + 10, .top = top};
        draw_line(axes->painter, curve, &sample);
        draw_name(axes, curve);
        top += curve->size.y;
    }
}

double mv_plot_key_height(const MvPlot *plot)
{
    double height = 0;

    for (guint i = 0; i < plot->series->len; i++) {
        g_auto(GStrv) lines = g_strsplit(g_array_index(plot->series, MvSeries, i).name, "\n", -1);

        height += g_strv_length(lines) * LINE;
    }
    return height;
}

static void place_frame(Axes *axes, double width, double height, bool has_key)
{
    double names = MARGIN;

    for (guint i = 0; !has_key && i < axes->curves->len; i++)
        names = fmax(names, curve_at(axes, i)->size.x + LEADER);

    double left = MARGIN + 8 + widest_tick(axes->painter, axes->range.bottom, axes->range.top);
    axes->frame = (MvRect){left, 4.4 * LINE, fmax(width - MARGIN - names, left + 1),
                           fmax(height - 2.9 * LINE, 5 * LINE)};
}

static void draw_plot(MvPainter *painter, const MvPlot *plot, double width, double height,
                      bool has_key)
{
    const MvPalette *palette = mv_painter_palette(painter);
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(Curve));
    g_autofree char *title = g_strjoin(" · ", plot->title, plot->note, NULL);
    Axes axes = {painter, plot, .curves = curves};

    mv_painter_rect(painter, (MvRect){0, 0, width, height}, palette->paper);
    mv_painter_set_text(painter, title, 18, true);
    mv_painter_draw_text(painter, (MvPoint){MARGIN, 24}, 0, palette->ink);
    list_curves(&axes);
    if (curves->len == 0) {
        draw_label(painter, _("There is no time above 0 to plot."),
                   (MvPoint){width / 2, height / 2}, 0.5);
        return;
    }
    place_frame(&axes, width, height, has_key);
    for (guint i = 0; i < curves->len; i++)
        trace_curve(&axes, curve_at(&axes, i));
    draw_grid(&axes);
    draw_landmarks(&axes);
    for (guint i = 0; i < curves->len; i++)
        draw_curve(&axes, curve_at(&axes, i));
    if (has_key) {
        draw_key(&axes, height);
        return;
    }
    place_names(&axes, 2 * LINE, axes.frame.bottom + LINE / 2);
    for (guint i = 0; i < curves->len; i++)
        draw_name(&axes, curve_at(&axes, i));
}

void mv_draw_plot(MvPainter *painter, const MvPlot *plot, double width, double height)
{
    draw_plot(painter, plot, width, height, false);
}

void mv_draw_plot_with_key(MvPainter *painter, const MvPlot *plot, double width, double height)
{
    draw_plot(painter, plot, width, height, true);
}
