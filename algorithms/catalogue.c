#include "catalogue.h"

#include "i18n.h"
#include "names.h"

#define CATALOGUE(ENTRY)                                                                           \
    ENTRY(mv_broadcast_hypercube)                                                                  \
    ENTRY(mv_scatter_hypercube)                                                                    \
    ENTRY(mv_gather_hypercube)                                                                     \
    ENTRY(mv_reduce_hypercube)                                                                     \
    ENTRY(mv_allreduce_hypercube)

#define DECLARE(algorithm) extern const MvAlgorithm algorithm;
#define ADDRESS(algorithm) &(algorithm),

CATALOGUE(DECLARE)

const MvAlgorithm *const mv_catalogue[] = {CATALOGUE(ADDRESS) NULL};

const MvAlgorithm *mv_catalogue_choose(MvCollectiveId collective, const char *name,
                                       MvProblem *problem)
{
    enum { CAPACITY = sizeof mv_catalogue / sizeof(const MvAlgorithm *) };
    const MvAlgorithm *algorithms[CAPACITY] = {NULL};
    const char *names[CAPACITY] = {NULL};
    int n = 0;

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        if ((*entry)->collective == collective) {
            algorithms[n] = *entry;
            names[n++] = (*entry)->name;
        }
    }

    int index = name != NULL ? mv_name_choose(_("algorithm"), name, names, n, problem) : 0;
    return index >= 0 ? algorithms[index] : NULL;
}
