#include "camera.h"

#define MARGIN 10.0
#define LARGEST_FITTED_CELL 300.0
#define LARGEST_CELL 900.0
#define WIDEST_ASPECT 1.7
#define FURTHEST_ZOOM (-1.5)

static MvPoint fitted_pitch(const MvLayout *layout, double width, double height)
{
    double x = MAX(width - 2 * MARGIN, 1) / mv_rect_width(layout->extent);
    double y = MAX(height - 2 * MARGIN, 1) / mv_rect_height(layout->extent);

    y = MIN(y, LARGEST_FITTED_CELL);
    return (MvPoint){MIN(MIN(x, LARGEST_FITTED_CELL), WIDEST_ASPECT * y), y};
}

/* A large tree is far wider than deep, and is squeezed sideways to fit. Zooming in undoes that
 * first, so the whole depth stays in view until the cards can be read. */
MvView mv_camera_view(MvCamera camera, const MvLayout *layout, double width, double height)
{
    MvPoint fitted = fitted_pitch(layout, width, height);
    MvPoint centre = mv_rect_centre(layout->extent);
    double scale = exp2(camera.zoom);
    MvView view = {.screen = {0, 0, width, height}, .pitch.x = fitted.x * scale};

    view.pitch.y = MAX(fitted.y * MIN(scale, 1), view.pitch.x * MIN(fitted.y / fitted.x, 1.1));
    view.origin = (MvPoint){width / 2 - (centre.x + camera.pan.x) * view.pitch.x,
                            height / 2 - (centre.y + camera.pan.y) * view.pitch.y};
    return view;
}

void mv_camera_move(MvCamera *camera, const MvLayout *layout, const MvView *view, MvPoint from,
                    MvPoint to, double doublings)
{
    MvPoint held = {(from.x - view->origin.x) / view->pitch.x,
                    (from.y - view->origin.y) / view->pitch.y};
    double reach_x = mv_rect_width(layout->extent) / 2;
    double reach_y = mv_rect_height(layout->extent) / 2;

    doublings = MIN(doublings, log2(LARGEST_CELL / view->pitch.x));
    camera->zoom = MAX(camera->zoom + doublings, FURTHEST_ZOOM);

    MvView zoomed = mv_camera_view(*camera, layout, view->screen.right, view->screen.bottom);
    MvPoint landed = mv_view_point(&zoomed, held);

    /* The screen's centre stays over the layout, so that the picture cannot get lost. */
    camera->pan.x = CLAMP(camera->pan.x + (landed.x - to.x) / zoomed.pitch.x, -reach_x, reach_x);
    camera->pan.y = CLAMP(camera->pan.y + (landed.y - to.y) / zoomed.pitch.y, -reach_y, reach_y);
}
