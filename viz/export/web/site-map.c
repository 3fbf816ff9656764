#include "viz/export/web/site-map.h"

#include "algorithms/showcase.h"
#include "engine/simulate/simulator.h"
#include "viz/export/web/html.h"

/* Six shows what an algorithm does when the size is no power of two. */
static const int sizes[MV_N_SITE_SIZES] = {4, 6, 8, 16};
enum { SMALLEST_SIZE = 0, USUAL_SIZE = 2 };

static const struct {
    const char *name;
    const char *title;
    MvViewKind view;
    int most_ranks;
    bool predicts;
} views[MV_N_SITE_VIEWS] = {
    {"ranks", N_("Ranks and Links"), MV_VIEW_USUAL, 16, false},
    {"memory", N_("Memory"), MV_VIEW_MEMORY, 16, false},
    {"every-step", N_("Every Step"), MV_VIEW_EVERY_STEP, 8, false},
    {"timeline", N_("Timeline"), MV_VIEW_TIMELINE, 8, false},
    {"predict", N_("Predict"), MV_VIEW_MEMORY, 8, true},
};

/* Places */

static MvChoices choices_at(MvSitePlace place)
{
    MvChoices choices = {
        .text = {[MV_CHOICE_COLLECTIVE] = mv_collectives[place.algorithm->collective].name,
                 [MV_CHOICE_ALGORITHM] = place.algorithm->name}};

    mv_choose_whole(&choices, MV_CHOICE_RANKS, sizes[place.size]);
    mv_choose_showcase(&choices);
    return choices;
}

bool mv_site_has(MvSitePlace place)
{
    MvChoices choices = choices_at(place);
    g_autoptr(MvScenario) scenario = mv_scenario_new(&choices, NULL);

    return scenario != NULL && sizes[place.size] <= views[place.view].most_ranks;
}

/* What does not exist gives way to the usual size, and then to any. */
static MvSitePlace settle(MvSitePlace place)
{
    for (int i = 0; i < MV_N_SITE_SIZES && !mv_site_has(place); i++)
        place.size = (USUAL_SIZE + i) % MV_N_SITE_SIZES;
    return place;
}

/* Where each rank has a piece for every rank, a phone can label the cells of only a few ranks. */
MvSitePlace mv_usual_site_place(const MvAlgorithm *algorithm)
{
    bool has_many_pieces =
        algorithm->collective == MV_ALLTOALL || algorithm->collective == MV_REDUCE_SCATTER ||
        algorithm->showcase == MV_SHOW_PIECES || algorithm->showcase == MV_SHOW_CUBE_PIECES ||
        algorithm->showcase == MV_SHOW_SEGMENTED_PIECES;

    return settle((MvSitePlace){algorithm, has_many_pieces ? SMALLEST_SIZE : USUAL_SIZE, 0});
}

bool mv_site_sequence(MvSitePlace place, MvSequence *sequence, GError **error)
{
    MvChoices choices = choices_at(place);
    g_autoptr(MvTrace) trace = mv_simulate_choices(&choices, false, NULL, error);
    MvViewKind view = views[place.view].view;
    if (trace == NULL || !mv_settle_view(&view, trace, error))
        return false;

    *sequence = mv_sequence(trace, NULL, view, MV_LABELS_USUAL);
    sequence->predicts = sequence->hides_future = views[place.view].predicts;
    sequence->opens_code = true;
    return true;
}

char *mv_site_file(MvSitePlace place)
{
    return g_strdup_printf("%s_%s_%d_%s.html", mv_collectives[place.algorithm->collective].name,
                           place.algorithm->name, sizes[place.size], views[place.view].name);
}

char *mv_collective_file(MvCollectiveId collective)
{
    return g_strconcat(mv_collectives[collective].name, ".html", NULL);
}

/* Menus */

void mv_append_home_link(GString *navigation)
{
    mv_append_markup(navigation, "<a href='" MV_SITE_HOME "'>%s</a>\n", _("Contents"));
}

static void begin_menu(GString *navigation, const char *name, const char *current)
{
    mv_append_markup(navigation,
                     "<details name='menu'><summary><small>%s</small> %s</summary><ul>\n", name,
                     current);
}

static void end_menu(GString *navigation)
{
    g_string_append(navigation, "</ul></details>\n");
}

/* Frees `file`. */
static void append_entry(GString *navigation, char *file, const char *text, bool is_current,
                         bool keeps_step)
{
    mv_append_markup(navigation, "<li><a href='%s'%s aria-current=%s>%s</a>\n", file,
                     keeps_step ? " data-keeps-step" : "", is_current ? "true" : "false", text);
    g_free(file);
}

static void append_collectives(GString *navigation, MvCollectiveId current)
{
    begin_menu(navigation, _("Collective"), _(mv_collectives[current].title));
    for (MvCollectiveId id = 0; id < MV_N_COLLECTIVES; id++)
        append_entry(navigation, mv_collective_file(id), _(mv_collectives[id].title), id == current,
                     false);
    end_menu(navigation);
}

static void append_algorithms(GString *navigation, MvCollectiveId collective, MvSitePlace place)
{
    bool has_one = place.algorithm != NULL;

    begin_menu(navigation, _("Algorithm"), has_one ? _(place.algorithm->title) : _("Compare All"));
    append_entry(navigation, mv_collective_file(collective), _("Compare All"), !has_one, false);
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        if ((*entry)->collective == collective)
            append_entry(navigation,
                         mv_site_file(has_one
                                          ? settle((MvSitePlace){*entry, place.size, place.view})
                                          : mv_usual_site_place(*entry)),
                         _((*entry)->title), *entry == place.algorithm, false);
    end_menu(navigation);
}

static void append_views(GString *navigation, MvSitePlace place)
{
    begin_menu(navigation, _("View"), _(views[place.view].title));
    for (int view = 0; view < MV_N_SITE_VIEWS; view++) {
        MvSitePlace other = settle((MvSitePlace){place.algorithm, place.size, view});

        append_entry(navigation, mv_site_file(other), _(views[view].title), view == place.view,
                     other.size == place.size && !views[view].predicts);
    }
    end_menu(navigation);
}

static void append_sizes(GString *navigation, MvSitePlace place)
{
    char number[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(sizes[place.size], number);
    begin_menu(navigation, _("Ranks"), number);
    for (int size = 0; size < MV_N_SITE_SIZES; size++) {
        MvSitePlace other = {place.algorithm, size, place.view};

        mv_format_integer(sizes[size], number);
        if (mv_site_has(other))
            append_entry(navigation, mv_site_file(other), number, size == place.size, false);
    }
    end_menu(navigation);
}

void mv_append_site_menus(GString *navigation, MvCollectiveId collective, MvSitePlace place)
{
    mv_append_home_link(navigation);
    append_collectives(navigation, collective);
    append_algorithms(navigation, collective, place);
    if (place.algorithm != NULL) {
        append_views(navigation, place);
        append_sizes(navigation, place);
    }
}
