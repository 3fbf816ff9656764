#include "viz/export/web/site.h"

#include "analysis/text/narrate.h"
#include "engine/compare/compare.h"
#include "engine/compare/describe-comparison.h"
#include "engine/compare/table.h"
#include "viz/draw/charts/curves.h"
#include "viz/export/sheet.h"
#include "viz/export/web/folder.h"
#include "viz/export/web/page-data.h"
#include "viz/export/web/pages.h"
#include "viz/export/web/site-map.h"
#include "viz/teaching/describe-cost.h"
#include "viz/teaching/shipped.h"

typedef struct {
    MvSvg *svg;
    GHashTable *files; /* from a name to its GBytes */
    bool dark;
} Site;

/* Takes `name`. */
static void add_page(const Site *site, char *name, MvHtml *html)
{
    html->dark = site->dark;
    g_hash_table_insert(site->files, name, mv_html_in_site(html));
}

static void append_link(GString *markup, char *file, const char *text)
{
    mv_append_markup(markup, "<a href='%s'>%s</a>", file, text);
    g_free(file);
}

/* Algorithms */

static void append_symbols(GString *markup)
{
    mv_append_markup(markup, "<p class='faint'>%s</p>\n",
                     _("A message of m elements takes ts + tw·m, and p is the number of ranks. "
                       "Logarithms are to base 2. Some formulas use s segments, a radix or fan-out "
                       "k, a shift q, n neighbours, or c cubes in a layer. Others use r ranks on a "
                       "host, h hosts on a switch, and w switches."));
}

static void append_facts(GString *markup, const MvAlgorithm *algorithm, const MvTrace *trace)
{
    g_autofree char *cost = mv_describe_cost(trace);

    mv_append_markup(markup, "<h2>%s</h2>\n<p>%s</p>\n", _("How it works"),
                     _(algorithm->description));
    if (algorithm->needs != 0)
        mv_append_paragraphs(markup, mv_describe_needs(algorithm->needs).text);
    mv_append_markup(markup, "<h2>%s</h2>\n<p>%s</p>\n<p>", _("When it wins"),
                     _(algorithm->good_for));
    append_link(markup, mv_collective_file(algorithm->collective),
                _("Compare it with the other algorithms"));
    mv_append_markup(markup, "</p>\n<h2>%s</h2>\n<p>%s</p>\n", _("Cost"), cost);
    append_symbols(markup);
}

static bool add_algorithm_page(const Site *site, MvSitePlace place, GError **error)
{
    g_auto(MvSequence) sequence = {};
    if (!mv_site_sequence(place, &sequence, error))
        return false;

    g_autofree char *title = mv_narrate_title(sequence.trace);
    g_auto(MvHtml) html = mv_html_new(title);
    if (!mv_html_add_sequence(&html, site->svg, &sequence, NULL, error))
        return false;

    mv_append_site_menus(html.navigation, place.algorithm->collective, place);
    append_facts(html.article, place.algorithm, sequence.trace);
    add_page(site, mv_site_file(place), &html);
    return true;
}

static bool add_algorithm(const Site *site, const MvAlgorithm *algorithm, GError **error)
{
    for (int size = 0; size < MV_N_SITE_SIZES; size++) {
        for (int view = 0; view < MV_N_SITE_VIEWS; view++) {
            MvSitePlace place = {algorithm, size, view};

            if (mv_site_has(place) && !add_algorithm_page(site, place, error))
                return false;
        }
    }
    return true;
}

/* Collectives */

static bool is_upright(MvPoint size)
{
    return size.y > size.x;
}

static void draw_plot(MvPainter *painter, MvPoint size, void *plot)
{
    if (is_upright(size))
        mv_draw_plot_with_key(painter, plot, size.x, size.x);
    else
        mv_draw_plot(painter, plot, size.x, size.y);
}

static double plot_height(MvPoint size, void *plot)
{
    return is_upright(size) ? size.x + mv_plot_key_height(plot) : size.y;
}

static void append_algorithm_list(GString *markup, MvCollectiveId collective)
{
    mv_append_markup(markup, "<h2>%s</h2>\n<ul class='cards'>\n", _("Algorithms"));
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        if ((*entry)->collective != collective)
            continue;

        g_autofree char *use = g_strdup_printf(_("Good for: %s"), _((*entry)->good_for));
        append_link(g_string_append(markup, "<li>"), mv_site_file(mv_usual_site_place(*entry)),
                    _((*entry)->title));
        mv_append_markup(markup, "<p>%s</p><p class='faint'>%s</p></li>\n", use, (*entry)->cost);
    }
    g_string_append(markup, "</ul>\n");
    append_symbols(markup);
}

/* A NULL contender is the row of lower bounds. */
static void append_row(GString *markup, const MvComparison *comparison,
                       const MvContender *contender)
{
    g_autofree char *name = mv_table_text(comparison, contender, MV_COLUMN_ALGORITHM);

    mv_append_markup(markup, "<tr><th scope='row'>%s</th>", name);
    for (MvTableColumn column = MV_COLUMN_TOPOLOGY; column < mv_n_columns(comparison); column++) {
        g_autofree char *text = mv_table_text(comparison, contender, column);

        mv_append_markup(markup, "<td>%s</td>", text);
    }
    g_string_append(markup, "</tr>\n");
}

