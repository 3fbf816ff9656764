/* libmpiviz-preload.so: the first thing that an MPI call meets.
 *
 * It is loaded into every process of the user's command, so it links no MPI. Once a process calls
 * MPI, this loads the recorder, if that was built for the same MPI.
 *
 * A call is recorded where it first arrives, under MPI_ or under PMPI_, which Fortran uses. It then
 * goes on as it would have without us: MPI_Send goes to a profiling tool, if the program has one.
 * When the tool calls PMPI_Send, that comes through here again, and is not recorded twice. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "config.h"
#include "engine/protocol.h"
#include "engine/record/intercepted.h"
#include "engine/record/unrecorded.h"

typedef struct {
    MvSymbol symbol;
    MvHandler *handler;
    const _Atomic bool *_Atomic is_recorded; /* NULL until the first call */
} Entry;

thread_local MvThread mpiviz_thread;

static void *library;
static void *recorder;
static int (*referee)(const MvIntercepted *call); /* Only mpiviz-checker has one. */

static MvAnyFunction find(void *handle, const char *prefix, const char *name)
{
    char symbol[64];
    union {
        void *object;
        MvAnyFunction function;
    } found;

    snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
    found.object = handle != NULL ? dlsym(handle, symbol) : NULL;
    return found.function;
}

/* Python loads MPI where a search of the global names does not reach. */
static bool find_library(void)
{
    const struct link_map *object = NULL;
    Dl_info place;

    dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, (void *)&object);
    for (; object != NULL && library == NULL; object = object->l_next) {
        void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
        void *symbol = handle != NULL ? dlsym(handle, "PMPI_Comm_rank") : NULL;

        if (symbol != NULL && dladdr(symbol, &place) != 0)
            library = dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }
    return library != NULL;
}

/* Libraries of one name share an interface, as Open MPI 4 and 5 do. */
static void load_recorder(void)
{
    Dl_info own;
    Dl_info other;

    dladdr(&library, &own);
    dladdr(dlsym(library, "PMPI_Comm_rank"), &other);

    char *path = mv_format("%.*s/libmpiviz-record.so",
                           (int)(strrchr(own.dli_fname, '/') - own.dli_fname), own.dli_fname);
    if (dlopen(MV_MPI_LIBRARY, RTLD_LAZY | RTLD_NOLOAD) != library)
        fprintf(stderr,
                MV_SAY_REFUSAL "The program uses %s, and this MPIViz was built for %s; build "
                               "MPIViz with the program's MPI.\n",
                other.dli_fname, MV_MPI_LIBRARY);
    else if ((recorder = dlopen(path, RTLD_LAZY)) == NULL)
        fprintf(stderr, MV_SAY_REFUSAL "The recorder does not load (%s); install MPIViz again.\n",
                dlerror());
    free(path);
}

/* MPI_Finalize runs the program's callbacks, and the calls in those are the program's own. */
static int finalize_in_library(void)
{
    mpiviz_thread.is_inside = false;

    int result = ((int (*)(void))find(library, "", "PMPI_Finalize"))();
    mpiviz_thread.is_inside = true;
    return result;
}

/* A profiling tool takes the names without a P. So do the stubs that a serial program may bring. */
static MvAnyFunction find_next(const MvSymbol *symbol)
{
    MvAnyFunction own = find(library, "", symbol->name);
    MvAnyFunction next = find(RTLD_NEXT, "", symbol->name);

    if (next != NULL && next != own)
        return next;
    if (own == NULL) {
        fprintf(stderr, "%s: the program calls %s, which its MPI library lacks.\n",
                program_invocation_short_name, symbol->name);
        _exit(127);
    }
    return symbol->function == MV_MPI_Finalize ? (MvAnyFunction)finalize_in_library : own;
}

static MvHandler *find_handler(const MvSymbol *symbol)
{
    const char *model = strstr(symbol->name, "MPI_Pcontrol");

    if (model == NULL)
        model = mv_functions[mv_functions[symbol->function].model].name;
    return (MvHandler *)find(recorder, "mv_record_", model != NULL ? model : "unknown");
}

