#include "engine/check/languages/definitions.h"

#include <string.h>

#include "base/text.h"

/* What lies between two brackets that belong together. */
#define BRACKETED "\\(((?:[^()]++|\\((?-1)\\))*+)\\)"

static const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_MULTILINE;

bool mv_matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, flags, 0);
}

static GMatchInfo *search(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, flags, 0, NULL);
    GMatchInfo *match = NULL;

    g_regex_match(regex, text, 0, &match);
    return match;
}

char *mv_first_group(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = search(pattern, text);

    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

char *mv_blank_comments(const char *path, const char *text)
{
    MvLanguage language = mv_language_of(path);
    const char *pattern =
        language == MV_PYTHON    ? "#.*|(?s:\"\"\".*?\"\"\"|'''.*?''')|([\"'])(?:\\\\.|.)*?\\1"
        : mv_is_fixed_form(path) ? "^[c*].*|!.*|([\"']).*?\\1"
        : language == MV_FORTRAN ? "!.*|([\"']).*?\\1"
                                 : "//.*|(?s:/\\*.*?\\*/)|([\"'])(?:\\\\.|.)*?\\1";
    g_autoptr(GMatchInfo) match = search(pattern, text);
    char *plain = g_strdelimit(g_strdup(text), "\r", ' ');

    for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL))
        for (g_match_info_fetch_pos(match, 0, &start, &end); start < end; start++)
            plain[start] = plain[start] == '\n' ? '\n' : ' ';
    return plain;
}

static void clear_parameter(void *parameter)
{
    g_free(((MvParameter *)parameter)->name);
    g_free(((MvParameter *)parameter)->type);
}

static void free_definition(void *data)
{
    MvDefinition *definition = data;

    g_free(definition->name);
    g_free(definition->scope);
    g_free(definition->result_type);
    g_array_unref(definition->parameters);
    g_free(definition->body);
    g_free(definition);
}

static int count_lines(const char *start, const char *end)
{
    int n = 0;

    for (; start < end; start++)
        n += *start == '\n';
    return n;
}

/* Takes over the name. */
static MvDefinition *add_definition(GPtrArray *found, char *name, const char *text,
                                    const char *start, const char *end)
{
    MvDefinition *definition = g_new0(MvDefinition, 1);

    definition->name = name;
    definition->parameters = g_array_new(FALSE, FALSE, sizeof(MvParameter));
    g_array_set_clear_func(definition->parameters, clear_parameter);
    definition->body = g_strndup(start, (size_t)(end - start));
    definition->first_line = 1 + count_lines(text, start);
    definition->last_line = definition->first_line + count_lines(start, end);
    g_ptr_array_add(found, definition);
    return definition;
}

static const char *place_of(const GMatchInfo *match, int group, bool at_end)
{
    int ends[2] = {};

    g_match_info_fetch_pos(match, group, &ends[0], &ends[1]);
    return g_match_info_get_string(match) + ends[at_end];
}

/* Splits at the commas that lie outside all brackets, and leaves out empty items. */
static GPtrArray *split_list(const char *list)
{
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    int depth = 0;

    for (const char *start = list, *c = list; start == list || c[-1] != '\0'; c++) {
        if (*c == '\0' || (*c == ',' && depth == 0)) {
            if (start + strspn(start, " \t\n") < c)
                g_ptr_array_add(items, g_strstrip(g_strndup(start, (size_t)(c - start))));
            start = c + 1;
        }
        depth += (strchr("(<[", *c) != NULL) - (strchr(")>]", *c) != NULL);
    }
    return items;
}

/* ---- C and C++ ---- */

static const char *skip_block(const char *inside)
{
    for (int depth = 1; *inside != '\0' && depth > 0; inside++)
        depth += (*inside == '{') - (*inside == '}');
    return inside;
}

