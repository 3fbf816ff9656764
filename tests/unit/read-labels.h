/* A painter that only notes where text lands. It fails the test for a label that is under 12 px, is
 * cut off, or overlaps another. */
#pragma once

#include "tests/unit/idle-backend.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    MvPoint origin;
    double scale;
    MvRect clip;
} Group;

typedef struct {
    char *what;
    Group groups[MAX_DEPTH];
    int depth;
    GArray *inks; /* MvRect */
    int n_faults;
} Reader;

static inline void fail(Reader *reader, PangoLayout *text, const char *fault)
{
    if (reader->n_faults++ < 3)
        g_test_message("%s: “%s” %s", reader->what, pango_layout_get_text(text), fault);
    g_test_fail();
}

static inline MvPoint on_screen(const Reader *reader, MvPoint point)
{
    const Group *group = &reader->groups[reader->depth];

    return (MvPoint){group->origin.x + point.x * group->scale,
                     group->origin.y + point.y * group->scale};
}

static inline void read_text(void *self, PangoLayout *text, MvPoint corner, MvColour colour)
{
    Reader *reader = self;
    const Group *group = &reader->groups[reader->depth];
    double size = pango_font_description_get_size(pango_layout_get_font_description(text));
    PangoRectangle box;

    pango_layout_get_pixel_extents(text, &box, NULL);
    if (box.width == 0)
        return;

    /* Ink is rounded outwards to whole pixels. */
    MvPoint first = on_screen(reader, (MvPoint){corner.x + box.x + 1, corner.y + box.y + 1});
    MvRect ink = {first.x, first.y, first.x + (box.width - 2) * group->scale,
                  first.y + (box.height - 2) * group->scale};
    if (size / PANGO_SCALE * group->scale < 12)
        fail(reader, text, "is under 12 px");
    if (pango_layout_is_ellipsized(text) || !mv_rect_contains(group->clip, first) ||
        !mv_rect_contains(group->clip, (MvPoint){ink.right, ink.bottom}))
        fail(reader, text, "is cut off");
    for (guint i = 0; i < reader->inks->len; i++)
        if (mv_rects_overlap(ink, g_array_index(reader->inks, MvRect, i)))
            fail(reader, text, "overlaps another label");
    g_array_append_val(reader->inks, ink);
}

static inline Group *begin_group(Reader *reader)
{
    g_assert_cmpint(reader->depth + 1, <, MAX_DEPTH);
    reader->groups[reader->depth + 1] = reader->groups[reader->depth];
    return &reader->groups[++reader->depth];
}

static inline void begin_clip(void *self, MvPath path)
{
    g_assert_cmpint(path.parts[0].kind, ==, MV_PATH_RECT);

    MvRect rect = path.parts[0].rect;
    MvPoint first = on_screen(self, (MvPoint){rect.left, rect.top});
    MvPoint last = on_screen(self, (MvPoint){rect.right, rect.bottom});
    MvRect *clip = &begin_group(self)->clip;
    *clip = (MvRect){MAX(first.x, clip->left), MAX(first.y, clip->top), MIN(last.x, clip->right),
                     MIN(last.y, clip->bottom)};
}

/* Only glyphs and arrows' heads are turned, and they have no text. */
static inline void begin_transform(void *self, MvPoint origin, double angle, double scale)
{
    MvPoint at = on_screen(self, origin);
    Group *group = begin_group(self);

    group->origin = at;
    group->scale *= scale;
}

static inline void end_group(void *self)
{
    ((Reader *)self)->depth--;
}

static inline void clear_reader(void *self)
{
    g_free(((Reader *)self)->what);
    g_array_unref(((Reader *)self)->inks);
}

static inline MvPainter *new_reading_painter(Reader *reader)
{
    static const MvPainterBackend backend = {.fill = skip_fill,
                                             .stroke = skip_stroke,
                                             .draw_text = read_text,
                                             .begin_clip = begin_clip,
                                             .end_clip = end_group,
                                             .begin_transform = begin_transform,
                                             .end_transform = end_group,
                                             .free = clear_reader};

    *reader = (Reader){.inks = g_array_new(FALSE, FALSE, sizeof(MvRect))};
    return new_test_painter(&backend, reader);
}

/* Before each picture. `what` names it in a failure, and the reader frees it. */
static inline void begin_reading(Reader *reader, MvPoint size, char *what)
{
    g_free(reader->what);
    reader->what = what;
    reader->groups[0] = (Group){.scale = 1, .clip = {0, 0, size.x, size.y}};
    g_array_set_size(reader->inks, 0);
}
