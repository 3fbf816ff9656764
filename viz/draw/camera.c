#include "viz/draw/camera.h"

#define MARGIN 10.0
#define LARGEST_FITTED_UNIT 300.0
#define WIDEST_FITTED_UNIT 200.0 /* before the aspect */
#define LARGEST_UNIT 900.0
#define FURTHEST_ZOOM (-1.5)

/* A large tree is far wider than deep, and is squeezed sideways to fit. Zooming in undoes that
 * first, so the whole depth stays in view until the cards can be read. */
static MvPoint graph_pitch(const MvStage *stage, MvPoint size, double zoom)
{
    double y =
        fmin(fmax(size.y - 2 * MARGIN, 1) / mv_rect_height(stage->extent), LARGEST_FITTED_UNIT);
    double x = fmin(fmax(size.x - 2 * MARGIN, 1) / mv_rect_width(stage->extent),
                    stage->aspect * fmin(y, WIDEST_FITTED_UNIT));
    double scale = exp2(zoom);

    return (MvPoint){x * scale, fmax(y * fmin(scale, 1), x * scale * fmin(y / x, 1.1))};
}

/* Likewise, the axis that is squeezed more is stretched first. */
static MvPoint chart_pitch(const MvStage *stage, MvPoint size, double zoom)
{
    double x = fmin(size.x / mv_rect_width(stage->extent), stage->largest.x);
    double y = fmin(size.y / mv_rect_height(stage->extent), stage->largest.y);

    if (stage->is_square)
        x = y = fmin(x, y);

    double lag = log2(stage->largest.y / y) - log2(stage->largest.x / x);
    return (MvPoint){fmin(x * exp2(fmax(zoom - fmax(lag, 0), 0)), stage->widest),
                     fmin(y * exp2(fmax(zoom + fmin(lag, 0), 0)), stage->largest.y)};
}

/* The screen's centre stays over a graph, and a chart fills its frame, so neither gets lost. */
static MvPoint limit_pan(MvPoint pan, const MvStage *stage, const MvView *view)
{
    double x = mv_rect_width(stage->extent);
    double y = mv_rect_height(stage->extent);

    if (stage->is_chart) {
        x -= mv_rect_width(view->screen) / view->pitch.x;
        y -= mv_rect_height(view->screen) / view->pitch.y;
    }
    return (MvPoint){fmax(fmin(pan.x, x / 2), -x / 2), fmax(fmin(pan.y, y / 2), -y / 2)};
}

MvView mv_camera_view(MvCamera camera, const MvStage *stage, double width, double height)
{
    const MvRect *margins = &stage->margins;
    MvPoint size = {fmax(width - margins->left - margins->right, 1),
                    fmax(height - margins->top - margins->bottom, 1)};
    MvPoint middle = {margins->left + size.x / 2, margins->top + size.y / 2};
    MvView view = {.pitch =
                       (stage->is_chart ? chart_pitch : graph_pitch)(stage, size, camera.zoom)};

    if (stage->is_chart)
        size = (MvPoint){fmin(size.x, mv_rect_width(stage->extent) * view.pitch.x),
                         fmin(size.y, mv_rect_height(stage->extent) * view.pitch.y)};
    view.screen = mv_rect_around(middle, size.x, size.y);

    MvPoint centre = mv_rect_centre(stage->extent);
    MvPoint pan = limit_pan(camera.pan, stage, &view);
    view.origin = (MvPoint){middle.x - (centre.x + pan.x) * view.pitch.x,
                            middle.y - (centre.y + pan.y) * view.pitch.y};
    return view;
}

void mv_camera_move(MvCamera *camera, const MvStage *stage, MvPoint size, MvPoint from, MvPoint to,
                    double doublings)
{
    MvView view = mv_camera_view(*camera, stage, size.x, size.y);
    MvPoint held = {(from.x - view.origin.x) / view.pitch.x,
                    (from.y - view.origin.y) / view.pitch.y};
    MvCamera moved = {camera->zoom, limit_pan(camera->pan, stage, &view)};

    if (!stage->is_chart)
        doublings = fmin(doublings, log2(LARGEST_UNIT / view.pitch.x));
    moved.zoom = fmax(moved.zoom + doublings, stage->is_chart ? 0 : FURTHEST_ZOOM);

    MvView zoomed = mv_camera_view(moved, stage, size.x, size.y);
    MvPoint middle = mv_rect_centre(zoomed.screen);
    MvPoint centre = mv_rect_centre(stage->extent);
    MvPoint pan = {held.x - (to.x - middle.x) / zoomed.pitch.x - centre.x,
                   held.y - (to.y - middle.y) / zoomed.pitch.y - centre.y};

    if (doublings < 0 || zoomed.pitch.x != view.pitch.x || zoomed.pitch.y != view.pitch.y)
        camera->zoom = moved.zoom;
    camera->pan = limit_pan(pan, stage, &zoomed);
}
