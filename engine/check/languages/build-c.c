/* C and C++. The user's file is included in the adapter, so that a static function can be called.
 */
#include <string.h>

#include "base/text.h"
#include "engine/check/languages/build.h"

/* ccache does not notice a change to an embedded file, unless the source mentions __TIME__. */
static const char world[] = {
#embed "adapters/world.inc"
    , 0};

constexpr uint32_t DERIVED_TYPES = 1U << MV_CHECK_TEXT | 1U << MV_CHECK_GAPS;

static void append_branch(GString *text, const MvBuild *build, const char *condition,
                          const char *pointer, const char *statement)
{
    bool converts = build->language == MV_CXX && *pointer == 'v';

    g_string_append_printf(text, "    if (%s) {\n", condition);
    for (int i = 0; i < 2; i++) {
        const char *name = i == 0 ? "input" : "result";

        g_string_append_printf(
            text, "        __attribute__((unused)) %s mpiviz_%s = {(%s)mpiviz_any_%s};\n",
            converts ? "MpivizBuffer" : pointer, name, pointer, name);
    }
    g_string_append_printf(text, "        %s;\n        return 0;\n    }\n", statement);
}

/* The file's text without its functions. */
static char *find_globals(const MvBuild *build)
{
    g_autoptr(GPtrArray) definitions = mv_find_definitions(build->path, build->text);
    char *text = mv_blank_comments(build->path, build->text);

    for (guint i = 0; i < definitions->len; i++) {
        const char *body = ((MvDefinition *)definitions->pdata[i])->body;
        char *place = strstr(text, body);

        if (place != NULL)
            memset(place, ';', strlen(body));
    }
    return text;
}

/* The name in a global “MPI_Comm comm = MPI_COMM_WORLD;”, or NULL. */
static char *find_global_world(const MvBuild *build, const char *qualifier)
{
    g_autofree char *globals = find_globals(build);
    g_autofree char *pattern = g_strconcat("(?:^|;)[ \\t]*(?:static\\s+)?", qualifier,
                                           "MPI_Comm\\s+(\\w+)\\s*=\\s*MPI_COMM_WORLD\\s*;", NULL);

    return mv_first_group(pattern, globals);
}

/* Code that asks for its own rank does not rely on what main has asked. */
static const char *communicator_for(const MvBuild *build, const char *name, bool is_number)
{
    const char *inside = strchr(build->function->body, '{');

    return strstr(mv_or_empty(inside), name) != NULL &&
                   !(is_number && mv_matches("MPI_Comm_(rank|size)", inside))
               ? "mpiviz_world()"
               : "mpiviz_comm";
}

/* Many programs keep the world, their rank and its size in global variables, which main sets. */
static void append_globals(GString *text, const MvBuild *build)
{
    g_autofree char *globals = find_globals(build);
    g_autofree char *world_name = find_global_world(build, "");
    g_autofree char *plain = mv_blank_comments(build->path, build->text);

    if (world_name != NULL)
        g_string_append_printf(text, "    %s = %s;\n", world_name,
                               communicator_for(build, world_name, false));
    for (const char *const *word = (const char *[]){"rank", "size", NULL}; *word != NULL; word++) {
        g_autofree char *main_code = mv_first_group("(?s)\\bmain\\s*\\((.*)", plain);
        g_autofree char *name = mv_find_world_variable(mv_or_empty(main_code), *word);
        g_autofree char *declaration = g_strdup_printf(
            "(?-i)(^|;)\\s*(static\\s+)?int\\b[^;(){}]*\\b%s\\b", mv_or_empty(name));

        if (name != NULL && mv_matches(declaration, globals))
            g_string_append_printf(text, "    MPI_Comm_%s(%s, &%s);\n", *word,
                                   communicator_for(build, name, true), name);
    }
}

