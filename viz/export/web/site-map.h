/* Which pages the site has for the algorithms, and the menus that lead to them. */
#pragma once

#include "algorithms/catalogue.h"
#include "viz/export/sequence.h"

#define MV_SITE_HOME "index.html"

enum { MV_N_SITE_SIZES = 4, MV_N_SITE_VIEWS = 5 };

typedef struct {
    const MvAlgorithm *algorithm;
    int size; /* These two are places in the menus. */
    int view;
} MvSitePlace;

/* Where a link to an algorithm leads. */
MvSitePlace mv_usual_site_place(const MvAlgorithm *algorithm);

/* False if the algorithm does not run on that many ranks, or if the view would be too crowded. */
bool mv_site_has(MvSitePlace place);
bool mv_site_sequence(MvSitePlace place, MvSequence *sequence, GError **error);

/* The names of files. */
char *mv_site_file(MvSitePlace place);
char *mv_collective_file(MvCollectiveId collective);

void mv_append_home_link(GString *navigation);

/* The menus of collectives and algorithms; and of views and sizes, unless `place.algorithm` is
 * NULL. */
void mv_append_site_menus(GString *navigation, MvCollectiveId collective, MvSitePlace place);
