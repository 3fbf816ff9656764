/* What the preloaded library hands to the recorder. It knows no MPI type, so each argument of a
 * call is a machine word. That lets one piece of code record MPI_Send, MPI_Isend and MPI_Send_c. */
#pragma once

#include <stdint.h>

#include "traces/format/functions.h"

#define MV_EXPORT __attribute__((visibility("default")))

enum { MV_MAX_WORDS = 13 };

typedef void (*MvAnyFunction)(void);

/* One name under which a program can call a function. */
typedef struct {
    const char *name; /* "MPI_Send_c" */
    MvFunction function;
    MvFunctionManner manner;
    int n_words;
    bool is_large;         /* Its counts are MPI_Count, and not int. */
    MvAnyFunction next;    /* what the program would have reached without the recorder */
    MvAnyFunction library; /* The same, unless `next` is the checker's referee. */
} MvSymbol;

typedef struct {
    const MvSymbol *symbol;
    const void *return_address;
    intptr_t words[MV_MAX_WORDS];
} MvIntercepted;

/* Records a call, lets it go on, and returns its result. */
typedef int MvHandler(MvIntercepted *call);

typedef struct {
    bool is_inside;     /* of an intercepted call. The calls that it makes are not the program's. */
    bool is_unfinished; /* Its rank call has not returned. */
    int number;         /* from 1, or 0 before its first call */
    int n_loops;        /* of polling, that have not ended */
    int64_t rank_call;  /* its latest */
    const MvIntercepted *call; /* that is being recorded, while the thread is inside */
} MvThread;

/* The preloaded library holds this, since only a library that is loaded at the start is sure to get
 * the fast kind of thread-local storage. */
extern MV_EXPORT thread_local MvThread mpiviz_thread __attribute__((tls_model("initial-exec")));

#define MV_WORDS_1(word) word(0)
#define MV_WORDS_2(word) MV_WORDS_1(word), word(1)
#define MV_WORDS_3(word) MV_WORDS_2(word), word(2)
#define MV_WORDS_4(word) MV_WORDS_3(word), word(3)
#define MV_WORDS_5(word) MV_WORDS_4(word), word(4)
#define MV_WORDS_6(word) MV_WORDS_5(word), word(5)
#define MV_WORDS_7(word) MV_WORDS_6(word), word(6)
#define MV_WORDS_8(word) MV_WORDS_7(word), word(7)
#define MV_WORDS_9(word) MV_WORDS_8(word), word(8)
#define MV_WORDS_10(word) MV_WORDS_9(word), word(9)
#define MV_WORDS_11(word) MV_WORDS_10(word), word(10)
#define MV_WORDS_12(word) MV_WORDS_11(word), word(11)
#define MV_WORDS_13(word) MV_WORDS_12(word), word(12)
#define MV_WORD_TYPE(i) intptr_t
#define MV_WORD_OF_CALL(i) call->words[i]

/* A C function takes no notice of arguments beyond its own. */
static inline int mv_pass_to(MvAnyFunction function, const MvIntercepted *call)
{
    return ((int (*)(MV_WORDS_13(MV_WORD_TYPE)))function)(MV_WORDS_13(MV_WORD_OF_CALL));
}

/* Lets the call go on. */
static inline int mv_pass_on(const MvIntercepted *call)
{
    return mv_pass_to(call->symbol->next, call);
}

static inline int mv_pass_to_library(const MvIntercepted *call)
{
    return mv_pass_to(call->symbol->library, call);
}
