#include "viz/draw/graph/scene.h"

#include "analysis/text/narrate.h"
#include "viz/draw/graph/used-links.h"

#define NARROWEST_UNIT 9.0
#define NARROWEST_BLOCK 22.0

enum { RECENT_LINK_BITS = 15 };
enum { COUNTED_LEVEL = 8 }; /* Smaller blocks have their states counted as they are drawn. */
enum { FEW_LINKS = 512, MAX_CARDS = 1100, MAX_BLOCKS = 300, MAX_RANKS_WITH_PHASES = 1 << 17 };

static void clear_node(void *node)
{
    g_free(((MvNode *)node)->contents);
}

void mv_scene_init(MvScene *scene, const MvPlayback *playback, const MvLayout *layout)
{
    *scene = (MvScene){
        .playback = playback,
        .layout = layout,
        .nodes = g_array_new(FALSE, FALSE, sizeof(MvNode)),
        .labels = g_array_new(FALSE, FALSE, sizeof(MvRect)),
        .moment.step = -1,
        .level = -1,
        .states = g_malloc((gsize)layout->n_places),
        .mixes = g_new(MvMix, (gsize)mv_layout_n_blocks(layout, COUNTED_LEVEL)),
        .edges = g_array_new(FALSE, FALSE, sizeof(MvLink)),
        .links = g_array_new(FALSE, FALSE, sizeof(MvLink)),
    };
    g_array_set_clear_func(scene->nodes, clear_node);
}

void mv_scene_clear(MvScene *scene)
{
    g_array_unref(scene->nodes);
    g_array_unref(scene->labels);
    g_array_unref(scene->edges);
    g_array_unref(scene->links);
    mv_traffic_clear(&scene->traffic);
    g_clear_pointer(&scene->used_links, g_hash_table_unref);
    g_free(scene->states);
    g_free(scene->mixes);
}

static int choose_level(const MvScene *scene)
{
    const MvLayout *layout = scene->layout;
    MvPoint pitch = scene->view.pitch;
    int level = 0;

    if (MIN(pitch.x, pitch.y) >= NARROWEST_UNIT || layout->n_places <= MV_NEVER_MERGED_RANKS)
        return 0;
    for (; level + 1 < layout->n_levels; level++) {
        MvRect units = mv_rect_grow(mv_layout_block(layout, level, 0), 0.5);

        if (mv_rect_width(units) * pitch.x >= NARROWEST_BLOCK ||
            (!layout->in_rows && mv_rect_height(units) * pitch.y >= NARROWEST_BLOCK))
            break;
    }
    return level;
}

/* Remembers recent links only, since a set of half a million takes many frames to fill. A link
 * that is forgotten is merely drawn twice. */
typedef struct {
    MvEdge links[1 << RECENT_LINK_BITS];
} Recent;

static bool is_repeated(Recent *recent, MvEdge ends)
{
    uint32_t hash = ((uint32_t)ends.from * 0x9e3779b1U + (uint32_t)ends.to) * 0x85ebca6bU;
    MvEdge *slot = &recent->links[hash >> (32 - RECENT_LINK_BITS)];
    bool is_same = slot->from == ends.from && slot->to == ends.to;

    *slot = ends;
    return is_same;
}

/* Adds the link between two places' blocks, unless it is inside one or is there already. */
static inline void add_link(const MvScene *scene, GArray *links, Recent *seen, MvEdge places,
                            uint32_t message)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): a level is never negative. */
    MvLink link = {{places.from >> scene->level, places.to >> scene->level}, message};

    if (link.ends.from != link.ends.to && (seen == NULL || !is_repeated(seen, link.ends)))
        g_array_append_val(links, link);
}

static void gather_edges(MvScene *scene)
{
    g_autofree Recent *seen = scene->level > 0 ? g_new0(Recent, 1) : NULL;
    const GArray *edges = scene->layout->edges;

    g_array_set_size(scene->edges, 0);
    for (guint i = 0; i < edges->len; i++)
        if (mv_scene_has_junctions(scene) ||
            MAX(g_array_index(edges, MvEdge, i).from, g_array_index(edges, MvEdge, i).to) <
                scene->layout->n_places)
            add_link(scene, scene->edges, seen, g_array_index(edges, MvEdge, i), 0);
}

