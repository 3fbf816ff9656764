/* A lesson as a web page or as PDF slides. The name's ending picks the format. */
#pragma once

#include "viz/teaching/lesson.h"

bool mv_export_lesson(const MvLesson *lesson, bool dark, const char *path, GError **error);
