#include "messages.h"

#include "contents.h"

enum {
    /* Past these, more lines only darken the picture, and more labels hide it. */
    MAX_DRAWN_LINKS = 600,
    MAX_AVOIDED_CARDS = 128,
    MAX_PAYLOADS = 160,
    MAX_PAYLOAD_VALUES = 32,
    SHORT_PAYLOAD_VALUES = 2,
};

typedef struct {
    const MvLink *link;
    MvRoute route;
    MvArrowStyle style;
    bool has_opposite;
} Arrow;

static void *pair_key(const MvScene *scene, int from, int to)
{
    return GSIZE_TO_POINTER((gsize)from * (gsize)scene->layout->n_places + (gsize)to + 1);
}

static GPtrArray *visible_links(const MvScene *scene, const GArray *links)
{
    GPtrArray *visible = g_ptr_array_new();

    for (guint i = 0; i < links->len && visible->len < MAX_DRAWN_LINKS; i++) {
        MvLink *link = &g_array_index(links, MvLink, i);

        if (mv_scene_shows(scene, link->ends, links->len))
            g_ptr_array_add(visible, link);
    }
    return visible;
}

/* The set of their ends. */
static GHashTable *visible_pairs(const MvScene *scene, const GArray *links)
{
    g_autoptr(GPtrArray) visible = visible_links(scene, links);
    GHashTable *pairs = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < visible->len; i++) {
        MvEdge ends = ((const MvLink *)visible->pdata[i])->ends;

        g_hash_table_add(pairs, pair_key(scene, ends.from, ends.to));
    }
    return pairs;
}

static double line_width(const MvScene *scene)
{
    return CLAMP(MIN(scene->card.x, scene->card.y) / 30, 1, 5);
}

static bool in_next_row(const MvScene *scene, MvEdge ends)
{
    const MvPlace *places = scene->layout->places;

    return scene->layout->in_rows &&
           fabs(places[ends.from].position.y - places[ends.to].position.y) == 1;
}

static MvRoute find_route(const MvScene *scene, MvEdge ends, const GArray *obstacles, bool on_edge,
                          double shift)
{
    MvRect from = mv_scene_rect(scene, ends.from);
    MvRect to = mv_scene_rect(scene, ends.to);

    /* A block's links leave from its top, where a subtree has its root. */
    if (scene->level > 0)
        return (MvRoute){{{mv_rect_centre(from).x, from.top}, {mv_rect_centre(to).x, to.top}}, 2};
    if (in_next_row(scene, ends))
        return mv_route_between_rows(from, to, !on_edge, shift);
    return mv_route_around(
        from, to, obstacles,
        mv_rect_union(scene->view.screen, mv_view_rect(&scene->view, scene->layout->extent)),
        on_edge || !scene->layout->in_rows, shift);
}

static GArray *list_obstacles(const MvScene *scene)
{
    GArray *obstacles = g_array_new(FALSE, FALSE, sizeof(MvRect));

    for (guint i = 0; scene->nodes->len <= MAX_AVOIDED_CARDS && i < scene->nodes->len; i++)
        g_array_append_val(obstacles, g_array_index(scene->nodes, MvNode, i).rect);
    return obstacles;
}

/* An edge that has an arrow on it is left out, since the arrow stands for it. */
void mv_draw_edges(const MvScene *scene, const MvPen *pen)
{
    g_autoptr(GHashTable) used = visible_pairs(scene, scene->links);
    g_autoptr(GPtrArray) edges = visible_links(scene, scene->edges);
    g_autoptr(GArray) obstacles = list_obstacles(scene);

    for (guint i = 0; i < edges->len; i++) {
        MvEdge ends = ((const MvLink *)edges->pdata[i])->ends;
        MvRoute route = find_route(scene, ends, obstacles, true, 0);

        if (!g_hash_table_contains(used, pair_key(scene, ends.from, ends.to)) &&
            !g_hash_table_contains(used, pair_key(scene, ends.to, ends.from)))
            mv_draw_route(pen, &route, pen->palette->edge, line_width(scene) * 0.75);
    }
}

/* Unless they are short and steep, two arrows side by side are hard to follow, and an exchange gets
 * one with two heads. */
static bool shares_route(const MvScene *scene, MvEdge ends)
{
    MvPoint from = mv_rect_centre(mv_scene_rect(scene, ends.from));
    MvPoint to = mv_rect_centre(mv_scene_rect(scene, ends.to));

    if (scene->level > 0)
        return true;
    if (in_next_row(scene, ends))
        return fabs(to.x - from.x) > fabs(to.y - from.y) * 0.75;
    return fabs(to.x - from.x) > 1.8 * scene->view.pitch.x ||
           fabs(to.y - from.y) > 1.8 * scene->view.pitch.y;
}