/* The last picture of an incomplete trace keeps the messages that its ranks were waiting for. */
static void gather_links(MvScene *scene)
{
    g_autofree Recent *seen = scene->level > 0 ? g_new0(Recent, 1) : NULL;
    const MvTrace *trace = scene->playback->trace;
    const int *place_of = scene->layout->place_of;
    int step = scene->moment.step;
    bool at_end = step > trace->last_step;

    g_array_set_size(scene->links, 0);
    if (at_end && trace->complete)
        return;
    for (uint32_t i = at_end ? 0 : trace->first_message[step];
         i < trace->first_message[at_end ? step : step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);
        bool is_awaited =
            (!isnan(message.awaited) || isnan(message.released)) && !mv_message_arrived(&message);

        if ((!at_end || is_awaited) && mv_layout_has_message(scene->layout, i))
            add_link(scene, scene->links, seen,
                     (MvEdge){place_of[message.from], place_of[message.to]}, i);
    }
}

/* Each of two trees shows only what a rank does in that tree. */
static void keep_own_states(MvScene *scene)
{
    const MvTrace *trace = scene->playback->trace;
    uint8_t *states = scene->states;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        if (states[rank] >= MV_STATE_SENDING && states[rank] <= MV_STATE_COMBINING)
            states[rank] = MV_STATE_HOLDING;
    for (uint32_t i = trace->first_message[scene->moment.step];
         i < trace->first_message[scene->moment.step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);
        if (!mv_layout_has_message(scene->layout, i))
            continue;

        states[message.from] = (uint8_t)mv_state_with_role(states[message.from], MV_STATE_SENDING);
        states[message.to] = (uint8_t)mv_state_with_role(states[message.to], MV_STATE_RECEIVING);
    }
}

static void add_states(const MvScene *scene, int level, int block, MvMix *mix)
{
    const MvLayout *layout = scene->layout;

    for (int place = block << level; place < MIN((block + 1) << level, layout->n_places); place++)
        mix->n_ranks[scene->states[layout->places[place].rank]]++;
}

static void count_states(MvScene *scene)
{
    for (int block = 0; block < mv_layout_n_blocks(scene->layout, COUNTED_LEVEL); block++) {
        scene->mixes[block] = (MvMix){};
        add_states(scene, COUNTED_LEVEL, block, &scene->mixes[block]);
    }
}

MvMix mv_scene_mix(const MvScene *scene, int block)
{
    int n_counted = mv_layout_n_blocks(scene->layout, COUNTED_LEVEL);
    int above = scene->level - COUNTED_LEVEL;
    MvMix mix = {};

    if (above < 0) {
        add_states(scene, scene->level, block, &mix);
        return mix;
    }
    for (int part = block << above; part < MIN((block + 1) << above, n_counted); part++)
        for (MvState state = 0; state < MV_N_STATES; state++)
            mix.n_ranks[state] += scene->mixes[part].n_ranks[state];
    return mix;
}

static MvRect usual_rect(const MvScene *scene, int block)
{
    MvRect bounds = mv_view_rect(&scene->view, mv_layout_block(scene->layout, scene->level, block));
    double gap = scene->level > 0 ? 3 : 0;

    if (scene->level == 0 && block >= scene->layout->n_places) {
        double room = (double)scene->layout->places[block].room * scene->view.pitch.x * 0.92;
        bool is_named = scene->layout->places[block].label != NULL;
        double height =
            MIN(MIN(scene->card.y, scene->card.x) * (is_named ? 0.55 : 0.3), is_named ? 48 : 16);

        return mv_rect_around(mv_rect_centre(bounds),
                              is_named ? MIN(room, MAX(height * 3, 70)) : height,
                              is_named ? MAX(height, MIN(scene->card.y, 18)) : height);
    }
    return mv_rect_around(mv_rect_centre(bounds),
                          MAX(mv_rect_width(bounds) + scene->card.x - gap, 2),
                          mv_rect_height(bounds) + scene->card.y);
}

static void gather_nodes(MvScene *scene, int level, int block)
{
    if (block >= mv_layout_n_blocks(scene->layout, level))
        return;

    /* A card may be wider than its unit, so the search reaches past the screen. */
    MvRect units = mv_rect_grow(mv_layout_block(scene->layout, level, block), 0.5);
    MvRect near = scene->view.screen;
    near.left -= scene->level == 0 ? 4 * scene->view.pitch.x : 0;
    near.right += scene->level == 0 ? 4 * scene->view.pitch.x : 0;
    if (!mv_rects_overlap(mv_view_rect(&scene->view, units), near))
        return;
    if (level == scene->level) {
        g_array_append_vals(scene->nodes,
                            &(MvNode){.block = block, .rect = usual_rect(scene, block)}, 1);
        return;
    }
    gather_nodes(scene, level - 1, 2 * block);
    gather_nodes(scene, level - 1, 2 * block + 1);
}

/* Every message of a grid needs room between two neighbours. */
static bool is_grid(const MvLayout *layout)
{
    return layout->network != NULL &&
           (layout->network->topology == MV_MESH || layout->network->topology == MV_TORUS);
}

