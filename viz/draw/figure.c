#include "viz/draw/figure.h"

#include "analysis/text/narrate.h"
#include "viz/draw/minimap.h"

#define POINTER_REACH 5.0
#define READABLE_ROW 22.0
#define READABLE_CARD 64.0

static const MvFigureClass *class_of(const MvPlayback *playback, MvViewKind view)
{
    switch (view) {
    case MV_VIEW_MEMORY:
        return playback->cells != NULL ? &mv_memory_figure : &mv_buffers_figure;
    case MV_VIEW_BUFFERS:
        return &mv_buffers_figure;
    case MV_VIEW_EVERY_STEP:
        return &mv_every_step_figure;
    case MV_VIEW_TIMELINE:
    case MV_VIEW_REAL_TIME:
        return &mv_timeline_figure;
    case MV_VIEW_MATRIX:
        return &mv_matrix_figure;
    default:
        return &mv_graph_figure;
    }
}

MvFigure *mv_figure_new(const MvPlayback *playback, MvViewKind view)
{
    const MvFigureClass *class = class_of(playback, view);
    MvFigure figure = {class,
                       playback,
                       view,
                       class->create(playback, view),
                       g_array_new(FALSE, FALSE, sizeof(MvHitRegion)),
                       0,
                       MV_LABELS_USUAL};

    return g_memdup2(&figure, sizeof figure);
}

void mv_figure_free(MvFigure *figure)
{
    figure->class->free(figure->self);
    g_array_unref(figure->hit_regions);
    g_free(figure);
}

void mv_figure_draw(MvFigure *figure, MvPainter *painter, const MvFrame *frame)
{
    MvStage stage = figure->class->stage(figure->self, frame);
    MvView view = mv_camera_view(frame->camera, &stage, frame->width, frame->height);
    MvRect all = {0, 0, frame->width, frame->height};
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_take_notes(painter);
    mv_painter_collect_hit_regions(painter, g_array_set_size(figure->hit_regions, 0));
    mv_painter_begin_clip(painter, all);
    mv_painter_rect(painter, mv_rect_grow(all, 1), palette->paper);
    figure->class->draw(figure->self, painter, frame, &view);
    mv_draw_minimap(painter, &stage, &view,
                    (MvPoint){view.screen.right - 12, view.screen.top + 12});
    mv_painter_end_clip(painter);
    mv_painter_collect_hit_regions(painter, NULL);
    mv_painter_set_palette(painter, palette);
    figure->labels = frame->labels;
    figure->legend = mv_painter_take_notes(painter);
}

static double distance_to_line(MvPoint point, MvPoint a, MvPoint b)
{
    return mv_distance(point, mv_nearest_between(a, b, point));
}

/* What was drawn last lies on top; but of lines that lie close together, the nearest counts. */
MvPick mv_figure_pick(const MvFigure *figure, MvPoint point)
{
    MvPick found = MV_NO_PICK;
    double nearest = POINTER_REACH;

    for (guint i = figure->hit_regions->len; i-- > 0;) {
        const MvHitRegion *hit_region = &g_array_index(figure->hit_regions, MvHitRegion, i);
        MvRect box = {hit_region->start.x, hit_region->start.y, hit_region->end.x,
                      hit_region->end.y};

        if (!hit_region->is_line && mv_rect_contains(box, point))
            return nearest < POINTER_REACH ? found : hit_region->pick;
        if (hit_region->is_line &&
            distance_to_line(point, hit_region->start, hit_region->end) < nearest) {
            nearest = distance_to_line(point, hit_region->start, hit_region->end);
            found = hit_region->pick;
        }
    }
    return found;
}

char *mv_figure_describe(const MvFigure *figure, int rank, MvMoment moment)
{
    char *own =
        figure->class->describe != NULL ? figure->class->describe(figure->self, rank) : NULL;

    return own != NULL
               ? own
               : mv_narrate_rank(figure->playback, rank, moment,
                                 mv_playback_state(figure->playback, rank, moment), figure->labels);
}

void mv_figure_move(const MvFigure *figure, MvFrame *frame, MvPoint from, MvPoint to,
                    double doublings)
{
    MvStage stage = figure->class->stage(figure->self, frame);

    mv_camera_move(&frame->camera, &stage, (MvPoint){frame->width, frame->height}, from, to,
                   doublings);
}

void mv_figure_reveal(const MvFigure *figure, MvFrame *frame, int rank)
{
    MvStage stage = figure->class->stage(figure->self, frame);
    MvPoint unit = figure->class->locate(figure->self, rank, frame);

    for (int i = 0; i < 64; i++) {
        MvView view = mv_camera_view(frame->camera, &stage, frame->width, frame->height);
        MvPoint at = mv_view_point(&view, unit);
        bool is_readable = stage.is_chart ? view.pitch.y >= READABLE_ROW
                                          : MIN(view.pitch.x, view.pitch.y) >= READABLE_CARD;

        if (is_readable && mv_rect_contains(view.screen, at))
            break;
        mv_figure_move(figure, frame, at, mv_rect_centre(view.screen), is_readable ? 0 : 0.5);
    }
}