static void append_table(GString *markup, const MvComparison *comparison)
{
    g_autofree char *title = mv_describe_comparison(comparison);
    g_autofree char *notes = mv_describe_table(comparison);
    g_autofree char *verdict = mv_describe_verdict(comparison);

    mv_append_markup(markup,
                     "<h2 id='table'>%s</h2>\n<div class='scrolls' role='region' tabindex='0' "
                     "aria-labelledby='table'><table>\n<tr><th>%s</th>",
                     title, mv_column_heading(MV_COLUMN_ALGORITHM));
    for (MvTableColumn column = MV_COLUMN_TOPOLOGY; column < mv_n_columns(comparison); column++)
        mv_append_markup(markup, "<th>%s</th>", mv_column_heading(column));
    g_string_append(markup, "</tr>\n");
    for (guint i = 0; i < comparison->contenders->len; i++)
        if (mv_contender_is_simulated(mv_contender(comparison, i)))
            append_row(markup, comparison, mv_contender(comparison, i));
    if (mv_has_bounds(comparison))
        append_row(markup, comparison, NULL);
    mv_append_paragraphs(g_string_append(markup, "</table></div>\n"), notes);
    mv_append_paragraphs(markup, verdict);
}

static bool may_use_segments(MvCollectiveId collective)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        if ((*entry)->collective == collective && mv_set_has((*entry)->choices, MV_CHOICE_SEGMENT))
            return true;
    return false;
}

static bool add_collective(const Site *site, MvCollectiveId id, GError **error)
{
    const MvCollective *collective = &mv_collectives[id];
    g_autoptr(MvComparison) comparison =
        mv_compare(&(MvChoices){.text = {[MV_CHOICE_COLLECTIVE] = collective->name}}, MV_OVER_COUNT,
                   NULL, error);
    if (comparison == NULL)
        return false;

    g_auto(MvHtml) html = mv_html_new(_(collective->title));
    g_autofree char *caption =
        g_strjoin("\n", _(collective->description),
                  _("The plot shows each algorithm's modelled time. The lowest curve is the "
                    "fastest."),
                  may_use_segments(id)
                      ? _("No message is cut into segments here, so pipelining gains nothing.")
                      : NULL,
                  NULL);
    g_autofree char *data =
        mv_still_data(site->svg, &(MvStill){comparison->plot.title, caption, draw_plot, plot_height,
                                            &comparison->plot});
    mv_html_add_section(&html, "", data);
    mv_append_site_menus(html.navigation, id, (MvSitePlace){});
    append_algorithm_list(html.article, id);
    append_table(html.article, comparison);
    add_page(site, mv_collective_file(id), &html);
    return true;
}

/* The course, and the first page */

static char *lesson_file(const char *name)
{
    return g_strconcat("lesson_", name, ".html", NULL);
}

/* `next` is the name of the lesson that follows, or NULL. */
static bool add_lesson(const Site *site, const char *name, const char *next, GString *contents,
                       GError **error)
{
    g_autofree char *path = mv_shipped_find(MV_LESSONS, name);
    g_autoptr(MvLesson) lesson = mv_lesson_read(path, error);
    if (lesson == NULL)
        return false;

    g_auto(MvHtml) html = mv_html_new(lesson->title);
    if (!mv_html_add_lesson(&html, site->svg, lesson, error))
        return false;

    mv_append_home_link(html.navigation);
    if (next != NULL)
        append_link(html.navigation, lesson_file(next), _("Next Lesson"));
    add_page(site, lesson_file(name), &html);
    append_link(g_string_append(contents, "<li>"), lesson_file(name), lesson->title);
    g_string_append(contents, "</li>\n");
    return true;
}

static bool add_course(const Site *site, GString *contents, GError **error)
{
    g_autoptr(GPtrArray) names = mv_shipped_list(MV_LESSONS);

    mv_append_markup(contents, "<h2>%s</h2>\n<p>%s</p>\n<ul class='cards'>\n", _("The course"),
                     _("Each lesson asks a question before it shows the answer. Start with the "
                       "first."));
    for (guint i = 0; i < names->len; i++)
        if (!add_lesson(site, names->pdata[i], i + 1 < names->len ? names->pdata[i + 1] : NULL,
                        contents, error))
            return false;
    g_string_append(contents, "</ul>\n");
    return true;
}

static bool add_catalogue(const Site *site, GString *contents, GError **error)
{
    mv_append_markup(contents, "<h2>%s</h2>\n<p>%s</p>\n<ul class='cards'>\n", _("The catalogue"),
                     _("Choose a collective to compare its algorithms, and to step through each."));
    for (MvCollectiveId id = 0; id < MV_N_COLLECTIVES; id++) {
        if (!add_collective(site, id, error))
            return false;
        append_link(g_string_append(contents, "<li>"), mv_collective_file(id),
                    _(mv_collectives[id].title));
        mv_append_markup(contents, "<p>%s</p></li>\n", _(mv_collectives[id].description));
    }
    g_string_append(contents, "</ul>\n");
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        if (!add_algorithm(site, *entry, error))
            return false;
    return true;
}

static void unref_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

bool mv_export_site(const char *folder, bool dark, GError **error)
{
    g_autoptr(MvSvg) svg = mv_svg_new(MV_EXPORT_FONT);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref_bytes);
    g_auto(MvHtml) home = mv_html_new(_("How MPI's collectives work"));
    const Site site = {svg, files, dark};

    if (!mv_prepare_folder(folder, MV_SITE_HOME, error) ||
        !add_course(&site, home.article, error) || !add_catalogue(&site, home.article, error))
        return false;
    add_page(&site, g_strdup(MV_SITE_HOME), &home);
    g_hash_table_insert(files, g_strdup(MV_SITE_SCRIPT), mv_page_script());
    g_hash_table_insert(files, g_strdup(MV_SITE_STYLE), mv_page_style(svg));
    return mv_write_folder(folder, files, error);
}
