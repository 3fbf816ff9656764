#include "algorithms/showcase.h"

#include <stddef.h>

#include "algorithms/catalogue.h"
#include "algorithms/cube.h"
#include "base/names.h"

enum { N_SHOWN_SEGMENTS = 4 };

/* A choice that is open or makes no sense gives `otherwise`. */
static int64_t chosen_number(const MvChoices *choices, MvChoice choice, int64_t otherwise)
{
    char room[MV_NUMBER_TEXT_SIZE];
    const char *text = mv_choice_text(choices, choice, room);
    int64_t number = 0;

    text = text != NULL ? text : mv_choices[choice].usual;
    return text != NULL && mv_parse_whole("", text, 0, INT32_MAX, &number, NULL) ? number
                                                                                 : otherwise;
}

static const MvAlgorithm *chosen_algorithm(const MvChoices *choices)
{
    const MvCollective *collective =
        mv_choose_collective(choices->text[MV_CHOICE_COLLECTIVE], NULL);

    return collective != NULL ? mv_catalogue_choose((MvCollectiveId)(collective - mv_collectives),
                                                    choices->text[MV_CHOICE_ALGORITHM], NULL)
                              : NULL;
}

/* The number of parts into which the picture should cut the vector, or 0 if any count will do. */
static int n_parts(MvShowcase showcase, int n_ranks)
{
    switch (showcase) {
    case MV_SHOW_PIECES:
        return n_ranks;
    case MV_SHOW_CUBE_PIECES:
        return 1 << mv_floor_log(n_ranks);
    case MV_SHOW_HALVES:
    case MV_SHOW_TWO_SEGMENTS:
        return 2;
    case MV_SHOW_SEGMENTS:
        return N_SHOWN_SEGMENTS;
    case MV_SHOW_SEGMENTED_PIECES:
        return 2 * n_ranks;
    default:
        return 0;
    }
}

static bool has_own_data(const MvChoices *choices)
{
    const char *values = choices->text[MV_CHOICE_VALUES];

    return mv_is_chosen(choices, MV_CHOICE_COUNT) || mv_is_chosen(choices, MV_CHOICE_COUNTS) ||
           (values != NULL && *values != '\0');
}

static void choose_segments(MvChoices *choices, int n_segments)
{
    int64_t count = chosen_number(choices, MV_CHOICE_COUNT, 1);

    if (count > 1 && !mv_is_chosen(choices, MV_CHOICE_SEGMENT))
        mv_choose_whole(choices, MV_CHOICE_SEGMENT, (count + n_segments - 1) / n_segments);
}

/* Two switches, as soon as there are enough ranks for three levels. */
static void choose_hosts(MvChoices *choices, int n_ranks)
{
    int per_host = n_ranks >= 16 ? 4 : 2;
    int n_hosts = (n_ranks + per_host - 1) / per_host;

    if (n_hosts < 2 || mv_is_chosen(choices, MV_CHOICE_RANKS_PER_HOST) ||
        mv_is_chosen(choices, MV_CHOICE_HOSTS_PER_SWITCH))
        return;
    mv_choose_whole(choices, MV_CHOICE_RANKS_PER_HOST, per_host);
    if (n_hosts >= 4)
        mv_choose_whole(choices, MV_CHOICE_HOSTS_PER_SWITCH, (n_hosts + 1) / 2);
}

void mv_choose_showcase(MvChoices *choices)
{
    const MvAlgorithm *algorithm = chosen_algorithm(choices);
    int n_ranks = (int)chosen_number(choices, MV_CHOICE_RANKS, 0);
    if (algorithm == NULL || n_ranks < 1 || n_ranks > MV_MAX_SHOWCASE_RANKS)
        return;

    MvShowcase showcase = algorithm->showcase;
    int n = n_parts(showcase, n_ranks);
    if (n > 0 && !has_own_data(choices))
        mv_choose_whole(choices, MV_CHOICE_COUNT, n);
    if (showcase == MV_SHOW_SEGMENTS || showcase == MV_SHOW_TWO_SEGMENTS ||
        showcase == MV_SHOW_SEGMENTED_PIECES)
        choose_segments(choices, n);
    if (algorithm->follows_placement)
        choose_hosts(choices, n_ranks);
}
