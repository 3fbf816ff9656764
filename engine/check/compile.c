#include "engine/check/compile.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/safe-write.h"
#include "base/text.h"
#include "engine/check/languages/build.h"
#include "engine/check/languages/choose-function.h"

/* The function that fits best so far. */
typedef struct {
    const char *path;
    char *text;
    GPtrArray *definitions;
    const MvDefinition *function; /* or NULL */
    MvFit fit;
    char *rival;    /* "NAME in FILE", for another that fits as well */
    GError *unread; /* of the first source that could not be read */
} Choice;

static void choice_clear(Choice *choice)
{
    g_free(choice->text);
    g_clear_pointer(&choice->definitions, g_ptr_array_unref);
    g_free(choice->rival);
    g_clear_error(&choice->unread);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

/* The function may be in a header that the file includes, as a template is. */
static char *read_with_headers(const MvCode *code, const char *path, GError **error)
{
    g_autofree char *own = mv_read_source(path, error);
    GString *text = g_string_new(own);

    for (size_t i = 0; own != NULL && mv_language_of(path) <= MV_CXX && code->paths[i] != NULL;
         i++) {
        g_autofree char *name = g_path_get_basename(code->names[i]);
        g_autofree char *header = mv_is_header(name) && strstr(own, name) != NULL
                                      ? mv_read_source(code->paths[i], NULL)
                                      : NULL;

        g_string_append_printf(text, "\n%s", mv_or_empty(header));
    }
    return g_string_free(text, FALSE);
}

/* Of two in one file, the later is more likely to call the other. Of two files, the first wins. */
static void consider(Choice *choice, const MvCode *code, const char *path)
{
    g_autofree char *text =
        read_with_headers(code, path, choice->unread == NULL ? &choice->unread : NULL);
    g_autoptr(GPtrArray) definitions = mv_find_definitions(path, mv_or_empty(text));

    choice->path = choice->path != NULL ? choice->path : path;
    for (guint i = definitions->len; i-- > 0;) {
        const MvDefinition *function = definitions->pdata[i];
        MvFit fit = mv_definition_fit(function, mv_language_of(path), code->form, code->function,
                                      code->call_as);

        if (fit == choice->fit && fit != MV_FIT_NONE && choice->rival == NULL &&
            (fit != MV_FIT_NAMED || path != choice->path))
            choice->rival = g_strdup_printf(_("%s in %s"), function->name, path);
        if (fit > choice->fit) {
            GError *unread = g_steal_pointer(&choice->unread);

            choice_clear(choice);
            *choice = (Choice){path, g_strdup(text), g_ptr_array_ref(definitions), function, fit,
                               NULL, unread};
        }
    }
}

static bool propose(const MvCode *code, const Choice *choice, GError **error)
{
    MvLanguage language = mv_language_of(choice->path);
    g_autofree char *signature = mv_signature(code->form, language, code->function);
    g_autofree char *options = mv_propose_options(code->form, language, choice->function);

    return mv_fail(error, MV_ERROR_INPUT,
                   strstr(options, MV_UNKNOWN_ARGUMENT) != NULL
                       ? _("%s in %s does not have the signature %s. Replace each “?” with what "
                           "it expects there, and add these options:\n%s")
                       : _("%s in %s does not have the signature %s. If this call is what it "
                           "expects, add these options:\n%s"),
                   choice->function->name, choice->path, signature, options);
}

static bool fail_without_function(const MvCode *code, const Choice *choice, GError **error)
{
    MvLanguage language = mv_language_of(choice->path);
    g_autofree char *signature = mv_signature(code->form, language, code->function);
    g_autofree char *statement = choice->function != NULL
                                     ? mv_standard_statement(code->form, language, choice->function)
                                     : NULL;

    if (choice->unread != NULL)
        return mv_fail(error, MV_ERROR_INPUT, "%s", choice->unread->message);
    if (code->call_as != NULL)
        return mv_fail(error, MV_ERROR_INPUT, _("%s defines no function that “%s” calls."),
                       choice->path, code->call_as);
    if (statement != NULL)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("%s has no function %s; to check %s instead, add “--function %s”."),
                       choice->path, signature, choice->function->name, choice->function->name);
    if (choice->function != NULL)
        return propose(code, choice, error);
    return mv_fail(error, MV_ERROR_INPUT,
                   _("%s has no function %s; write one, or name yours with --function."),
                   choice->path, signature);
}

static bool choose(Choice *choice, const MvCode *code, GError **error)
{
    if (code->function != NULL && !mv_matches("\\A(\\w+::)*[a-z_]\\w*\\z", code->function))
        return mv_fail(error, MV_ERROR_INPUT, _("“%s” is no name of a function."), code->function);
    for (const char *const *path = code->paths; *path != NULL; path++)
        if (mv_language_of(*path) != MV_NO_LANGUAGE)
            consider(choice, code, *path);
    if (choice->path == NULL)
        return mv_fail_on_language(error, code->paths[0]);
    return true;
}

static bool is_certain(const Choice *choice)
{
    return choice->fit == MV_FIT_NAMED ||
           (choice->fit == MV_FIT_PLAUSIBLE && choice->rival == NULL);
}

/* Course platforms rename files, and a submission may have folders of its own. */
static char *link_files(const MvCode *code, const char *folder)
{
    char *links = g_build_filename(folder, "links", NULL);

    g_mkdir(links, 0700);
    for (size_t i = 0; code->paths[i] != NULL; i++) {
        g_autoptr(GFile) file = g_file_new_for_path(code->paths[i]);
        g_autofree char *name = g_path_get_basename(code->names[i]);
        g_autofree char *link = g_build_filename(links, name, NULL);

        if (symlink(g_file_peek_path(file), link) != 0)
            continue; /* An earlier file has that name. */
    }
    return links;
}

