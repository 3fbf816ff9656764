#include "engine/check/class/assignment.h"

#include <math.h>
#include <string.h>

#include "algorithms/catalogue.h"
#include "algorithms/formula.h"
#include "base/names.h"
#include "base/text-file.h"
#include "base/text.h"

enum { DEFAULT_TIMEOUT = 10, BASE_MEMORY = 1024, MEMORY_OF_A_RANK = 128, MOST_POINTS = 10000 };

static const char *const groups[] = {"Assignment", "Limits", "Points"};

static int group_of(int key)
{
    return (key >= MV_KEY_STEPS) + (key >= MV_KEY_POINTS);
}

const char *mv_key_name(MvKey key)
{
    static const char *const names[MV_N_KEYS - MV_KEY_COLLECTIVE] = {
        "collective", "function", "call-as",  "timeout", "memory", "steps",    "messages",
        "algorithm",  "correct",  "in-place", "safety",  "steps",  "messages", "algorithm"};

    return key < MV_KEY_COLLECTIVE ? mv_term_names[key] : names[key - MV_KEY_COLLECTIVE];
}

void mv_assignment_clear(MvAssignment *assignment)
{
    for (int key = 0; key < MV_N_KEYS; key++)
        g_clear_pointer(&assignment->typed[key], g_free);
    g_clear_pointer(&assignment->algorithms, g_ptr_array_unref);
}

/* ---- Limits ---- */

/* From what a keyboard has to what a textbook prints. A logarithm is rounded up, as it counts
 * steps. */
double mv_limit_value(const char *limit, int n_ranks)
{
    static const char *const changes[][2] = {
        {"^\\s*(at most|<=|≤)|(?<!\\d)\\s+|\\s+(?!\\s*\\d)", ""},
        {"log(?!2?[(p]|₂)", "?"}, /* It has another base. */
        {"([\\d)p])(?<!log2)(?=[a-z(])", "\\1*"},
        {"log(?:2|₂)?(\\((?:[^()]|(?1))*\\)|p)", "⌈LOG\\1⌉"},
        {"ceil(\\((?:[^()]|(?1))*\\))", "⌈\\1⌉"},
        {"sqrt", "√"},
        {"\\*|×", "·"},
        {"-|–", "−"},
        {"LOG", "log"},
    };
    g_autofree char *formula =
        strlen(limit) < 200 && g_utf8_validate(limit, -1, NULL) ? g_utf8_strdown(limit, -1) : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(changes) && formula != NULL; i++) {
        g_autoptr(GRegex) regex = g_regex_new(changes[i][0], 0, 0, NULL);
        g_autofree char *before = g_steal_pointer(&formula);

        formula = g_regex_replace(regex, before, -1, 0, changes[i][1], 0, NULL);
    }
    return formula != NULL ? mv_formula_value(formula, (MvSymbol[]){{"p", n_ranks}, {}})
                           : (double)NAN;
}

/* ---- From typed values to settled ones ---- */

static bool settle_number(const char *what, const char *typed, int least, int most, int *number,
                          GError **error)
{
    int64_t value = *number;
    bool is_read = typed == NULL || mv_parse_whole(what, typed, least, most, &value, error);

    *number = (int)value;
    return is_read;
}

static bool says_binomial(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    return strstr(lower, "binomial") != NULL;
}

/* Textbooks and libraries number a binomial tree in different ways, and give all the same name. */
static void allow_binomial_trees(MvAssignment *assignment)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        if ((*entry)->collective == assignment->form->collective && says_binomial((*entry)->title))
            g_ptr_array_add(assignment->algorithms, (void *)*entry);
}

static bool settle_algorithms(MvAssignment *assignment, const char *typed, GError **error)
{
    g_auto(GStrv) names = g_strsplit_set(typed, ",;", -1);

    for (char **name = names; *name != NULL; name++) {
        if (*g_strstrip(*name) == '\0')
            continue;

        const MvAlgorithm *algorithm =
            mv_catalogue_choose(assignment->form->collective, *name, error);
        if (algorithm == NULL)
            return false;
        g_ptr_array_add(assignment->algorithms, (void *)algorithm);
        if (says_binomial(*name))
            allow_binomial_trees(assignment);
    }
    return true;
}

