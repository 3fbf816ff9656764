#include "viz/export/web/pictures.h"

#include "viz/draw/legend-entries.h"
#include "viz/draw/phase-bar.h"
#include "viz/export/web/json-text.h"

#define BAR_MARGIN 8.0

/* A page only ever magnifies a layout, so that no text gets too small. These are for two phones, a
 * tablet or a frame in another page, and a laptop. Two traces each get half of the room. */
static const MvPoint single_sizes[] = {{320, 380}, {372, 440}, {580, 420}, {860, 480}, {}};
static const MvPoint paired_sizes[] = {{320, 320}, {420, 430}, {}};

MvShapeTable mv_shape_table_new(MvSvg *svg)
{
    return (MvShapeTable){svg, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          g_string_new(NULL), g_hash_table_new(NULL, NULL), g_string_new(NULL)};
}

void mv_shape_table_clear(MvShapeTable *shapes)
{
    g_hash_table_unref(shapes->numbers);
    g_hash_table_unref(shapes->legend_numbers);
    g_string_free(shapes->markup, TRUE);
    g_string_free(shapes->legend, TRUE);
}

/* Items */

static guint shape_number(MvShapeTable *shapes, const char *markup)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(shapes->numbers, markup, NULL, &known))
        return GPOINTER_TO_UINT(known);

    guint number = g_hash_table_size(shapes->numbers);
    g_hash_table_insert(shapes->numbers, g_strdup(markup), GUINT_TO_POINTER(number));
    mv_put_text(shapes->markup, NULL, markup);
    return number;
}

/* An item whose `number` is negative gets no name. */
static void put_item(GString *json, MvShapeTable *shapes, MvSvgItem item, char kind, int number)
{
    mv_put_open(json, NULL, '[');
    mv_put_whole(json, NULL, shape_number(shapes, item.markup));
    mv_put_whole(json, NULL, item.x);
    mv_put_whole(json, NULL, item.y);
    if (number >= 0)
        g_string_append_printf(json, "\"%c%d\",", kind, number);
    mv_put_close(json, ']');
}

static void put_drawing(GString *json, MvShapeTable *shapes, MvSvgDraw draw, MvPoint size,
                        void *data)
{
    const GArray *items = mv_svg_draw(shapes->svg, draw, size, data);

    mv_put_open(json, NULL, '[');
    for (guint i = 0; i < items->len; i++)
        put_item(json, shapes, g_array_index(items, MvSvgItem, i), 0, -1);
    mv_put_close(json, ']');
}

static void begin_layout(GString *json, MvPoint size)
{
    mv_put_open(json, NULL, '{');
    mv_put_whole(json, "width", lround(size.x));
    mv_put_whole(json, "height", lround(size.y));
}

/* The legend */

static void draw_sample(MvPainter *painter, MvPoint size, void *entry)
{
    mv_draw_sample(painter, entry, (MvPoint){});
}

static guint legend_number(MvShapeTable *shapes, MvLegendEntry *entry)
{
    void *key = GUINT_TO_POINTER(2 * entry->item + entry->has_plain_states);
    void *known = NULL;
    if (g_hash_table_lookup_extended(shapes->legend_numbers, key, NULL, &known))
        return GPOINTER_TO_UINT(known);

    guint number = g_hash_table_size(shapes->legend_numbers);
    g_hash_table_insert(shapes->legend_numbers, key, GUINT_TO_POINTER(number));
    mv_put_open(shapes->legend, NULL, '[');
    mv_put_text(shapes->legend, NULL, entry->name);
    mv_put_whole(shapes->legend, NULL, mv_sample_width(entry));
    mv_put_whole(shapes->legend, NULL, MV_SAMPLE_HEIGHT);
    put_drawing(shapes->legend, shapes, draw_sample, (MvPoint){}, entry);
    mv_put_close(shapes->legend, ']');
    return number;
}

static void put_legend(GString *json, MvShapeTable *shapes, MvLegendSet items)
{
    g_autoptr(GArray) entries = mv_legend_entries(items);

    mv_put_open(json, NULL, '[');
    for (guint i = 0; i < entries->len; i++)
        mv_put_whole(json, NULL, legend_number(shapes, &g_array_index(entries, MvLegendEntry, i)));
    mv_put_close(json, ']');
}

/* Steps */

typedef struct {
    MvShapeTable *shapes;
    MvValueTable *values;
    MvFigure *figure;
    MvFrame frame;
    MvDifferences *pictures;
    GString *entry;
} Drawing;

static void add_item(const Drawing *drawing, MvSvgItem item, char kind, int number)
{
    put_item(drawing->entry, drawing->shapes, item, kind, number);
    mv_differences_add(drawing->pictures, drawing->entry);
}

/* The bar is below the figure, since a hit region does not follow a transform. */
static void draw_step(MvPainter *painter, MvPoint size, void *data)
{
    Drawing *drawing = data;
    MvFrame *frame = &drawing->frame;
    bool has_bar = !frame->hides_future && drawing->figure->view != MV_VIEW_EVERY_STEP;

    frame->width = size.x;
    frame->height = size.y - (has_bar ? ceil(mv_phase_bar_height(MV_SMALLEST_TEXT)) + 4 : 0);
    mv_figure_draw(drawing->figure, painter, frame);
    if (has_bar) {
        MvPhaseBar bar = mv_phase_bar(
            painter, drawing->figure->playback->trace,
            (MvRect){BAR_MARGIN, frame->height + 4, size.x - BAR_MARGIN, size.y}, MV_SMALLEST_TEXT);

        mv_draw_phase_bar(painter, &bar, frame->moment.step);
    }
}

