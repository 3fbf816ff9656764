#include "engine/check/class/result.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { MAX_LINE_CHARACTERS = 300, MAX_REPORT_BYTES = 100000 };

static const struct {
    const char *name;
    size_t offset;
    bool is_one_line;
} texts[] = {
    {"source", offsetof(MvResult, source), true},
    {"function", offsetof(MvResult, function), true},
    {"algorithm", offsetof(MvResult, algorithm), true},
    {"summary", offsetof(MvResult, summary), true},
    {"report", offsetof(MvResult, report), false},
    {"json", offsetof(MvResult, json), false},
};

static char **text_at(const MvResult *result, size_t index)
{
    return (char **)((char *)result + texts[index].offset);
}

void mv_result_clear(MvResult *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(*text_at(result, i));
    g_clear_pointer(&result->trace, g_bytes_unref);
    *result = (MvResult){};
}

static char *one_line(const char *text)
{
    return g_strdelimit(mv_abridge(text, MAX_LINE_CHARACTERS), "\t\r\n", ' ');
}

void mv_result_refuse(MvResult *result, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    mv_result_clear(result);
    result->outcome = MV_NOT_GRADED;
    result->report = mv_clean_text(text, -1);

    g_autofree char *first = g_strndup(result->report, strcspn(result->report, "\n"));
    if (g_str_has_suffix(first, ":"))
        first[strlen(first) - 1] = '.';
    result->summary = one_line(first);
}

static void print_field(const char *name, const void *value, size_t size)
{
    g_autofree char *code = g_base64_encode(value, size);

    printf("%s %s\n", name, code);
}

static void print_number(const char *name, unsigned number)
{
    print_field(name, &number, sizeof number);
}

/* The outcome comes last, so a result that has one is whole. */
void mv_result_print(const MvResult *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (*text_at(result, i) != NULL)
            print_field(texts[i].name, *text_at(result, i), strlen(*text_at(result, i)));
    if (result->trace != NULL)
        print_field("trace", g_bytes_get_data(result->trace, NULL),
                    g_bytes_get_size(result->trace));
    print_number("met", result->met);
    print_number("outcome", result->outcome);
    fflush(stdout);
}

void mv_result_print_progress(double fraction)
{
    print_number("progress", (unsigned)(1000 * fraction));
    fflush(stdout);
}

static bool hear_text(MvResult *result, const char *name, const char *value, size_t size)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (g_str_equal(name, texts[i].name)) {
            g_autofree char *clean = mv_clean_text(value, (gssize)MIN(size, MAX_REPORT_BYTES));

            g_free(*text_at(result, i));
            *text_at(result, i) = texts[i].is_one_line ? one_line(clean) : g_steal_pointer(&clean);
            return true;
        }
    }
    return false;
}

bool mv_result_hear(MvResult *result, const char *line)
{
    g_autofree char *name = g_strndup(line, strcspn(line, " "));
    size_t size = 0;
    g_autofree char *value = (char *)g_base64_decode(line + strlen(name), &size);
    unsigned number = 0;

    if (size == sizeof number)
        memcpy(&number, value, size);
    if (g_str_equal(name, "progress")) {
        result->progress = MIN(number, 1000) / 1000.0;
    } else if (g_str_equal(name, "met")) {
        result->met = number;
    } else if (g_str_equal(name, "outcome")) {
        result->outcome = number <= MV_PASSED && result->report != NULL ? number : MV_UNFINISHED;
    } else if (g_str_equal(name, "trace")) {
        g_clear_pointer(&result->trace, g_bytes_unref);
        result->trace = g_bytes_new(value, size);
    } else {
        return hear_text(result, name, size > 0 ? value : "", size);
    }
    return true;
}
