/* Merging, on journals written here with known clocks and endings. Rank 0 broadcasts to 1 and 2. */
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "analysis/text/describe-failure.h"
#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "tests/unit/support.h"
#include "traces/import/merge.h"

#define SECOND INT64_C(1000000000)

typedef struct {
    int64_t ahead;    /* of rank 0's clock */
    int64_t fast_ppm; /* its drift */
    int64_t error;    /* of its measured offset */
    bool stops;       /* in its first wait */
    int stop_reason;
    int64_t last_alive;
} Host;

static int64_t reading(const Host *host, int64_t time)
{
    return time + host->ahead + time * host->fast_ppm / 1000000;
}

static void add_clock(MvJournal *journal, const Host *host, int64_t time)
{
    MvClockEvent clock = {reading(host, time), time - reading(host, time) + host->error, 1};

    mv_journal_append(journal, MV_EVENT_CLOCK, &clock, sizeof clock);
}

static void add_mark(MvJournal *journal, MvEventKind kind, int64_t time, uint64_t number)
{
    mv_journal_append(journal, kind, &(MvMarkEvent){time, number}, sizeof(MvMarkEvent));
}

/* Step k is posted at 5 s + k µs, and is done 500 ns later. Returns whether the rank got through.
 */
static bool add_call(MvJournal *journal, const Host *host, int rank, const MvMemory *memory)
{
    MvRange data = mv_range(MV_RESULT, 0, 1);
    uint32_t n_posts = 0;

    add_mark(journal, MV_EVENT_ENTER, reading(host, 5 * SECOND), 0);
    for (int step = 1; step <= 2; step++) {
        int64_t time = 5 * SECOND + step * INT64_C(1000);
        MvPostEvent post = {reading(host, time),
                            (uint32_t)step,
                            rank == 0 ? 3 - step : 0,
                            n_posts,
                            rank == 0,
                            MV_VIA_SEND,
                            MV_ROLE_PLAIN,
                            data};

        if (rank != 0 && rank != 3 - step)
            continue;
        mv_journal_append(journal, MV_EVENT_POST, &post, sizeof post);
        if (host->stops)
            return false;
        mv_journal_add_sample(journal, MV_SAMPLE_MESSAGE, n_posts, memory, &data);
        add_mark(journal, MV_EVENT_DONE, reading(host, time + 500), n_posts++);
    }
    add_mark(journal, MV_EVENT_LEAVE, reading(host, 5 * SECOND + 3000), 0);
    mv_journal_add_sample(journal, MV_SAMPLE_RESULT, 0, memory, &data);
    return true;
}

static size_t write_journal(const char *folder, int rank, const Host *host)
{
    g_autoptr(MvScenario) scenario = scenario_of("broadcast ranks=3");
    MvShape shape = mv_scenario_shape(scenario, rank);
    MvMemory memory = {(char *)&(int64_t){42}, &shape, sizeof(int64_t)};
    MvRange input = mv_shape_buffer(&shape, shape.start_buffer);
    MvScenarioInfo info = mv_scenario_info(scenario);
    MvJournal journal;

    g_assert_true(mv_journal_open(&journal, folder, rank));
    mv_scenario_info_write(&info, mv_journal_write_metadata, &journal);
    mv_journal_write_metadata(&journal, "source", "mpi");
    mv_journal_append(&journal, MV_EVENT_SHAPE, &shape, sizeof shape);
    add_clock(&journal, host, 0);
    mv_journal_add_sample(&journal, MV_SAMPLE_INPUT, 0, &memory, &input);
    if (add_call(&journal, host, rank, &memory)) {
        add_clock(&journal, host, 10 * SECOND);
        mv_journal_append(&journal, MV_EVENT_END, "", 0);
    }
    journal.header->alive_at = reading(host, host->last_alive);
    journal.header->stop_reason = host->stop_reason;

    size_t size = journal.used;
    mv_journal_close(&journal);
    return size;
}

static MvTrace *merge(const Host hosts[3])
{
    g_autofree char *folder = g_mkdtemp(scratch_path("job-XXXXXX"));
    g_autoptr(GError) error = NULL;

    for (int rank = 0; rank < 3; rank++)
        write_journal(folder, rank, &hosts[rank]);

    MvTrace *trace = mv_merge_folder(folder, -1, &error);
    g_assert_no_error(error);
    return trace;
}

