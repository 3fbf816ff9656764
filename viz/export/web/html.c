#include "viz/export/web/html.h"

#include <gio/gio.h>

#include "base/i18n.h"
#include "viz/export/sequence.h"

/* The build generates this from web.gresource.xml. */
GResource *mv_web_get_resource();

MvHtml mv_html_new(const char *title)
{
    return (MvHtml){.title = g_strdup(title),
                    .navigation = g_string_new(NULL),
                    .sections = g_string_new(NULL),
                    .article = g_string_new(NULL)};
}

void mv_html_clear(MvHtml *html)
{
    g_free(html->title);
    g_free(html->remark);
    g_string_free(html->navigation, TRUE);
    g_string_free(html->sections, TRUE);
    g_string_free(html->article, TRUE);
}

void mv_append_markup(GString *markup, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(markup, text);
}

void mv_append_paragraphs(GString *markup, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool is_in_list = false;

    for (char **line = lines; *line != NULL; line++) {
        const char *item = mv_list_item_text(*line);

        if (is_in_list != (item != NULL))
            g_string_append(markup, is_in_list ? "</ul>" : "<ul>");
        is_in_list = item != NULL;
        if (is_in_list)
            mv_append_markup(markup, "<li>%s</li>\n", item);
        else if (**line != '\0')
            mv_append_markup(markup, "<p>%s</p>\n", *line);
    }
    g_string_append(markup, is_in_list ? "</ul>" : "");
}

void mv_html_add_section(MvHtml *html, const char *words, const char *data)
{
    g_string_append_printf(html->sections,
                           "<section%s>%s<script type='text/plain'>%s</script></section>\n",
                           html->n_sections++ > 0 ? " hidden" : "", words, data);
}

/* The script and the style */

static GBytes *resource(const char *path)
{
    return g_resource_lookup_data(mv_web_get_resource(), path, 0, NULL);
}

