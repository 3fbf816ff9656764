#include "viz/draw/route.h"

#define CLEARANCE 3.0

enum { CURVE_POINTS = 21 };

static MvRoute bezier(MvPoint a, MvPoint b, MvPoint c, MvPoint d)
{
    MvRoute route = {.n_points = CURVE_POINTS};

    for (int i = 0; i < CURVE_POINTS; i++) {
        double t = (double)i / (CURVE_POINTS - 1);
        MvPoint middle = mv_point_between(b, c, t);

        route.points[i] =
            mv_point_between(mv_point_between(mv_point_between(a, b, t), middle, t),
                             mv_point_between(middle, mv_point_between(c, d, t), t), t);
    }
    return route;
}

/* A port moves along a card's side towards the other end, so that several fan out. */
static double port(MvRect card, double towards, double shift)
{
    double centre = mv_rect_centre(card).x;
    double reach = MAX(mv_rect_width(card) * 0.44 - fabs(shift), 0);
    double offset = (towards - centre) * 0.3;

    return centre + shift + (reach > 0 ? reach * tanh(offset / reach / 1.5) : 0);
}

MvRoute mv_route_between_rows(MvRect from, MvRect to, bool arc, double shift)
{
    bool down = to.top > from.top;
    double sideways = down ? -shift : shift;
    MvPoint start = {port(from, mv_rect_centre(to).x, sideways), down ? from.bottom : from.top};
    MvPoint end = {port(to, mv_rect_centre(from).x, sideways), down ? to.top : to.bottom};
    double dx = end.x - start.x;
    double dy = end.y - start.y;

    if (!arc)
        return mv_route_straight(start, end);

    /* Steep ends keep the heads clear of the cards and of each other. */
    return bezier(start, (MvPoint){start.x + dx * 0.1, start.y + dy * 0.6},
                  (MvPoint){end.x - dx * 0.1, end.y - dy * 0.6}, end);
}

/* Where the segment from a point inside a rectangle to one outside it crosses its border. */
static MvPoint exit_point(MvRect rect, MvPoint inside, MvPoint outside)
{
    double dx = outside.x - inside.x;
    double dy = outside.y - inside.y;
    double along_x = dx != 0 ? ((dx > 0 ? rect.right : rect.left) - inside.x) / dx : 1;
    double along_y = dy != 0 ? ((dy > 0 ? rect.bottom : rect.top) - inside.y) / dy : 1;

    return mv_point_between(inside, outside, CLAMP(MIN(along_x, along_y), 0, 1));
}

static MvRoute clip_to_cards(const MvRoute *whole, MvRect from, MvRect to)
{
    MvRoute route = {.n_points = 0};
    int first = 1;
    int last = whole->n_points - 2;

    while (first < whole->n_points - 1 && mv_rect_contains(from, whole->points[first]))
        first++;
    while (last > 0 && mv_rect_contains(to, whole->points[last]))
        last--;
    route.points[route.n_points++] =
        exit_point(from, whole->points[first - 1], whole->points[first]);
    for (int i = first; i <= last; i++)
        route.points[route.n_points++] = whole->points[i];
    route.points[route.n_points++] = exit_point(to, whole->points[last + 1], whole->points[last]);
    return route;
}

static MvRoute bowed(MvRect from, MvRect to, double bow, double shift)
{
    MvPoint start = mv_rect_centre(from);
    MvPoint end = mv_rect_centre(to);
    MvPoint right = mv_right_of(start, end);

    start = (MvPoint){start.x + right.x * shift, start.y + right.y * shift};
    end = (MvPoint){end.x + right.x * shift, end.y + right.y * shift};

    MvPoint near = mv_point_between(start, end, 0.18);
    MvPoint far = mv_point_between(start, end, 0.82);
    MvRoute whole = bezier(start, (MvPoint){near.x + right.x * bow, near.y + right.y * bow},
                           (MvPoint){far.x + right.x * bow, far.y + right.y * bow}, end);
    return clip_to_cards(&whole, from, mv_rect_grow(to, 1));
}

MvRoute mv_route_direct(MvRect from, MvRect to, double shift)
{
    MvRoute route = bowed(from, to, 0, shift);

    return mv_route_straight(route.points[0], route.points[route.n_points - 1]);
}

MvRoute mv_route_round(MvRect from, MvRect to, MvPoint centre, MvPoint radii, double shift)
{
    MvPoint ends[] = {mv_rect_centre(from), mv_rect_centre(to)};
    double angles[2];

    for (int i = 0; i < 2; i++)
        angles[i] = atan2((ends[i].y - centre.y) / radii.y, (ends[i].x - centre.x) / radii.x);

    /* Going clockwise, the right is the inside. */
    double turn = remainder(angles[1] - angles[0], 2 * G_PI);
    double inwards = turn > 0 ? shift : -shift;
    MvRoute whole = {.n_points = 7 + (int)(fabs(turn) * 12)};
    for (int i = 0; i < whole.n_points; i++) {
        double angle = angles[0] + turn * i / (whole.n_points - 1);

        whole.points[i] = (MvPoint){centre.x + (radii.x - inwards) * cos(angle),
                                    centre.y + (radii.y - inwards) * sin(angle)};
    }
    return clip_to_cards(&whole, from, mv_rect_grow(to, 1));
}

