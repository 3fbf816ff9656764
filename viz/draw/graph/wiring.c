#include "viz/draw/graph/wiring.h"

#include "base/keys.h"
#include "viz/draw/graph/arrangements.h"

/* Past these, more lines only darken the picture, and finding ways round takes too long. Ink is
 * in pixels of line. */
#define MOST_INK 50000.0
#define LEAST_INK 60.0
enum { MAX_WHOLE_LINKS = 512, MAX_OBSTACLES = 160, MANY_LINKS = 16384, LINKS_A_NODE = 16 };

typedef struct {
    const MvScene *scene;
    MvWiring *wiring;
    GArray *obstacles;
    GHashTable *wires;    /* from a pair of nodes, either way, to its wire's index plus 1 */
    GHashTable *messages; /* the pairs that have one */
    GHashTable *routes;   /* from a pair to its arrow's route */
    GHashTable *lanes;    /* from a pair to the number of messages routed over it so far */
} Router;

static MvWire *wire_between(const Router *router, int from, int to)
{
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(router->wires, mv_pair_key(from, to)));

    return index > 0 ? &g_array_index(router->wiring->wires, MvWire, index - 1) : NULL;
}

/* Of more than the screen has ink for, this takes an even sample. */
static GPtrArray *visible_links(const MvScene *scene, const GArray *links)
{
    GPtrArray *visible = g_ptr_array_new();
    double across = mv_rect_width(scene->view.screen);
    double ink = 0;

    /* Where each node has far more links than that, most need no look. Uneven strides favour none.
     */
    guint n_blocks = (guint)mv_layout_n_blocks(scene->layout, scene->level);
    guint spread = 2 * MAX(links->len / MAX(n_blocks * LINKS_A_NODE, MANY_LINKS), 1) - 1;
    for (guint i = 0, turn = 0; i < links->len; i += 1 + turn++ * 7919 % spread) {
        MvLink *link = &g_array_index(links, MvLink, i);

        if (mv_scene_shows(scene, link->ends, links->len)) {
            g_ptr_array_add(visible, link);
            ink +=
                LEAST_INK + MIN(mv_distance(mv_rect_centre(mv_scene_rect(scene, link->ends.from)),
                                            mv_rect_centre(mv_scene_rect(scene, link->ends.to))),
                                across);
        }
    }
    if (ink <= MOST_INK ||
        (scene->layout->n_places <= MV_NEVER_MERGED_RANKS && visible->len <= MAX_WHOLE_LINKS))
        return visible;

    /* The golden ratio falls into step with no power of two. */
    guint n = 0;
    for (guint i = 0; i < visible->len; i++)
        if (fmod(i * 0.6180339887, 1) < MOST_INK / ink)
            visible->pdata[n++] = visible->pdata[i];
    g_ptr_array_set_size(visible, (gint)n);
    return visible;
}

static bool in_next_row(const MvScene *scene, MvEdge ends)
{
    const MvPlace *places = scene->layout->places;

    return scene->layout->in_rows &&
           fabs(places[ends.from].position.y - places[ends.to].position.y) == 1;
}

static bool is_folded_cube(const MvScene *scene)
{
    return scene->layout->tree_places != NULL && !scene->layout->in_rows;
}

static bool is_cube_edge(const MvScene *scene, MvEdge ends)
{
    const MvPlace *places = scene->layout->places;

    return is_folded_cube(scene) &&
           mv_cube_has_edge(scene->playback->trace, places[ends.from << scene->level].rank,
                            places[ends.to << scene->level].rank);
}

static MvRoute find_route(const Router *router, MvEdge ends, bool on_edge, double shift)
{
    const MvScene *scene = router->scene;
    MvRect from = mv_scene_rect(scene, ends.from);
    MvRect to = mv_scene_rect(scene, ends.to);

    /* A subtree's links leave from its top, where it has its root. */
    if (scene->level > 0 && scene->layout->in_rows)
        return mv_route_straight((MvPoint){mv_rect_centre(from).x, from.top},
                                 (MvPoint){mv_rect_centre(to).x, to.top});
    if (scene->level > 0)
        return mv_route_straight(mv_rect_centre(from), mv_rect_centre(to));
    if (in_next_row(scene, ends))
        return mv_route_between_rows(from, to, !on_edge, shift);
    if (mv_scene_is_crowded(scene))
        return mv_route_direct(from, to, shift);
    if (on_edge && scene->layout->ring_radius > 0)
        return mv_route_round(from, to, scene->view.origin,
                              (MvPoint){scene->layout->ring_radius * scene->view.pitch.x,
                                        scene->layout->ring_radius * scene->view.pitch.y},
                              shift);

    /* Among the edges of a tree or a network, a straight line would pass for one of them. */
    bool has_edges = scene->layout->in_rows || scene->layout->tree_places != NULL ||
                     (scene->layout->network != NULL && !scene->layout->hides_unused_edges &&
                      scene->layout->ring_radius == 0);
    bool may_be_straight = on_edge || !has_edges || is_cube_edge(scene, ends);
    return mv_route_around(from, to, scene->card.y, router->obstacles, mv_scene_bounds(scene),
                           may_be_straight, shift);
}

