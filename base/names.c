#include "base/names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/i18n.h"
#include "base/numbers.h"

/* Not tolower, which in a Turkish locale would not take 'I' to 'i'. */
static int fold(char c)
{
    if (c == '_' || c == ' ')
        return '-';
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Returns what follows `prefix` in `text`, or NULL if it starts otherwise. */
static const char *after(const char *text, const char *prefix)
{
    for (; *prefix != '\0'; text++, prefix++)
        if (fold(*text) != fold(*prefix))
            return NULL;
    return text;
}

bool mv_name_matches(const char *typed, const char *name)
{
    const char *bare = after(typed, "mpi-");
    const char *rest = after(bare != NULL ? bare : typed, name);

    return rest != NULL && *rest == '\0';
}

static bool is_alias(const char *typed, const char *name)
{
    static const char *const aliases[][2] = {
        {"bcast", "broadcast"},      {"scatterv", "scatter"},
        {"gatherv", "gather"},       {"allgatherv", "allgather"},
        {"all-reduce", "allreduce"}, {"all-gather", "allgather"},
        {"all-to-all", "alltoall"},  {"reduce-scatter-block", "reduce-scatter"},
        {"circular-shift", "shift"}, {"product", "prod"},
        {"minimum", "min"},          {"maximum", "max"},
        {"int64_t", "int64"},        {"torus", "mesh"},
        {"mesh-2d", "mesh"},         {"mesh2d", "mesh"},
        {"torus-2d", "torus"},       {"torus2d", "torus"},
        {"torus3d", "torus-3d"},     {"switched-tree", "tree"},
        {"fully-connected", "full"}, {"complete", "full"},
    };

    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
        if (mv_name_matches(typed, aliases[i][0]) && strcmp(name, aliases[i][1]) == 0)
            return true;
    return false;
}

/* Whether up to `slips` letters added, dropped, changed or swapped make one the other. */
static bool is_near(const char *a, const char *b, int slips)
{
    for (; *a != '\0' && fold(*a) == fold(*b); a++)
        b++;
    if (*a == '\0' || *b == '\0')
        return strlen(a) + strlen(b) <= (size_t)slips;
    return slips > 0 && (is_near(a + 1, b, slips - 1) || is_near(a, b + 1, slips - 1) ||
                         is_near(a + 1, b + 1, slips - 1) ||
                         (a[0] == b[1] && a[1] == b[0] && is_near(a + 2, b + 2, slips - 1)));
}

const char *mv_name_suggest(const char *typed, const char *const *names, int n_names)
{
    for (int slips = 1; slips <= 2; slips++)
        for (int i = 0; i < n_names; i++)
            if (strlen(names[i]) >= 3 * (size_t)slips && is_near(typed, names[i], slips))
                return names[i];
    return NULL;
}

int mv_name_choose(const char *what, const char *typed, const char *const *names, int n_names,
                   GError **error)
{
    char list[512] = "";

    for (int i = 0; i < n_names; i++)
        if (mv_name_matches(typed, names[i]))
            return i;
    for (int i = 0; i < n_names; i++) {
        size_t used = strlen(list);

        if (is_alias(typed, names[i]))
            return i;
        snprintf(list + used, sizeof list - used, "%s%s", i > 0 ? ", " : "", names[i]);
    }

    const char *meant = mv_name_suggest(typed, names, n_names);
    if (meant != NULL)
        mv_fail(error, MV_ERROR_INPUT,
                _("There is no %s called “%.60s”; did you mean %s? Choose from: %s."), what, typed,
                meant, list);
    else
        mv_fail(error, MV_ERROR_INPUT, _("There is no %s called “%.60s”; choose from: %s."), what,
                typed, list);
    return -1;
}

static bool fail_on_number(const char *what, const char *typed, int64_t min, int64_t max,
                           GError **error)
{
    return mv_fail(error, MV_ERROR_INPUT,
                   _("%s cannot be “%.60s”; give a whole number from %lld to %lld."), what, typed,
                   (long long)min, (long long)max);
}

bool mv_check_whole(const char *what, int64_t number, int64_t min, int64_t max, GError **error)
{
    char text[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(number, text);
    return (number >= min && number <= max) || fail_on_number(what, text, min, max, error);
}

bool mv_parse_whole(const char *what, const char *typed, int64_t min, int64_t max, int64_t *number,
                    GError **error)
{
    char *end = NULL;

    errno = 0;
    *number = strtoll(typed, &end, 10);
    if (end != typed && end[strspn(end, " \t")] == '\0' && errno == 0 && *number >= min &&
        *number <= max)
        return true;
    return fail_on_number(what, typed, min, max, error);
}
