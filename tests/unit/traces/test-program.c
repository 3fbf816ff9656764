/* Whole programs: matching, steps and clocks, on made-up and on random ranks. */
#include <string.h>
#include <unistd.h>

#include "analysis/call-groups.h"
#include "analysis/text/describe-failure.h"
#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "tests/unit/support.h"
#include "traces/files/trace-file.h"
#include "traces/import/builder.h"
#include "traces/model/call-view.h"

enum { MAX_RANKS = 9 };

static MvTrace *begin(MvBuilder *builder, int n_ranks)
{
    MvTrace *trace = mv_trace_new();

    mv_trace_edit_metadata(trace)->source = MV_SOURCE_RECORDED;
    mv_trace_edit_metadata(trace)->n_ranks = n_ranks;
    g_assert_true(mv_builder_init(builder, trace, NULL));
    mv_builder_add_communicator(builder, (int32_t[MAX_RANKS]){0, 1, 2, 3, 4, 5, 6, 7, 8},
                                (uint32_t)n_ranks, (uint32_t)n_ranks, "MPI_COMM_WORLD");
    return trace;
}

/* A word is a letter, a peer and perhaps a tag: s and r send and receive, S and R only post, w
 * waits for all that are open, and b is a barrier. Ranks are separated by "|". */
static MvTrace *program_of(const char *text)
{
    g_auto(GStrv) ranks = g_strsplit(text, "|", -1);
    g_auto(MvBuilder) builder = {};
    MvTrace *trace = begin(&builder, (int)g_strv_length(ranks));

    for (int rank = 0; ranks[rank] != NULL; rank++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(ranks[rank]), " ", -1);
        uint32_t first = (uint32_t)builder.sides.length + 1;

        mv_builder_begin_rank(&builder, rank);
        for (int time = 0; words[time] != NULL; time++) {
            const char *word = words[time];

            if (*word == 'b')
                mv_builder_leave(
                    &builder,
                    mv_builder_enter(&builder,
                                     (MvOpenParticipant){.participant = {.function = MV_MPI_Barrier,
                                                                         .root = -1,
                                                                         .entered = time}}),
                    time);
            else if (*word != 'w')
                mv_builder_post(&builder,
                                (MvSide){.posted = time,
                                         .peer = word[1] - '0',
                                         .tag = word[2],
                                         .kind = g_ascii_tolower(*word) == 's' ? MV_SIDE_SEND
                                                                               : MV_SIDE_RECEIVE});
            for (uint32_t side = *word == 'w' ? first : (uint32_t)builder.sides.length;
                 strchr("srw", *word) != NULL && side <= builder.sides.length; side++)
                mv_builder_complete(&builder, side, time);
        }
    }
    g_assert_true(mv_builder_finish(&builder, NULL));
    return trace;
}

static void test_steps(void)
{
    static const char *const cases[][2] = {
        {"s2 s1 | r0 | r0 s3 | r2", "{0→2} {0→1, 2→3}"},
        {"S1 S2 w | r0 | r0", "{0→1, 0→2}"},
        {"r1 r2 | s0 | s0", "{1→0} {2→0}"},
        {"s1 r2 s1 r2 | s2 r0 s2 r0 | s0 r1 s0 r1", "{0→1, 1→2, 2→0} {0→1, 1→2, 2→0}"},
        {"s1 r3 | r0 s2 | s3 r1 | r2 s0", "{0→1, 2→3} {1→2, 3→0}"},
        {"s1a s1b | r0b r0a", "{0→1} {0→1}"},
        {"s1 b | r0 b | b s3 | b r2", "{0→1} {2→3}"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MvTrace) trace = program_of(cases[i][0]);

        assert_text(steps_text(trace), cases[i][1]);
        g_assert_true(trace->complete);
    }

    g_autoptr(MvTrace) impossible = program_of("r1 s1 | r0 s0");
    g_assert_cmpuint(impossible->totals.n_messages, ==, 2);
}

static void test_halves_are_named(void)
{
    g_autoptr(MvTrace) trace = program_of("s1 s2a | r0 r2 R0 | b");
    g_autofree char *failure = mv_describe_failure(trace);

    g_assert_false(trace->complete);
    g_assert_cmpuint(trace->totals.n_messages, ==, 3);
    assert_contains(failure, "1 message was sent, and its receive is missing");
    assert_contains(failure, "1 message was received, and its send is missing");
    assert_contains(failure, "1 receive was posted");
    assert_contains(failure, "1 collective call was not finished");
}

