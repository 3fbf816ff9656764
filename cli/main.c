/* mpiviz: runs a subcommand, or becomes the window. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "base/programs.h"
#include "base/safe-write.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "config.h"
#include "viz/teaching/view-request.h"

static const struct {
    const char *name;
    bool (*run)(char **argv, GError **error);
    const char *arguments;
    const char *purpose;
} commands[] = {
    {"list", mv_command_list, "", N_("list the algorithms, lessons and examples")},
    {"simulate", mv_command_simulate, "COLLECTIVE", N_("simulate a collective")},
    {"run", mv_command_run, "COLLECTIVE", N_("run it on real MPI processes")},
    {"record", mv_command_record, "-o FILE -- JOB", N_("record any MPI program")},
    {"show", mv_command_show, "FILE", N_("print the steps of a trace")},
    {"profile", mv_command_profile, "FILE", N_("say where a program's time went")},
    {"explain", mv_command_explain, "FILE", N_("say what ran, and why it was slow or stuck")},
    {"check", mv_command_check, "COLLECTIVE FILE", N_("grade your own implementation, or a class")},
    {"compare", mv_command_compare, "COLLECTIVE", N_("rank its algorithms, or compare traces")},
    {"export", mv_command_export, "FILE -o OUT", N_("make pictures, slides, worksheets or tables")},
};

static void print_help(void)
{
    printf("%s\n\n", _("See how MPI collectives work, simulated or measured."));
    printf("  mpiviz %-24s %s\n", "[COLLECTIVE | FILE]", _("open the window"));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  mpiviz %s %-*s %s\n", commands[i].name, 23 - (int)strlen(commands[i].name),
               commands[i].arguments, _(commands[i].purpose));
    printf("\n%s\n", _("Examples:"));
    puts("  mpiviz scatter -n 16 --view memory\n"
         "  mpiviz simulate reduce -n 4 --op concat --values a,b,c,d\n"
         "  mpiviz run allreduce -n 8 -o a.mpiviz && mpiviz a.mpiviz\n"
         "  mpiviz record -o app.mpiviz -- mpirun -n 8 ./app\n");
    puts(_("“mpiviz COMMAND --help” lists a command's options, and “mpiviz scatter --help” the "
           "window's."));
}

/* Mistakes are caught here, where there may be no window to catch them. */
static bool open_window(char **argv, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {"--version"};
    g_autoptr(MvViewRequest) view_request =
        mv_view_request_parse_for_window(argv, NULL, true, error);

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i + 1] = commands[i].name;

    const char *meant = view_request == NULL && mv_view_request_is_unknown(argv[1])
                            ? mv_name_suggest(argv[1], names, G_N_ELEMENTS(names))
                            : NULL;
    if (meant != NULL) {
        g_clear_error(error);
        return mv_fail(error, MV_ERROR_INPUT,
                       _("“%s” is neither a command, a collective nor a file; did you mean %s?"),
                       argv[1], meant);
    }
    return view_request != NULL &&
           mv_program_become("mpiviz-window", argv + 1,
                             _("This MPIViz came without its window; use “mpiviz show”, install "
                               "the package mpiviz-gui, or build it again with libadwaita."),
                             error);
}

static bool dispatch(char **argv, GError **error)
{
    const char *first = mv_or_empty(argv[1]);

    if (strcmp(first, "help") == 0 && argv[2] != NULL)
        return dispatch((char *[]){argv[0], argv[2], "--help", NULL}, error);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_ascii_strcasecmp(first, commands[i].name) == 0)
            return commands[i].run(argv + 1, error);
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_help();
    else if (strcmp(first, "--version") == 0)
        puts("mpiviz " MV_VERSION);
    else
        return open_window(argv, error);
    return true;
}

/* The options may be what failed, so they are not asked. */
static bool asks_for_json(char **argv)
{
    for (; *argv != NULL && strcmp(*argv, "--") != 0; argv++)
        if (g_ascii_strcasecmp(*argv, "--json") == 0)
            return true;
    return false;
}

static void print_as_json(const GError *error)
{
    g_autofree char *message = mv_clean_text(error->message, -1);
    MvJson json = mv_json_begin();

    mv_json_open(&json, NULL, '{');
    mv_json_string(&json, "error", message);
    mv_json_close(&json, '}');
    mv_json_end(&json);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    mv_program_init(argv[0]);
    g_set_prgname("mpiviz");
    signal(SIGXFSZ, SIG_IGN); /* A quota on file size is then an error like a full disk. */

    bool wants_json = asks_for_json(argv);
    bool succeeded = dispatch(argv, &error);
    if (!succeeded && wants_json && !mv_json_has_begun())
        print_as_json(error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && succeeded)
        succeeded = mv_fail_to_write(&error, _("the output"), errno);
    if (succeeded)
        return 0;
    fprintf(stderr, "mpiviz: %s\n", error->message);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return MV_ERROR_FAILED;
    return error->domain == MV_ERROR ? error->code : MV_ERROR_INPUT;
}
