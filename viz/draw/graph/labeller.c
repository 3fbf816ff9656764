#include "viz/draw/graph/labeller.h"

#define CLEARANCE 1.0
#define SHORTEST_REST 30.0
#define STRIDE 0.045 /* of a route, from one try to the next */

enum { N_TRIES = 23, MAX_AVOIDED_ARROWS = 32 };

MvLabeller mv_labeller_new(const MvScene *scene, const MvWiring *wiring, MvPainter *painter)
{
    MvLabeller labeller = {scene, wiring, painter, g_array_new(FALSE, FALSE, sizeof(MvRect)),
                           floor(CLAMP(scene->card.y * 0.17, MV_SMALLEST_TEXT, 24))};
    double head = mv_arrow_head_length(wiring->line_width);

    for (guint i = 0; i < scene->nodes->len; i++)
        mv_labeller_take(&labeller, g_array_index(scene->nodes, MvNode, i).rect);
    for (int junction = scene->layout->n_places;
         mv_scene_has_junctions(scene) && junction < scene->layout->n_nodes; junction++)
        mv_labeller_take(&labeller, mv_scene_rect(scene, junction));
    for (guint i = 0; i < wiring->arrows->len; i++) {
        const MvRoute *route = &g_array_index(wiring->arrows, MvArrow, i).route;

        mv_labeller_take(&labeller,
                         mv_rect_around(mv_route_point(route, mv_route_length(route) - head / 2),
                                        head * 0.8, head * 0.8));
    }
    return labeller;
}

void mv_labeller_clear(MvLabeller *labeller)
{
    g_array_unref(labeller->taken);
}

void mv_labeller_take(const MvLabeller *labeller, MvRect rect)
{
    g_array_append_val(labeller->taken, rect);
}

static bool is_free(const MvLabeller *labeller, MvRect rect)
{
    MvRect bounds = mv_scene_bounds(labeller->scene);

    rect = mv_rect_grow(rect, CLEARANCE);
    for (guint i = 0; i < labeller->taken->len; i++)
        if (mv_rects_overlap(g_array_index(labeller->taken, MvRect, i), rect))
            return false;
    return rect.left >= bounds.left && rect.right <= bounds.right && rect.top >= bounds.top &&
           rect.bottom <= bounds.bottom;
}

bool mv_place_here(const MvLabeller *labeller, MvRect place)
{
    if (!is_free(labeller, place))
        return false;
    mv_labeller_take(labeller, place);
    return true;
}

/* An exchange is two arrows on one route, so each may cover the other. */
static bool is_same_way(const MvRoute *a, const MvRoute *b)
{
    return a == b || (mv_distance(a->points[0], b->points[b->n_points - 1]) < 1 &&
                      mv_distance(b->points[0], a->points[a->n_points - 1]) < 1);
}

static bool covers_another_arrow(const MvLabeller *labeller, const MvRoute *own, MvRect rect)
{
    const GArray *arrows = labeller->wiring->arrows;

    for (guint i = 0; arrows->len <= MAX_AVOIDED_ARROWS && i < arrows->len; i++) {
        const MvRoute *route = &g_array_index(arrows, MvArrow, i).route;

        if ((own == NULL || !is_same_way(own, route)) && mv_route_crosses(route, rect))
            return true;
    }
    return false;
}

static bool covers_another_wire(const MvLabeller *labeller, const MvRoute *own, MvRect rect)
{
    const GArray *wires = labeller->wiring->wires;

    for (guint i = 0; wires->len <= 2 * MAX_AVOIDED_ARROWS && i < wires->len; i++) {
        const MvWire *wire = &g_array_index(wires, MvWire, i);

        if (&wire->route != own && !wire->is_hidden && mv_route_crosses(&wire->route, rect))
            return true;
    }
    return false;
}

/* A label on another line would seem to belong to that. */
typedef enum { AVOID_LINES, AVOID_ARROWS, AVOID_LABELS } Care;