/* Lanes lie to the right of a link, as far out as the cards reach. */
static MvRoute find_lane(const Router *router, MvEdge ends, double lane)
{
    double widest = MIN(router->scene->card.x, router->scene->card.y) * 0.42;

    return find_route(router, ends, true,
                      MIN(mv_lane_width(router->wiring->line_width) * (lane + 0.7), widest));
}

static void mark_if_shared(const Router *router, MvEdge ends)
{
    const MvLayout *layout = router->scene->layout;
    int load = mv_traffic_load(&router->scene->traffic,
                               mv_network_link(layout->network, layout->places[ends.from].rank,
                                               layout->places[ends.to].rank));

    if (load > 1)
        g_array_append_vals(
            router->wiring->wires,
            &(MvWire){find_lane(router, ends, (MIN(load, MV_MAX_LANES) - 1) / 2.0), load, true, {}},
            1);
}

/* The edges of a tree would give its later steps away. */
static bool hides_unused_edges(const MvScene *scene)
{
    return scene->used_links != NULL &&
           (scene->layout->hides_unused_edges ||
            (scene->layout->network == NULL && scene->frame->hides_future));
}

static void add_wires(Router *router)
{
    const MvScene *scene = router->scene;
    g_autoptr(GPtrArray) edges = visible_links(scene, scene->edges);

    for (guint i = 0; i < edges->len; i++) {
        MvEdge ends = ((const MvLink *)edges->pdata[i])->ends;
        MvWire wire = {.use = scene->used_links != NULL ? mv_link_use(scene->used_links, ends)
                                                        : (MvLinkUse){}};
        if (is_folded_cube(scene) && !is_cube_edge(scene, ends))
            continue;

        wire.is_hidden = wire.use.steps == 0 && hides_unused_edges(scene);
        wire.route = find_route(router, ends, true, 0);
        g_array_append_val(router->wiring->wires, wire);

        void *number = GUINT_TO_POINTER(router->wiring->wires->len);
        g_hash_table_insert(router->wires, mv_pair_key(ends.from, ends.to), number);
        g_hash_table_insert(router->wires, mv_pair_key(ends.to, ends.from), number);
    }
    for (guint i = 0; scene->is_routed && scene->level == 0 && i < edges->len; i++) {
        MvEdge ends = ((const MvLink *)edges->pdata[i])->ends;

        mark_if_shared(router, ends);
        mark_if_shared(router, (MvEdge){ends.to, ends.from});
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
static void keep_clear(const Router *router, const MvRoute *route)
{
    double size = router->scene->card.y / 5;

    for (int quarter = 1; quarter <= 3 && router->obstacles->len < MAX_OBSTACLES; quarter++) {
        MvRect rect =
            mv_rect_around(mv_route_point(route, mv_route_length(route) * quarter / 4), size, size);

        g_array_append_val(router->obstacles, rect);
    }
}

static void route_directly(const Router *router, MvArrow *arrow)
{
    const MvScene *scene = router->scene;
    MvEdge ends = arrow->link.ends;
    MvWire *wire = wire_between(router, ends.from, ends.to);
    const MvRoute *opposite = g_hash_table_lookup(router->routes, mv_pair_key(ends.to, ends.from));

    arrow->style.shared = arrow->has_opposite && shares_route(scene, ends);
    if (wire != NULL)
        wire->is_hidden = true;
    if (arrow->style.shared && opposite != NULL) {
        arrow->route = *opposite;
        mv_route_reverse(&arrow->route);
        return;
    }

    double apart = MIN(scene->card.x * 0.22, scene->card.y * 0.24);
    arrow->route = find_route(router, ends, wire != NULL,
                              arrow->has_opposite && !arrow->style.shared ? apart : 0);
    g_hash_table_insert(router->routes, mv_pair_key(ends.from, ends.to),
                        g_memdup2(&arrow->route, sizeof arrow->route));
    if (wire == NULL)
        keep_clear(router, &arrow->route);
}

/* Each message takes a lane of its own. Returns false if the route is too long to draw so. */
static bool route_over_links(const Router *router, MvArrow *arrow)
{
    MvMessage message = mv_trace_message(router->scene->playback->trace, arrow->link.message);
    const MvLayout *layout = router->scene->layout;
    bool fits = true;

    arrow->route.n_points = 0;
    for (int node = message.from; fits && node != message.to;) {
        int next = mv_network_next(layout->network, node, message.to);
        MvEdge ends = {layout->place_of[node], layout->place_of[next]};
        void *key = mv_pair_key(ends.from, ends.to);
        int lane = GPOINTER_TO_INT(g_hash_table_lookup(router->lanes, key));
        MvRoute part = find_lane(router, ends, lane % MV_MAX_LANES);
        MvWire *wire = wire_between(router, ends.from, ends.to);

        if (wire != NULL)
            wire->use = (MvLinkUse){};
        g_hash_table_insert(router->lanes, key, GINT_TO_POINTER(lane + 1));
        fits = mv_route_append(&arrow->route, &part);
        node = next;
    }
    return fits;
}

static void add_arrow(const MvScene *scene, GArray *arrows, int from, int to, uint32_t message,
                      MvArrowStyle style)
{
    const int *place_of = scene->layout->place_of;
    MvEdge ends = {place_of[from] >> scene->level, place_of[to] >> scene->level};

    if (ends.from != ends.to && mv_scene_shows(scene, ends, 0))
        g_array_append_vals(arrows, &(MvArrow){.link = {ends, message}, .style = style}, 1);
}

/* Of two trees, a real message goes in the one that joins its ranks, and any other in the first. */
static bool belongs_here(const MvScene *scene, MvGuess guess)
{
    const MvLayout *layout = scene->layout;
    bool is_real = guess.verdict == MV_GUESS_RIGHT || guess.verdict == MV_GUESS_MISSED;

    if (layout->has_message == NULL || (layout->half == 0 && !is_real))
        return true;
    for (guint i = 0; i < layout->edges->len; i++) {
        MvEdge edge = g_array_index(layout->edges, MvEdge, i);
        int a = layout->places[edge.from].rank;
        int b = layout->places[edge.to].rank;

        if (is_real && ((a == guess.from && b == guess.to) || (a == guess.to && b == guess.from)))
            return true;
    }
    return false;
}

/* The step's messages, then the marked ones of any step, then the guesses. */
static GArray *list_arrows(const MvScene *scene)
{
    const MvTrace *trace = scene->playback->trace;
    const MvFrame *frame = scene->frame;
    g_autoptr(GPtrArray) links = visible_links(scene, scene->links);
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(MvArrow));
    guint n_marks = mv_frame_n_marks(frame);

    for (guint i = 0; i < links->len && mv_frame_n_guesses(frame) == 0; i++) {
        const MvLink *link = links->pdata[i];
        MvArrow arrow = {.link = *link, .style = mv_message_style(trace, link->message)};

        if (!mv_is_marked(frame->marks, link->message))
            g_array_append_val(arrows, arrow);
    }
    for (guint i = n_marks - MIN(n_marks, MV_MAX_DRAWN_MARKS); i < n_marks; i++) {
        uint32_t index = g_array_index(frame->marks, uint32_t, i);
        MvMessage message = mv_trace_message(trace, index);
        MvArrowStyle style = mv_message_style(trace, index);

        style.marked = true;
        if (mv_layout_has_message(scene->layout, index))
            add_arrow(scene, arrows, message.from, message.to, index, style);
    }
    for (guint i = 0; i < mv_frame_n_guesses(frame); i++) {
        MvGuess guess = g_array_index(frame->guesses, MvGuess, i);

        if (belongs_here(scene, guess))
            add_arrow(scene, arrows, guess.from, guess.to, 0, mv_guess_style(guess.verdict));
    }
    return arrows;
}

static bool touches(const MvArrow *arrow, int node)
{
    return arrow->link.ends.from == node || arrow->link.ends.to == node;
}

static void add_arrows(Router *router, int focus_rank)
{
    const MvScene *scene = router->scene;
    g_autoptr(GArray) listed = list_arrows(scene);
    MvArrow *arrows = (void *)listed->data;
    int focus = focus_rank >= 0 ? scene->layout->place_of[focus_rank] >> scene->level : -1;
    bool has_focus = false;

    for (guint i = 0; i < listed->len; i++) {
        g_hash_table_add(router->messages,
                         mv_pair_key(arrows[i].link.ends.from, arrows[i].link.ends.to));
        has_focus |= touches(&arrows[i], focus);
    }
    for (guint i = 0; i < listed->len; i++) {
        MvArrow *arrow = &arrows[i];
        MvArrowStyle *style = &arrow->style;

        style->faded =
            !style->marked && !style->is_guess &&
            (mv_frame_n_marks(scene->frame) > 0 || (has_focus && !touches(arrow, focus)));
        arrow->has_opposite = g_hash_table_contains(
            router->messages, mv_pair_key(arrow->link.ends.to, arrow->link.ends.from));
        if (!scene->is_routed || scene->level > 0 || style->is_guess ||
            !route_over_links(router, arrow))
            route_directly(router, arrow);
        style->shared &= !style->marked;
    }
    for (int pass = 0; pass < 2; pass++)
        for (guint i = 0; i < listed->len; i++)
            if (arrows[i].style.faded == (pass == 0))
                g_array_append_val(router->wiring->arrows, arrows[i]);
}

MvWiring mv_wiring_new(const MvScene *scene, int focus_rank)
{
    MvWiring wiring = {g_array_new(FALSE, FALSE, sizeof(MvWire)),
                       g_array_new(FALSE, FALSE, sizeof(MvArrow)),
                       CLAMP(MIN(scene->card.x, scene->card.y) / 30, 1, 4), is_folded_cube(scene)};
    Router router = {
        .scene = scene,
        .wiring = &wiring,
        .obstacles = g_array_new(FALSE, FALSE, sizeof(MvRect)),
        .wires = g_hash_table_new(NULL, NULL),
        .messages = g_hash_table_new(NULL, NULL),
        .routes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .lanes = g_hash_table_new(NULL, NULL),
    };

    for (guint i = 0; scene->nodes->len <= MV_NEVER_MERGED_RANKS && i < scene->nodes->len; i++)
        g_array_append_val(router.obstacles, g_array_index(scene->nodes, MvNode, i).rect);
    add_wires(&router);
    add_arrows(&router, focus_rank);

    g_array_unref(router.obstacles);
    g_hash_table_unref(router.wires);
    g_hash_table_unref(router.messages);
    g_hash_table_unref(router.routes);
    g_hash_table_unref(router.lanes);
    return wiring;
}

void mv_wiring_clear(MvWiring *wiring)
{
    g_array_unref(wiring->wires);
    g_array_unref(wiring->arrows);
}

/* If all its messages went one way, it keeps a small head. */
static void draw_used_wire(const MvWiring *wiring, MvPainter *painter, const MvWire *wire)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvColour colour = mv_colour_mix(palette->edge, palette->faint_ink, 0.6);
    MvRoute route = wire->route;

    if (wire->use.forwards && wire->use.backwards) {
        mv_draw_route(painter, &route, colour, wiring->line_width * 0.7);
        return;
    }
    if (wire->use.backwards)
        mv_route_reverse(&route);
    mv_draw_plain_arrow(painter, &route, colour, wiring->line_width * 0.7);
}

