#include "viz/draw/arrows.h"

#include "base/keys.h"

/* cairo's coordinates overflow at about 8 million, which a deep zoom passes. */
#define FAR_AWAY 20000.0
#define TIP_GAP 1.5

MvArrowStyle mv_message_style(const MvTrace *trace, uint32_t index)
{
    MvMessage message = mv_trace_message(trace, index);

    return (MvArrowStyle){.via = message.via,
                          .reach = mv_trace_reach(trace, message.from, message.to),
                          .probed = message.role == MV_ROLE_PROBED,
                          .lost = !mv_message_arrived(&message)};
}

bool mv_is_marked(const GArray *marks, uint32_t message)
{
    return marks != NULL &&
           g_array_binary_search((GArray *)marks, &message, mv_compare_indices, NULL);
}

void mv_add_route_hit_region(MvPainter *painter, const MvRoute *route, uint32_t message)
{
    mv_painter_add_hit_line(painter, route->points, route->n_points, mv_pick_message(message));
}

MvColour mv_arrow_colour(const MvPalette *palette, MvArrowStyle style)
{
    const MvColour verdicts[] = {
        [MV_GUESS_OPEN] = palette->accent,
        [MV_GUESS_RIGHT] = palette->right,
        [MV_GUESS_WRONG] = palette->wrong,
        [MV_GUESS_MISSED] = palette->missed,
    };

    if (style.is_guess)
        return verdicts[style.verdict];
    if (style.marked)
        return palette->mark;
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

void mv_draw_route(MvPainter *painter, const MvRoute *route, MvColour colour, double line_width)
{
    bool has_begun = false;

    for (int i = 1; i < route->n_points; i++) {
        MvPoint a = route->points[i - 1];
        MvPoint b = route->points[i];
        if (reach_of(a) >= FAR_AWAY && reach_of(b) >= FAR_AWAY)
            continue;

        MvPoint start = drawable(a, b);
        MvPoint end = drawable(b, a);
        if (!has_begun || reach_of(a) >= FAR_AWAY)
            mv_painter_move_to(painter, start.x, start.y);
        mv_painter_line_to(painter, end.x, end.y);
        has_begun = true;
    }
    mv_painter_stroke(painter, colour, line_width);
}

void mv_draw_shared_link(MvPainter *painter, const MvRoute *route, int load, double line_width)
{
    mv_painter_note(painter, MV_LEGEND_SHARED_LINK);
    mv_draw_route(painter, route, mv_painter_palette(painter)->shared_link,
                  mv_shared_link_width(load, line_width));
}

/* Begins a transform that puts the origin on the route, with x along it. If that is far off
 * screen, it begins none and returns false. */
static bool stand_on(MvPainter *painter, const MvRoute *route, double distance, double baseline)
{
    MvPoint here = mv_route_point(route, distance);
    MvPoint behind = mv_route_point(route, distance - baseline);

    if (reach_of(here) >= FAR_AWAY)
        return false;
    mv_painter_begin_transform(painter, here, atan2(here.y - behind.y, here.x - behind.x), 1);
    return true;
}

typedef struct {
    MvPainter *painter;
    MvRoute route;
    MvColour colour;
    double line_width;
    double size; /* of the head */
} Arrow;

static void draw_head(const Arrow *arrow, double distance, bool hollow)
{
    MvPainter *painter = arrow->painter;

    if (!stand_on(painter, &arrow->route, distance, arrow->size))
        return;
    mv_painter_move_to(painter, 0, 0);
    mv_painter_line_to(painter, -arrow->size, arrow->size * 0.4);
    mv_painter_line_to(painter, -arrow->size, -arrow->size * 0.4);
    mv_painter_close_path(painter);
    if (hollow)
        mv_painter_stroke(painter, arrow->colour, arrow->line_width * 0.7);
    else
        mv_painter_fill(painter, arrow->colour);
    mv_painter_end_transform(painter);
}

/* `slant` is 0 for a bar straight across. */
static void draw_bar(const Arrow *arrow, double distance, double slant)
{
    MvPainter *painter = arrow->painter;

    if (!stand_on(painter, &arrow->route, distance, arrow->size / 2))
        return;
    mv_painter_move_to(painter, -arrow->size * slant, -arrow->size * 0.4);
    mv_painter_line_to(painter, arrow->size * slant, arrow->size * 0.4);
    mv_painter_stroke(painter, arrow->colour, arrow->line_width);
    mv_painter_end_transform(painter);
}

static void draw_ring(const Arrow *arrow)
{
    MvPainter *painter = arrow->painter;

    if (!stand_on(painter, &arrow->route, arrow->size * 0.35, arrow->size))
        return;
    mv_painter_arc(painter, (MvPoint){0, 0}, arrow->size * 0.3, 0, 2 * G_PI);
    mv_painter_stroke(painter, arrow->colour, arrow->line_width);
    mv_painter_arc(painter, (MvPoint){0, 0}, arrow->size * 0.3, 0, 2 * G_PI);
    mv_painter_fill(painter, mv_painter_palette(painter)->paper);
    mv_painter_end_transform(painter);
}

void mv_draw_plain_arrow(MvPainter *painter, const MvRoute *route, MvColour colour,
                         double line_width)
{
    double length = mv_route_length(route) - TIP_GAP;
    Arrow arrow = {painter, *route, colour, line_width,
                   MIN(mv_arrow_head_length(line_width), length * 0.45)};
    MvRoute shaft = *route;

    mv_route_shorten(&shaft, length - arrow.size);
    mv_draw_route(painter, &shaft, colour, line_width);
    draw_head(&arrow, length, false);
}

static void note_style(MvPainter *painter, MvArrowStyle style)
{
    static_assert(MV_LEGEND_SHARED_LINK - MV_LEGEND_FIRST_GUESS == MV_N_VERDICTS);

    if (style.is_guess) {
        mv_painter_note(painter, MV_LEGEND_FIRST_GUESS + (unsigned)style.verdict);
        return;
    }
    mv_painter_note(painter, style.probed                ? MV_LEGEND_SYNCHRONOUS
                             : style.via == MV_VIA_WRITE ? MV_LEGEND_WRITE
                             : style.via == MV_VIA_READ  ? MV_LEGEND_READ
                                                         : MV_LEGEND_MESSAGE);
    if (style.reach != MV_WITHIN_HOST)
        mv_painter_note(painter, style.reach == MV_ACROSS_HOSTS ? MV_LEGEND_OTHER_HOST
                                                                : MV_LEGEND_OTHER_SWITCH);
    if (style.lost)
        mv_painter_note(painter, MV_LEGEND_LOST);
    if (style.marked)
        mv_painter_note(painter, MV_LEGEND_MARKED);
}

void mv_draw_arrow(MvPainter *painter, const MvRoute *route, MvArrowStyle style, double line_width)
{
    static const int n_bars[] = {
        [MV_WITHIN_HOST] = 0, [MV_ACROSS_HOSTS] = 1, [MV_ACROSS_SWITCHES] = 2};
    Arrow arrow = {painter, *route, mv_arrow_colour(mv_painter_palette(painter), style),
                   line_width + (style.marked || style.is_guess ? 1.2 : 0), 0};
    bool is_dashed = mv_arrow_is_dashed(style);

    note_style(painter, style);
    if (style.shared) {
        mv_route_reverse(&arrow.route);
        mv_route_shorten(&arrow.route, mv_route_length(route) / 2);
        mv_route_reverse(&arrow.route);
    }
    if (style.plain) {
        mv_draw_route(painter, &arrow.route, arrow.colour, line_width);
        return;
    }

    double length = mv_route_length(&arrow.route) - TIP_GAP;
    MvRoute shaft = arrow.route;
    arrow.size = MIN(mv_arrow_head_length(arrow.line_width), length * 0.45);
    mv_route_shorten(&shaft, length - arrow.size);
    if (is_dashed || style.probed)
        mv_painter_set_dash(
            painter, (MvDash){is_dashed ? 2 * arrow.line_width : 0.01, 2.5 * arrow.line_width});
    mv_draw_route(painter, &shaft, arrow.colour, arrow.line_width);
    mv_painter_set_dash(painter, MV_SOLID);

    draw_head(&arrow, length, style.via == MV_VIA_READ);
    if (style.via == MV_VIA_WRITE)
        draw_head(&arrow, length - arrow.size * 0.75, false);
    for (int bar = 0; bar < n_bars[style.reach]; bar++)
        draw_bar(&arrow, arrow.size * (1.1 + 0.45 * bar), 0);
    for (int side = -1; style.is_guess && style.verdict == MV_GUESS_WRONG && side <= 1; side += 2)
        draw_bar(&arrow, length / 2, 0.4 * side);
    if (style.via == MV_VIA_READ)
        draw_ring(&arrow);
}