/* A statement of the user's is compiled once for each type, so that `input[0]` has a meaning. */
static char *write_statement(const MvBuild *build, bool has_code, GError **error)
{
    g_autofree char *plain = mv_prefix_words(build->statement, build->language);
    g_autofree char *statement = g_strconcat(has_code ? "return " : "", plain, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    if (build->language == MV_C)
        g_string_append(text, "#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                              "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\"\n");
    g_string_append(text, "static int mpiviz_run(void)\n{\n");
    append_globals(text, build);
    for (int type = 0; type < MV_N_CHECK_TYPES && !build->is_standard; type++) {
        g_autofree char *name = g_ascii_strup(mv_check_type_names[type], -1);
        g_autofree char *condition = g_strconcat("mpiviz_type == MPI_", name, NULL);
        g_autofree char *pointer = g_strconcat(mv_check_type_names[type], " *", NULL);

        if (((build->types & ~DERIVED_TYPES) >> type & 1) != 0)
            append_branch(text, build, condition, pointer, statement);
    }
    if (build->is_standard || (build->types & DERIVED_TYPES) != 0)
        append_branch(text, build, "1", "void *", statement);
    g_string_append(text, "    return 0;\n}\n");
    return mv_build_write(build,
                          build->language == MV_C ? "mpiviz-statement.c" : "mpiviz-statement.cpp",
                          text->str, error);
}

/* `prelude` are the files that come before the source; they end with NULL. */
static bool compile(MvBuild *build, const char *source, const char *const *prelude,
                    GPtrArray *objects, GError **error)
{
    g_autoptr(GPtrArray) arguments = mv_build_options(build);
    g_autofree char *world_name = find_global_world(build, "");
    g_autofree char *object = g_strdup_printf("%s/%u.o", build->folder, objects->len);

    mv_add_words(arguments, (const char *[]){"-fvisibility=hidden", "-DOMPI_SKIP_MPICXX",
                                             "-DMPICH_SKIP_MPICXX", "-Wreturn-type", NULL});
    if (world_name != NULL && mv_matches("mpiviz-statement", source))
        g_ptr_array_add(arguments, g_strdup("-DMPIVIZ_SETS_WORLD"));
    for (; *prelude != NULL; prelude++)
        mv_add_words(arguments, (const char *[]){"-include", *prelude, NULL});
    mv_add_words(arguments, (const char *[]){source, "-o", object, NULL});
    if (!mv_build_run(build, mv_language_of(source), arguments, error))
        return false;
    g_ptr_array_add(objects, g_steal_pointer(&object));
    return true;
}

/* Whether the compiler has warned that the function can end with no value. */
static bool lacks_return(const MvBuild *build, const char *path)
{
    g_auto(GStrv) lines = g_strsplit(build->said, "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        gint64 number = g_str_has_prefix(*line, path) && strstr(*line, "-Wreturn-type") != NULL
                            ? g_ascii_strtoll(*line + strlen(path) + 1, NULL, 10)
                            : 0;

        if (number >= build->function->first_line && number <= build->function->last_line)
            return true;
    }
    return false;
}

static bool compile_statement(MvBuild *build, const char *const *prelude, bool has_code,
                              GPtrArray *objects, GError **error)
{
    g_autofree char *statement = write_statement(build, has_code, error);

    if (statement == NULL || !compile(build, statement, prelude, objects, error))
        return false;
    if (!has_code || build->language != MV_C || !lacks_return(build, prelude[2]))
        return true;
    g_ptr_array_add(build->remarks,
                    g_strdup(_("It can end without a return statement, so its return code was not "
                               "checked; end it with “return MPI_SUCCESS;”.")));
    g_ptr_array_set_size(objects, 0);
    return compile_statement(build, prelude, false, objects, error);
}

/* Tells a fault in the file from one in the statement. */
static bool explain_failure(MvBuild *build, GError **error)
{
    g_autofree char *said = g_strdup(build->said);

    if (!mv_check_syntax(build, error))
        return false;
    if (mv_matches("error.*constant", said) && strstr(said, "mpiviz_world") != NULL)
        return mv_fail_on_static_world(build->path, error);
    g_free(build->said);
    build->said = g_steal_pointer(&said);
    build->misfits = mv_matches("mpiviz-statement\\.\\w+:\\d", build->said);
    return !build->misfits && mv_fail_to_compile(build, error);
}

/* The other files are compiled only if the first needs them. Some may be old or broken. */
static bool link_with_helpers(MvBuild *build, const char *prelude, GPtrArray *objects,
                              GError **error)
{
    g_autofree char *script =
        mv_build_write(build, "exports", "{ global: mpiviz_call; local: *; };", error);
    MvLanguage linker = build->language;

    if (script == NULL)
        return false;
    g_ptr_array_add(objects, g_strconcat("-Wl,--version-script=", script, NULL));
    if (mv_build_link(build, linker, objects, error))
        return true;
    for (guint i = 0; i < build->helpers->len; i++) {
        const char *helper = build->helpers->pdata[i];

        if (mv_language_of(helper) <= build->language)
            compile(build, helper, (const char *[]){prelude, NULL}, objects, NULL);
    }
    return mv_build_link(build, linker, objects, error) || mv_fail_to_link(build, error);
}

bool mv_build_c(MvBuild *build, GError **error)
{
    g_autoptr(GFile) source = g_file_new_for_path(build->path);
    g_autofree char *entry = mv_build_write_entry(build, error);
    g_autofree char *prelude =
        entry != NULL ? mv_build_write(build, "mpiviz-world.h", world, error) : NULL;
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(g_free);
    bool has_code = build->is_standard && build->function->result_type != NULL &&
                    mv_matches("\\bint$", build->function->result_type);
    g_autofree char *constant = find_global_world(build, "const\\s+");

    if (prelude == NULL)
        return false;
    if (constant != NULL)
        return mv_fail_on_static_world(build->path, error);
    if (!compile_statement(build, (const char *[]){entry, prelude, g_file_peek_path(source), NULL},
                           has_code, objects, error))
        return explain_failure(build, error);
    if (!link_with_helpers(build, prelude, objects, error))
        return false;

    /* The sanitizer looks for the function that throws exceptions as the process starts. */
    if (build->language == MV_CXX && build->preloads->len > 0)
        mv_build_preload(build, "libstdc++.so");
    return true;
}
