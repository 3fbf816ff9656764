/* A trace, an overview or a lesson as one HTML file, which fetches nothing. */
#pragma once

#include "base/progress.h"
#include "viz/draw/overview/overview-frame.h"
#include "viz/export/sequence.h"
#include "viz/export/web/html.h"

GBytes *mv_sequence_page(const MvSequence *sequence, bool dark, const MvProgress *progress,
                         GError **error);
GBytes *mv_overview_page(MvOverviewFrame frame, const char *title, bool dark);
GBytes *mv_lesson_page(const MvLesson *lesson, bool dark, GError **error);

/* These fill a page in, for the site as well. */
bool mv_html_add_sequence(MvHtml *html, MvSvg *svg, const MvSequence *sequence,
                          const MvProgress *progress, GError **error);
bool mv_html_add_lesson(MvHtml *html, MvSvg *svg, const MvLesson *lesson, GError **error);
