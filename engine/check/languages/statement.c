#include "engine/check/languages/statement.h"

#include <string.h>

#include "algorithms/collectives.h"
#include "base/text.h"

/* What a function's parameters seem to be for. */
typedef struct {
    const MvForm *form;
    MvLanguage language;
    const MvDefinition *function;
    GPtrArray *words; /* for each parameter; NULL if it can be left out */
} Guess;

static void guess_clear(Guess *guess)
{
    g_ptr_array_unref(guess->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guess, guess_clear)

static bool takes(const Guess *guess, const char *word)
{
    for (guint i = 0; i < guess->words->len; i++)
        if (g_strcmp0(guess->words->pdata[i], word) == 0)
            return true;
    return false;
}

/* The word that a name and a type leave little doubt about, or NULL. */
static const char *clear_word(const MvParameter *parameter)
{
    static const char *const types[][2] = {
        {"MPI_Comm", "comm"}, {"MPI_Datatype", "type"}, {"MPI_Op", "op"}};
    static const char *const names[][2] = {
        {"^(mpi_?|my_?)?comm(unicator)?$", "comm"},
        {"^(d|data_?|mpi_?|send_?|recv_?|[sr])?type$", "type"},
        {"^(mpi_?)?op(erat(ion|or))?$", "op"},
        {"^(my_?)?(root(_?(rank|id|proc(ess)?|node))?|(rank|id)_?root)$", "root"},
        {"^(my|this|cur(rent)?)?_?(world|proc(ess)?|comm|mpi|task|node|p)?_?(rank|id)$|^me$",
         "rank"},
        {"^(my_?)?((n|nb|no|num(ber)?|total)_?(of_?)?(procs?|process(es|ors)|ranks|tasks|nodes)|"
         "procs|(proc(ess)?|rank|task)_?(num|count)|(world|comm|mpi|group)_?(size|sz)|n?p)$",
         "size"},
        {"^(mpi_?)?i?err(or)?$", "ierror"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (mv_matches(types[i][0], parameter->type))
            return types[i][1];
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !parameter->is_array; i++)
        if (mv_matches(names[i][0], parameter->name))
            return names[i][1];
    return NULL;
}

static bool has_array(const MvDefinition *function)
{
    for (guint i = 0; i < function->parameters->len; i++)
        if (mv_parameter(function, i)->is_array)
            return true;
    return false;
}

/* A number that means something else, such as a depth, must not be given the data. The code
 * would fail for a fault that is not its own. */
static const char *buffer_word(const Guess *guess, const MvParameter *parameter)
{
    bool is_number = guess->language != MV_PYTHON && !parameter->is_array;

    if (guess->form->collective == MV_BROADCAST)
        return parameter->is_array || mv_matches("buf|data|val|msg|message", parameter->name) ||
                       !(takes(guess, "result") || has_array(guess->function))
                   ? "result"
                   : MV_UNKNOWN_ARGUMENT;
    if (!takes(guess, "input") &&
        (takes(guess, "result") ||
         !mv_matches("recv|rbuf|out|res|dst|dest|global|total", parameter->name)))
        return "input";
    return takes(guess, "result") || (is_number && guess->language != MV_FORTRAN)
               ? MV_UNKNOWN_ARGUMENT
               : "result";
}

/* In C, an “int op” holds a code of the student's own, and no handle of MPI's. */
static bool is_own_code(const Guess *guess, const MvParameter *parameter, const char *word)
{
    return guess->language != MV_FORTRAN && guess->language != MV_PYTHON &&
           mv_matches("^(comm|type|op)$", word) && mv_matches("\\b(int|char)\\b", parameter->type);
}

/* "size" may be that of the communicator or that of the buffer. */
static const char *likely_word(const Guess *guess, const MvParameter *parameter)
{
    const char *name = parameter->name;
    const char *clear = clear_word(parameter);

    if (clear != NULL)
        return is_own_code(guess, parameter, clear) ? MV_UNKNOWN_ARGUMENT : clear;
    if (mv_matches("displ|offsets", name))
        return "starts";
    if (mv_matches("counts|cnts|sizes", name))
        return "counts";
    if (!parameter->is_array && mv_matches("^size$", name))
        return takes(guess, "rank") || takes(guess, "count") ? "size" : "count";
    if (!parameter->is_array && mv_matches("count|cnt|len|size|elem|^[nm]$|^num", name))
        return mv_matches("total", name) ? "count * size" : "count";
    if (!parameter->is_array && mv_matches("tag", name))
        return parameter->is_optional ? NULL : "0";
    if (!parameter->is_array && mv_form_takes(guess->form, "root") &&
        guess->language != MV_PYTHON && mv_matches("^(source|src|master|dest)$", name))
        return "root";
    if (parameter->is_optional && !mv_matches("buf|data", name))
        return NULL;
    return guess->form->collective == MV_BARRIER ? MV_UNKNOWN_ARGUMENT
                                                 : buffer_word(guess, parameter);
}

static Guess guess_words(const MvForm *form, MvLanguage language, const MvDefinition *function)
{
    Guess guess = {form, language, function, g_ptr_array_new()};

    for (guint i = 0; i < function->parameters->len; i++)
        g_ptr_array_add(guess.words, (void *)likely_word(&guess, mv_parameter(function, i)));
    return guess;
}

/* Python gets its arguments by name, so that optional ones can be left out. */
static char *write_call(const Guess *guess, const char *const *arguments)
{
    const MvDefinition *function = guess->function;
    GString *call = g_string_new(guess->language == MV_CXX ? function->scope : NULL);
    bool is_by_name = false;

    g_string_append_printf(call, "%s(", function->name);
    for (guint i = 0; i < function->parameters->len; i++) {
        is_by_name |= arguments[i] == NULL ||
                      (guess->language == MV_PYTHON && mv_parameter(function, i)->is_optional);
        if (arguments[i] == NULL || (is_by_name && guess->language == MV_CXX))
            continue;
        g_string_append(call, call->str[call->len - 1] == '(' ? "" : ", ");
        if (is_by_name)
            g_string_append_printf(call, "%s=", mv_parameter(function, i)->name);
        g_string_append(call, arguments[i]);
    }
    return g_string_free(g_string_append_c(call, ')'), FALSE);
}

/* Replaces the guesses with the form's own words, unless the parameters speak against that. */
static bool take_standard_words(Guess *guess, char **words)
{
    guint n_words = g_strv_length(words);

    for (guint i = 0; i < guess->words->len; i++) {
        const MvParameter *parameter = mv_parameter(guess->function, i);
        const char *clear = clear_word(parameter);
        const char *word = i < n_words                                     ? words[i]
                           : i == n_words && guess->language == MV_FORTRAN ? "ierror"
                                                                           : NULL;

        if (word == NULL ? !parameter->is_optional
                         : clear != NULL && !g_str_has_suffix(word, clear))
            return false;
        if (word != NULL && guess->language == MV_FORTRAN && parameter->is_array &&
            !mv_matches("^(input|result|counts|starts)$", word))
            return false;
        guess->words->pdata[i] = (void *)word;
    }
    return guess->words->len >= n_words;
}

static bool takes_all(const Guess *guess, char **words)
{
    for (; *words != NULL; words++)
        if (!takes(guess, *words))
            return false;
    return true;
}

char *mv_standard_statement(const MvForm *form, MvLanguage language, const MvDefinition *function)
{
    g_auto(GStrv) words = mv_signature_words(form, language);
    g_auto(Guess) guess = guess_words(form, language, function);
    bool fits_by_name =
        language == MV_PYTHON && takes_all(&guess, words) && !takes(&guess, MV_UNKNOWN_ARGUMENT);

    return fits_by_name || take_standard_words(&guess, words)
               ? write_call(&guess, (const char *const *)guess.words->pdata)
               : NULL;
}

const char *mv_plain_element(const char *type)
{
    static const char *const elements[][2] = {
        {"unsigned|short|long\\s+(long|double)|char", NULL},
        {"^real\\W.*(8|64|dp|wp|double|d0)|\\bdouble", "double"},
        {"^real\\b|\\bfloat\\b", "float"},
        {"^integer\\W.*(64|\\b8)|\\b(long|int64_t)\\b", "long"},
        {"^integer(\\W.*(4|c_int|32)\\W*)?$|\\bint(32_t)?\\b", "int"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        if (mv_matches(elements[i][0], type))
            return elements[i][1];
    return NULL;
}

/* A proposal as it is put together. */
typedef struct {
    GString *before;
    GString *after;
    const char *element; /* such as "int", if a type says so */
    bool is_scalar;
} Draft;

/* Gives a C function an array of its own: one of another type, or one that it may overwrite. */
static char *stage(Draft *draft, const MvParameter *parameter, const char *from, const char *to)
{
    const char *name = from != NULL ? "in" : "out";
    const char *length = from != NULL ? from : to;
    g_autofree char *vector = mv_first_group("(vector\\s*<.*>)", parameter->type);
    g_autofree char *element = mv_first_group("^(?:const\\s+)?([\\w ]*\\w)", parameter->type);

    if (vector != NULL)
        g_string_append_printf(draft->before, "std::%s %s(%s_count); ", vector, name, length);
    else
        g_string_append_printf(
            draft->before, "%s %s[%s_count + 1]; ",
            element == NULL || mv_matches("^(void|\\w)$", element) ? "int" : element, name, length);
    if (from != NULL)
        g_string_append_printf(draft->before, "for (int i = 0; i < %s_count; i++) in[i] = %s[i]; ",
                               from, from);
    if (to != NULL)
        g_string_append_printf(draft->after, "; for (int i = 0; i < %s_count; i++) %s[i] = %s[i]",
                               to, to, name);
    return g_strdup(name);
}

static char *write_buffer(const Guess *guess, Draft *draft, const MvParameter *parameter,
                          const char *word)
{
    bool is_result = g_str_equal(word, "result");
    bool is_broadcast = guess->form->collective == MV_BROADCAST;
    bool is_both =
        is_broadcast || (!takes(guess, "result") && !mv_matches("const", parameter->type) &&
                         (guess->function->result_type == NULL || takes(guess, "count")));
    bool is_vector = mv_matches("vector", parameter->type);

    if (draft->element == NULL)
        draft->element = mv_plain_element(parameter->type);
    if (!is_vector && parameter->is_array && mv_matches("&", parameter->type)) {
        g_autofree char *name = stage(draft, parameter, is_result && !is_broadcast ? NULL : word,
                                      is_result || is_both ? "result" : NULL);

        draft->is_scalar = true;
        return g_strconcat(name, "[0]", NULL);
    }
    if (guess->language == MV_PYTHON
            ? mv_matches("^(my_?|local_?)?val(ue)?$|^x$", parameter->name) ||
                  mv_matches("\\bop\\(", guess->function->body)
            : !parameter->is_array) {
        draft->is_scalar = true;
        return g_strconcat(word, guess->language == MV_FORTRAN ? "(1)" : "[0]", NULL);
    }
    if (guess->language == MV_PYTHON)
        return g_strdup(!takes(guess, "result") && (guess->form->collective == MV_SCATTER ||
                                                    guess->form->collective == MV_ALLTOALL)
                            ? "blocks"
                            : word);
    if (guess->language == MV_FORTRAN && is_both && !is_broadcast) {
        g_string_append(draft->before, "result = input; ");
        return g_strdup("result");
    }
    if (guess->language != MV_FORTRAN && (is_vector || (is_both && !is_broadcast) ||
                                          (mv_plain_element(parameter->type) == NULL &&
                                           mv_matches("long|short|unsigned", parameter->type))))
        return stage(draft, parameter, is_result && !is_broadcast ? NULL : word,
                     is_result || (is_both &&
                                   !mv_matches("vector", mv_or_empty(guess->function->result_type)))
                         ? "result"
                         : NULL);
    return g_strdup(word);
}

/* Says where the function's own value goes, if that is the result. */
static char *write_use(const Guess *guess, const Draft *draft, const char *call)
{
    const char *type = guess->function->result_type;
    bool only_root = guess->form->collective == MV_REDUCE || guess->form->collective == MV_GATHER;
    bool returns_vector = type != NULL && mv_matches("vector|\\*", type);
    bool returns_result =
        type != NULL && guess->form->collective != MV_BARRIER &&
        (guess->form->collective == MV_BROADCAST
             ? draft->is_scalar || returns_vector || guess->language == MV_PYTHON
             : !takes(guess, "result") && (draft->after->len == 0 || returns_vector));

    if (guess->language == MV_PYTHON)
        return g_strdup_printf(returns_result ? "store(%s)" : "%s", call);
    if (guess->language == MV_FORTRAN && returns_result)
        return g_strdup_printf(
            only_root ? "associate (v => (%s)); if (rank == root) result(1) = v; end associate"
                      : "result(1) = %s",
            call);
    if (guess->language == MV_FORTRAN)
        return g_strdup_printf(type != NULL ? "ierror = %s" : "call %s", call);
    if (returns_result && returns_vector)
        return g_strdup_printf("%s v = %s; for (int i = 0; i < result_count; i++) result[i] = v[i]",
                               guess->language == MV_CXX ? "auto" : "__auto_type", call);
    if (returns_result)
        return g_strdup_printf(
            only_root ? "double v = %s; if (rank == root) result[0] = v" : "result[0] = %s", call);
    return g_strdup(call);
}

static void append_narrowing(GString *options, const Guess *guess, const Draft *draft)
{
    const MvCollective *collective = &mv_collectives[guess->form->collective];
    bool knows_length = takes(guess, "count") || takes(guess, "counts") ||
                        guess->language == MV_PYTHON || draft->before->len > 0 ||
                        mv_matches("\\bsize\\s*\\(", guess->function->body);

    if (guess->form->collective == MV_BARRIER)
        return;
    if (guess->language == MV_PYTHON)
        g_string_append(options,
                        takes(guess, "op") && !draft->is_scalar ? "" : " --type int,double");
    else if (!takes(guess, "type") || draft->element != NULL || draft->before->len > 0)
        g_string_append_printf(options, " --type %s",
                               draft->element != NULL ? draft->element : "int");
    if (mv_collective_reduces(collective) && !takes(guess, "op"))
        g_string_append(options, " --op sum");
    if (draft->is_scalar || !knows_length)
        g_string_append(options, " --count 1");
    if (mv_collective_is_rooted(collective) && !takes(guess, "root"))
        g_string_append(options, " --root 0");
}

char *mv_propose_options(const MvForm *form, MvLanguage language, const MvDefinition *function)
{
    g_auto(Guess) guess = guess_words(form, language, function);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    Draft draft = {before, after};

    for (guint i = 0; i < guess.words->len; i++) {
        const char *word = guess.words->pdata[i];

        if (word != NULL && mv_matches("^(input|result)$", word))
            g_ptr_array_add(arguments,
                            write_buffer(&guess, &draft, mv_parameter(function, i), word));
        else
            g_ptr_array_add(arguments, g_strdup(word));
    }

    g_autofree char *call = write_call(&guess, (const char *const *)arguments->pdata);
    g_autofree char *use = write_use(&guess, &draft, call);
    GString *options = g_string_new(NULL);
    g_string_printf(options, "--call-as '%s%s%s'", before->str, use, after->str);
    append_narrowing(options, &guess, &draft);
    return g_string_free(options, FALSE);
}

/* A member, a function and Fortran's name of an argument are the user's own. */
char *mv_prefix_words(const char *statement, MvLanguage language)
{
    g_autofree char *pattern = g_strconcat(
        "(?<![\\w.%]|->|::)(?:(?:input|result|counts|starts)\\b|"
        "(?:(?:input_|result_|send_|receive_)?count|(?:send_|receive_)?type|op|root|comm|rank|size|"
        "ierror)\\b(?!\\s*\\())",
        language == MV_FORTRAN ? "(?!\\s*=[^=][^(]*\\))" : "", NULL);
    g_autoptr(GRegex) word = g_regex_new(
        pattern, G_REGEX_RAW | (language == MV_FORTRAN ? G_REGEX_CASELESS : 0), 0, NULL);

    return g_regex_replace(word, statement, -1, 0, "mpiviz_\\0", 0, NULL);
}
