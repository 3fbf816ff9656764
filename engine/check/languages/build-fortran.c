/* Fortran. A copy of each file is compiled, whose lines keep their numbers. */
#include <string.h>

#include "base/text.h"
#include "engine/check/languages/build.h"

/* ccache does not notice a change to an embedded file, unless the source mentions __TIME__. */
static const char adapter[] = {
#embed "adapters/fortran.inc"
    , 0};
static const char arguments_module[] = {
#embed "adapters/arguments.F90"
    , 0};

/* In the order of `kind` in fortran.inc. The first stands for the derived types. */
static const struct {
    uint32_t types;
    const char *name;
    const char *declaration;
} kinds[] = {
    {1U << MV_CHECK_TEXT | 1U << MV_CHECK_GAPS, "", "character"},
    {1U << MV_CHECK_INT, "int", "integer"},
    {1U << MV_CHECK_DOUBLE, "double", "double precision"},
    {1U << MV_CHECK_FLOAT, "float", "real"},
    {1U << MV_CHECK_LONG, "long", "integer(8)"},
};

/* The same type, without the names of kinds that only the user's file knows. */
static const char *plain_type(const char *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_strcmp0(mv_plain_element(type), kinds[i].name) == 0)
            return kinds[i].declaration;
    return mv_matches("^char", type)      ? "character"
           : mv_matches("^integer", type) ? "integer(1)"
                                          : type;
}

/* The type of the first buffer, if the function takes only that type. */
static const char *declared_element(const MvDefinition *function)
{
    for (guint i = 0; i < function->parameters->len; i++) {
        const MvParameter *parameter = mv_parameter(function, i);

        if (parameter->is_array)
            return mv_matches("^(type|class)", parameter->type) ? NULL
                                                                : plain_type(parameter->type);
    }
    return NULL;
}

/* A procedure outside any module cannot be handed an array such as buffer(:). It gets a twin
 * inside one. */
static bool needs_twin(const MvDefinition *function)
{
    return *function->scope == '\0' && !function->is_in_program &&
           mv_matches("\\(\\s*(\\d*\\s*:\\s*\\)|\\.\\.)|\\b(class|value)\\b", function->body);
}

static void append_branch(GString *text, const MvBuild *build, int kind, const char *statement)
{
    const MvDefinition *function = build->function;
    const char *element =
        declared_element(function) != NULL ? declared_element(function) : kinds[kind].declaration;

    g_string_append_printf(text, "if (mpiviz%%kind == %d) then; block\n", kind);
    const char *module = needs_twin(function) ? "mpiviz_twin" : function->scope;

    if (*module != '\0')
        g_string_append_printf(text, "use %s\n", module);
    g_string_append(text, "use mpiviz_arguments, only: mpiviz\n"
                          "use iso_c_binding, only: c_f_pointer\n");
    if (function->result_type != NULL && *module == '\0' && !function->is_in_program)
        g_string_append_printf(text, "%s, external :: %s\n", plain_type(function->result_type),
                               function->name);
    g_string_append_printf(text, "%s, pointer, contiguous :: mpiviz_input(:), mpiviz_result(:)\n",
                           element);
    g_string_append(text, "integer, pointer, contiguous :: mpiviz_counts(:), mpiviz_starts(:)\n");

    /* An array of numbers has one for each element, and an array of bytes has all the bytes. */
    for (const char *const *name = (const char *[]){"input", "result", NULL}; *name != NULL; name++)
        g_string_append_printf(text, "call c_f_pointer(mpiviz%%%s, mpiviz_%s, [mpiviz%%%s_%s])\n",
                               *name, *name, *name,
                               mv_matches("^character|\\(1\\)", element) ? "bytes" : "count");
    g_string_append_printf(text,
                           "call c_f_pointer(mpiviz%%counts, mpiviz_counts, [mpiviz%%size])\n"
                           "call c_f_pointer(mpiviz%%starts, mpiviz_starts, [mpiviz%%size])\n"
                           "%s\nend block; end if\n",
                           statement);
}

/* A procedure may use the rank and the size that the program has asked for, if their variables are
 * those of its own program or module. */
static void append_hosts_variables(GString *text, const MvBuild *build)
{
    g_autofree char *plain = mv_blank_comments(build->path, build->text);
    g_autofree char *program =
        mv_first_group("(?s)^\\s*program\\b(.*?)^\\s*(contains|end\\s*program)", plain);
    g_autofree char *head =
        g_strdup_printf("(?s)^\\s*module\\s+%s\\b(.*?)^\\s*contains", build->function->scope);
    g_autofree char *module = *build->function->scope != '\0' ? mv_first_group(head, plain) : NULL;

    for (const char *const *word = (const char *[]){"rank", "size", NULL}; *word != NULL; word++) {
        g_autofree char *name = mv_find_world_variable(mv_or_empty(program), *word);
        g_autofree char *declaration =
            g_strdup_printf("^\\s*integer\\b.*\\b%s\\b", mv_or_empty(name));

        if (name != NULL && build->function->is_in_program)
            g_string_append_printf(text, "%s = mpiviz%%%s\n", name, *word);
        else if (name != NULL && module != NULL && mv_matches(declaration, module))
            g_string_append_printf(text, "block\nuse %s\n%s = mpiviz%%%s\nend block\n",
                                   build->function->scope, name, *word);
    }
}

