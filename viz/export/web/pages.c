#include "viz/export/web/pages.h"

#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "viz/export/sheet.h"
#include "viz/export/web/page-data.h"

/* Two traces each say where they come from, above their pictures. */
bool mv_html_add_sequence(MvHtml *html, MvSvg *svg, const MvSequence *sequence,
                          const MvProgress *progress, GError **error)
{
    g_autofree char *data = mv_sequence_data(svg, sequence, progress, error);
    if (data == NULL)
        return false;

    html->remark = sequence->beside == NULL ? mv_describe_origin_and_model(sequence->trace) : NULL;
    mv_html_add_section(html, "", data);
    return true;
}

GBytes *mv_sequence_page(const MvSequence *sequence, bool dark, const MvProgress *progress,
                         GError **error)
{
    g_autoptr(MvSvg) svg = mv_svg_new(MV_EXPORT_FONT);
    g_autofree char *title = sequence->beside != NULL ? mv_describe_call(sequence->trace)
                                                      : mv_narrate_title(sequence->trace);
    g_auto(MvHtml) html = mv_html_new(title);

    html.dark = dark;
    return mv_html_add_sequence(&html, svg, sequence, progress, error) ? mv_html_alone(&html, svg)
                                                                       : NULL;
}

GBytes *mv_overview_page(MvOverviewFrame frame, const char *title, bool dark)
{
    g_autoptr(MvSvg) svg = mv_svg_new(MV_EXPORT_FONT);
    g_auto(MvHtml) html = mv_html_new(title);
    g_autofree char *data = mv_overview_data(svg, frame);

    html.dark = dark;
    mv_html_add_section(&html, "", data);
    return mv_html_alone(&html, svg);
}

/* Lessons */

static bool add_lesson_page(MvHtml *html, MvSvg *svg, const MvLesson *lesson, guint number,
                            GError **error)
{
    g_auto(MvSequence) sequence = {};
    if (!mv_sequence_of_page(lesson, number, &sequence, error))
        return false;

    g_autofree char *data = mv_sequence_data(svg, &sequence, NULL, error);
    if (data == NULL) {
        g_prefix_error(error, _("Page %u: "), number + 1);
        return false;
    }

    const MvPage *page = &g_array_index(lesson->pages, MvPage, number);
    g_autofree char *heading = mv_page_heading(lesson, number);
    g_autoptr(GString) words = g_string_new(NULL);
    mv_append_markup(words, "<h2 tabindex='-1' class='%s'>%s</h2>\n",
                     page->view_request->question ? "asks" : "", heading);
    mv_append_paragraphs(words, page->text);
    mv_html_add_section(html, words->str, data);
    return true;
}

bool mv_html_add_lesson(MvHtml *html, MvSvg *svg, const MvLesson *lesson, GError **error)
{
    html->is_lesson = true;
    for (guint number = 0; number < lesson->pages->len; number++)
        if (!add_lesson_page(html, svg, lesson, number, error))
            return false;
    return true;
}

GBytes *mv_lesson_page(const MvLesson *lesson, bool dark, GError **error)
{
    g_autoptr(MvSvg) svg = mv_svg_new(MV_EXPORT_FONT);
    g_auto(MvHtml) html = mv_html_new(lesson->title);

    html.dark = dark;
    return mv_html_add_lesson(&html, svg, lesson, error) ? mv_html_alone(&html, svg) : NULL;
}
