#include "pictures.h"
#include "programs.h"

const MvPictures *mv_need_pictures(char **argv, GError **error)
{
    mv_program_become("mpiviz-draw", argv,
                      _("This MPIViz was built without pictures; export the trace on a desktop."),
                      error);
    return NULL;
}