static void add_c_parameter(void *text, void *parameters)
{
    bool is_optional = strchr(text, '=') != NULL;

    g_strchomp(g_strdelimit(text, "=", '\0'));

    char *name = mv_first_group("[\\w*&>][\\s*&]*\\b(\\w+)\\s*(?:\\[[^\\]]*\\]\\s*)*\\z", text);
    MvParameter parameter = {name != NULL ? name : g_strdup(""),
                             g_strndup(text, name != NULL
                                                 ? (size_t)(g_strrstr(text, name) - (char *)text)
                                                 : strlen(text)),
                             mv_matches("[*\\[]|vector|span", text) ||
                                 (mv_matches("&", text) && !mv_matches("const|MPI_", text)),
                             is_optional};

    if (g_str_equal(text, "void"))
        clear_parameter(&parameter);
    else
        g_array_append_val((GArray *)parameters, parameter);
}

static char *find_namespaces(const char *text, const char *place)
{
    g_autoptr(GMatchInfo) match = search("\\bnamespace\\s+([\\w:]+)\\s*\\{", text);
    GString *scope = g_string_new(NULL);

    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);

        if (place_of(match, 0, true) <= place && place < skip_block(place_of(match, 0, true)))
            g_string_append_printf(scope, "%s::", name);
    }
    return g_string_free(scope, FALSE);
}

static void find_in_c(const char *text, GPtrArray *found)
{
    g_autoptr(GMatchInfo) match =
        search("(?:^|[;{})\\]])[ \\t]*+([\\w:<>,*& "
               "\\t]*[\\w>*&]\\s*?[\\s*&])((?:\\w+::)*)(\\w+)\\s*" BRACKETED "[\\w\\s>-]*\\{",
               text);
    const char *done = text;

    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        const char *start = place_of(match, 3, false);
        if (start < done)
            continue;

        done = skip_block(place_of(match, 0, true));
        MvDefinition *definition = add_definition(found, g_strdup(parts[3]), text, start, done);
        g_autofree char *namespaces = find_namespaces(text, start);
        g_autoptr(GPtrArray) parameters = split_list(parts[4]);
        definition->scope = g_strconcat(namespaces, parts[2], NULL);
        if (!mv_matches("\\bvoid\\s*\\z", parts[1]))
            definition->result_type = g_strdup(g_strstrip(parts[1]));
        g_ptr_array_foreach(parameters, add_c_parameter, definition->parameters);
    }
}

/* ---- Python ---- */

static void find_in_python(const char *text, GPtrArray *found)
{
    g_autoptr(GMatchInfo) match =
        search("^def\\s+(\\w+)\\s*" BRACKETED ".*(?:\\n(?!\\S).*)*+", text);

    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        MvDefinition *definition =
            add_definition(found, g_match_info_fetch(match, 1), text, place_of(match, 0, false),
                           place_of(match, 0, true));
        g_autofree char *list = g_match_info_fetch(match, 2);
        g_autoptr(GPtrArray) items = split_list(list);

        definition->scope = g_strdup("");
        if (mv_matches("\\breturn[ \\t]+(?!None\\b|0\\s*$|MPI.SUCCESS)\\S", definition->body))
            definition->result_type = g_strdup("");
        for (guint i = 0; i < items->len; i++) {
            MvParameter parameter = {.name = mv_first_group("\\A(\\w+)", items->pdata[i]),
                                     .is_optional = strchr(items->pdata[i], '=') != NULL};

            parameter.type = parameter.name != NULL ? g_strdup("") : NULL;
            if (parameter.name != NULL)
                g_array_append_val(definition->parameters, parameter);
        }
    }
}

/* ---- Fortran ---- */

#define FORTRAN_TYPE                                                                               \
    "(?:integer|real|double\\s*precision|character|logical|complex|type|class)"                    \
    "(?:\\s*\\*\\s*\\d+|\\s*\\((?:[^()]|\\([^()]*\\))*\\))?"

/* A name that is not declared has the type of its first letter. */
static MvParameter find_declaration(const char *body, const char *name)
{
    g_autoptr(GMatchInfo) match =
        search("(?:^|;)[ \\t]*(" FORTRAN_TYPE ")([^\\n;]*::)?([^\\n;]*)", body);
    g_autofree char *entity = g_strdup_printf("\\A%s\\b", name);

    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autoptr(GPtrArray) items = split_list(parts[3]);

        for (guint i = 0; i < items->len; i++)
            if (mv_matches(entity, items->pdata[i]))
                return (MvParameter){g_strdup(name), g_strdup(parts[1]),
                                     mv_matches("dimension", parts[2]) ||
                                         mv_matches("\\A\\w+\\s*\\(", items->pdata[i]),
                                     mv_matches("optional", parts[2])};
    }
    return (MvParameter){g_strdup(name), g_strdup(mv_matches("^[i-n]", name) ? "integer" : "real")};
}

