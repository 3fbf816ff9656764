/* Grades a user's own implementation of a collective. */
#pragma once

#include "engine/check/compile.h"
#include "engine/check/grade-result.h"
#include "engine/launch/launch.h"

enum { MV_DEFAULT_CHECK_TIMEOUT = 10 };

typedef struct {
    const MvModule *module;
    MvContract contract;
    int timeout; /* for one case that neither ends nor blocks, in seconds */
} MvCheckRequest;

MvGrade *mv_check(const MvCheckRequest *request, GCancellable *cancellable, MvCallCounter progress,
                  void *progress_data, GError **error);
