/* Lays out and measures text with Pango, in the same way for every backend. */
#include <limits.h>

#include "base/text.h"
#include "viz/draw/painter/painter-private.h"
#include "viz/draw/painter/painter.h"

#define SMALLEST_PARAGRAPH 7.0
#define LINE_HEIGHT 1.2  /* in ems, or a little less */
#define NARROW_GLYPH 0.4 /* Hardly any text has fewer ems for each character. */

enum { MAX_LABEL_BYTES = 24, MAX_LABELS = 4096 };

/* Whole sizes keep a zoom from loading a new font for every frame. */
static void set_size(MvPainter *painter, double size)
{
    pango_font_description_set_absolute_size(painter->font, floor(MAX(size, 1)) * PANGO_SCALE);
    pango_layout_set_font_description(painter->text, painter->font);
}

static void set_font(MvPainter *painter, double size, bool bold)
{
    pango_font_description_set_weight(painter->font,
                                      bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    set_size(painter, size);
}

MvPoint mv_painter_text_size(const MvPainter *painter)
{
    PangoRectangle extents;

    pango_layout_get_pixel_extents(painter->text, NULL, &extents);
    return (MvPoint){extents.width, extents.height};
}

/* The painter's own text may be changed afterwards, to wrap it or to underline it. */
static void take_own_text(MvPainter *painter, const char *text)
{
    painter->text = painter->own_text;
    pango_layout_set_attributes(painter->text, NULL);
    pango_layout_set_width(painter->text, -1);
    pango_layout_set_height(painter->text, -1);
    pango_layout_set_ellipsize(painter->text, PANGO_ELLIPSIZE_NONE);
    pango_layout_set_text(painter->text, text, -1);
}

static double set_own_text(MvPainter *painter, const char *text, double size, bool bold)
{
    take_own_text(painter, text);
    set_font(painter, size, bold);
    return mv_painter_text_size(painter).x;
}

/* Cells repeat a few short labels many times, so each is laid out only once. */
double mv_painter_set_text(MvPainter *painter, const char *text, double size, bool bold)
{
    char key[MAX_LABEL_BYTES] = {(char)CLAMP(size, 1, CHAR_MAX), bold ? 'b' : 'n'};
    if (size >= CHAR_MAX || g_strlcpy(key + 2, text, sizeof key - 2) >= sizeof key - 2)
        return set_own_text(painter, text, size, bold);

    PangoLayout *label = g_hash_table_lookup(painter->labels, key);
    if (label == NULL) {
        if (g_hash_table_size(painter->labels) == MAX_LABELS)
            g_hash_table_remove_all(painter->labels);
        label = pango_layout_new(pango_layout_get_context(painter->own_text));
        pango_layout_set_auto_dir(label, FALSE);
        pango_layout_set_text(label, text, -1);
        g_hash_table_insert(painter->labels, g_strdup(key), label);
        painter->text = label;
        set_font(painter, size, bold);
    }
    painter->text = label;
    return mv_painter_text_size(painter).x;
}

double mv_painter_set_text_within(MvPainter *painter, const char *text, double size, double room)
{
    return (double)g_utf8_strlen(text, -1) * NARROW_GLYPH * size > room
               ? HUGE_VAL
               : mv_painter_set_text(painter, text, size, false);
}

static void wrap_text(MvPainter *painter, const char *text, MvPoint box, int size, double min_size)
{
    g_autoptr(GString) breakable = g_string_new(text);
    PangoAttrList *attributes = pango_attr_list_new();

    /* A hyphen at a break would read as a minus sign. */
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(painter->text, attributes);
    pango_attr_list_unref(attributes);
    g_string_replace(breakable, ":", ":\u200b", 0);
    pango_layout_set_text(painter->text, breakable->str, -1);
    pango_layout_set_width(painter->text, (int)(box.x * PANGO_SCALE));
    do
        set_size(painter, size);
    while (mv_painter_text_size(painter).y > box.y && --size >= min_size);
    pango_layout_set_height(painter->text, (int)(box.y * PANGO_SCALE));
}

/* Laying text out is most of a frame's cost, so what can never fit is cut off first. */
static glong room_for_letters(MvPoint box, double min_size, bool may_wrap)
{
    double n_lines = may_wrap ? MAX(floor(box.y / (LINE_HEIGHT * min_size)), 1) : 1;

    return (glong)(n_lines * MAX(box.x, 0) / (NARROW_GLYPH * min_size)) + 1;
}

void mv_painter_fit_text(MvPainter *painter, const char *text, MvPoint box, double size,
                         double min_size, bool may_wrap)
{
    glong most = room_for_letters(box, min_size, may_wrap);
    g_autofree char *start =
        g_utf8_strlen(text, -1) > most ? g_utf8_substring(text, 0, most) : NULL;
    g_autofree char *cut = start != NULL ? g_strconcat(start, "…", NULL) : NULL;

    text = cut != NULL ? cut : text;
    size = cut != NULL ? MIN(size, min_size) : size;

    double width = set_own_text(painter, text, size, false);
    if (width <= box.x)
        return;

    double one_line = floor(size * box.x / width);
    double two_lines = floor(MIN(size, box.y / 2.5));
    if (may_wrap && two_lines > one_line && two_lines >= min_size) {
        double same_area = floor(sqrt(box.x * box.y * size / (LINE_HEIGHT * width)));

        wrap_text(painter, text, box, (int)CLAMP(same_area, min_size, two_lines), min_size);
    } else {
        /* Hinting rounds each glyph's width, so the text may need one size less. */
        set_size(painter, MAX(one_line, min_size));
        if (mv_painter_text_size(painter).x > box.x)
            set_size(painter, MAX(one_line - 1, min_size));
        pango_layout_set_width(painter->text, (int)(box.x * PANGO_SCALE));
    }
    pango_layout_set_ellipsize(painter->text, PANGO_ELLIPSIZE_END);
}

void mv_painter_underline(MvPainter *painter, int start, int end)
{
    PangoAttrList *attributes = pango_attr_list_new();
    PangoAttribute *underline = pango_attr_underline_new(PANGO_UNDERLINE_SINGLE);

    if (painter->text != painter->own_text) {
        pango_layout_set_font_description(painter->own_text,
                                          pango_layout_get_font_description(painter->text));
        take_own_text(painter, pango_layout_get_text(painter->text));
    }
    underline->start_index = (guint)start;
    underline->end_index = (guint)end;
    pango_attr_list_insert(attributes, underline);
    pango_layout_set_attributes(painter->text, attributes);
    pango_attr_list_unref(attributes);
}

const char *mv_painter_text(const MvPainter *painter)
{
    return pango_layout_get_text(painter->text);
}

MvRect mv_painter_text_part(const MvPainter *painter, MvPoint centre, int start, int end)
{
    PangoRectangle all;
    PangoRectangle first;
    PangoRectangle last;

    pango_layout_get_pixel_extents(painter->text, NULL, &all);
    pango_layout_index_to_pos(painter->text, start, &first);
    pango_layout_index_to_pos(painter->text, MAX(end - 1, start), &last);

    MvPoint corner = {centre.x - all.x - all.width / 2.0, centre.y - all.height / 2.0};
    return (MvRect){corner.x + PANGO_PIXELS(first.x), corner.y + PANGO_PIXELS(first.y),
                    corner.x + PANGO_PIXELS(MAX(last.x + last.width, first.x + first.width)),
                    corner.y + PANGO_PIXELS(first.y + first.height)};
}

void mv_painter_draw_text(MvPainter *painter, MvPoint at, double alignment, MvColour colour)
{
    PangoRectangle extents;

    pango_layout_get_pixel_extents(painter->text, NULL, &extents);

    MvPoint corner = {round(at.x - extents.x - extents.width * alignment),
                      round(at.y - extents.height / 2.0)};
    painter->backend->draw_text(painter->self, painter->text, corner, colour);
}

double mv_painter_paragraph(MvPainter *painter, const char *text, MvRect box, double size,
                            MvAlignment alignment, MvColour colour)
{
    bool is_centred = alignment == MV_ALIGN_CENTRE;
    g_autofree char *abridged =
        mv_abridge(text, room_for_letters((MvPoint){mv_rect_width(box), mv_rect_height(box)},
                                          SMALLEST_PARAGRAPH, true));

    text = abridged;
    if (set_own_text(painter, text, size, false) > mv_rect_width(box) ||
        mv_painter_text_size(painter).y > mv_rect_height(box)) {
        wrap_text(painter, text, (MvPoint){mv_rect_width(box), mv_rect_height(box)}, (int)size,
                  SMALLEST_PARAGRAPH);
        pango_layout_set_ellipsize(painter->text, PANGO_ELLIPSIZE_END);
    }
    pango_layout_set_alignment(painter->text, is_centred ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);

    double height = mv_painter_text_size(painter).y;
    mv_painter_draw_text(
        painter, (MvPoint){is_centred ? mv_rect_centre(box).x : box.left, box.top + height / 2},
        is_centred ? 0.5 : 0, colour);
    pango_layout_set_alignment(painter->text, PANGO_ALIGN_CENTER);
    return height;
}
