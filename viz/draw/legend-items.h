/* The marks that a legend can explain. Whatever draws one tells the painter, so a legend lists
 * exactly what its picture shows. */
#pragma once

#include "traces/playback/states.h"

typedef enum {
    MV_LEGEND_BANDS,
    MV_LEGEND_LEVEL_BANDS,
    MV_LEGEND_NEWS,
    MV_LEGEND_SOURCE,
    MV_LEGEND_DESTINATION,
    MV_LEGEND_NEW,
    MV_LEGEND_SPENT,
    MV_LEGEND_WRONG_VALUE,
    MV_LEGEND_SUBSCRIPT,
    MV_LEGEND_SUM,
    MV_LEGEND_PRODUCT,
    MV_LEGEND_ADDRESS,
    MV_LEGEND_COLON,
    MV_LEGEND_PREFIX_AND_TOTAL,
    MV_LEGEND_SECOND_ROW,

    MV_LEGEND_FIRST_STATE, /* one for each MvState */
    MV_LEGEND_MESSAGE = MV_LEGEND_FIRST_STATE + (int)MV_N_STATES,
    MV_LEGEND_WRITE,
    MV_LEGEND_READ,
    MV_LEGEND_SYNCHRONOUS,
    MV_LEGEND_OTHER_HOST,
    MV_LEGEND_OTHER_SWITCH,
    MV_LEGEND_LOST,
    MV_LEGEND_MARKED,
    MV_LEGEND_FIRST_GUESS, /* one for each of the four verdicts */
    MV_LEGEND_SHARED_LINK = MV_LEGEND_FIRST_GUESS + 4,
    MV_LEGEND_EARLIER_STEP,
    MV_LEGEND_QUEUE,
    MV_LEGEND_BINARY,
    MV_LEGEND_SUBTREE,
    MV_LEGEND_EMPTY_CORNER,
    MV_LEGEND_CURRENT_STEP,
    MV_LEGEND_ACTIVE_BAR,
    MV_LEGEND_WAIT_BAR,
    MV_LEGEND_CALL_BAR,
    MV_LEGEND_TRAFFIC,
    MV_N_LEGEND_ITEMS,

    /* This is no entry. It says that the states were drawn without their colours. */
    MV_LEGEND_PLAIN_STATES = 63
} MvLegendItem;

typedef uint64_t MvLegendSet;

static inline MvLegendSet mv_legend_bit(MvLegendItem item)
{
    return UINT64_C(1) << item;
}

static inline MvLegendItem mv_legend_state(MvState state)
{
    return MV_LEGEND_FIRST_STATE + (unsigned)state;
}
