#include "viz/window/exports.h"

#include "base/safe-write.h"
#include "base/text.h"
#include "traces/files/csv.h"
#include "traces/files/trace-events.h"
#include "viz/export/overview-page.h"
#include "viz/export/slides.h"
#include "viz/export/worksheet.h"

typedef struct {
    MvTrace *trace;
    MvSlides slides;
    bool is_worksheet;
    char *path;
    MvOverviewFrame frame; /* Its overview is NULL unless that is on screen. */
} Export;

static void free_export(void *data)
{
    Export *export = data;

    if (export->slides.marks != NULL)
        g_array_unref((GArray *)export->slides.marks);
    g_clear_pointer(&export->slides.beside, mv_trace_unref);
    mv_trace_unref(export->trace);
    mv_overview_unref((MvOverview *)export->frame.overview);
    g_free(export->path);
    g_free(export);
}

/* The window's playback may go at any time, so this makes its own. */
static bool write_export(MvJob *job, const MvProgress *progress, GError **error)
{
    const Export *export = job->data;
    if (export->is_worksheet)
        return mv_export_worksheets(
            (MvWorksheets){&export->trace, 1, -1, MV_VIEW_USUAL, export->slides.labels},
            export->path, error);

    if (mv_has_suffix(export->path, ".json"))
        return mv_write_trace_events(mv_trace_whole(export->trace), export->path, progress, error);
    if (!mv_has_suffix(export->path, ".csv"))
        return export->frame.overview != NULL
                   ? mv_export_overview(export->frame, false, export->path, error)
                   : mv_export_steps(export->trace, export->slides, export->path, progress, error);

    g_autoptr(MvPlayback) playback = mv_playback_new(export->trace, progress->cancellable, error);
    return playback != NULL && mv_write_csv(playback, -1, export->path, progress, error);
}

/* A format with pages gets every step. The others get this one, with what is highlighted. */
static void start(MvWindowContext *context, const char *path, bool is_worksheet)
{
    const MvPlayback *beside = mv_session_side(context->session, MV_BESIDE);
    MvTrace *trace = mv_session_playback(context->session)->trace;
    bool shows_overview = mv_session_shows_overview(context->session);
    Export export = {mv_trace_ref(shows_overview ? mv_trace_whole(trace) : trace),
                     {mv_session_view(context->session), -1, false, NULL,
                      beside != NULL ? mv_trace_ref(beside->trace) : NULL,
                      mv_session_labels(context->session)},
                     is_worksheet,
                     .path = g_strdup(path)};
    MvFrame frame = {};

    if (shows_overview) {
        export.frame = mv_overview_canvas_frame(mv_viewer_overview(context->viewer));
        mv_overview_ref(mv_session_overview(context->session));
    }
    mv_selection_fill_frame(context->selection, &frame);
    if (mv_picture_format(path) != MV_PDF && mv_picture_format(path) != MV_HTML) {
        export.slides.step = mv_session_step(context->session);
        export.slides.marks = frame.marks != NULL ? g_array_ref((GArray *)frame.marks) : NULL;
    }
    mv_loader_start(context->loader, (MvJob){.kind = MV_JOB_EXPORT,
                                             .work = write_export,
                                             .data = g_memdup2(&export, sizeof export),
                                             .free_data = free_export});
}

void mv_export_from_window(MvWindowContext *context, const char *path)
{
    start(context, path, false);
}

void mv_export_worksheet_from_window(MvWindowContext *context, const char *path)
{
    start(context, path, true);
}