/* The statement, once for each type of element. */
static char *write_branches(const MvBuild *build)
{
    g_autoptr(GRegex) scalar = g_regex_new("mpiviz_(?!(input|result|counts|starts)\\b)",
                                           G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *whole = g_strconcat(!build->is_standard                    ? ""
                                         : build->function->result_type != NULL ? "ierror = "
                                                                                : "call ",
                                         build->statement, NULL);
    g_autofree char *prefixed = mv_prefix_words(whole, MV_FORTRAN);
    g_autofree char *statement =
        g_regex_replace_literal(scalar, prefixed, -1, 0, "mpiviz%", 0, NULL);
    GString *text = g_string_new("block\nuse mpiviz_arguments, only: mpiviz\n");

    append_hosts_variables(text, build);
    for (int kind = 0; kind < (int)G_N_ELEMENTS(kinds); kind++)
        if ((build->types & kinds[kind].types) != 0)
            append_branch(text, build, kind, statement);
    return g_string_free(g_string_append(text, "end block\n"), FALSE);
}

/* A file as it is copied, line by line. */
typedef struct {
    GString *text;
    char *marker;         /* the file's name, as the compiler wants it after a line's number */
    const char *branches; /* if they go inside the program */
    bool uses_world;
    bool is_in_program;

    const char *twin_name; /* of the procedure that needs a twin, or NULL */
    GString *twin;
    int twin_depth; /* how many procedures have begun in the twin, and not ended */
    bool is_in_interface;
} Copy;

static void replace_world(Copy *copy, char *line, char *plain, int number)
{
    static const char call[] = "mpiviz_world()"; /* It is as long as the name that it replaces. */
    bool is_declaration = mv_matches("::|^\\s*(use|parameter)\\b", plain);

    for (char *found; !is_declaration && (found = strcasestr(plain, "MPI_COMM_WORLD")) != NULL;
         *found = ' ')
        memcpy(line + (found - plain), call, sizeof call - 1);
    if (mv_matches("^\\s*use\\b[\\s:]*mpi(_f08)?\\b", plain))
        g_string_append_printf(copy->text,
                               "      use mpiviz_arguments, only: mpiviz_world\n# %d %s\n", number,
                               copy->marker);
    if (mv_matches("^\\s*#?\\s*include\\s*.mpif\\.h", line))
        g_string_append_printf(copy->text, "      integer, external :: mpiviz_world\n# %d %s\n",
                               number, copy->marker);
}

/* Nothing outside a program can call what it contains. So it becomes a subroutine with an entry of
 * its own, which skips the program's statements. */
static void copy_line(Copy *copy, char *line, char *plain, int number)
{
    bool begins = mv_matches("^\\s*program\\s", plain);
    bool ends = mv_matches("^\\s*end\\s*program\\b", plain);

    copy->is_in_program = begins || (copy->is_in_program && !ends);
    if (copy->uses_world)
        replace_world(copy, line, plain, number);
    if (copy->branches != NULL && copy->is_in_program && mv_matches("^\\s*contains\\s*$", plain))
        g_string_append_printf(
            copy->text, "# 1 \"mpiviz-statement\"\nreturn\nentry mpiviz_fortran()\n%s# %d %s\n",
            copy->branches, number, copy->marker);
    g_string_append_printf(copy->text, "%s\n",
                           copy->branches != NULL && begins ? "subroutine mpiviz_program()"
                           : copy->branches != NULL && ends ? "end subroutine"
                                                            : line);
}

/* `start` is where the line begins in the copy. */
static void follow_twin(Copy *copy, const char *plain, int number, size_t start)
{
    g_autofree char *name =
        mv_first_group("^(?!\\s*end).*\\b(?:subroutine|function)\\s+(\\w+)", plain);

    if (mv_matches("^\\s*(end\\s*)?interface\\b", plain))
        copy->is_in_interface = !mv_matches("^\\s*end", plain);
    if (copy->twin_depth == 0) {
        if (name == NULL || copy->is_in_interface || g_ascii_strcasecmp(name, copy->twin_name) != 0)
            return;
        g_string_printf(copy->twin, "      module mpiviz_twin\n      contains\n# %d %s\n", number,
                        copy->marker);
    }
    g_string_append(copy->twin, copy->text->str + start);
    copy->twin_depth += (name != NULL) - mv_matches("^\\s*end\\s*($|subroutine|function)", plain);
    if (copy->twin_depth == 0)
        g_string_append(copy->twin, "      end module\n");
}

static char *write_copy(MvBuild *build, const char *path, const char *branches, guint index,
                        GError **error)
{
    g_autofree char *source = mv_read_source(path, error);
    if (source == NULL)
        return NULL;

    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *escaped = g_strdelimit(g_file_get_path(file), "\"\\\n", '_');
    g_autofree char *marker = g_strdup_printf("\"%s\"", escaped);
    g_autofree char *blanked = mv_blank_comments(path, source);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_auto(GStrv) plain = g_strsplit(blanked, "\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) twin = g_string_new(NULL);
    g_autofree char *name = g_strdup_printf("copy-%u%s", index, strrchr(path, '.'));
    Copy copy = {text, marker, branches, mv_matches("MPI_COMM_WORLD", blanked), .twin = twin};

    if (path == build->path && needs_twin(build->function))
        copy.twin_name = build->function->name;

    g_string_printf(text, "# 1 %s\n", marker);
    for (int i = 0; lines[i] != NULL; i++) {
        size_t start = text->len;

        copy_line(&copy, lines[i], plain[i], i + 1);
        if (copy.twin_name != NULL)
            follow_twin(&copy, plain[i], i + 1, start);
        if (!copy.is_in_program && mv_matches("(::|parameter).*=\\s*MPI_COMM_WORLD", plain[i])) {
            mv_fail_on_static_world(path, error);
            return NULL;
        }
    }
    return mv_build_write(build, name, g_string_append(text, twin->str)->str, error);
}

static bool compile(MvBuild *build, const char *source, GPtrArray *objects, GError **error)
{
    g_autoptr(GPtrArray) arguments = mv_build_options(build);
    g_autofree char *object = g_strconcat(source, ".o", NULL);
    g_autofree char *beside = g_path_get_dirname(build->path);

    mv_add_words(arguments, (const char *[]){"-J", build->folder, "-I", beside, "-w",
                                             "-ffree-line-length-none", "-fallow-argument-mismatch",
                                             source, "-o", object, NULL});
    if (!mv_build_run(build, MV_FORTRAN, arguments, error))
        return false;
    g_ptr_array_add(objects, g_steal_pointer(&object));
    return true;
}

/* A file can be compiled only after the modules that it uses, so they are tried in rounds. */
static void compile_helpers(MvBuild *build, GPtrArray *objects)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < build->helpers->len; i++) {
        char *copy = mv_language_of(build->helpers->pdata[i]) == MV_FORTRAN
                         ? write_copy(build, build->helpers->pdata[i], NULL, i + 1, NULL)
                         : NULL;

        if (copy != NULL)
            g_ptr_array_add(left, copy);
    }
    for (guint before = G_MAXUINT; left->len < before;) {
        before = left->len;
        for (guint i = left->len; i-- > 0;)
            if (compile(build, left->pdata[i], objects, NULL))
                g_ptr_array_remove_index(left, i);
    }
}