static int pass_to_referee(void)
{
    return referee(mpiviz_thread.call);
}

/* The first call is made by one thread, as it comes before the end of MPI_Init. */
__attribute__((cold)) static void resolve(Entry *entry)
{
    static const _Atomic bool never = false;
    static const _Atomic bool always = true;
    MvFunction model = mv_functions[entry->symbol.function].model;

    if (library == NULL && find_library() && getenv(MV_SETTINGS_VARIABLE) != NULL)
        load_recorder();
    *(void **)&referee = dlsym(RTLD_DEFAULT, "mpiviz_referee");
    entry->symbol.library = find_next(&entry->symbol);
    entry->symbol.next = referee != NULL ? (MvAnyFunction)pass_to_referee : entry->symbol.library;
    entry->handler = find_handler(&entry->symbol);

    /* The recorder stays out of the way unless it is on. So if a program makes a call too early,
     * the library's complaint names that call, and none of ours. */
    if (entry->handler == NULL)
        entry->is_recorded = &never;
    else if (model == MV_MPI_Init || model == MV_MPI_Finalize || model == MV_MPI_Abort)
        entry->is_recorded = &always;
    else
        entry->is_recorded = dlsym(recorder, "mv_is_recording");
}

/* An error handler may throw a C++ exception through a call. */
static void restore(const bool *was_inside)
{
    mpiviz_thread.is_inside = *was_inside;
}

__attribute__((noinline)) static int intercept(Entry *entry, MvIntercepted *call)
{
    const bool was_inside __attribute__((cleanup(restore))) = mpiviz_thread.is_inside;

    if (entry->is_recorded == NULL)
        resolve(entry);
    mpiviz_thread.is_inside = true;
    if (was_inside)
        return mv_pass_to_library(call);
    mpiviz_thread.call = call;
    return *entry->is_recorded ? entry->handler(call) : mv_pass_on(call);
}

#define PARAMETER(i) intptr_t word##i
#define ARGUMENT(i) word##i

/* C says "no parameters" in a way of its own. */
#define MV_WORDS_0_PARAMETER void
#define MV_WORDS_0_ARGUMENT 0
#define MV_WORDS_0(word) MV_WORDS_0_##word

#define DEFINE(name, function, manner, n, is_large)                                                \
    MV_EXPORT int name(MV_WORDS_##n(PARAMETER));                                                   \
    int name(MV_WORDS_##n(PARAMETER))                                                              \
    {                                                                                              \
        static Entry entry = {.symbol = {#name, function, manner, n, is_large}};                   \
        MvIntercepted call = {                                                                     \
            &entry.symbol, __builtin_return_address(0), {MV_WORDS_##n(ARGUMENT)}};                 \
                                                                                                   \
        return intercept(&entry, &call);                                                           \
    }

#define DEFINE_BOTH(name, ...) DEFINE(name, __VA_ARGS__) DEFINE(P##name, __VA_ARGS__)
#define PLAIN(name, ...) DEFINE_BOTH(MPI_##name, __VA_ARGS__, false)
#define LARGE(name, ...) PLAIN(name, __VA_ARGS__) DEFINE_BOTH(MPI_##name##_c, __VA_ARGS__, true)
#define EXTENSION(name, ...) DEFINE_BOTH(MPIX_##name, __VA_ARGS__, false)
#define EXTENDED(...) PLAIN(__VA_ARGS__) EXTENSION(__VA_ARGS__)
#define EXTENDED_LARGE(...) LARGE(__VA_ARGS__) EXTENSION(__VA_ARGS__)

#define RECORDED(name, n, role, manner, model, symbols) symbols(name, MV_MPI_##name, manner, n)
#define UNRECORDED(name, n) EXTENSION(name, MV_NO_FUNCTION, MV_RETURNS, n)

MV_FUNCTIONS(RECORDED)
MV_UNRECORDED_FUNCTIONS(UNRECORDED)

/* It is no rank call. A tool may take further arguments, such as the name of a region. */
PLAIN(Pcontrol, MV_NO_FUNCTION, MV_RETURNS, 6)
