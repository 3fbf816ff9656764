#include "viz/draw/painter/svg-painter.h"

#include <pango/pangocairo.h>

#include "base/numbers.h"
#include "viz/draw/painter/backend.h"

/* Stretching a shorter text to its measured width would only distort it. */
enum { SHORTEST_STRETCHED = 3 };

struct MvSvg {
    MvPainter *painter;
    GArray *items;
    GString *markup; /* of the item that is being drawn */
    MvPoint corner;
    const void *subject;
    bool is_in_object;
    GArray *colours; /* MvColour: those of this drawing, in order */
    GTree *dark_of;  /* from a light colour to its dark one */
};

/* Items */

static void begin_item(MvSvg *svg, MvPoint corner)
{
    if (!svg->is_in_object)
        svg->corner = (MvPoint){round(corner.x), round(corner.y)};
}

static void end_item(MvSvg *svg)
{
    if (svg->is_in_object)
        return;

    MvSvgItem item = {g_strdup(svg->markup->str), (int)CLAMP(svg->corner.x, -1e9, 1e9),
                      (int)CLAMP(svg->corner.y, -1e9, 1e9), g_steal_pointer(&svg->subject)};
    g_array_append_val(svg->items, item);
    g_string_truncate(svg->markup, 0);
}

static void clear_item(void *item)
{
    g_free(((MvSvgItem *)item)->markup);
}

static void begin_object(void *self, MvPoint corner, const void *subject)
{
    MvSvg *svg = self;

    begin_item(svg, corner);
    svg->subject = subject;
    svg->is_in_object = true;
}

static void end_object(void *self)
{
    MvSvg *svg = self;

    svg->is_in_object = false;
    end_item(svg);
}

