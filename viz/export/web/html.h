/* The HTML of a page. Its sections hold text and data, and page.js shows one of them at a time. */
#pragma once

#include "viz/draw/painter/svg-painter.h"

#define MV_SITE_SCRIPT "mpiviz.js"
#define MV_SITE_STYLE "mpiviz.css"

typedef struct {
    char *title;
    char *remark;        /* beside the title, or NULL */
    GString *navigation; /* These three are markup. */
    GString *sections;
    GString *article; /* below the picture */
    int n_sections;
    bool is_lesson;
    bool dark; /* whatever the reader's setting is */
} MvHtml;

MvHtml mv_html_new(const char *title);
void mv_html_clear(MvHtml *html);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvHtml, mv_html_clear)

/* The format is markup. The arguments are text, and stay text. */
void mv_append_markup(GString *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One paragraph for each line. A line that starts with a dash is an item of a list. */
void mv_append_paragraphs(GString *markup, const char *text);

/* `data` is from page-data.h. `words` is markup, which shows beside the picture. */
void mv_html_add_section(MvHtml *html, const char *words, const char *data);

/* A file that needs no other. The pictures were drawn with `svg`. */
GBytes *mv_html_alone(const MvHtml *html, const MvSvg *svg);

/* A file that shares MV_SITE_SCRIPT and MV_SITE_STYLE with others in its folder. */
GBytes *mv_html_in_site(const MvHtml *html);

GBytes *mv_page_script();
GBytes *mv_page_style(const MvSvg *svg);
