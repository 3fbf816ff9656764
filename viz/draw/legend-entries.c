#include "viz/draw/legend-entries.h"

#include "viz/draw/arrows.h"
#include "viz/draw/cell.h"
#include "viz/draw/charts/samples.h"
#include "viz/draw/glyphs.h"

typedef enum {
    TEXT_ONLY,
    CELL,
    STATE,
    ARROW,
    SHARED_LINK,
    STEP_NUMBER,
    TICKET,
    TINT,
    CORNER,
    CHART
} SampleKind;

typedef struct {
    const char *name;
    SampleKind kind;
    MvArrowStyle style;
    uint64_t contributors;
    bool has_bands;
    MvCell look;
} Sample;

#define GUESS(VERDICT, NAME)                                                                       \
    [MV_LEGEND_FIRST_GUESS +                                                                       \
        (int)(VERDICT)] = {NAME, ARROW, {.is_guess = true, .verdict = (VERDICT)}}

static const Sample samples[MV_N_LEGEND_ITEMS] = {
    [MV_LEGEND_BANDS] = {N_("A band for each rank in it"), CELL, .contributors = 11,
                         .has_bands = true},
    [MV_LEGEND_LEVEL_BANDS] = {N_("A band for each rank in it"), CELL, .contributors = 11,
                               .has_bands = true},
    [MV_LEGEND_NEWS] = {N_("Ranks known to have entered"), CELL, .contributors = 11,
                        .has_bands = true},
    [MV_LEGEND_SOURCE] = {N_("Colour: the rank it is from"), CELL, .contributors = 1},
    [MV_LEGEND_DESTINATION] = {N_("Colour: the rank it is for"), CELL, .contributors = 2},
    [MV_LEGEND_NEW] = {N_("New"), CELL, .look.is_new = true},
    [MV_LEGEND_SPENT] = {N_("No longer needed"), CELL, .contributors = 1, .look.is_spent = true},
    [MV_LEGEND_WRONG_VALUE] = {N_("Red frame: wrong or not known")},
    [MV_LEGEND_SUBSCRIPT] = {N_("a₀₁: piece a of ranks 0 and 1")},
    [MV_LEGEND_SUM] = {N_("Σa: the finished sum")},
    [MV_LEGEND_PRODUCT] = {N_("Πa: the finished product")},
    [MV_LEGEND_ADDRESS] = {N_("0→1: from rank 0, for rank 1")},
    [MV_LEGEND_COLON] = {N_("1:2 are two values side by side")},
    [MV_LEGEND_PREFIX_AND_TOTAL] = {N_("Upper row: prefix; lower: total")},
    [MV_LEGEND_SECOND_ROW] = {N_("Lower row: not yet combined")},
    [MV_LEGEND_MESSAGE] = {N_("Message"), ARROW, {.via = MV_VIA_SEND}},
    [MV_LEGEND_WRITE] = {N_("Remote write"), ARROW, {.via = MV_VIA_WRITE}},
    [MV_LEGEND_READ] = {N_("Remote read"), ARROW, {.via = MV_VIA_READ}},
    [MV_LEGEND_SYNCHRONOUS] = {N_("Synchronous"), ARROW, {.probed = true}},
    [MV_LEGEND_OTHER_HOST] = {N_("Other host"), ARROW, {.reach = MV_ACROSS_HOSTS}},
    [MV_LEGEND_OTHER_SWITCH] = {N_("Other switch"), ARROW, {.reach = MV_ACROSS_SWITCHES}},
    [MV_LEGEND_LOST] = {N_("Not received"), ARROW, {.lost = true}},
    [MV_LEGEND_MARKED] = {N_("Highlighted"), ARROW, {.marked = true}},
    GUESS(MV_GUESS_OPEN, N_("Your guess")),
    GUESS(MV_GUESS_RIGHT, N_("Right guess")),
    GUESS(MV_GUESS_WRONG, N_("Wrong guess")),
    GUESS(MV_GUESS_MISSED, N_("Missed message")),
    [MV_LEGEND_SHARED_LINK] = {N_("Shared link"), SHARED_LINK},
    [MV_LEGEND_EARLIER_STEP] = {N_("Used in that step"), STEP_NUMBER},
    [MV_LEGEND_QUEUE] = {N_("That rank's read waits here"), TICKET},
    [MV_LEGEND_BINARY] = {N_("Grey digits: the rank in binary")},
    [MV_LEGEND_EMPTY_CORNER] = {N_("A corner with no rank"), CORNER},
    [MV_LEGEND_SUBTREE] = {N_("A subtree of the root"), TINT},
    [MV_LEGEND_CURRENT_STEP] = {N_("This step"), CHART},
    [MV_LEGEND_ACTIVE_BAR] = {N_("Not finished yet"), CHART},
    [MV_LEGEND_WAIT_BAR] = {N_("Waits for another rank"), CHART},
    [MV_LEGEND_CALL_BAR] = {N_("In a collective"), CHART},
    [MV_LEGEND_TRAFFIC] = {N_("Fewer and more bytes"), CHART},
};