static bool compile_text(MvBuild *build, const char *name, const char *text, GPtrArray *objects,
                         GError **error)
{
    g_autofree char *path = mv_build_write(build, name, text, error);

    return path != NULL && compile(build, path, objects, error);
}

/* The user's file comes first among the objects, as the linker takes the first of two definitions.
 */
static bool compile_users_file(MvBuild *build, const char *branches, GPtrArray *objects,
                               GError **error)
{
    g_autofree char *copy = write_copy(build, build->path, branches, 0, error);

    if (copy == NULL || !compile(build, copy, objects, error))
        return false;
    g_ptr_array_insert(objects, 0, g_strdup(objects->pdata[objects->len - 1]));
    g_ptr_array_set_size(objects, (int)objects->len - 1);
    return true;
}

bool mv_build_fortran(MvBuild *build, GError **error)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *plain = mv_blank_comments(build->path, build->text);
    g_autofree char *shared = g_strconcat(
        mv_matches("\\bmpi_f08\\b|\\(\\s*MPI_Comm\\s*\\)", plain) ? "#define F08\n" : "",
        arguments_module, NULL);
    g_autofree char *branches = write_branches(build);
    g_autofree char *caller =
        g_strconcat("subroutine mpiviz_fortran()\n", branches, "end subroutine\n", NULL);
    bool is_inside = build->function->is_in_program;

    if (!compile_text(build, "mpiviz-arguments.F90", shared, objects, error))
        return mv_fail_to_compile(build, error);
    compile_helpers(build, objects);
    if (!compile_users_file(build, is_inside ? branches : NULL, objects, error)) {
        build->misfits = *error == NULL && g_str_has_prefix(build->said, "mpiviz-statement");
        return !build->misfits && mv_fail_to_compile(build, error);
    }
    if (!is_inside && !compile_text(build, "mpiviz-statement.f90", caller, objects, error)) {
        build->misfits = *error == NULL;
        return false;
    }

    char *entry = mv_build_adapter(build, adapter, error);
    if (entry == NULL)
        return false;
    g_ptr_array_add(objects, entry);
    return mv_build_link(build, MV_FORTRAN, objects, error) || mv_fail_to_link(build, error);
}
