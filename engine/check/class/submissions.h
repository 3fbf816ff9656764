/* Finds each student's files, in a folder as a course platform exports it. */
#pragma once

#include <gio/gio.h>

#include "base/error.h"

typedef struct {
    char *path;       /* the file or the folder that stands for it */
    char *name;       /* the student's, as far as the path tells it; one line of clean text */
    char *id;         /* the platform's number for the student, or "" */
    GPtrArray *paths; /* its sources and headers, the likeliest first; they end with NULL */
    GPtrArray *names; /* what the student called those files; they end with NULL */
    char *problem;    /* why there is nothing to check, or NULL */
} MvSubmission;

typedef struct {
    GPtrArray *submissions; /* MvSubmission */
    GPtrArray *left_out;    /* the paths that look like nobody's submission */
} MvClass;

/* A file is one submission, and a folder has one for each file or folder in it. With `together`,
 * all of them make one. `reports` is a folder to pass over, or NULL. */
bool mv_find_class(MvClass *class, const char *const *operands, bool together, const char *reports,
                   GError **error);

void mv_class_clear(MvClass *class);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvClass, mv_class_clear)
