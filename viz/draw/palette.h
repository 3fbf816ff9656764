/* The colours. Their hues are those of Okabe and Ito, which stay apart with colour blindness. */
#pragma once

#include "traces/playback/states.h"

typedef uint32_t MvColour; /* 0xRRGGBB */

typedef struct {
    MvColour paper;
    MvColour ink;
    MvColour faint_ink;
    MvColour edge;
    MvColour accent;
    MvColour mark;  /* of highlighted messages */
    MvColour right; /* These three judge guesses. */
    MvColour wrong;
    MvColour missed;
    MvColour shared_link;
    MvColour computing; /* These three also differ in lightness. */
    MvColour waiting;
    MvColour transferring;
    MvColour reach[3];           /* of an arrow, by MvReach */
    MvColour state[MV_N_STATES]; /* of borders and glyphs */
    double tint;                 /* how much of that colours a card */
} MvPalette;

const MvPalette *mv_palette(bool dark);

/* The same, but only a failure has a colour of its own. */
const MvPalette *mv_palette_with_plain_states(const MvPalette *palette);

MvColour mv_colour_mix(MvColour base, MvColour other, double fraction);

/* Up to eight ranks have a hue each, and more lie along a ramp. */
MvColour mv_rank_colour(int rank, int n_ranks);

static inline MvColour mv_rank_fill(const MvPalette *palette, int rank, int n_ranks)
{
    return mv_colour_mix(palette->paper, mv_rank_colour(rank, n_ranks), 0.46);
}

static inline MvColour mv_state_fill(const MvPalette *palette, MvState state)
{
    bool empty = state == MV_STATE_WAITING || state == MV_STATE_MISSING;

    return mv_colour_mix(palette->paper, palette->state[state], empty ? 0 : palette->tint);
}

/* Behind a subtree in the cube. It has no hue, since those stand for ranks. `strength` is from 0
 * to 1. */
static inline MvColour mv_subtree_tint(const MvPalette *palette, double strength)
{
    return mv_colour_mix(palette->paper, palette->edge, 0.55 * strength);
}
