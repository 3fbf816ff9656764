/* All that a page's script shows, as JSON that is compressed and then written in base64. */
#pragma once

#include "viz/draw/overview/overview-frame.h"
#include "viz/export/web/pictures.h"

char *mv_sequence_data(MvSvg *svg, const MvSequence *sequence, const MvProgress *progress,
                       GError **error);
char *mv_still_data(MvSvg *svg, const MvStill *still);
char *mv_overview_data(MvSvg *svg, MvOverviewFrame frame);