static void test_repeats_fold(void)
{
    g_autoptr(MvTrace) trace = program_of("b s1 b s1 b s1 s1 | b r0 b r0 b r0 r0");
    g_autoptr(GArray) groups = mv_group_calls(trace);
    g_autoptr(MvTrace) last = mv_call_view(trace, 5);

    g_assert_cmpuint(groups->len, ==, 3);
    for (guint i = 0; i < 3; i++)
        g_assert_cmpuint(g_array_index(groups, MvCallGroup, i).calls->len, ==, 3 - i);
    assert_text(steps_text(last), "{0→1} {0→1}");
    assert_text(mv_describe_call(last), "Call 6: Point-to-point on 2 ranks");
}

/* A real order of events, seen through clocks that are far apart. A message's size is its number.
 */
static MvTrace *random_program(int n_messages)
{
    int n_ranks = g_test_rand_int_range(1, MAX_RANKS + 1);
    guint32 seed = (guint32)g_test_rand_int();
    g_auto(MvBuilder) builder = {};
    MvTrace *trace = begin(&builder, n_ranks);

    for (int rank = 0; rank < n_ranks; rank++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        double offset = g_test_rand_int_range(0, 1000000);

        mv_builder_begin_rank(&builder, rank);
        for (int i = 0; i < n_messages; i++) {
            int from = g_rand_int_range(rand, 0, n_ranks);
            int to = g_rand_int_range(rand, 0, n_ranks);
            MvSide side = {.posted = offset + 10 * i, .tag = g_rand_int_range(rand, 0, 3)};
            MvParticipant barrier = {
                .function = MV_MPI_Barrier, .root = -1, .entered = side.posted + 5};

            for (int receives = 0; receives < 2; receives++) {
                side.kind = receives ? MV_SIDE_RECEIVE : MV_SIDE_SEND;
                side.peer = side.kind == MV_SIDE_SEND ? to : from;
                side.bytes = side.kind == MV_SIDE_SEND ? (uint64_t)i : 0;
                if (rank == (side.kind == MV_SIDE_SEND ? from : to))
                    mv_builder_complete(&builder, mv_builder_post(&builder, side), side.posted + 1);
                side.posted += 2;
            }
            if (g_rand_int_range(rand, 0, 20) == 0)
                mv_builder_leave(
                    &builder,
                    mv_builder_enter(&builder, (MvOpenParticipant){.participant = barrier}),
                    barrier.entered + 1);
        }
    }
    g_assert_true(mv_builder_finish(&builder, NULL));
    return trace;
}

static void assert_causal(const MvTrace *trace)
{
    for (size_t i = 0; i < trace->messages.length; i++) {
        MvMessage cause = mv_trace_message(trace, i);

        g_assert_cmpfloat(cause.sent, <=, cause.received);
        for (size_t k = 0; k < trace->messages.length; k++)
            if (mv_trace_message(trace, k).from == cause.to &&
                mv_trace_envelope(trace, k).bytes > mv_trace_envelope(trace, i).bytes)
                g_assert_cmpuint(mv_trace_message(trace, k).step, >, cause.step);
    }
}

static void tell_whole_story(MvTrace *trace)
{
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);

    g_free(mv_narrate_opening(trace));
    for (int step = 1; step <= mv_playback_end(playback); step++)
        g_free(mv_narrate_step(playback, step, MV_LABELS_USUAL));
}

static void test_random_programs(void)
{
    g_autofree char *path = scratch_path("program.mpiviz");

    for (int attempt = 0; attempt < 60; attempt++) {
        int n_messages = g_test_rand_int_range(0, 120);
        g_autoptr(MvTrace) made = random_program(n_messages);
        g_autoptr(MvTrace) trace =
            mv_trace_save(made, path, NULL) ? mv_trace_load(path, NULL) : NULL;
        uint64_t in_calls = 0;

        g_assert_nonnull(trace);
        g_assert_true(trace->complete);
        g_assert_cmpuint(trace->totals.n_messages, ==, (guint)n_messages);
        assert_causal(trace);
        for (uint32_t i = 0; i < mv_trace_n_calls(trace); i++) {
            g_autoptr(MvTrace) call = mv_call_view(trace, i);

            assert_causal(call);
            tell_whole_story(call);
            in_calls += call->totals.n_bytes;
        }
        g_assert_cmpuint(in_calls, ==, (guint)(n_messages * (n_messages - 1) / 2));
    }
}

static char *data_path(const char *name)
{
    return g_test_build_filename(G_TEST_DIST, "data", name, NULL);
}

