/* What came of one submission, and how mpiviz-grader says it.
 *
 * The grader prints a line for each field: its name, a blank, and its value in Base64. It shares
 * its sandbox with the submission, so whoever reads those lines trusts none of them. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

typedef enum { MV_UNFINISHED, MV_NOT_GRADED, MV_FAILED, MV_PASSED } MvResultKind;

typedef struct {
    MvResultKind outcome;
    uint32_t met;    /* a bit for each MvCriterion */
    char *source;    /* the file that has the function, or NULL */
    char *function;  /* or NULL */
    char *algorithm; /* or NULL */
    char *summary;   /* one line */
    char *report;    /* paragraphs; if it was not graded, the reason */
    char *json;      /* an object with the grade, or NULL */
    GBytes *trace;   /* a trace file, or NULL */
    double progress; /* from 0 to 1 */
} MvResult;

void mv_result_clear(MvResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvResult, mv_result_clear)

/* Makes it one that was not graded. */
void mv_result_refuse(MvResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

void mv_result_print(const MvResult *result);
void mv_result_print_progress(double fraction);

/* Takes in a line of the grader's. Returns false if it is none. */
bool mv_result_hear(MvResult *result, const char *line);
