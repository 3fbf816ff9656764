/* Words for a grade. */
#pragma once

#include "engine/check/grade-result.h"

/* "6 ranks, root 4: rank 1 never received the data." */
char *mv_describe_check_failure(const MvGrade *grade, const MvFailure *failure);

/* The options that turn the standard contract into this one, such as "--type int --op sum". */
char *mv_describe_options(const MvContract *contract);

/* Paragraphs, with blank lines between. One that starts with two spaces is a table. */
char *mv_describe_grade(const MvGrade *grade);
