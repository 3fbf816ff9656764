/* What needs cairo. mpiviz itself has only pictures-elsewhere.c, and hands such a command over to
 * mpiviz-draw, which is the same program with pictures.c. */
#pragma once

#include "analysis/plot.h"
#include "viz/teaching/lesson.h"

typedef struct {
    bool (*check_name)(const char *path, GError **error);
    bool (*check_plot_name)(const char *path, GError **error);
    bool (*write_plot)(const MvPlot *plot, const char *path, GError **error);
    bool (*write_steps)(MvTrace *trace, MvTrace *beside, const MvViewRequest *view_request,
                        bool dark, GError **error);
    bool (*write_worksheets)(const GPtrArray *traces, const MvViewRequest *view_request, int seed,
                             GError **error);
    bool (*write_lesson)(const MvLesson *lesson, bool dark, const char *path, GError **error);
    bool (*write_site)(const char *folder, bool dark, GError **error);
} MvPictures;

/* Takes the command's arguments as they were typed. In mpiviz it returns only to fail. */
const MvPictures *mv_need_pictures(char **argv, GError **error);