static bool is_clear(const MvLabeller *labeller, const MvRoute *own, Care care, MvRect rect)
{
    return is_free(labeller, rect) &&
           (care > AVOID_ARROWS || !covers_another_arrow(labeller, own, rect)) &&
           (care > AVOID_LINES || !covers_another_wire(labeller, own, rect));
}

bool mv_place_by_card(const MvLabeller *labeller, MvRect card, MvPoint size, MvRect *place)
{
    card = mv_rect_grow(card, CLEARANCE + 0.5);

    const MvPoint corners[] = {
        {card.left + 2, card.top - size.y}, {card.right - size.x, card.top - size.y},
        {card.left - size.x - 2, card.top}, {card.right + 2, card.top},
        {card.left + 2, card.bottom},       {card.right - size.x, card.bottom}};
    for (Care care = AVOID_LINES; care <= AVOID_LABELS; care++) {
        for (const MvPoint *at = corners; at < corners + G_N_ELEMENTS(corners); at++) {
            *place = (MvRect){at->x, at->y, at->x + size.x, at->y + size.y};
            if (is_clear(labeller, NULL, care, *place))
                return mv_place_here(labeller, *place);
        }
    }
    return false;
}

/* With a `side` of 1 the label just touches the route from its left, and with -1 from its right. */
static MvRect rect_on_route(const MvRoute *route, double distance, double side, MvPoint size)
{
    MvPoint at = mv_route_point(route, distance);

    if (side != 0) {
        MvPoint right =
            mv_right_of(mv_route_point(route, distance - 2), mv_route_point(route, distance + 2));
        double away = -side * (fabs(right.x) * size.x + fabs(right.y) * size.y + 8) / 2;

        at = (MvPoint){at.x + right.x * away, at.y + right.y * away};
    }
    return mv_rect_around(at, size.x, size.y);
}

/* About how much of a route a label on it hides. */
static double length_under(const MvRoute *route, MvPoint size)
{
    MvPoint right = mv_right_of(route->points[0], route->points[route->n_points - 1]);

    return MIN(size.x / MAX(fabs(right.y), 0.01), size.y / MAX(fabs(right.x), 0.01));
}

static bool look_along(const MvLabeller *labeller, const MvRoute *route, MvLabelRange range,
                       double side, Care care, MvPoint size, MvRect *place)
{
    double length = mv_route_length(route);

    for (int attempt = 0; attempt < N_TRIES; attempt++) {
        int distance = (attempt + 1) / 2;
        double fraction = range.favourite + (attempt % 2 == 1 ? STRIDE : -STRIDE) * distance;
        if (fraction < range.earliest || fraction > 0.97)
            continue;

        *place = rect_on_route(route, fraction * length, side, size);
        if (is_clear(labeller, route, care, *place))
            return mv_place_here(labeller, *place);
    }
    return false;
}

/* The best place is clear of other lines, and on the route unless it would hide most of that. */
bool mv_place_on_route(const MvLabeller *labeller, const MvRoute *route, MvLabelRange range,
                       MvPoint size, MvRect *place)
{
    static const double sides[] = {0, 0.5, -0.5, 1, -1, 2, -2, 3.2, -3.2};
    bool is_short =
        range.furthest > 0 && mv_route_length(route) - length_under(route, size) < SHORTEST_REST;
    bool is_dense = labeller->wiring->arrows->len > MAX_AVOIDED_ARROWS;

    for (Care care = is_dense ? AVOID_LABELS : AVOID_LINES; care <= AVOID_LABELS; care++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sides) && fabs(sides[i]) <= range.furthest; i++) {
            bool hides_route = is_short && fabs(sides[i]) < 1;

            if ((!hides_route || care == AVOID_LABELS) &&
                look_along(labeller, route, range, sides[i], care, size, place))
                return true;
        }
    }
    return false;
}
