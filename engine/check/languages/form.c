#include "engine/check/languages/form.h"

#include "base/names.h"

#define SENT "input send_count send_type "
#define RECEIVED "result receive_count receive_type "
#define OPERANDS "input result count type op "

const MvForm mv_forms[] = {
    {MV_BROADCAST, false, "bcast", "broadcast", "result count type root comm"},
    {MV_SCATTER, false, "scatter", NULL, SENT RECEIVED "root comm"},
    {MV_GATHER, false, "gather", NULL, SENT RECEIVED "root comm"},
    {MV_REDUCE, false, "reduce", NULL, OPERANDS "root comm"},
    {MV_ALLREDUCE, false, "allreduce", "all_reduce", OPERANDS "comm"},
    {MV_ALLGATHER, false, "allgather", "all_gather", SENT RECEIVED "comm"},
    {MV_ALLTOALL, false, "alltoall", "all_to_all", SENT RECEIVED "comm"},
    {MV_REDUCE_SCATTER, false, "reduce_scatter_block", "reduce_scatter", OPERANDS "comm"},
    {MV_REDUCE_SCATTER, false, "reduce_scatter", "reduce_scatter_block",
     "input result counts type op comm"},
    {MV_SCAN, false, "scan", NULL, OPERANDS "comm"},
    {MV_EXSCAN, false, "exscan", NULL, OPERANDS "comm"},
    {MV_BARRIER, false, "barrier", NULL, "comm"},
    {MV_SCATTER, true, "scatterv", NULL, "input counts starts send_type " RECEIVED "root comm"},
    {MV_GATHER, true, "gatherv", NULL, SENT "result counts starts receive_type root comm"},
    {MV_ALLGATHER, true, "allgatherv", NULL, SENT "result counts starts receive_type comm"},
    {},
};

const MvForm *mv_find_form(const char *typed, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const MvForm *form = mv_forms; form->name != NULL; form++) {
        if (mv_name_matches(typed, form->name))
            return form;
        g_string_append_printf(names, "%s%s", form > mv_forms ? ", " : "", form->name);
    }
    for (const MvForm *form = mv_forms; form->name != NULL; form++)
        if (form->alias != NULL && mv_name_matches(typed, form->alias))
            return form;
    mv_fail(error, MV_ERROR_INPUT, _("There is no MPI collective “%s” to check; choose one of %s."),
            typed, names->str);
    return NULL;
}

const MvForm *mv_twin_form(const MvForm *form)
{
    for (const MvForm *other = mv_forms; other->name != NULL; other++)
        if (other != form && other->collective == form->collective && other->uneven == form->uneven)
            return other;
    return NULL;
}

bool mv_form_takes(const MvForm *form, const char *word)
{
    g_auto(GStrv) words = g_strsplit(form->arguments, " ", -1);

    return g_strv_contains((const char *const *)words, word);
}

const char *mv_form_parameter(const MvForm *form, const char *word)
{
    const char *const names[][2] = {
        {"input", "sendbuf"},
        {"result", form->collective == MV_BROADCAST ? "buffer" : "recvbuf"},
        {"type", "datatype"},
        {"send_count", "sendcount"},
        {"send_type", "sendtype"},
        {"receive_count", "recvcount"},
        {"receive_type", "recvtype"},
        {"counts", form->collective == MV_SCATTER ? "sendcounts" : "recvcounts"},
        {"starts", "displs"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(word, names[i][0]))
            return names[i][1];
    return word;
}