/* A tenth of a pixel is exact enough. printf() would be slow, and would follow the locale. */
static void append_number(MvSvg *svg, const char *before, double number)
{
    int64_t tenths = llround(number * 10);
    char digits[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(ABS(tenths) / 10, digits);
    g_string_append(svg->markup, before);
    if (tenths < 0)
        g_string_append_c(svg->markup, '-');
    g_string_append(svg->markup, digits);
    if (tenths % 10 != 0)
        g_string_append_c(g_string_append_c(svg->markup, '.'), (char)('0' + ABS(tenths) % 10));
}

static void append_point(MvSvg *svg, const char *before, MvPoint point)
{
    append_number(svg, before, point.x - svg->corner.x);
    append_number(svg, " ", point.y - svg->corner.y);
}

static void append_colour(MvSvg *svg, const char *before, MvColour colour)
{
    g_array_append_val(svg->colours, colour);
    g_string_append(g_string_append(svg->markup, before), "var(--");
    for (int shift = 20; shift >= 0; shift -= 4)
        g_string_append_c(svg->markup, "0123456789abcdef"[colour >> shift & 15]);
    g_string_append_c(svg->markup, ')');
}

/* Paths */

static MvPoint point_on(const MvArc *arc, double angle)
{
    return (MvPoint){arc->centre.x + arc->radius * cos(angle),
                     arc->centre.y + arc->radius * sin(angle)};
}

static MvPoint start_of(const MvPathPart *part)
{
    return part->kind == MV_PATH_ARC    ? point_on(&part->arc, part->arc.from)
           : part->kind == MV_PATH_RECT ? (MvPoint){part->rect.left, part->rect.top}
                                        : part->point;
}

/* SVG gives an arc by its two ends, so a long one is drawn in parts. */
static void append_arc(MvSvg *svg, const MvArc *arc, bool is_first)
{
    double sweep = arc->to - arc->from + (arc->to < arc->from ? 2 * G_PI : 0);
    int n_parts = (int)ceil(sweep / 2);

    append_point(svg, is_first ? "M" : "L", point_on(arc, arc->from));
    for (int i = 1; i <= n_parts; i++) {
        append_number(svg, "A", arc->radius);
        append_number(svg, " ", arc->radius);
        append_point(svg, " 0 0 1 ", point_on(arc, arc->from + sweep * i / n_parts));
    }
}

static void append_part(MvSvg *svg, const MvPathPart *part, bool is_first)
{
    switch (part->kind) {
    case MV_PATH_MOVE:
    case MV_PATH_LINE:
        append_point(svg, part->kind == MV_PATH_MOVE ? "M" : "L", part->point);
        break;
    case MV_PATH_ARC:
        append_arc(svg, &part->arc, is_first);
        break;
    case MV_PATH_RECT:
        append_point(svg, "M", start_of(part));
        append_number(svg, "h", mv_rect_width(part->rect));
        append_number(svg, "v", mv_rect_height(part->rect));
        append_number(svg, "h", -mv_rect_width(part->rect));
        [[fallthrough]];
    case MV_PATH_CLOSE:
        g_string_append_c(svg->markup, 'z');
        break;
    }
}

static void begin_path(MvSvg *svg, MvPath path)
{
    begin_item(svg, start_of(path.parts));
    g_string_append(svg->markup, "<path d='");
    for (int i = 0; i < path.n_parts; i++)
        append_part(svg, &path.parts[i], i == 0);
}

static void end_path(MvSvg *svg)
{
    g_string_append(svg->markup, "'/>");
    end_item(svg);
}

static void fill(void *svg, MvPath path, MvColour colour)
{
    if (path.n_parts == 0)
        return;
    begin_path(svg, path);
    append_colour(svg, "' style='fill:", colour);
    end_path(svg);
}

static void stroke(void *svg, MvPath path, MvColour colour, double line_width, MvDash dash)
{
    if (path.n_parts == 0)
        return;
    begin_path(svg, path);
    append_colour(svg, "' style='stroke:", colour);
    append_number(svg, "' stroke-width='", line_width);
    if (mv_is_dashed(dash)) {
        append_number(svg, "' stroke-dasharray='", dash.on);
        append_number(svg, " ", dash.off);
    }
    end_path(svg);
}

/* Text */

static void append_escaped(MvSvg *svg, const char *text, int start, int end)
{
    g_autofree char *escaped = g_markup_escape_text(text + start, MAX(end - start, 0));

    g_string_append(svg->markup, escaped);
}

static bool is_underlined(const PangoItem *item)
{
    for (const GSList *link = item->analysis.extra_attrs; link != NULL; link = link->next)
        if (((const PangoAttribute *)link->data)->klass->type == PANGO_ATTR_UNDERLINE)
            return true;
    return false;
}

/* The painter shortens a line only at its end, and underlines one part at most. */
static void append_words(MvSvg *svg, const char *text, const PangoLayoutLine *line)
{
    int start = line->start_index;
    int end = start + line->length;
    bool is_cut = false;

    for (const GSList *link = line->runs; link != NULL; link = link->next) {
        const PangoItem *item = ((const PangoGlyphItem *)link->data)->item;

        if ((item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS) != 0) {
            end = item->offset;
            is_cut = true;
        } else if (is_underlined(item)) {
            append_escaped(svg, text, start, item->offset);
            g_string_append(svg->markup, "<tspan text-decoration='underline'>");
            start = item->offset + item->length;
            append_escaped(svg, text, item->offset, start);
            g_string_append(svg->markup, "</tspan>");
        }
    }
    append_escaped(svg, text, start, end);
    g_string_append(svg->markup, is_cut ? "…" : "");
}

/* The reader may have other fonts, so a line is told how wide it must be. */
static void draw_line(MvSvg *svg, PangoLayoutIter *lines, MvPoint corner, MvColour colour)
{
    PangoLayout *layout = pango_layout_iter_get_layout(lines);
    const PangoFontDescription *font = pango_layout_get_font_description(layout);
    PangoRectangle box;

    pango_layout_iter_get_line_extents(lines, NULL, &box);

    MvPoint at = {corner.x + pango_units_to_double(box.x + box.width / 2),
                  round(corner.y + pango_units_to_double(pango_layout_iter_get_baseline(lines)))};
    begin_item(svg, at);
    append_number(svg, "<text x='", at.x - svg->corner.x);
    append_number(svg, "' y='", at.y - svg->corner.y);
    append_number(svg, "' font-size='",
                  pango_units_to_double(pango_font_description_get_size(font)));
    if (pango_font_description_get_weight(font) == PANGO_WEIGHT_BOLD)
        g_string_append(svg->markup, "' font-weight='bold");
    if (pango_layout_get_character_count(layout) >= SHORTEST_STRETCHED)
        append_number(svg, "' lengthAdjust='spacingAndGlyphs' textLength='",
                      pango_units_to_double(box.width));
    append_colour(svg, "' style='fill:", colour);
    g_string_append(svg->markup, "'>");
    append_words(svg, pango_layout_get_text(layout), pango_layout_iter_get_line_readonly(lines));
    g_string_append(svg->markup, "</text>");
    end_item(svg);
}

static void draw_text(void *svg, PangoLayout *text, MvPoint corner, MvColour colour)
{
    PangoLayoutIter *lines = pango_layout_get_iter(text);

    do
        draw_line(svg, lines, corner, colour);
    while (pango_layout_iter_next_line(lines));
    pango_layout_iter_free(lines);
}

/* Groups */

static void add_tag(MvSvg *svg, const char *end)
{
    begin_item(svg, (MvPoint){});
    g_string_append(svg->markup, end);
    end_item(svg);
}

/* An inner <svg> clips, and needs no ID that would have to be unique in the page. */
static void begin_clip(void *svg, MvPath path)
{
    MvRect rect = path.parts[0].rect;
    const double numbers[] = {rect.left, rect.top, fmax(mv_rect_width(rect), 0),
                              fmax(mv_rect_height(rect), 0)};
    const char *const attributes[] = {"<svg x='", "' y='", "' width='", "' height='"};

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        append_number(svg, attributes[i], numbers[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        append_number(svg, i == 0 ? "' viewBox='" : " ", numbers[i]);
    add_tag(svg, "'>");
}

static void end_clip(void *svg)
{
    add_tag(svg, "</svg>");
}

static void begin_transform(void *self, MvPoint origin, double angle, double scale)
{
    MvSvg *svg = self;
    char factor[G_ASCII_DTOSTR_BUF_SIZE];

    append_number(svg, "<g transform='translate(", origin.x);
    append_number(svg, " ", origin.y);
    append_number(svg, ")rotate(", angle * 180 / G_PI);
    g_string_append(svg->markup, ")scale(");
    g_string_append(svg->markup, g_ascii_formatd(factor, sizeof factor, "%.4g", scale));
    add_tag(svg, ")'>");
}

static void end_transform(void *svg)
{
    add_tag(svg, "</g>");
}

/* Drawings */

static void free_backend(void *self)
{
    MvSvg *svg = self;

    g_array_unref(svg->items);
    g_array_unref(svg->colours);
    g_tree_unref(svg->dark_of);
    g_string_free(svg->markup, TRUE);
    g_free(svg);
}

/* A page is magnified, so letters must not be bent to fit pixels. */
static PangoLayout *new_layout()
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();

    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);

    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    return layout;
}

static int compare_colours(const void *a, const void *b)
{
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

MvSvg *mv_svg_new(const char *font_family)
{
    static const MvPainterBackend backend = {
        .fill = fill,
        .stroke = stroke,
        .draw_text = draw_text,
        .begin_clip = begin_clip,
        .end_clip = end_clip,
        .begin_transform = begin_transform,
        .end_transform = end_transform,
        .begin_object = begin_object,
        .end_object = end_object,
        .free = free_backend,
    };
    MvSvg *svg = g_new(MvSvg, 1);

    *svg = (MvSvg){.painter =
                       mv_painter_new(&backend, svg, new_layout(), mv_palette(false), font_family),
                   .items = g_array_new(FALSE, FALSE, sizeof(MvSvgItem)),
                   .markup = g_string_new(NULL),
                   .colours = g_array_new(FALSE, FALSE, sizeof(MvColour)),
                   .dark_of = g_tree_new(compare_colours)};
    g_array_set_clear_func(svg->items, clear_item);
    return svg;
}

void mv_svg_free(MvSvg *svg)
{
    mv_painter_free(svg->painter);
}

static void draw_in_style(MvSvg *svg, bool dark, MvSvgDraw draw, MvPoint size, void *data)
{
    g_array_set_size(svg->items, 0);
    g_array_set_size(svg->colours, 0);
    mv_painter_set_palette(svg->painter, mv_palette(dark));
    draw(svg->painter, size, data);
}

static void *colour_at(const GArray *colours, guint index)
{
    return GUINT_TO_POINTER(g_array_index(colours, MvColour, index));
}

static bool has_new_colour(const MvSvg *svg)
{
    for (guint i = 0; i < svg->colours->len; i++)
        if (!g_tree_lookup_extended(svg->dark_of, colour_at(svg->colours, i), NULL, NULL))
            return true;
    return false;
}

/* Figures mix their own colours. So only a drawing in the dark style tells what those become. */
const GArray *mv_svg_draw(MvSvg *svg, MvSvgDraw draw, MvPoint size, void *data)
{
    draw_in_style(svg, false, draw, size, data);
    if (!has_new_colour(svg))
        return svg->items;

    draw_in_style(svg, true, draw, size, data);
    g_autoptr(GArray) dark = g_array_copy(svg->colours);
    draw_in_style(svg, false, draw, size, data);
    for (guint i = 0; i < MIN(dark->len, svg->colours->len); i++)
        if (!g_tree_lookup_extended(svg->dark_of, colour_at(svg->colours, i), NULL, NULL))
            g_tree_insert(svg->dark_of, colour_at(svg->colours, i), colour_at(dark, i));
    return svg->items;
}

void mv_svg_append_colours(const MvSvg *svg, bool dark, GString *css)
{
    for (GTreeNode *node = g_tree_node_first(svg->dark_of); node != NULL;
         node = g_tree_node_next(node))
        g_string_append_printf(
            css, "--%06x:#%06x;", GPOINTER_TO_UINT(g_tree_node_key(node)),
            GPOINTER_TO_UINT(dark ? g_tree_node_value(node) : g_tree_node_key(node)));
}