/* Later arcs bend another way, instead of running along this one. */
static void keep_clear(GArray *obstacles, const MvRoute *route, double size)
{
    for (int quarter = 1; quarter <= 3 && obstacles->len < MAX_AVOIDED_CARDS; quarter++) {
        MvRect rect =
            mv_rect_around(mv_route_point(route, mv_route_length(route) * quarter / 4), size, size);

        g_array_append_val(obstacles, rect);
    }
}

/* The node of a rank, if it has a message in this step; or else -1. */
static int find_focus(const MvScene *scene, const GPtrArray *links, int rank)
{
    int node = rank >= 0 ? scene->layout->place_of[rank] >> scene->level : -1;

    for (guint i = 0; i < links->len; i++) {
        MvEdge ends = ((const MvLink *)links->pdata[i])->ends;

        if (ends.from == node || ends.to == node)
            return node;
    }
    return -1;
}

GArray *mv_route_messages(const MvScene *scene, int focus_rank)
{
    g_autoptr(GHashTable) used = visible_pairs(scene, scene->links);
    g_autoptr(GHashTable) joined = visible_pairs(scene, scene->edges);
    g_autoptr(GPtrArray) links = visible_links(scene, scene->links);
    g_autoptr(GArray) obstacles = list_obstacles(scene);
    const MvTrace *trace = scene->playback->trace;
    g_autoptr(GHashTable) routes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    int focus = find_focus(scene, links, focus_rank);
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(Arrow));

    for (guint i = 0; i < links->len; i++) {
        const MvLink *link = links->pdata[i];
        const MvMessage *message = mv_trace_message(trace, link->message);
        void *forward = pair_key(scene, link->ends.from, link->ends.to);
        void *backward = pair_key(scene, link->ends.to, link->ends.from);
        bool on_edge =
            g_hash_table_contains(joined, forward) || g_hash_table_contains(joined, backward);
        Arrow arrow = {
            .link = link,
            .style = {.via = message->via,
                      .reach = mv_trace_reach(trace, message->from, message->to),
                      .lost = !mv_message_arrived(message)},
            .has_opposite = g_hash_table_contains(used, backward),
        };

        arrow.style.shared = arrow.has_opposite && shares_route(scene, link->ends);
        arrow.style.faded = focus >= 0 && link->ends.from != focus && link->ends.to != focus;

        const MvRoute *opposite = arrow.style.shared ? g_hash_table_lookup(routes, backward) : NULL;
        double shift = arrow.has_opposite && !arrow.style.shared
                           ? MIN(scene->card.x * 0.22, scene->card.y * 0.24)
                           : 0;
        if (opposite != NULL) {
            arrow.route = *opposite;
            mv_route_reverse(&arrow.route);
        } else {
            arrow.route = find_route(scene, link->ends, obstacles, on_edge, shift);
            g_hash_table_insert(routes, forward, g_memdup2(&arrow.route, sizeof arrow.route));
            keep_clear(obstacles, &arrow.route, scene->card.y / 5);
        }
        g_array_insert_val(arrows, arrow.style.faded ? 0 : arrows->len, arrow);
    }
    return arrows;
}

void mv_draw_messages(const MvScene *scene, const MvPen *pen, const GArray *arrows)
{
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = &g_array_index(arrows, Arrow, i);

        mv_draw_arrow(pen, &arrow->route, arrow->style, line_width(scene));
    }
}

static bool is_free(const GArray *taken, MvRect rect)
{
    for (guint i = 0; i < taken->len; i++)
        if (mv_rects_overlap(g_array_index(taken, MvRect, i), rect))
            return false;
    return true;
}

/* Looks along the arrow from a favourite spot, which on a shared route is by the receiver. */
static bool find_spot(const Arrow *arrow, const GArray *taken, MvPoint size, MvRect *spot)
{
    double length = mv_route_length(&arrow->route);
    double favourite = arrow->style.shared ? 0.76 : arrow->has_opposite ? 0.3 : 0.48;
    double earliest = arrow->style.shared ? 0.55 : 0.05;

    for (int attempt = 0; attempt < 30; attempt++) {
        int distance = (attempt + 1) / 2;
        double fraction = favourite + (attempt % 2 == 1 ? 0.035 : -0.035) * distance;

        *spot = mv_rect_around(mv_route_point(&arrow->route, fraction * length), size.x, size.y);
        if (fraction > earliest && fraction < 0.97 && is_free(taken, *spot))
            return true;
    }
    *spot = mv_rect_around(mv_route_point(&arrow->route, favourite * length), size.x, size.y);
    return false;
}