/* A segment misses a rectangle if their boxes are apart, or all corners lie on one side of it. */
static bool segment_crosses(MvPoint a, MvPoint b, MvRect rect)
{
    MvPoint centre = mv_rect_centre(rect);
    MvPoint along = {b.x - a.x, b.y - a.y};

    return mv_rects_overlap(mv_rect_union(mv_rect_around(a, 0, 0), mv_rect_around(b, 0, 0)),
                            rect) &&
           2 * fabs(along.x * (centre.y - a.y) - along.y * (centre.x - a.x)) <=
               fabs(along.x) * mv_rect_height(rect) + fabs(along.y) * mv_rect_width(rect);
}

bool mv_route_crosses(const MvRoute *route, MvRect rect)
{
    for (int i = 1; i < route->n_points; i++)
        if (segment_crosses(route->points[i - 1], route->points[i], rect))
            return true;
    return false;
}

static int count_collisions(const MvRoute *route, MvRect from, MvRect to, double card_height,
                            const GArray *obstacles, MvRect bounds)
{
    MvPoint samples[2 * MV_ROUTE_POINTS];
    MvRect span = mv_rect_around(route->points[0], 0, 0);
    int n_samples = 0;
    int n = 0;

    for (int half = 1; half < 2 * (route->n_points - 1); half++) {
        MvPoint point = samples[n_samples++] =
            mv_point_between(route->points[half / 2], route->points[(half + 1) / 2], 0.5);

        span = mv_rect_union(span, mv_rect_around(point, 0, 0));
        n += mv_rect_contains(bounds, point) ? 0 : 4;
    }
    for (guint i = 0; i < obstacles->len; i++) {
        MvRect obstacle = g_array_index(obstacles, MvRect, i);
        MvRect near = mv_rect_grow(obstacle, CLEARANCE);

        if (!mv_rects_overlap(near, span) || mv_rects_overlap(obstacle, from) ||
            mv_rects_overlap(obstacle, to))
            continue;
        /* Hitting a card is worse than touching another arrow. */
        for (int k = 0; k < n_samples; k++)
            if (mv_rect_contains(near, samples[k]))
                n += mv_rect_height(obstacle) > card_height / 2 ? 4 : 1;
    }
    return n;
}

MvRoute mv_route_around(MvRect from, MvRect to, double card_height, const GArray *obstacles,
                        MvRect bounds, bool may_be_straight, double shift)
{
    /* In card heights. Those to the left differ, so that opposite arrows never coincide. */
    static const double bows[] = {0,    0.3, 0.7,   1.1, -0.5, -0.9, 1.5,
                                  -1.3, 2,   -1.75, 2.6, -2.3, 3.4,  -3};
    MvRoute best = {.n_points = 0};
    int fewest = G_MAXINT;

    for (size_t i = may_be_straight ? 0 : 1; i < G_N_ELEMENTS(bows) && fewest > 0; i++) {
        MvRoute route = bowed(from, to, bows[i] * card_height, shift);
        bool cramped = !may_be_straight && mv_route_length(&route) < 1.6 * card_height;
        int n = count_collisions(&route, from, to, card_height, obstacles, bounds) + cramped;

        if (n < fewest) {
            best = i == 0 ? mv_route_direct(from, to, shift) : route;
            fewest = n;
        }
    }
    return best;
}

bool mv_route_append(MvRoute *route, const MvRoute *more)
{
    if (route->n_points + more->n_points > MV_ROUTE_POINTS)
        return false;
    for (int i = 0; i < more->n_points; i++)
        route->points[route->n_points++] = more->points[i];
    return true;
}

double mv_route_length(const MvRoute *route)
{
    double length = 0;

    for (int i = 1; i < route->n_points; i++)
        length += mv_distance(route->points[i - 1], route->points[i]);
    return length;
}

void mv_route_shorten(MvRoute *route, double distance)
{
    MvPoint end = mv_route_point(route, distance);
    int last = 1;

    for (; last < route->n_points - 1; last++) {
        distance -= mv_distance(route->points[last - 1], route->points[last]);
        if (distance < 0)
            break;
    }
    route->points[last] = end;
    route->n_points = last + 1;
}

void mv_route_reverse(MvRoute *route)
{
    MvRoute forward = *route;

    for (int i = 0; i < route->n_points; i++)
        route->points[i] = forward.points[route->n_points - 1 - i];
}

MvPoint mv_route_point(const MvRoute *route, double distance)
{
    for (int i = 1; i < route->n_points; i++) {
        double length = mv_distance(route->points[i - 1], route->points[i]);

        if (distance < length && length > 0)
            return mv_point_between(route->points[i - 1], route->points[i],
                                    MAX(distance, 0) / length);
        distance -= length;
    }
    return route->points[route->n_points - 1];
}

MvPoint mv_route_nearest(const MvRoute *route, MvPoint point)
{
    MvPoint nearest = route->points[0];

    for (int i = 1; i < route->n_points; i++) {
        MvPoint near = mv_nearest_between(route->points[i - 1], route->points[i], point);

        nearest = mv_distance(near, point) < mv_distance(nearest, point) ? near : nearest;
    }
    return nearest;
}
