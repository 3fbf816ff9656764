#include "viz/draw/palette.h"

const MvPalette *mv_palette(bool dark)
{
    static const MvPalette light_palette = {
        .paper = 0xffffff,
        .ink = 0x1d232b,
        .faint_ink = 0x66707c,
        .edge = 0xc3c9d1,
        .accent = 0x1c64c4,
        .mark = 0xc2188f,
        .right = 0x0a9070,
        .wrong = 0xc42b2b,
        .missed = 0xd0700a,
        .shared_link = 0xffdf9e,
        .computing = 0xbfe6d8,
        .waiting = 0xeda426,
        .transferring = 0x0b5c9e,
        .reach = {[MV_WITHIN_HOST] = 0x2b3440,
                  [MV_ACROSS_HOSTS] = 0x0b6aa8,
                  [MV_ACROSS_SWITCHES] = 0xb04a00},
        .state = {[MV_STATE_WAITING] = 0x929ba6,
                  [MV_STATE_HOLDING] = 0x2278b8,
                  [MV_STATE_SENDING] = 0xd0700a,
                  [MV_STATE_RECEIVING] = 0x0a9070,
                  [MV_STATE_EXCHANGING] = 0xa2559a,
                  [MV_STATE_COMBINING] = 0xa88a00,
                  [MV_STATE_PROBING] = 0x0e8aa0,
                  [MV_STATE_IN_BARRIER] = 0x5b5fc7,
                  [MV_STATE_FINISHED] = 0x56687c,
                  [MV_STATE_BLOCKED] = 0x7a5c4a,
                  [MV_STATE_FAILED] = 0xc42b2b,
                  [MV_STATE_MISSING] = 0x929ba6,
                  [MV_STATE_ABSENT] = 0xc3c9d1},
        .tint = 0.15,
    };
    static const MvPalette dark_palette = {
        .paper = 0x1e1e1e,
        .ink = 0xf0f2f5,
        .faint_ink = 0xa4adb8,
        .edge = 0x4d535c,
        .accent = 0x82b6f5,
        .mark = 0xff7ad1,
        .right = 0x3cc6a0,
        .wrong = 0xf57070,
        .missed = 0xf0a040,
        .shared_link = 0x6e5216,
        .computing = 0x21483f,
        .waiting = 0xe3a43a,
        .transferring = 0x3f86c8,
        .reach = {[MV_WITHIN_HOST] = 0xdde2e8,
                  [MV_ACROSS_HOSTS] = 0x74bff0,
                  [MV_ACROSS_SWITCHES] = 0xf5a35c},
        .state = {[MV_STATE_WAITING] = 0x7c8591,
                  [MV_STATE_HOLDING] = 0x62b2ea,
                  [MV_STATE_SENDING] = 0xf0a040,
                  [MV_STATE_RECEIVING] = 0x3cc6a0,
                  [MV_STATE_EXCHANGING] = 0xd694cc,
                  [MV_STATE_COMBINING] = 0xe6d44e,
                  [MV_STATE_PROBING] = 0x4fd0e0,
                  [MV_STATE_IN_BARRIER] = 0xa6a9f7,
                  [MV_STATE_FINISHED] = 0x9fb2c6,
                  [MV_STATE_BLOCKED] = 0xbfa596,
                  [MV_STATE_FAILED] = 0xf57070,
                  [MV_STATE_MISSING] = 0x7c8591,
                  [MV_STATE_ABSENT] = 0x4d535c},
        .tint = 0.2,
    };

    return dark ? &dark_palette : &light_palette;
}

static MvPalette without_state_colours(MvPalette palette)
{
    for (MvState state = MV_STATE_HOLDING; state <= MV_STATE_BLOCKED; state++) {
        bool rests = state == MV_STATE_HOLDING || state == MV_STATE_FINISHED;

        palette.state[state] = rests ? palette.state[MV_STATE_WAITING] : palette.reach[0];
    }
    palette.tint = 0;
    return palette;
}

const MvPalette *mv_palette_with_plain_states(const MvPalette *palette)
{
    static MvPalette plain[2];
    static gsize is_made;

    if (g_once_init_enter(&is_made)) {
        for (int dark = 0; dark < 2; dark++)
            plain[dark] = without_state_colours(*mv_palette(dark));
        g_once_init_leave(&is_made, 1);
    }
    return &plain[palette->paper == mv_palette(true)->paper];
}

MvColour mv_colour_mix(MvColour base, MvColour other, double fraction)
{
    MvColour mixed = 0;

    for (int shift = 0; shift < 24; shift += 8) {
        double channel = (base >> shift & 255) * (1 - fraction) + (other >> shift & 255) * fraction;

        mixed |= (MvColour)lround(channel) << shift;
    }
    return mixed;
}

MvColour mv_rank_colour(int rank, int n_ranks)
{
    static const MvColour hues[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                    0x56c4e9, 0xd53e00, 0xe0d422, 0x7a5cc8};
    static const int ramp[] = {7, 0, 4, 2, 6, 1, 5, 3};
    double place = 6.999 * rank / MAX(n_ranks - 1, 1);

    return n_ranks <= (int)G_N_ELEMENTS(hues)
               ? hues[rank]
               : mv_colour_mix(hues[ramp[(int)place]], hues[ramp[(int)place + 1]],
                               place - floor(place));
}