/* A wire with an arrow right on it is left out, since the arrow stands for it. */
void mv_draw_wires(const MvWiring *wiring, MvPainter *painter)
{
    const MvPalette *palette = mv_painter_palette(painter);

    for (guint i = 0; i < wiring->wires->len; i++) {
        const MvWire *wire = &g_array_index(wiring->wires, MvWire, i);

        if (wire->load > 1)
            mv_draw_shared_link(painter, &wire->route, wire->load, wiring->line_width);
        if (wire->is_hidden)
            continue;
        if (wire->use.steps != 0)
            draw_used_wire(wiring, painter, wire);
        else
            mv_draw_route(painter, &wire->route,
                          wiring->is_bold ? palette->faint_ink : palette->edge,
                          wiring->line_width * (wiring->is_bold ? 0.5 : 0.6));
    }
}

void mv_draw_arrows(const MvWiring *wiring, MvPainter *painter)
{
    for (guint i = 0; i < wiring->arrows->len; i++) {
        const MvArrow *arrow = &g_array_index(wiring->arrows, MvArrow, i);
        MvRoute own = arrow->route;

        mv_draw_arrow(painter, &arrow->route, arrow->style, wiring->line_width);
        mv_route_reverse(&own);
        if (arrow->style.shared)
            mv_route_shorten(&own, mv_route_length(&own) / 2);
        if (!arrow->style.is_guess)
            mv_add_route_hit_region(painter, &own, arrow->link.message);
    }
}
