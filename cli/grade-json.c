#include "cli/grade-json.h"

#include "algorithms/collectives.h"
#include "engine/check/describe-grade.h"

static void write_failure(MvJson *json, const MvGrade *grade, const MvFailure *failure)
{
    static const char *const kinds[MV_N_FAILURE_KINDS] = {
        "wrong-result",    "deadlock", "unsafe",   "crash",
        "uses-collective", "memory",   "mismatch", "error-code"};
    g_autofree char *text = mv_describe_check_failure(grade, failure);
    bool reduces = mv_contract_has(&grade->contract, MV_TERM_OP);

    mv_json_open(json, NULL, '{');
    mv_json_string(json, "kind", kinds[failure->kind]);
    mv_json_integer(json, "ranks", failure->tried.n_ranks);
    mv_json_rank(json, "root", failure->tried.root);
    mv_json_integer(json, "count", failure->tried.count);
    mv_json_string(json, "type", mv_check_type_names[failure->tried.type]);
    mv_json_string(json, "op", reduces ? mv_op_names[failure->tried.op] : NULL);
    mv_json_boolean(json, "in_place", failure->tried.in_place);
    mv_json_string(json, "file", failure->file);
    mv_json_rank(json, "line", failure->line > 0 ? failure->line : -1);
    mv_json_string(json, "message", text);
    mv_json_close(json, '}');
}

static void write_contract(MvJson *json, const MvContract *contract)
{
    mv_json_open(json, "contract", '{');
    for (MvTerm term = 0; term < MV_N_TERMS; term++) {
        g_autofree char *value = mv_contract_get(contract, term);

        if (mv_contract_has(contract, term))
            mv_json_string(json, mv_term_names[term], value);
    }
    mv_json_close(json, '}');
}

static void write_scorecard(MvJson *json, const MvGrade *grade)
{
    static const char *const statuses[] = {"not-known", "holds", "fails"};
    const MvMark *end = (const MvMark *)(const void *)grade->marks->data + grade->marks->len;

    mv_json_open(json, "scorecard", '{');
    for (const MvMark *mark = end - grade->marks->len; mark < end;) {
        int aspect = mark->aspect;

        mv_json_open(json, mv_aspect_name(aspect), '{');
        for (; mark < end && mark->aspect == aspect; mark++)
            mv_json_string(json, mark->value, statuses[mark->status]);
        mv_json_close(json, '}');
    }
    mv_json_close(json, '}');
}

static void open_cost(MvJson *json, const char *key, const MvSizeCost *cost)
{
    mv_json_open(json, key, '{');
    mv_json_integer(json, "ranks", cost->n_ranks);
    mv_json_integer(json, "count", cost->count);
    mv_json_integer(json, "steps", (int64_t)cost->steps);
    mv_json_integer(json, "bytes", (int64_t)cost->bytes);
}

static void write_costs(MvJson *json, const MvGrade *grade)
{
    if (grade->failures->len > 0 || grade->costs->len == 0) {
        mv_json_literal(json, "cost", "null");
    } else {
        open_cost(json, "cost", mv_largest_cost(grade));
        mv_json_integer(json, "best_steps", (int64_t)grade->fewest_steps.value);
        mv_json_integer(json, "best_bytes", (int64_t)grade->fewest_bytes.value);
        mv_json_close(json, '}');
    }
    mv_json_open(json, "costs", '[');
    for (guint i = 0; i < grade->costs->len; i++) {
        open_cost(json, NULL, &g_array_index(grade->costs, MvSizeCost, i));
        mv_json_close(json, '}');
    }
    mv_json_close(json, ']');
}

void mv_write_grade(MvJson *json, const MvGrade *grade)
{
    const MvMatch *matches = (const void *)grade->matches->data;

    mv_json_boolean(json, "passed", grade->failures->len == 0);
    mv_json_string(json, "collective", mv_collectives[grade->contract.collective].name);
    mv_json_string(json, "function", grade->function);
    write_contract(json, &grade->contract);
    mv_json_integer(json, "cases", (int64_t)grade->n_cases);
    mv_json_open(json, "failures", '[');
    for (guint i = 0; i < grade->failures->len; i++)
        write_failure(json, grade, &g_array_index(grade->failures, MvFailure, i));
    mv_json_close(json, ']');
    write_scorecard(json, grade);
    mv_json_string(json, "passes_with", grade->narrower_options);
    mv_json_string(json, "algorithm", grade->matches->len > 0 ? matches->algorithm->name : NULL);
    mv_json_open(json, "candidates", '[');
    for (guint i = 0; i < grade->matches->len; i++)
        mv_json_string(json, NULL, matches[i].algorithm->name);
    mv_json_close(json, ']');
    mv_json_string(json, "shape", grade->shape);
    write_costs(json, grade);
    mv_json_open(json, "remarks", '[');
    for (guint i = 0; i < grade->remarks->len; i++)
        mv_json_string(json, NULL, grade->remarks->pdata[i]);
    mv_json_close(json, ']');
}