static void test_offset_and_drift_are_taken_out(void)
{
    g_autoptr(MvTrace) trace = merge((Host[]){
        {0}, {.ahead = 1000 * SECOND, .fast_ppm = 80}, {.ahead = -2000 * SECOND, .fast_ppm = -50}});

    g_assert_true(trace->complete);
    assert_text(steps_text(trace), "{0→2} {0→1}");
    g_assert_cmpfloat_with_epsilon(mv_trace_message(trace, 0).received, 1500, 3);
    g_assert_cmpfloat_with_epsilon(mv_trace_message(trace, 1).received, 2500, 3);
    g_assert_cmpfloat_with_epsilon(trace->totals.time, 3000, 3);
}

static void test_cause_overrules_clocks(void)
{
    for (int i = 0; i < 50; i++) {
        g_autoptr(MvTrace) trace = merge((Host[]){{0},
                                                  {.error = g_test_rand_int_range(-9000, 9000)},
                                                  {.error = g_test_rand_int_range(-9000, 9000)}});

        for (size_t k = 0; k < trace->messages.length; k++) {
            MvMessage message = mv_trace_message(trace, k);

            g_assert_cmpfloat(message.sent, >=, 0);
            g_assert_cmpfloat(message.received, >=, message.sent);
            g_assert_cmpfloat(mv_trace_rank(trace, message.to)->left, >=, message.received);
            g_assert_cmpfloat(trace->totals.time, >=, message.received);
        }
    }
}