static void add_rank_region(const Drawing *drawing, const MvHitRegion *region)
{
    g_autofree char *markup =
        g_strdup_printf("<rect width='%ld' height='%ld'/>", lround(region->end.x - region->start.x),
                        lround(region->end.y - region->start.y));

    add_item(drawing,
             (MvSvgItem){markup, (int)lround(region->start.x), (int)lround(region->start.y), NULL},
             'r', region->pick.rank);
}

/* Joins the straight parts of one message's way. Returns how many there were. */
static guint add_way(const Drawing *drawing, const MvHitRegion *parts, guint n_left)
{
    const MvTrace *trace = drawing->figure->playback->trace;
    int step = drawing->frame.moment.step;
    g_autoptr(GString) markup = g_string_new(NULL);
    guint n = 0;

    g_string_printf(markup, "<path d='M%ld %ld", lround(parts->start.x), lround(parts->start.y));
    for (; n < n_left && parts[n].is_line && parts[n].pick.message == parts->pick.message; n++)
        g_string_append_printf(markup, " %ld %ld", lround(parts[n].end.x), lround(parts[n].end.y));
    g_string_append(markup, "'/>");
    if ((int)mv_trace_message(trace, (size_t)parts->pick.message).step == step)
        add_item(drawing, (MvSvgItem){.markup = markup->str}, 'm',
                 (int)(parts->pick.message - trace->first_message[step]));
    return n;
}

/* These are not painted. They lie below the picture, so that its text can be selected. */
static void add_hit_regions(const Drawing *drawing)
{
    const GArray *regions = drawing->figure->hit_regions;
    MvViewKind view = drawing->figure->view;
    bool has_ways = mv_view_is_arrangement(view) || view == MV_VIEW_CUBE;

    for (guint i = 0; i < regions->len;) {
        const MvHitRegion *region = &g_array_index(regions, MvHitRegion, i);

        if (region->is_line && region->pick.message >= 0 && has_ways) {
            i += add_way(drawing, region, regions->len - i);
            continue;
        }
        if (!region->is_line && region->pick.rank >= 0 && !region->pick.is_value)
            add_rank_region(drawing, region);
        i++;
    }
}

static void add_picture(Drawing *drawing, MvPoint size)
{
    const GArray *items = mv_svg_draw(drawing->shapes->svg, draw_step, size, drawing);

    add_hit_regions(drawing);
    for (guint i = 0; i < items->len; i++) {
        MvSvgItem item = g_array_index(items, MvSvgItem, i);

        add_item(drawing, item, 'v', mv_value_number(drawing->values, item.subject));
    }
    mv_differences_end_list(drawing->pictures);
}

static void put_layout(GString *json, Drawing drawing, const MvSequence *sequence, MvPoint size,
                       const MvProgress *progress)
{
    g_auto(MvDifferences) pictures = mv_differences_new();
    g_autoptr(GString) legends = g_string_new(NULL);
    g_autoptr(GString) entry = g_string_new(NULL);

    drawing.pictures = &pictures;
    drawing.entry = entry;
    for (int step = sequence->first_step;
         step <= sequence->last_step &&
         mv_progress_report(progress, step / (sequence->last_step + 1.0), NULL);
         step++) {
        drawing.frame.moment.step = MIN(step, mv_playback_end(drawing.figure->playback));
        add_picture(&drawing, size);
        put_legend(legends, drawing.shapes, drawing.figure->legend);
    }
    begin_layout(json, size);
    mv_put_list(json, "pictures", pictures.lists);
    mv_put_list(json, "legends", legends);
    mv_put_close(json, '}');
}

void mv_put_step_pictures(GString *json, MvShapeTable *shapes, MvValueTable *values,
                          const MvSequence *sequence, const MvProgress *progress)
{
    const MvTrace *trace = values->playback->trace;
    const MvTrace *other = trace == sequence->trace ? sequence->beside : sequence->trace;
    g_autoptr(MvFigure) figure = mv_figure_new(
        values->playback,
        trace == sequence->trace ? sequence->view : mv_view_beside(sequence->view, other, trace));
    Drawing drawing = {shapes, values, figure, .frame = mv_frame(0, 0, 0)};

    drawing.frame.labels = sequence->labels;
    drawing.frame.hides_future = sequence->hides_future;
    drawing.frame.longest_time = mv_shared_time(trace, other != NULL ? other : trace);
    mv_put_open(json, "layouts", '[');
    for (const MvPoint *size = other != NULL ? paired_sizes : single_sizes; size->x > 0; size++)
        put_layout(json, drawing, sequence, *size, progress);
    mv_put_close(json, ']');
}

void mv_put_still_picture(GString *json, MvShapeTable *shapes, const MvStill *still)
{
    mv_put_open(json, "layouts", '[');
    for (const MvPoint *size = single_sizes; size->x > 0; size++) {
        begin_layout(json, (MvPoint){size->x, still->height(*size, still->data)});
        mv_put_open(json, "pictures", '[');
        put_drawing(json, shapes, still->draw, *size, still->data);
        mv_put_close(json, ']');
        mv_put_close(json, '}');
    }
    mv_put_close(json, ']');
}
