#include "cli/pictures.h"

#include "viz/export/lesson-slides.h"
#include "viz/export/overview-page.h"
#include "viz/export/slides.h"
#include "viz/export/web/site.h"
#include "viz/export/worksheet.h"

static bool write_overview(MvTrace *trace, bool dark, const char *path, GError **error)
{
    g_autoptr(MvOverview) overview = mv_overview_new(trace, error);

    return overview != NULL &&
           mv_export_overview(mv_overview_frame(overview, 0, 0), dark, path, error);
}

static bool write_steps(MvTrace *trace, MvTrace *beside, const MvViewRequest *view_request,
                        bool dark, GError **error)
{
    if (view_request->overview)
        return write_overview(trace, dark, view_request->options.output, error);
    return mv_export_steps(trace,
                           (MvSlides){view_request->view, view_request->step, dark, NULL, beside,
                                      view_request->labels},
                           view_request->options.output, NULL, error);
}

static bool write_worksheets(const GPtrArray *traces, const MvViewRequest *view_request, int seed,
                             GError **error)
{
    const MvWorksheets sheets = {(MvTrace **)traces->pdata, (int)traces->len, seed,
                                 view_request->view, view_request->labels};

    return mv_export_worksheets(sheets, view_request->options.output, error);
}

const MvPictures *mv_need_pictures(char **argv, GError **error)
{
    static const MvPictures pictures = {mv_check_picture_name, mv_check_plot_name, mv_export_plot,
                                        write_steps,           write_worksheets,   mv_export_lesson,
                                        mv_export_site};

    return &pictures;
}