/* Takes up a payload's text and finds its place. Returns false if that overlaps something. */
static bool place_payload(const MvScene *scene, const MvPen *pen, const Arrow *arrow,
                          const GArray *taken, const char *text, double size, MvRect *spot)
{
    mv_pen_fit_text(pen, text, (MvPoint){MAX(2.6 * scene->view.pitch.x, 110), size * 1.5}, size, 9,
                    false);

    MvPoint text_size = mv_pen_text_size(pen);
    double height = floor(size * 1.36);
    return find_spot(arrow, taken, (MvPoint){MAX(text_size.x + size * 0.6, height), height}, spot);
}

static GArray *list_taken(const MvScene *scene, const GArray *arrows)
{
    GArray *taken = g_array_new(FALSE, FALSE, sizeof(MvRect));
    double head = mv_arrow_head_length(line_width(scene));

    for (guint i = 0; i < scene->nodes->len; i++)
        g_array_append_val(taken, g_array_index(scene->nodes, MvNode, i).rect);
    for (guint i = 0; i < arrows->len; i++) {
        const MvRoute *route = &g_array_index(arrows, Arrow, i).route;
        MvRect rect = mv_rect_around(mv_route_point(route, mv_route_length(route) - head / 2),
                                     head * 0.8, head * 0.8);

        g_array_append_val(taken, rect);
    }
    return taken;
}

/* Tries the whole payload, then smaller type, then, with many ranks, just its first values. */
static bool prepare_payload(const MvScene *scene, const MvPen *pen, const Arrow *arrow,
                            const GArray *taken, MvRect *spot)
{
    bool in_full = scene->layout->n_places <= MV_FULL_DETAIL_RANKS;
    double size = MAX(MIN(scene->card.y * 0.24, scene->card.x * 0.27), 10);
    g_autofree char *whole =
        mv_playback_payload(scene->playback, arrow->link->message, MAX_PAYLOAD_VALUES);

    if (*whole == '\0')
        return false;
    if (place_payload(scene, pen, arrow, taken, whole, size, spot) ||
        place_payload(scene, pen, arrow, taken, whole, MAX(size * 0.75, 9), spot) || in_full)
        return true;

    g_autofree char *start =
        mv_playback_payload(scene->playback, arrow->link->message, SHORT_PAYLOAD_VALUES);
    return place_payload(scene, pen, arrow, taken, start, MAX(size * 0.75, 9), spot);
}

void mv_draw_payloads(const MvScene *scene, const MvPen *pen, const GArray *arrows, double progress)
{
    g_array_set_size(scene->labels, 0);
    if (scene->level > 0 || scene->card.x < 16 || arrows->len > MAX_PAYLOADS ||
        scene->moment.phase == MV_PHASE_ARRIVED)
        return;

    /* Among many crossing arcs, labels wait for a zoom or for the pointer. */
    bool crowded = scene->card.x < 60 && scene->layout->n_places > MV_FULL_DETAIL_RANKS &&
                   arrows->len > 0 && !g_array_index(arrows, Arrow, 0).style.faded;
    g_autoptr(GArray) taken = list_taken(scene, arrows);
    for (guint i = 0; i < arrows->len; i++) {
        const Arrow *arrow = &g_array_index(arrows, Arrow, i);
        MvRect spot;

        bool in_thicket = crowded && arrow->style.shared &&
                          mv_route_length(&arrow->route) > 3.5 * scene->view.pitch.x;
        if (arrow->style.faded || in_thicket || !prepare_payload(scene, pen, arrow, taken, &spot))
            continue;
        g_array_append_val(taken, spot);
        g_array_append_val(scene->labels, spot);
        if (scene->moment.phase == MV_PHASE_IN_FLIGHT)
            spot = mv_rect_around(
                mv_route_point(&arrow->route, progress * mv_route_length(&arrow->route)),
                mv_rect_width(spot), mv_rect_height(spot));
        if (!mv_rects_overlap(spot, scene->view.screen))
            continue;
        mv_pen_box(pen, spot, mv_rect_height(spot) * 0.4, pen->palette->paper,
                   mv_arrow_colour(pen->palette, arrow->style), 1);
        mv_pen_draw_text(pen, mv_rect_centre(spot), 0.5, pen->palette->ink);
    }
}