static bool settle_points(MvAssignment *assignment, MvCriterion criterion, const char *typed,
                          GError **error)
{
    g_autofree char *number = g_strdelimit(g_strdup(typed), ",", '.');

    assignment->points[criterion] = g_ascii_strtod(number, NULL);
    if (!g_regex_match_simple("^(\\d+|\\d*\\.\\d\\d?)$", number, 0, 0) ||
        assignment->points[criterion] > MOST_POINTS)
        return mv_fail(error, MV_ERROR_INPUT, _("“%s” is no number of points, such as 2 or 0.5."),
                       typed);
    return mv_assignment_asks(assignment, criterion) || assignment->points[criterion] == 0 ||
           mv_fail(error, MV_ERROR_INPUT,
                   _("There are points for “%s”, but the assignment does not ask for that."),
                   mv_criterion_name(criterion));
}

static bool settle_key(MvAssignment *assignment, MvKey key, GError **error)
{
    const char *typed = assignment->typed[key];

    if (typed == NULL)
        return true;
    if (key < MV_KEY_COLLECTIVE)
        return mv_contract_set(&assignment->contract, (MvTerm)key, typed, error);
    if (key >= MV_KEY_POINTS)
        return settle_points(assignment, (MvCriterion)(key - MV_KEY_POINTS), typed, error);
    if (key == MV_KEY_TIMEOUT)
        return settle_number(_("The timeout"), typed, 1, 86400, &assignment->timeout, error);
    if (key == MV_KEY_MEMORY)
        return settle_number(_("The memory in MiB"), typed, 64, 1 << 20, &assignment->memory,
                             error);
    if (key == MV_KEY_ALGORITHM)
        return settle_algorithms(assignment, typed, error);
    return key < MV_KEY_STEPS || isfinite(mv_limit_value(typed, 2)) ||
           mv_fail(error, MV_ERROR_INPUT,
                   _("“%s” is no limit; write one in terms of p, the number of ranks, such as "
                     "2*log2(p) or p-1."),
                   typed);
}

/* `failed` is set to the key that is at fault, if one is. */
static bool settle(MvAssignment *assignment, MvKey *failed, GError **error)
{
    *failed = MV_KEY_COLLECTIVE;
    if (assignment->typed[MV_KEY_COLLECTIVE] == NULL)
        return mv_fail(
            error, MV_ERROR_INPUT,
            _("The collective is missing; name it in the command or in the assignment."));
    assignment->form = mv_find_form(assignment->typed[MV_KEY_COLLECTIVE], error);
    if (assignment->form == NULL)
        return false;

    /* A statement for a signature of one's own seldom expects MPI_IN_PLACE. */
    assignment->contract =
        mv_standard_contract(assignment->form->collective, assignment->form->uneven);
    assignment->contract.in_place = assignment->typed[MV_KEY_CALL_AS] == NULL;
    assignment->timeout = DEFAULT_TIMEOUT;
    assignment->memory = 0;
    g_clear_pointer(&assignment->algorithms, g_ptr_array_unref);
    assignment->algorithms = g_ptr_array_new();
    for (*failed = 0; *failed < MV_N_KEYS; ++*failed)
        if (!settle_key(assignment, *failed, error))
            return false;
    if (assignment->memory == 0)
        assignment->memory =
            BASE_MEMORY + MEMORY_OF_A_RANK * (int)g_bit_storage(assignment->contract.sizes);
    return mv_contract_validate(&assignment->contract, error);
}

bool mv_assignment_settle(MvAssignment *assignment, GError **error)
{
    return settle(assignment, &(MvKey){}, error);
}

bool mv_assignment_asks(const MvAssignment *assignment, MvCriterion criterion)
{
    if (criterion == MV_CRITERION_IN_PLACE)
        return assignment->contract.in_place &&
               mv_contract_has(&assignment->contract, MV_TERM_IN_PLACE);
    return criterion < MV_CRITERION_STEPS ||
           assignment->typed[MV_KEY_STEPS + (int)(criterion - MV_CRITERION_STEPS)] != NULL;
}

double mv_assignment_points(const MvAssignment *assignment, uint32_t met)
{
    double sum = 0;

    for (int criterion = 0; criterion < MV_N_CRITERIA; criterion++)
        sum += (met >> criterion & 1) != 0 ? assignment->points[criterion] : 0;
    return round(100 * sum) / 100;
}

/* ---- The file ---- */

/* GKeyFile takes no blanks of web pages, no comment that begins with a semicolon, and only Unix's
 * and Windows' line ends. */
static char *tidy(const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    GString *tidied = g_string_new(NULL);

    for (char **line = lines; *line != NULL; line++) {
        g_autofree char *plain = g_strstrip(mv_plain_line(*line, strlen(*line)));

        g_string_append_printf(tidied, "%s\n", *plain == ';' ? "" : plain);
    }
    return g_string_free(tidied, FALSE);
}