static Sample sample_of(MvLegendItem item)
{
    bool is_state = item >= MV_LEGEND_FIRST_STATE && item < mv_legend_state(MV_N_STATES);

    return is_state ? (Sample){.kind = STATE} : samples[item];
}

static MvState state_of(MvLegendItem item)
{
    return (MvState)(item - MV_LEGEND_FIRST_STATE);
}

GArray *mv_legend_entries(MvLegendSet items)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(MvLegendEntry));

    if ((items & mv_legend_bit(MV_LEGEND_LEVEL_BANDS)) != 0)
        items &= ~mv_legend_bit(MV_LEGEND_BANDS);
    for (MvLegendItem item = 0; item < MV_N_LEGEND_ITEMS; item++) {
        if ((items & mv_legend_bit(item)) == 0)
            continue;

        MvLegendEntry entry = {sample_of(item).kind == STATE ? mv_state_name(state_of(item))
                                                             : _(samples[item].name),
                               item, (items & mv_legend_bit(MV_LEGEND_PLAIN_STATES)) != 0};
        g_array_append_val(entries, entry);
    }
    return entries;
}

int mv_sample_width(const MvLegendEntry *entry)
{
    switch (sample_of(entry->item).kind) {
    case TEXT_ONLY:
        return 0;
    case CELL:
        return 22;
    case ARROW:
    case SHARED_LINK:
    case STEP_NUMBER:
        return MV_SAMPLE_ARROW_WIDTH;
    default:
        return MV_SAMPLE_HEIGHT;
    }
}

static void draw_state(MvPainter *painter, const MvLegendEntry *entry, MvRect box)
{
    const MvPalette *palette = mv_painter_palette(painter);

    if (entry->has_plain_states)
        mv_use_plain_states(painter);
    mv_draw_swatch(painter, state_of(entry->item), box);
    mv_painter_set_palette(painter, palette);
}

void mv_draw_sample(MvPainter *painter, const MvLegendEntry *entry, MvPoint corner)
{
    const MvPalette *palette = mv_painter_palette(painter);
    Sample sample = sample_of(entry->item);
    MvRect box = {corner.x, corner.y, corner.x + mv_sample_width(entry),
                  corner.y + MV_SAMPLE_HEIGHT};
    double y = mv_rect_centre(box).y;
    MvRoute route = mv_route_straight((MvPoint){box.left + 1, y}, (MvPoint){box.right - 1, y});

    switch (sample.kind) {
    case CELL:
        mv_draw_sample_cell(painter, (MvRect){box.left, box.top + 1, box.right, box.bottom - 1},
                            sample.contributors, sample.has_bands,
                            entry->item == MV_LEGEND_LEVEL_BANDS, sample.look);
        break;
    case STATE:
        draw_state(painter, entry, box);
        break;
    case SHARED_LINK:
        mv_draw_shared_link(painter, &route, 2, 1);
        [[fallthrough]];
    case ARROW:
        mv_draw_arrow(painter, &route, sample.style, 1.5);
        break;
    case STEP_NUMBER:
        mv_draw_route(painter, &route, palette->faint_ink, 1.5);
        mv_draw_step_numbers(painter, "1", mv_rect_around(mv_rect_centre(box), 18, 18),
                             MV_SMALLEST_TEXT);
        break;
    case TICKET:
        mv_draw_ticket(painter, "1", box, MV_SMALLEST_TEXT, false);
        break;
    case CORNER:
        mv_draw_junction(painter, mv_rect_grow(box, -2), MV_SAMPLE_HEIGHT);
        break;
    case TINT:
        mv_painter_rounded_path(painter, box, 5);
        mv_painter_fill(painter, mv_subtree_tint(palette, 1));
        break;
    case CHART:
        mv_draw_chart_sample(painter, entry->item, box);
        break;
    case TEXT_ONLY:
        break;
    }
}
