#include "arrows.h"

/* cairo's coordinates overflow at about 8 million, which a deep zoom passes. */
#define FAR_AWAY 20000.0
#define TIP_GAP 1.5

MvColour mv_arrow_colour(const MvPalette *palette, MvArrowStyle style)
{
    if (style.faded)
        return mv_colour_mix(palette->edge, palette->faint_ink, 0.25);
    return style.lost ? palette->state[MV_STATE_FAILED] : palette->reach[style.reach];
}

static double reach_of(MvPoint point)
{
    return MAX(fabs(point.x), fabs(point.y));
}

static MvPoint drawable(MvPoint point, MvPoint neighbour)
{
    if (reach_of(point) < FAR_AWAY)
        return point;
    return mv_point_between(neighbour, point, MIN(FAR_AWAY / mv_distance(neighbour, point), 1));
}

void mv_draw_route(const MvPen *pen, const MvRoute *route, MvColour colour, double line_width)
{
    for (int i = 1; i < route->n_points; i++) {
        MvPoint a = route->points[i - 1];
        MvPoint b = route->points[i];
        if (reach_of(a) >= FAR_AWAY && reach_of(b) >= FAR_AWAY)
            continue;

        MvPoint start = drawable(a, b);
        MvPoint end = drawable(b, a);
        if (!cairo_has_current_point(pen->cr) || reach_of(a) >= FAR_AWAY)
            cairo_move_to(pen->cr, start.x, start.y);
        cairo_line_to(pen->cr, end.x, end.y);
    }
    mv_set_colour(pen->cr, colour);
    cairo_set_line_width(pen->cr, line_width);
    cairo_stroke(pen->cr);
}

void mv_draw_shared_link(const MvPen *pen, const MvRoute *route, int load, double line_width)
{
    mv_draw_route(pen, route, pen->palette->shared_link,
                  mv_lane_width(line_width) * (MIN(load, MV_MAX_LANES) + 1.5));
}

/* Puts the origin on the route, with x along it. Returns false if that is far off screen. */
static bool stand_on(cairo_t *cr, const MvRoute *route, double distance, double baseline)
{
    MvPoint here = mv_route_point(route, distance);
    MvPoint behind = mv_route_point(route, distance - baseline);

    if (reach_of(here) >= FAR_AWAY)
        return false;
    cairo_save(cr);
    cairo_translate(cr, here.x, here.y);
    cairo_rotate(cr, atan2(here.y - behind.y, here.x - behind.x));
    return true;
}

static void draw_head(cairo_t *cr, const MvRoute *route, double distance, double size, bool hollow)
{
    if (!stand_on(cr, route, distance, size))
        return;
    cairo_move_to(cr, 0, 0);
    cairo_line_to(cr, -size, size * 0.4);
    cairo_line_to(cr, -size, -size * 0.4);
    cairo_close_path(cr);
    cairo_set_line_width(cr, cairo_get_line_width(cr) * 0.7);
    if (hollow)
        cairo_stroke(cr);
    else
        cairo_fill(cr);
    cairo_restore(cr);
}

static void draw_tail_marks(const MvPen *pen, const MvRoute *route, MvArrowStyle style, double size)
{
    cairo_t *cr = pen->cr;

    for (int bar = 0; bar < (int)style.reach; bar++) {
        if (stand_on(cr, route, size * (1.1 + 0.45 * bar), size / 2)) {
            cairo_move_to(cr, 0, -size * 0.4);
            cairo_line_to(cr, 0, size * 0.4);
            cairo_stroke(cr);
            cairo_restore(cr);
        }
    }
    if (style.via == MV_VIA_READ && stand_on(cr, route, size * 0.35, size)) {
        cairo_arc(cr, 0, 0, size * 0.3, 0, 2 * G_PI);
        cairo_stroke_preserve(cr);
        mv_set_colour(cr, pen->palette->paper);
        cairo_fill(cr);
        cairo_restore(cr);
    }
}

void mv_draw_arrow(const MvPen *pen, const MvRoute *route, MvArrowStyle style, double line_width)
{
    MvRoute own = *route;

    if (style.shared) {
        mv_route_reverse(&own);
        mv_route_shorten(&own, mv_route_length(&own) / 2);
        mv_route_reverse(&own);
    }

    double length = mv_route_length(&own) - TIP_GAP;
    double head = MIN(mv_arrow_head_length(line_width), length * 0.45);
    MvRoute shaft = own;
    mv_route_shorten(&shaft, length - head);
    cairo_set_dash(pen->cr, (double[]){style.lost ? 2 * line_width : 0.01, 2.5 * line_width},
                   style.lost || style.probed ? 2 : 0, 0);
    mv_draw_route(pen, &shaft, mv_arrow_colour(pen->palette, style), line_width);
    cairo_set_dash(pen->cr, NULL, 0, 0);

    draw_head(pen->cr, &own, length, head, style.via == MV_VIA_READ);
    if (style.via == MV_VIA_WRITE)
        draw_head(pen->cr, &own, length - head * 0.75, head, false);
    draw_tail_marks(pen, &own, style, head);
}
