#include "engine/check/languages/choose-function.h"

#include <string.h>

static bool name_matches(const char *name, const MvForm *form, const char *before,
                         const char *after)
{
    g_autofree char *pattern = g_strdup_printf(
        "%s(%s|%s)%s", before, form->name, form->alias != NULL ? form->alias : form->name, after);

    return mv_matches(pattern, name);
}

static bool has_usual_name(const MvDefinition *definition, const MvForm *form)
{
    return name_matches(definition->name, form, "^my_?(mpi_?)?", "$");
}

/* "ring_allreduce" mentions no reduce. */
static bool mentions(const char *name, const MvForm *form)
{
    return name_matches(name, form, "(?<!all|all_|ex|reduce_)", "(?!v$|v_|_?scatter)") &&
           !mv_matches("^(test|check|verify|time|bench)", name);
}

static bool is_called(const MvDefinition *definition, MvLanguage language, const char *statement)
{
    g_autofree char *call =
        g_strdup_printf("(?%si)\\b%s\\s*[(<]", language == MV_FORTRAN ? "" : "-", definition->name);

    return mv_matches(call, statement);
}

MvFit mv_definition_fit(const MvDefinition *definition, MvLanguage language, const MvForm *form,
                        const char *function, const char *call_as)
{
    if (call_as != NULL)
        return is_called(definition, language, call_as) ? MV_FIT_NAMED : MV_FIT_NONE;
    if (function != NULL) {
        const char *name = strrchr(function, ':') != NULL ? strrchr(function, ':') + 1 : function;

        return (language == MV_FORTRAN ? g_ascii_strcasecmp : strcmp)(name, definition->name) == 0
                   ? MV_FIT_NAMED
                   : MV_FIT_NONE;
    }
    if (has_usual_name(definition, form))
        return MV_FIT_NAMED;
    if (mentions(definition->name, form)) {
        g_autofree char *statement = mv_standard_statement(form, language, definition);

        return statement != NULL ? MV_FIT_PLAUSIBLE : MV_FIT_MENTIONS;
    }
    return !g_str_equal(definition->name, "main") &&
                   mv_matches("(MPI_|\\.)\\w*(send|recv)\\w*\\s*\\(", definition->body)
               ? MV_FIT_SENDS
               : MV_FIT_NONE;
}

/* A composite comes after its parts. */
const MvForm *mv_guess_form(const char *path)
{
    g_autofree char *text = mv_read_source(path, NULL);
    g_autoptr(GPtrArray) definitions = mv_find_definitions(path, text != NULL ? text : "");
    const MvForm *last = NULL;

    for (const MvForm *form = mv_forms; form->name != NULL; form++)
        for (guint i = 0; i < definitions->len; i++)
            last = has_usual_name(definitions->pdata[i], form) ? form : last;
    return last;
}