/* Cards with cells shrink from this to what their cells need. */
static MvPoint card_size(const MvScene *scene)
{
    MvPoint pitch = scene->view.pitch;
    double in_rows = scene->layout->in_rows ? 1 : scene->layout->unfolding;
    bool has_cells = scene->playback->cells != NULL;
    bool has_vector = scene->layout->all_columns.n > 2;
    bool is_squeezed = pitch.x < 40;

    /* As parts of a unit. Where the ranks lie in rows, no arrow needs room beside a card. */
    double usual_width = has_vector && !is_grid(scene->layout) ? 0.72 : 0.64;
    double width_in_rows = is_squeezed ? 0.9 : has_cells ? 0.88 : 0.84;
    double unit_height = (has_cells ? 0.62 : 0.56) - in_rows * (is_squeezed ? 0 : 0.08);

    double width = pitch.x * (usual_width + in_rows * (width_in_rows - usual_width));
    double tallest = MAX(width * (has_vector ? 1 : 0.72), width < 13 ? width : 48);
    double height = MIN(pitch.y * unit_height, tallest);
    return (MvPoint){has_cells ? width : MIN(width, height * 1.75), height};
}

/* A route runs behind the cards on its way, so an arc from sender to receiver is easier to follow.
 */
static bool do_routes_matter(const MvTrace *trace, const MvTraffic *traffic)
{
    return !mv_is_on_own_topology(trace) || trace->network.topology == MV_SWITCHED_TREE ||
           (trace->metadata->congestion > 1 && mv_highest_congestion(traffic) > 1);
}

void mv_scene_update(MvScene *scene, MvView view, const MvFrame *frame)
{
    MvMoment moment = frame->moment;

    /* A look at every rank takes several frames' time, so there is just one a step. */
    if (scene->layout->n_places > MAX_RANKS_WITH_PHASES && scene->level > 0)
        moment.phase = MV_PHASE_DONE;
    scene->frame = frame;
    scene->view = view;
    scene->card = card_size(scene);

    int old_level = scene->level;
    for (scene->level = choose_level(scene);; scene->level++) {
        g_array_set_size(scene->nodes, 0);
        gather_nodes(scene, scene->layout->n_levels - 1, 0);
        if (scene->nodes->len <= (scene->level == 0 ? MAX_CARDS : MAX_BLOCKS))
            break;
    }

    bool new_level = scene->level != old_level;
    bool new_step = moment.step != scene->moment.step;
    bool new_moment = new_step || moment.phase != scene->moment.phase;

    scene->moment = moment;
    if (new_moment) {
        mv_playback_states(scene->playback, moment, scene->states);
        if (scene->layout->has_message != NULL && moment.step <= scene->playback->trace->last_step)
            keep_own_states(scene);
        count_states(scene);
    }
    if (new_step) {
        scene->dimension = mv_step_dimension(scene->playback->trace, moment.step);
        g_clear_pointer(&scene->used_links, g_hash_table_unref);
        scene->used_links = mv_used_links_new(scene->layout, scene->playback->trace, moment.step);
        mv_traffic_clear(&scene->traffic);
        scene->is_routed = scene->layout->network != NULL &&
                           mv_step_traffic(scene->playback->trace, moment.step, &scene->traffic) &&
                           scene->traffic.n_hops > scene->traffic.n_pairs &&
                           do_routes_matter(scene->playback->trace, &scene->traffic);
    }
    if (new_level)
        gather_edges(scene);
    if (new_level || new_step)
        gather_links(scene);
}

static int compare_blocks(const void *block, const void *node)
{
    return *(const int *)block - ((const MvNode *)node)->block;
}

static const MvNode *find_node(const MvScene *scene, int block)
{
    const MvNode *nodes = (const void *)scene->nodes->data;
    guint n = scene->nodes->len;

    if (n == 0 || block < nodes[0].block || block > nodes[n - 1].block)
        return NULL;
    return bsearch(&block, nodes, n, sizeof *nodes, compare_blocks);
}

MvRect mv_scene_rect(const MvScene *scene, int block)
{
    const MvNode *node = find_node(scene, block);

    return node != NULL ? node->rect : usual_rect(scene, block);
}

bool mv_scene_shows(const MvScene *scene, MvEdge ends, guint n_links)
{
    if (n_links > FEW_LINKS)
        return find_node(scene, ends.from) != NULL || find_node(scene, ends.to) != NULL;

    MvRect span = mv_rect_union(usual_rect(scene, ends.from), usual_rect(scene, ends.to));
    return mv_rects_overlap(mv_rect_grow(span, 3 * scene->card.y), scene->view.screen);
}
