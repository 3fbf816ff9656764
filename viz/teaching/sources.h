/* Whose inputs a location holds. */
#pragma once

#include "traces/playback/locations.h"

/* Remembers where earlier searches led, since a block may have gone all the way round a ring. */
typedef struct MvSources MvSources;

MvSources *mv_sources_new(const MvPlayback *playback);
void mv_sources_free(MvSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvSources, mv_sources_free)

/* Searches share an allowance of work, so that a frame ends. Once it is spent, they find nothing.
 */
void mv_sources_renew(MvSources *sources);

/* Lists the ranks in order; of more than `max`, that many as a sample. Returns how many. */
int mv_sources_find(MvSources *sources, MvLocation location, int *ranks, int max);