static void test_who_stopped_first(void)
{
    static const struct {
        int reasons[3];
        int seconds[3];
        const char *expected;
    } cases[] = {
        {{SIGTERM, 0, SIGTERM}, {7, 6, 7}, "Rank 1 on ? stopped first, without warning"},
        {{SIGTERM, SIGTERM, 0}, {6, 6, 6}, "No rank on record"},
        {{SIGTERM, MV_STOP_FROZEN, 0}, {9, 6, 9}, "Rank 1 on ? stopped first: it froze"},
        {{0, SIGSEGV, 0}, {6, 6, 6}, "Rank 1 on ? stopped first, by a signal"},
        {{0, 0, 0}, {6, 8, 8}, "Rank 0 on ? stopped first"},
        {{SIGTERM, SIGTERM, SIGTERM}, {8, 8, 6}, "Rank 2 on ? stopped first, by a signal"},
        {{MV_STOP_TIMEOUT, 0, MV_STOP_TIMEOUT},
         {9, 6, 9},
         "time limit, which --timeout sets. Rank 1"},
        {{0, 0, 0}, {6, 6, 6}, "No rank on record stopped before the others. Ranks 0–2 were"},
        {{SIGTERM, SIGTERM, SIGTERM}, {6, 6, 6}, "No rank on record"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Host hosts[3];

        for (int rank = 0; rank < 3; rank++)
            hosts[rank] = (Host){.ahead = 1000 * SECOND * rank,
                                 .stops = true,
                                 .stop_reason = cases[i].reasons[rank],
                                 .last_alive = cases[i].seconds[rank] * SECOND};

        g_autoptr(MvTrace) trace = merge(hosts);
        g_autofree char *failure = mv_describe_failure(trace);
        assert_contains(failure, cases[i].expected);
    }
}

static void test_a_receive_that_no_send_met(void)
{
    Host stopped = {.stops = true, .stop_reason = SIGTERM};
    g_autoptr(MvTrace) trace =
        merge((Host[]){{.stops = true, .stop_reason = SIGSEGV}, stopped, stopped});
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    uint8_t states[3];

    mv_playback_states(playback, (MvMoment){1, MV_PHASE_DONE}, states);
    g_assert_cmpint(states[0], ==, MV_STATE_FAILED);
    g_assert_cmpint(states[1], ==, MV_STATE_WAITING);
    g_assert_cmpint(states[2], ==, MV_STATE_BLOCKED);
    g_assert_cmpuint(trace->totals.n_messages, ==, 1);
    assert_text(mv_narrate_step(playback, 1, MV_LABELS_NUMBERS),
                "Rank 0 sends 42 to rank 2, which is not seen to receive it.");
    assert_text(mv_narrate_step(playback, 2, MV_LABELS_NUMBERS),
                "Rank 1 waits in vain for rank 0.");
    assert_text(mv_narrate_stop(playback, 1, MV_STATE_BLOCKED),
                "Blocked in step 2, waiting for rank 0");
}

static void test_a_journal_cut_anywhere_opens_as_incomplete(void)
{
    g_autofree char *folder = g_mkdtemp(scratch_path("job-XXXXXX"));
    g_autofree char *path = mv_rank_file_path(folder, 2, false);

    write_journal(folder, 0, &(Host){});
    write_journal(folder, 1, &(Host){});
    for (size_t size = write_journal(folder, 2, &(Host){}); size-- > 0;) {
        g_autoptr(GError) error = NULL;

        g_assert_cmpint(truncate(path, (off_t)size), ==, 0);
        g_autoptr(MvTrace) trace = mv_merge_folder(folder, -1, &error);
        g_assert_no_error(error);
        g_assert_false(trace->complete);
        g_assert_cmpuint(trace->totals.n_messages, ==, 2);
        g_assert_cmpint(mv_trace_rank(trace, 2)->fate, !=, MV_FATE_FINISHED);

        g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
        g_autofree char *contents = contents_text(playback, (MvMoment){3, MV_PHASE_DONE});
        g_assert_true(g_str_equal(contents, "42 42 42") || g_str_equal(contents, "42 42 -"));
    }
}

/* Long recordings. Rank 0 sends message i with i bytes, and rank 1's receive has room for i. */

enum { N_PAIRS = 3000 };

static void put(MvJournal *journal, MvNotedKind kind, const void *numbers)
{
    mv_journal_put(journal, kind, journal->position.time + 10, numbers, NULL, 0);
}

static void begin_recording(MvJournal *journal, const char *folder, int rank)
{
    g_assert_true(mv_journal_open_recording(journal, folder, rank, 2, 0));
    mv_journal_write_metadata(journal, "source", "recorded");
    mv_journal_write_metadata(journal, "ranks", "2");
    mv_journal_write_clock(journal, &(MvClockEvent){});
    mv_journal_put(journal, MV_NOTED_COMMUNICATOR, 0, &(MvCommunicatorEvent){.n_local = 2},
                   (uint8_t[]){0, 2, 4}, 3);
}

static void record_transfer(MvJournal *journal, int size, int tag)
{
    const int64_t *latest = journal->position.latest;
    const MvBufferEvent none = {.count = MV_NOT_GIVEN, .peer = MV_NOT_GIVEN, .tag = MV_NOT_GIVEN};
    bool sends = journal->header->rank == 0;

    mv_journal_put(journal, MV_NOTED_DATATYPE, 0, &(int64_t){1}, "\0", 2);

    MvBufferEvent buffer = {size, latest[MV_DATATYPE_SERIES], sends, tag};
    put(journal, MV_NOTED_ARGUMENTS,
        &(MvArgumentsEvent){.function = sends ? MV_MPI_Bsend : MV_MPI_Recv,
                            .communicator = 1,
                            .root = MV_NOT_GIVEN,
                            .send = sends ? buffer : none,
                            .receive = sends ? none : buffer});
    put(journal, MV_NOTED_ENTER, &latest[MV_ARGUMENT_SERIES]);
    put(journal, MV_NOTED_POST, (int64_t[]){latest[MV_ARGUMENT_SERIES], !sends});
    put(journal, MV_NOTED_RETURN, &(int64_t){});
    put(journal, sends ? MV_NOTED_DONE : MV_NOTED_RECEIVED, &(MvReceivedEvent){0, size, 0, tag});
}

/* Rank 1 takes two messages in either order. Returns the number of calls outside pauses. */
static uint64_t record_pairs(const char *folder, int rank, guint32 seed, int n_tags, bool pauses)
{
    g_autoptr(GRand) shared = g_rand_new_with_seed(seed);
    MvJournal journal;
    uint64_t n_calls = 0;

    begin_recording(&journal, folder, rank);
    for (int i = 0; i < N_PAIRS; i++) {
        int tags[] = {g_rand_int_range(shared, 0, n_tags), g_rand_int_range(shared, 0, n_tags)};
        int first = rank == 1 && tags[0] != tags[1] && g_test_rand_bit();

        if (pauses && g_test_rand_int_range(0, 60) == 0)
            put(&journal, MV_NOTED_PAUSE, &(int64_t){!journal.position.is_paused});
        for (int k = 0; k < 2; k++)
            record_transfer(&journal, 1 + 2 * i + (k ^ first), tags[k ^ first]);
        n_calls += journal.position.is_paused ? 0 : 2;
    }
    journal.header->stop_reason = MV_STOP_FINALIZED;
    g_assert_cmpint(journal.error, ==, 0);
    mv_journal_close(&journal);
    return n_calls;
}

static void test_long_recordings_match_exactly(void)
{
    for (int attempt = 0; attempt < 18; attempt++) {
        g_autofree char *folder = g_mkdtemp(scratch_path("job-XXXXXX"));
        guint32 seed = (guint32)g_test_rand_int();
        int n_tags = (int[]){1, 5, 100000}[attempt % 3];
        uint64_t n_calls = record_pairs(folder, 0, seed, n_tags, attempt % 2) +
                           record_pairs(folder, 1, seed, n_tags, attempt % 2);
        g_autoptr(MvTrace) trace = mv_merge_folder(folder, -1, NULL);
        const MvRankCalls *calls = &trace->rank_calls;

        g_assert_true(trace->complete);
        g_assert_cmpuint(trace->messages.length, >=, attempt % 2 ? 0 : 400);
        for (size_t i = 0; i < trace->messages.length; i++) {
            MvEnvelope envelope = mv_trace_envelope(trace, i);
            const MvRankCall *receive =
                mv_rank_call_of_event(calls, 1, envelope.sequence[MV_AWAITED]);

            g_assert_cmpint(mv_call_arguments(calls, receive)->receive.count, ==,
                            (gint64)envelope.bytes);
        }
        for (size_t i = 0; i < calls->omitted.length; i++)
            n_calls -= ((const MvOmittedCalls *)calls->omitted.records)[i].n_calls;
        g_assert_cmpuint(calls->calls.length, ==, n_calls);
    }
}

/* The layout, the summary at the end, or anything. */
static size_t choose_byte(size_t size)
{
    int way = g_test_rand_int_range(0, 3);

    if (way == 0)
        return offsetof(MvRecordingHeader, n_layouts) + (size_t)g_test_rand_int_range(0, 104);
    return size - 1 - (size_t)g_test_rand_int_range(0, way == 1 ? 4000 : (gint32)size - 16);
}

static void test_damaged_long_recordings_open(void)
{
    g_autofree char *folder = scratch_path("");
    g_autofree char *path = mv_rank_file_path(folder, 1, false);
    g_autofree char *bytes = NULL;
    gsize size = 0;

    record_pairs(folder, 0, 1, 5, true);
    record_pairs(folder, 1, 1, 5, true);
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (int attempt = 0; attempt < 300; attempt++) {
        g_autoptr(GError) error = NULL;
        size_t at = choose_byte(size);
        char before = bytes[at];

        bytes[at] = (char)g_test_rand_int();
        g_free(write_scratch("rank-1.events", bytes, (gssize)(attempt % 10 == 0 ? at : size)));
        bytes[at] = before;

        g_autoptr(MvTrace) trace = mv_merge_folder(folder, -1, &error);
        g_assert_true((trace != NULL) == (error == NULL));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/merge/offset-and-drift", test_offset_and_drift_are_taken_out);
    g_test_add_func("/merge/cause-overrules-clocks", test_cause_overrules_clocks);
    g_test_add_func("/merge/who-stopped-first", test_who_stopped_first);
    g_test_add_func("/merge/receive-that-no-send-met", test_a_receive_that_no_send_met);
    g_test_add_func("/merge/journal-cut-anywhere", test_a_journal_cut_anywhere_opens_as_incomplete);
    g_test_add_func("/merge/long-recordings", test_long_recordings_match_exactly);
    g_test_add_func("/merge/damaged-long-recordings", test_damaged_long_recordings_open);
    return g_test_run();
}
