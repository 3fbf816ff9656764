#include "engine/check/languages/signature.h"

#include <string.h>

GStrv mv_signature_words(const MvForm *form, MvLanguage language)
{
    g_auto(GStrv) all = g_strsplit(form->arguments, " ", -1);
    GPtrArray *words = g_ptr_array_new();

    for (char **word = all; *word != NULL; word++)
        if (language != MV_PYTHON || !mv_matches("(count|type)$", *word))
            g_ptr_array_add(words, g_strdup(*word));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static const char *c_type_of(const char *word)
{
    static const char *const types[][2] = {
        {"input", "const void *"}, {"result", "void *"}, {"counts|starts", "const int *"},
        {"type", "MPI_Datatype "}, {"op", "MPI_Op "},    {"comm", "MPI_Comm "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (mv_matches(types[i][0], word))
            return types[i][1];
    return "int ";
}

char *mv_signature(const MvForm *form, MvLanguage language, const char *function)
{
    g_auto(GStrv) words = mv_signature_words(form, language);
    bool is_typed = language == MV_C || language == MV_CXX;
    GString *text = g_string_new(is_typed ? "int" : language == MV_PYTHON ? "def" : "subroutine");

    g_string_append_printf(text, " %s%s(", function != NULL ? "" : "my_",
                           function != NULL ? function : form->name);
    for (char **word = words; *word != NULL; word++)
        g_string_append_printf(text, "%s%s%s", word > words ? ", " : "",
                               is_typed ? c_type_of(*word) : "", mv_form_parameter(form, *word));
    g_string_append(text, language == MV_FORTRAN ? ", ierror)" : ")");
    return g_string_free(text, FALSE);
}

/* A long signature goes on in further lines. */
static void append_wrapped(GString *text, const char *signature, const char *line_end)
{
    enum { WIDTH = 90 };
    g_auto(GStrv) parts = g_strsplit(signature, ", ", -1);
    size_t line_start = text->len;

    g_string_append(text, parts[0]);
    for (char **part = parts + 1; *part != NULL; part++) {
        if (text->len - line_start + strlen(*part) > WIDTH) {
            g_string_append_printf(text, ",%s\n", line_end);
            line_start = text->len;
            g_string_append_printf(text, "        %s", *part);
        } else {
            g_string_append_printf(text, ", %s", *part);
        }
    }
}

static void append_fortran_body(GString *text, const MvForm *form, const char *task)
{
    g_auto(GStrv) words = mv_signature_words(form, MV_FORTRAN);

    g_string_append(text, "\n    use mpi\n    implicit none\n");
    for (char **word = words; *word != NULL; word++)
        g_string_append_printf(
            text, "    integer%s :: %s%s\n", g_str_equal(*word, "result") ? "" : ", intent(in)",
            mv_form_parameter(form, *word), strchr(c_type_of(*word), '*') != NULL ? "(*)" : "");
    g_string_append_printf(text,
                           "    integer, intent(out) :: ierror\n"
                           "    integer :: rank, n_ranks\n\n"
                           "    call MPI_Comm_rank(comm, rank, ierror)\n"
                           "    call MPI_Comm_size(comm, n_ranks, ierror)\n\n"
                           "    ! %s\n\n"
                           "end subroutine\n",
                           task);
}

static char *new_starter(const MvForm *form, MvLanguage language, const char *function)
{
    g_autofree char *signature = mv_signature(form, language, function);
    g_autofree char *call =
        g_strdup_printf("MPI_%c%s", g_ascii_toupper(*form->name), form->name + 1);
    g_autofree char *task =
        g_strdup_printf(_("Do what %s does, with sends and receives only."), call);
    GString *text =
        g_string_new(language == MV_PYTHON    ? "import numpy as np\nfrom mpi4py import MPI\n\n\n"
                     : language == MV_FORTRAN ? ""
                                              : "#include <mpi.h>\n\n");

    append_wrapped(text, signature, language == MV_FORTRAN ? " &" : "");
    if (language == MV_FORTRAN)
        append_fortran_body(text, form, task);
    else if (language == MV_PYTHON)
        g_string_append_printf(text,
                               ":\n    rank = comm.Get_rank()\n    size = comm.Get_size()\n\n"
                               "    # %s\n    # %s\n",
                               task, _("Each buffer is a NumPy array, as comm.Send takes it."));
    else
        g_string_append_printf(text,
                               "\n{\n    int rank, size;\n\n"
                               "    MPI_Comm_rank(comm, &rank);\n"
                               "    MPI_Comm_size(comm, &size);\n\n"
                               "    /* %s */\n\n"
                               "    return MPI_SUCCESS;\n}\n",
                               task);
    return g_string_free(text, FALSE);
}

bool mv_write_starter(const MvForm *form, const char *function, const char *path, GError **error)
{
    if (mv_language_of(path) == MV_NO_LANGUAGE || mv_is_fixed_form(path))
        return mv_fail_on_language(error, path);

    g_autofree char *text = new_starter(form, mv_language_of(path), function);
    return g_file_set_contents(path, text, -1, error);
}
