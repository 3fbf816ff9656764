#include "pictures.h"

#include "slides.h"
#include "worksheet.h"

static bool write_steps(MvTrace *trace, const MvShowing *showing, bool dark, GError **error)
{
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, error);

    return playback != NULL &&
           mv_export_steps(playback, (MvSlides){showing->view, showing->step, dark, NULL},
                           showing->options.output, NULL, error);
}

static bool write_worksheet(MvTrace *trace, const MvShowing *showing, int seed, GError **error)
{
    return mv_export_worksheet(trace, showing->view, seed, showing->options.output, error);
}

const MvPictures *mv_need_pictures(char **argv, GError **error)
{
    static const MvPictures pictures = {mv_check_picture_name, mv_export_plot, write_steps,
                                        write_worksheet};

    return &pictures;
}