static void append_taken(GString *text, GBytes *bytes)
{
    g_string_append_len(text, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_bytes_unref(bytes);
}

GBytes *mv_page_script()
{
    return resource("/org/mpiviz/web/page.js");
}

GBytes *mv_page_style(const MvSvg *svg)
{
    GString *css = g_string_new(NULL);

    append_taken(css, resource("/org/mpiviz/web/page.css"));
    g_string_append(css, ":root{");
    mv_svg_append_colours(svg, false, css);
    g_string_append(css, "}\n@media screen and (prefers-color-scheme:dark){:root{");
    mv_svg_append_colours(svg, true, css);
    g_string_append(css, "}}\n@media screen{:root.dark{");
    mv_svg_append_colours(svg, true, css);
    g_string_append(css, "}}\n");
    return g_string_free_to_bytes(css);
}

/* The parts of a page */

/* The policy lets the page load nothing but the files beside it. */
static void append_head(GString *page, const MvHtml *html)
{
    /* Translators: the code of your language, such as de or zh-CN. */
    const char *language = _("en");

    mv_append_markup(page,
                     "<!doctype html>\n<html lang='%s' class='%s'>\n<meta charset='utf-8'>\n"
                     "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                     "<meta name='color-scheme' content='light dark'>\n"
                     "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
                     "img-src data:; style-src 'self' file: 'unsafe-inline'; "
                     "script-src 'self' file: 'unsafe-inline'\">\n"
                     "<link rel='icon' href='data:,'>\n<title>%s</title>\n",
                     language, html->dark ? "dark" : "", html->title);
}

static void append_header(GString *page, const MvHtml *html)
{
    mv_append_markup(page, "<header>\n<h1>%s</h1>\n", html->title);
    if (html->remark != NULL)
        mv_append_markup(page, "<p>%s</p>\n", html->remark);
    if (html->navigation->len > 0) {
        mv_append_markup(page, "<nav aria-label='%s'>", _("Contents"));
        g_string_append_printf(page, "%s</nav>\n", html->navigation->str);
    }
    g_string_append(page, "</header>\n");
}

static void append_controls(GString *page, const MvHtml *html)
{
    mv_append_markup(page,
                     "<div id='controls'>\n<div id='detail' hidden><div id='story' role='status'>"
                     "</div><div id='values'></div><button id='close' aria-label='%s'>×</button>"
                     "</div>\n<div id='stepping' hidden><button id='reset'>%s</button>"
                     "<button id='back'>%s</button>"
                     "<input id='slider' type='range' autocomplete='off' aria-label='%s'>"
                     "<button id='forward' class='main'>%s</button></div>\n",
                     _("Close"), _("Reset"), _("Back"), _("Step slider"), _("Step"));
    if (html->is_lesson)
        mv_append_markup(page,
                         "<div id='paging'><button id='previous'>%s</button><span id='place'>"
                         "</span><button id='next'>%s</button></div>\n",
                         _("Previous Page"), _("Next Page"));
    g_string_append(page, "</div>\n");
}

static void append_details(GString *page, const char *id, const char *summary)
{
    mv_append_markup(page, "<details id='%s' hidden><summary>%s</summary><div></div></details>\n",
                     id, summary);
}

static void append_words(GString *page)
{
    mv_append_markup(
        page,
        "<div id='words'>\n<div id='caption'><div id='idea' aria-live='polite' aria-atomic='true'>"
        "</div><p id='cost'></p></div>\n"
        "<div id='quiz' role='group' aria-labelledby='question' hidden>"
        "<p id='question' tabindex='-1'></p><p id='hint'></p><div id='choices'></div>"
        "<div id='verdict' role='status'></div><button id='go-on' class='main'>"
        "<span>%s</span><span>%s</span></button></div>\n"
        "<ul id='legend' aria-label='%s'></ul>\n",
        _("Next Question"), _("Next Step"), _("Legend"));
    append_details(page, "explanation", _("Explain"));
    append_details(page, "messages", _("What happens in this step"));
    append_details(page, "holdings", _("Who holds what"));
    append_details(page, "code", _("Pseudocode"));
    mv_append_markup(page,
                     "<p id='help' hidden>%s <span>%s</span></p>\n"
                     "<template id='spent'>%s</template>\n</div>\n",
                     _("Tap a rank or a value to see where its data came from."),
                     _("The keys ← and → step. Home and End jump to the start and the end."),
                     _("No longer needed"));
}

static void append_player(GString *page, const MvHtml *html)
{
    mv_append_markup(page, "<div id='player' class='%s'>\n<div id='texts'>\n",
                     html->is_lesson ? "lesson" : "");
    g_string_append(page, html->sections->str);
    mv_append_markup(page,
                     "</div>\n<div id='stage'>\n<div id='pictures'><p id='needs'>%s</p></div>\n",
                     _("The pictures need JavaScript, and a browser from 2023 or later."));
    append_controls(page, html);
    g_string_append(page, "</div>\n");
    append_words(page);
    g_string_append(page, "</div>\n<div id='paper'></div>\n");
}

static void append_body(GString *page, const MvHtml *html)
{
    append_header(page, html);
    g_string_append(page, "<main>\n");
    if (html->n_sections > 0)
        append_player(page, html);
    if (html->article->len > 0)
        g_string_append_printf(page, "<article>\n%s</article>\n", html->article->str);
    g_string_append(page, "</main>\n");
}

GBytes *mv_html_alone(const MvHtml *html, const MvSvg *svg)
{
    GString *page = g_string_new(NULL);

    append_head(page, html);
    append_taken(g_string_append(page, "<style>\n"), mv_page_style(svg));
    append_body(g_string_append(page, "</style>\n"), html);
    append_taken(g_string_append(page, "<script>\n"), mv_page_script());
    return g_string_free_to_bytes(g_string_append(page, "</script>\n</html>\n"));
}

GBytes *mv_html_in_site(const MvHtml *html)
{
    GString *page = g_string_new(NULL);

    append_head(page, html);
    append_body(g_string_append(page, "<link rel='stylesheet' href='" MV_SITE_STYLE "'>\n"), html);
    if (html->n_sections > 0)
        g_string_append(page, "<script src='" MV_SITE_SCRIPT "'></script>\n");
    return g_string_free_to_bytes(g_string_append(page, "</html>\n"));
}
