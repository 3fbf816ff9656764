/* Collects what came of the cases of a check, over all its jobs. */
#pragma once

#include "engine/check/compile.h"
#include "engine/check/grade-result.h"

typedef struct {
    MvCase tried;
    bool is_wrong;         /* Its results were not right, or never came. */
    bool has_failed;       /* in any way */
    bool fails_by_variant; /* A case like it passed without the variant. */
    MvTrace *trace;        /* kept if it may show the algorithm */
} MvOutcome;

typedef struct {
    const MvModule *module;
    MvContract contract;
    int timeout;
    GArray *outcomes; /* MvOutcome */
    GArray *failures; /* MvFailure */
    GPtrArray *remarks;
    GPtrArray *remarks_if_passed;
    bool has_choice; /* The code uses wildcards, probes or tests. */
} MvFindings;

MvFindings mv_findings_new(const MvModule *module, const MvContract *contract, int timeout);
void mv_findings_clear(MvFindings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvFindings, mv_findings_clear)

/* An empty array that owns its MvFailure records. */
GArray *mv_new_failures(void);

/* Unless it is there already. */
void mv_add_remark(GPtrArray *remarks, const char *text);

/* Finds the failures that come from the order of arrival. Returns an order that may suit the code
 * better, or MV_VARIANT_NONE if there are none. */
MvCaseVariant mv_blame_order(MvFindings *findings);

bool mv_same_arguments(const MvCase *a, const MvCase *b);