/* Without a comment at its end, and without quotes around it. */
static char *read_value(GKeyFile *file, const char *group, const char *name)
{
    g_autofree char *value = g_key_file_get_value(file, group, name, NULL);
    g_autoptr(GRegex) extras = g_regex_new(
        "^\\s*(?|\"([^\"]*)\"|'([^']*)'|“(.*)”|‘(.*)’|(.*?))(?:(?:^|\\s+)#.*)?$", 0, 0, NULL);
    char *plain = g_regex_replace(extras, mv_or_empty(value), -1, 0, "\\1", 0, NULL);

    return plain != NULL ? plain : g_steal_pointer(&value);
}

static int find_key(int group, const char *name, GError **error)
{
    const char *names[MV_N_KEYS];
    int first = -1;
    int n = 0;

    for (int key = 0; key < MV_N_KEYS; key++) {
        first = first < 0 && group_of(key) == group ? key : first;
        if (group_of(key) == group)
            names[n++] = mv_key_name((MvKey)key);
    }

    g_autofree char *joined = g_strdelimit(g_strdup(name), " ", '-');
    int index = mv_name_choose(_("key"), joined, names, n, error);
    return index >= 0 ? first + index : -1;
}

/* GKeyFile lists a key as often as the file has it, and keeps the last value. */
static bool read_group(MvAssignment *own, GKeyFile *file, const char *name, GError **error)
{
    g_autofree char *bare = g_strstrip(g_strdup(name));
    g_auto(GStrv) names = g_key_file_get_keys(file, name, NULL, NULL);
    int group = mv_name_choose(_("group"), bare, groups, G_N_ELEMENTS(groups), error);

    for (char **each = names; group >= 0 && *each != NULL; each++) {
        int key = find_key(group, *each, error);

        if (key < 0)
            return false;
        if (own->typed[key] != NULL)
            return mv_fail(error, MV_ERROR_INPUT, _("The key “%s” is given twice."), *each);
        own->typed[key] = read_value(file, name, *each);
        if (*own->typed[key] == '\0')
            g_clear_pointer(&own->typed[key], g_free);
    }
    return group >= 0;
}

static bool read_keys(MvAssignment *own, const char *text, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *tidied = tidy(text);
    g_autoptr(GError) failure = NULL;

    if (!g_key_file_load_from_data(file, tidied, strlen(tidied), G_KEY_FILE_KEEP_TRANSLATIONS,
                                   &failure))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("%.300s. Begin with [Assignment], and write each line as KEY = VALUE."),
                       failure->message);

    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    for (char **name = names; *name != NULL; name++)
        if (!read_group(own, file, *name, error))
            return false;
    return *names != NULL || mv_fail(error, MV_ERROR_INPUT, _("It has no group [Assignment]."));
}

/* The file must make sense by itself, so that an error can name it and its key. */
static bool check_file(MvAssignment *own, const char *collective, const char *path, GError **error)
{
    const MvForm *asked = collective != NULL ? mv_find_form(collective, error) : NULL;
    MvKey failed = MV_N_KEYS;

    if (collective != NULL && asked == NULL)
        return false;
    if (own->typed[MV_KEY_COLLECTIVE] == NULL)
        own->typed[MV_KEY_COLLECTIVE] = g_strdup(collective);
    if (settle(own, &failed, error))
        return asked == NULL || asked == own->form || asked == mv_twin_form(own->form) ||
               mv_fail(error, MV_ERROR_INPUT, _("%s is an assignment on %s, and not on %s."), path,
                       own->form->name, asked->name);
    if (failed < MV_N_KEYS)
        g_prefix_error(error, "%s: [%s] %s: ", path, groups[group_of((int)failed)],
                       mv_key_name(failed));
    else
        g_prefix_error(error, "%s: ", path);
    return false;
}

bool mv_assignment_parse(MvAssignment *assignment, const char *text, const char *path,
                         GError **error)
{
    g_auto(MvAssignment) own = {};

    if (!read_keys(&own, text, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    if (!check_file(&own, assignment->typed[MV_KEY_COLLECTIVE], path, error))
        return false;
    for (int key = 0; key < MV_N_KEYS; key++)
        if (assignment->typed[key] == NULL)
            assignment->typed[key] = g_steal_pointer(&own.typed[key]);
    return true;
}

bool mv_assignment_read(MvAssignment *assignment, const char *path, GError **error)
{
    g_autofree char *text = mv_read_text(path, error);

    return text != NULL && mv_assignment_parse(assignment, text, path, error);
}
