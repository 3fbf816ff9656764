/* Turns the recording of a check into its grade. */
#pragma once

#include "engine/check/compile.h"
#include "engine/check/grade-result.h"

typedef struct {
    const char *path;
    const char *function; /* or NULL */
    const MvForm *form;
    MvCheckScope scope;
    int timeout; /* for one case that neither ends nor blocks, in seconds */
    const MvModule *module;
} MvCheckRequest;

void mv_grade_free(MvGrade *grade);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvGrade, mv_grade_free)

typedef struct {
    const MvCheckRequest *request;
    const char *function;
    MvTrace *trace;
    const char *verdict; /* the ranks', or NULL */
    bool timed_out;
    bool used_world;
} MvEvidence;

MvGrade *mv_grade(const MvEvidence *evidence, GError **error);