static void test_version_2_opens(void)
{
    g_autofree char *file_path = data_path("v2-recorded.mpiviz");
    g_autofree char *folder_path = data_path("v2-killed");
    g_autoptr(MvTrace) file = mv_trace_load(file_path, NULL);
    g_autoptr(MvTrace) folder = mv_trace_load(folder_path, NULL);
    g_autoptr(MvTrace) allreduce = mv_call_view(file, 0);
    g_autoptr(MvPlayback) playback = mv_playback_new(allreduce, NULL, NULL);

    g_assert_cmpuint(mv_trace_n_calls(file), ==, 14);
    g_assert_cmpstr(mv_function_name(file->summaries[13].function), ==, "MPI_Reduce");
    assert_text(steps_text(allreduce), "{0→1, 1→0}");
    assert_text(contents_text(playback, (MvMoment){2, MV_PHASE_DONE}), "3 3");
    g_assert_false(folder->complete);
    g_assert_cmpuint(folder->totals.n_messages, ==, 5);
}

/* Rank 0 was polling when the job was killed. Rank 1 had polled three times. */
static void test_version_3_opens(void)
{
    g_autofree char *path = data_path("v3-killed");
    g_autoptr(MvTrace) trace = mv_trace_load(path, NULL);
    const MvRankCalls *calls = &trace->rank_calls;
    const MvRankCall *probe = mv_rank_call(calls, 0, 4);

    g_assert_false(trace->complete);
    g_assert_cmpuint(trace->totals.n_messages, ==, 2);
    g_assert_cmpuint(mv_n_rank_calls(calls, 0), ==, 6);
    g_assert_cmpuint(mv_call_arguments(calls, probe)->function, ==, MV_MPI_Iprobe);
    g_assert_cmpint(mv_call_arguments(calls, probe)->receive.tag, ==, 8);
    g_assert_true(isnan(probe->left) && probe->n_calls > 1000);
    g_assert_cmpuint(mv_rank_call(calls, 1, 5)->n_calls, ==, 3);
    for (size_t i = 0; i < trace->messages.length; i++) {
        MvEnvelope envelope = mv_trace_envelope(trace, i);

        g_assert_true(((envelope.flags & MV_TESTED) != 0) == (envelope.tag == 7));
    }
}

static bool is_among(const MvTrace *whole, const MvTrace *part, size_t index)
{
    MvMessage message = mv_trace_message(part, index);

    for (size_t i = 0; i < whole->messages.length; i++)
        if (mv_trace_message(whole, i).from == message.from &&
            mv_trace_message(whole, i).to == message.to &&
            mv_trace_envelope(whole, i).tag == mv_trace_envelope(part, index).tag &&
            mv_trace_envelope(whole, i).bytes == mv_trace_envelope(part, index).bytes)
            return true;
    return false;
}

/* Returns the path of the last rank's file. */
static char *copy_job(const char *job, int n_ranks, gsize *size)
{
    char *copy = NULL;

    for (int rank = 0; rank < n_ranks; rank++) {
        g_autofree char *name = g_strdup_printf("rank-%d.events", rank);
        g_autofree char *bytes = NULL;

        g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, job, name, NULL), &bytes,
                                          size, NULL));
        g_free(copy);
        copy = write_scratch(name, bytes, (gssize)*size);
    }
    return copy;
}

/* Whatever is left of one rank's file, the others' events are shown, and nothing is made up. */
static void check_every_cut(const char *job, int n_ranks, bool is_complete, guint n_messages)
{
    gsize size = 0;
    g_autofree char *path = copy_job(job, n_ranks, &size);
    g_autofree char *folder = scratch_path("");
    g_autoptr(MvTrace) whole = mv_trace_load(folder, NULL);

    g_assert_true(whole->complete == is_complete);
    while (size-- > 0) {
        g_assert_cmpint(truncate(path, (off_t)size), ==, 0);

        g_autoptr(MvTrace) trace = mv_trace_load(folder, NULL);
        g_assert_nonnull(trace);
        g_assert_false(trace->complete);
        g_assert_cmpuint(trace->totals.n_messages, >, 0);
        if (n_ranks == 2) /* The other rank saw every message. */
            g_assert_cmpuint(trace->totals.n_messages, ==, n_messages);
        for (size_t i = 0; i < trace->messages.length; i++) {
            MvMessage message = mv_trace_message(trace, i);

            g_assert_true(!mv_message_exists(&message) || is_among(whole, trace, i));
        }
        if (size % 8 == 0 && size < 2000)
            tell_whole_story(trace);
    }
}

static void test_cut_journals(void)
{
    check_every_cut("data/v2-killed", 2, false, 5);
    check_every_cut("data/v3-killed", 2, false, 2);
    check_every_cut("fuzz/jobs/record-late", 3, true, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/program/steps", test_steps);
    g_test_add_func("/program/halves-are-named", test_halves_are_named);
    g_test_add_func("/program/repeats-fold", test_repeats_fold);
    g_test_add_func("/program/random", test_random_programs);
    g_test_add_func("/program/version-2-opens", test_version_2_opens);
    g_test_add_func("/program/version-3-opens", test_version_3_opens);
    g_test_add_func("/program/cut-journals", test_cut_journals);
    return g_test_run();
}
