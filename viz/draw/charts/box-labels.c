#include "viz/draw/charts/box-labels.h"

#define LARGEST_TEXT 22.0
#define MARGIN 4.0 /* on both sides together */
#define NARROWEST_SHORTENED 44.0

typedef struct {
    char *text;
    MvRect box;
} Label;

struct MvBoxLabels {
    GArray *all; /* Label */
    guint longest;
    glong n_letters; /* in the longest */
    double lowest;   /* box */
};

MvBoxLabels *mv_box_labels_new(void)
{
    MvBoxLabels labels = {g_array_new(FALSE, FALSE, sizeof(Label)), .lowest = HUGE_VAL};

    return g_memdup2(&labels, sizeof labels);
}

void mv_box_labels_add(MvBoxLabels *labels, char *text, MvRect box)
{
    if (g_utf8_strlen(text, -1) > labels->n_letters) {
        labels->n_letters = g_utf8_strlen(text, -1);
        labels->longest = labels->all->len;
    }
    labels->lowest = MIN(labels->lowest, mv_rect_height(box));
    g_array_append_vals(labels->all, &(Label){text, box}, 1);
}

static double choose_size(const MvBoxLabels *labels, MvPainter *painter)
{
    const Label *longest = &g_array_index(labels->all, Label, labels->longest);
    double width = mv_painter_set_text(painter, longest->text, LARGEST_TEXT, false);
    double fitting = LARGEST_TEXT * 0.85 * (mv_rect_width(longest->box) - MARGIN) / MAX(width, 1);

    return floor(CLAMP(MIN(fitting, 0.55 * labels->lowest), MV_SMALLEST_TEXT, LARGEST_TEXT));
}

static void draw_label(MvPainter *painter, const Label *label, double size)
{
    MvPoint room = {mv_rect_width(label->box) - MARGIN, mv_rect_height(label->box)};

    if (room.x >= NARROWEST_SHORTENED)
        mv_painter_fit_text(painter, label->text, room, size, size, false);
    else if (mv_painter_set_text_within(painter, label->text, size, room.x) > room.x)
        return;
    mv_painter_draw_text(painter, mv_rect_centre(label->box), 0.5,
                         mv_painter_palette(painter)->ink);
}

void mv_box_labels_finish(MvBoxLabels *labels, MvPainter *painter)
{
    double size = labels->all->len > 0 ? choose_size(labels, painter) : 0;

    for (guint i = 0; i < labels->all->len; i++) {
        draw_label(painter, &g_array_index(labels->all, Label, i), size);
        g_free(g_array_index(labels->all, Label, i).text);
    }
    g_array_unref(labels->all);
    g_free(labels);
}