static char *write_starter(const MvBuild *build, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);

    for (guint i = 0; i < build->preloads->len; i++) {
        g_autofree char *library = g_shell_quote(build->preloads->pdata[i]);

        g_string_append_printf(script, "export LD_PRELOAD=\"$LD_PRELOAD\":%s\n", library);
    }
    for (guint i = 0; i < build->settings->len; i++) {
        g_autofree char *setting = g_shell_quote(build->settings->pdata[i]);

        g_string_append_printf(script, "export %s\n", setting);
    }
    g_string_append(script,
                    "export ASAN_OPTIONS=\"detect_leaks=0:handle_segv=0:detect_odr_violation=0:"
                    "allocator_may_return_null=1:$ASAN_OPTIONS\"\n"
                    "exec \"$@\"\n");
    return mv_build_write(build, "start", script->str, error);
}

static bool build_once(MvBuild *build, GError **error)
{
    build->misfits = false;
    return (build->language == MV_PYTHON    ? mv_build_python
            : build->language == MV_FORTRAN ? mv_build_fortran
                                            : mv_build_c)(build, error);
}

/* The compiler's first error, in the words of the statement. */
static bool fail_on_statement(const MvBuild *build, GError **error)
{
    g_autofree char *first = mv_first_group("error: (.*)", build->said);
    g_autoptr(GRegex) prefix = g_regex_new("mpiviz[_%]", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain =
        g_regex_replace_literal(prefix, first != NULL ? first : build->said, -1, 0, "", 0, NULL);
    bool has_many_types = __builtin_popcount(build->types) > 1;

    return mv_fail(error, MV_ERROR_INPUT,
                   has_many_types && build->language != MV_PYTHON
                       ? _("The statement of --call-as does not compile with %s. If it is for one "
                           "type, add “--type int” or “--type double”:\n%s")
                       : _("The statement of --call-as does not compile with %s:\n%s"),
                   build->path, plain);
}

static bool build_module(MvBuild *build, const MvCode *code, const Choice *choice, GError **error)
{
    const MvForm *forms[] = {code->form, mv_twin_form(code->form)};

    /* A syntax error may be what hides the function. */
    if (!is_certain(choice))
        return (choice->unread != NULL || mv_check_syntax(build, error)) &&
               fail_without_function(code, choice, error);
    if (build->language != MV_PYTHON && !mv_build_preload(build, "libasan.so"))
        g_ptr_array_add(build->remarks,
                        g_strdup(_("The compiler has no AddressSanitizer, so a write outside the "
                                   "code's own arrays may have gone unseen.")));
    if (code->call_as != NULL)
        return build_once(build, error) || (build->misfits && fail_on_statement(build, error));
    for (size_t i = 0; i < G_N_ELEMENTS(forms) && forms[i] != NULL; i++) {
        g_autofree char *statement =
            mv_standard_statement(forms[i], build->language, build->function);

        build->statement = statement;
        if (statement != NULL && build_once(build, error))
            return true;
        if (statement != NULL && !build->misfits)
            return false;
    }
    return mv_check_syntax(build, error) && propose(code, choice, error);
}

static bool fill_module(MvModule *module, const MvCode *code, const Choice *choice,
                        GCancellable *cancellable, GError **error)
{
    g_autofree char *links = link_files(code, module->folder);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    g_autoptr(GPtrArray) preloads = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    MvBuild build = {.folder = module->folder,
                     .module = module->path,
                     .cancellable = cancellable,
                     .language = mv_language_of(choice->path),
                     .form = code->form,
                     .path = choice->path,
                     .text = choice->text,
                     .helpers = helpers,
                     .links = links,
                     .function = choice->function,
                     .statement = code->call_as,
                     .is_standard = code->call_as == NULL,
                     .types = code->types,
                     .preloads = preloads,
                     .settings = settings,
                     .remarks = module->remarks};

    for (const char *const *path = code->paths; *path != NULL; path++)
        if (*path != choice->path && mv_language_of(*path) != MV_NO_LANGUAGE)
            g_ptr_array_add(helpers, (void *)*path);
    if (build_module(&build, code, choice, error))
        module->starter = write_starter(&build, error);
    g_free(build.said);
    return module->starter != NULL;
}

MvModule *mv_compile(const MvCode *code, GCancellable *cancellable, GError **error)
{
    g_auto(Choice) choice = {};
    g_autoptr(MvModule) module = g_new0(MvModule, 1);
    g_autoptr(GError) failure = NULL;

    module->remarks = g_ptr_array_new_with_free_func(g_free);
    if (!choose(&choice, code, error) ||
        (module->folder = g_dir_make_tmp("mpiviz-code-XXXXXX", error)) == NULL)
        return NULL;
    module->path = g_build_filename(module->folder, "code.so", NULL);
    module->function = g_strdup(choice.function != NULL ? choice.function->name : NULL);
    module->source = g_strdup(choice.path);
    if (choice.rival != NULL)
        g_ptr_array_add(module->remarks,
                        g_strdup_printf(_("The function in %s was checked, and not %s."),
                                        choice.path, choice.rival));
    if (fill_module(module, code, &choice, cancellable, &failure))
        return g_steal_pointer(&module);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

void mv_module_free(MvModule *module)
{
    if (module->folder != NULL) {
        mv_empty_folder(module->folder);
        g_rmdir(module->folder);
    }
    g_free(module->folder);
    g_free(module->path);
    g_free(module->starter);
    g_free(module->function);
    g_free(module->source);
    g_ptr_array_unref(module->remarks);
    g_free(module);
}

void mv_module_add_starter(const MvModule *module, MvCommand *command)
{
    mv_add_words(command->arguments, (const char *[]){"/bin/sh", module->starter, NULL});
}
