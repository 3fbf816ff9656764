#include "cli/grade-json.h"

#include "algorithms/collectives.h"
#include "engine/check/describe-grade.h"

static void write_failure(MvJson *json, const MvGrade *grade, const MvFailure *failure)
{
    static const char *const kinds[MV_N_FAILURE_KINDS] = {"wrong-result", "deadlock", "unsafe",
                                                          "crash", "uses-collective"};
    g_autofree char *text = mv_describe_check_failure(grade, failure);
    bool reduces = mv_collective_reduces(&mv_collectives[grade->scope.collective]);

    mv_json_open(json, NULL, '{');
    mv_json_string(json, "kind", kinds[failure->kind]);
    mv_json_integer(json, "ranks", failure->tried.n_ranks);
    mv_json_rank(json, "root", failure->tried.root);
    mv_json_integer(json, "count", failure->tried.count);
    mv_json_string(json, "type", mv_check_type_names[failure->tried.type]);
    mv_json_string(json, "op", reduces ? mv_op_names[failure->tried.op] : NULL);
    mv_json_string(json, "message", text);
    mv_json_close(json, '}');
}

static void write_cost(MvJson *json, const MvGrade *grade)
{
    if (grade->failures->len > 0 || grade->trace == NULL) {
        mv_json_literal(json, "cost", "null");
        return;
    }
    mv_json_open(json, "cost", '{');
    mv_json_integer(json, "ranks", grade->largest.n_ranks);
    mv_json_integer(json, "count", grade->largest.count);
    mv_json_integer(json, "steps", (int64_t)grade->steps);
    mv_json_integer(json, "bytes", (int64_t)grade->bytes);
    mv_json_integer(json, "best_steps", (int64_t)grade->fewest_steps.value);
    mv_json_integer(json, "best_bytes", (int64_t)grade->fewest_bytes.value);
    mv_json_close(json, '}');
}

void mv_write_grade(MvJson *json, const MvGrade *grade)
{
    const MvMatch *matches = (const void *)grade->matches->data;

    mv_json_boolean(json, "passed", grade->failures->len == 0);
    mv_json_string(json, "collective", mv_collectives[grade->scope.collective].name);
    mv_json_string(json, "function", grade->function);
    mv_json_integer(json, "cases", (int64_t)grade->n_cases);
    mv_json_open(json, "failures", '[');
    for (guint i = 0; i < grade->failures->len; i++)
        write_failure(json, grade, &g_array_index(grade->failures, MvFailure, i));
    mv_json_close(json, ']');
    mv_json_string(json, "algorithm", grade->matches->len > 0 ? matches->algorithm->name : NULL);
    mv_json_open(json, "candidates", '[');
    for (guint i = 0; i < grade->matches->len; i++)
        mv_json_string(json, NULL, matches[i].algorithm->name);
    mv_json_close(json, ']');
    write_cost(json, grade);
    mv_json_open(json, "remarks", '[');
    for (guint i = 0; i < grade->remarks->len; i++)
        mv_json_string(json, NULL, grade->remarks->pdata[i]);
    mv_json_close(json, ']');
}