/* `parts` are the prefix, the keyword, the name, the arguments and the rest of the line. */
static void describe_procedure(MvDefinition *definition, char **parts)
{
    g_autoptr(GPtrArray) names = split_list(parts[3]);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name =
            g_strcanon(g_strdup(names->pdata[i]), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        MvParameter parameter = find_declaration(definition->body, name);

        g_array_append_val(definition->parameters, parameter);
    }
    if (g_ascii_strcasecmp(parts[1], "function") == 0)
        definition->result_type = mv_first_group("(" FORTRAN_TYPE ")", parts[0]);
    if (g_ascii_strcasecmp(parts[1], "function") == 0 && definition->result_type == NULL) {
        g_autofree char *named = mv_first_group("result\\s*\\(\\s*(\\w+)", parts[4]);
        MvParameter result = find_declaration(definition->body, named != NULL ? named : parts[2]);

        definition->result_type = g_steal_pointer(&result.type);
        clear_parameter(&result);
    }
}

static char *replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, flags, 0, NULL);
    char *changed = g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);

    return changed != NULL ? changed : g_strdup(text);
}

/* The module or the program that has begun before a place, and not ended; as "module NAME". */
static char *find_unit(const char *text, const char *place)
{
    g_autoptr(GMatchInfo) match =
        search("^[ \\t]*(?:end[ \\t]*(?:module|program)\\b.*|end[ \\t]*$|"
               "((?:module|program)[ \\t]+\\w+)[ \\t]*$|(contains)[ \\t]*$)",
               text);
    g_autofree char *unit = NULL;
    bool has_contains = false;

    for (; g_match_info_matches(match) && place_of(match, 0, false) < place;
         g_match_info_next(match, NULL)) {
        has_contains = g_match_info_get_match_count(match) == 3;
        if (!has_contains) {
            g_free(unit);
            unit = g_match_info_fetch(match, 1);
        }
    }
    return g_strdup(has_contains ? mv_or_empty(unit) : "");
}

/* Lines are joined first, so the numbers of a definition's lines are not known. */
static void find_in_fortran(const char *path, const char *text, GPtrArray *found)
{
    g_autofree char *joined =
        replace(mv_is_fixed_form(path) ? "\\s*\\n {5}[^\\s0]" : "&\\s*\\n\\s*&?", text, " ");
    g_autofree char *plain =
        replace("(?s)^[ \\t]*(?:abstract\\s+)?interface\\b.*?end\\s*interface", joined, "");
    g_autoptr(GMatchInfo) match = search(
        "^(?![ \\t]*end)(.*?)\\b(subroutine|function)[ \\t]+(\\w+)[ \\t]*(?:\\(([^()]*)\\))?(.*)"
        "(?s:.*?)^[ \\t]*end[ \\t]*(?:$|subroutine|function)",
        plain);

    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *unit = find_unit(plain, place_of(match, 0, false));
        MvDefinition *definition = add_definition(
            found, g_strdup(parts[3]), plain, place_of(match, 5, true), place_of(match, 0, true));
        char *module = mv_first_group("^module\\s+(\\w+)", unit);

        definition->scope = module != NULL ? module : g_strdup("");
        definition->is_in_program = mv_matches("^program", unit);
        describe_procedure(definition, parts + 1);
    }
}

GPtrArray *mv_find_definitions(const char *path, const char *text)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(free_definition);
    g_autofree char *plain = mv_blank_comments(path, text);

    if (mv_language_of(path) == MV_FORTRAN)
        find_in_fortran(path, plain, found);
    else if (mv_language_of(path) == MV_PYTHON)
        find_in_python(plain, found);
    else
        find_in_c(plain, found);
    return found;
}
