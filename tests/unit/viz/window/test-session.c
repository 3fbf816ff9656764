/* The session and the selection, with no widgets and no display. */
#include "tests/unit/viz/window/documents.h"
#include "viz/window/state/selection.h"

/* A broadcast on 8 ranks takes 3 steps on a hypercube, and 7 if the root sends to each rank. */
#define SHORT "broadcast ranks=8"
#define LONG "broadcast ranks=8 algorithm=linear"
#define ON_A_RING "allgather ranks=5 algorithm=ring"
#define WITH_HOSTS "broadcast ranks=4 ranks-per-host=2"
enum { SHORT_END = 4, LONG_END = 8 };

typedef struct {
    MvSession *session;
    GPtrArray *notified; /* the names of properties, once for each notification */
} Fixture;

static void on_notify(MvSession *session, GParamSpec *spec, Fixture *f)
{
    g_ptr_array_add(f->notified, (void *)spec->name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The notifications since the last call, in alphabetical order. */
static char *take_notified(Fixture *f)
{
    g_ptr_array_sort(f->notified, compare_names);
    g_ptr_array_add(f->notified, NULL);

    char *names = g_strjoinv(" ", (char **)f->notified->pdata);
    g_ptr_array_set_size(f->notified, 0);
    return names;
}

static void show(Fixture *f, const char *property, const char *words)
{
    g_autoptr(MvDocument) document = document_of(words);

    g_object_set(f->session, property, document, NULL);
}

static void set_up(Fixture *f, const void *first_words)
{
    f->session = mv_session_new();
    f->notified = g_ptr_array_new();
    if (first_words != NULL)
        show(f, "document", first_words);
    g_signal_connect(f->session, "notify", G_CALLBACK(on_notify), f);
}

static void tear_down(Fixture *f, const void *unused)
{
    g_assert_finalize_object(f->session);
    g_ptr_array_unref(f->notified);
}

static void test_empty(Fixture *f, const void *unused)
{
    mv_session_set_step(f->session, 3);
    mv_session_set_playing(f->session, true);
    mv_session_set_view(f->session, MV_VIEW_MATRIX);
    assert_text(take_notified(f), "");
    g_assert_null(mv_session_playback(f->session));
    g_assert_false(mv_session_can_run(f->session));
}

static void test_only_changes_notify(Fixture *f, const void *unused)
{
    static const char *const changes[][2] = {
        {"path", "'a.mpiviz'"}, {"compared-name", "'ring'"},
        {"problem", "'Oh.'"},   {"view", "4"},
        {"step", "2"},          {"playing", "true"},
        {"labels", "2"},        {"hides-future", "true"},
        {"speed", "2.0"},       {"loading", "true"},
        {"running", "true"},    {"exporting", "true"},
        {"outdated", "true"},   {"progress", "0.5"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        const char *name = changes[i][0];
        g_autoptr(GVariant) expected = g_variant_parse(NULL, changes[i][1], NULL, NULL, NULL);
        g_auto(GValue) value = G_VALUE_INIT;
        g_auto(GValue) read = G_VALUE_INIT;

        g_dbus_gvariant_to_gvalue(expected, &value);
        g_object_set_property(G_OBJECT(f->session), name, &value);
        assert_text(take_notified(f), g_str_equal(name, "playing") ? "playing step" : name);
        g_object_set_property(G_OBJECT(f->session), name, &value);
        assert_text(take_notified(f), "");

        g_object_get_property(G_OBJECT(f->session), name, &read);
        g_autoptr(GVariant) actual = g_dbus_gvalue_to_gvariant(&read, g_variant_get_type(expected));
        g_assert_cmpvariant(actual, expected);
    }
}

static void assert_state_is_new(MvSession *session, GParamSpec *spec, int *n_calls)
{
    g_assert_cmpint(mv_session_playback(session)->trace->n_ranks, ==, 5);
    g_assert_null(mv_session_document(session, MV_BESIDE));
    g_assert_null(mv_session_path(session));
    g_assert_cmpint(mv_session_step(session), ==, 0);
    g_assert_cmpint(mv_session_end(session), ==, 5);
    g_assert_cmpint(mv_session_view(session), ==, MV_VIEW_NETWORK);
    g_assert_false(mv_session_is_playing(session));
    ++*n_calls;
}

static void test_every_handler_sees_the_whole_change(Fixture *f, const void *unused)
{
    g_autoptr(MvDocument) ring = document_of(ON_A_RING);
    int n_calls = 0;

    show(f, "compared", LONG);
    g_object_set(f->session, "path", "a.mpiviz", "step", 6, "playing", TRUE, "outdated", TRUE,
                 NULL);
    g_free(take_notified(f));
    g_signal_connect(f->session, "notify", G_CALLBACK(assert_state_is_new), &n_calls);
    mv_session_set_document(f->session, ring);
    assert_text(take_notified(f), "compared document end outdated path playing step view");
    g_assert_cmpint(n_calls, ==, 8);
}

static void test_documents_are_freed(void)
{
    g_autoptr(MvTrace) trace = simulate(SHORT);
    MvSession *session = mv_session_new();

    for (int i = 0; i < 3; i++) {
        g_autoptr(MvDocument) document = mv_document_new(trace, NULL, NULL);
        g_autoptr(MvDocument) compared = mv_document_new(trace, NULL, NULL);

        mv_session_set_document(session, document);
        mv_session_set_compared(session, compared);
        g_assert_cmpint(trace->n_references, ==, 3);
    }
    mv_session_set_playing(session, true);
    g_assert_finalize_object(session);
    g_assert_cmpint(trace->n_references, ==, 1);
    g_assert_null(g_main_context_find_source_by_user_data(NULL, session));
}

static void test_playing(Fixture *f, const void *unused)
{
    gint64 start = g_get_monotonic_time();

    mv_session_set_speed(f->session, 0.01);
    mv_session_set_playing(f->session, true);
    g_assert_cmpint(mv_session_step(f->session), ==, 1);
    mv_session_set_speed(f->session, 1000); /* It applies at once, not after the slow step. */
    while (mv_session_is_playing(f->session))
        g_main_context_iteration(NULL, TRUE);
    g_assert_cmpint(g_get_monotonic_time() - start, <, 60 * G_TIME_SPAN_SECOND);
    g_assert_cmpint(mv_session_step(f->session), ==, SHORT_END);
    assert_text(take_notified(f), "playing playing speed speed step step step step");
}

static void test_views(Fixture *f, const void *unused)
{
    mv_session_set_view(f->session, MV_VIEW_HOSTS);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_TREE);

    show(f, "document", WITH_HOSTS);
    mv_session_set_view(f->session, MV_VIEW_HOSTS);
    show(f, "document", WITH_HOSTS);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_HOSTS);
    show(f, "document", SHORT);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_TREE);

    show(f, "document", ON_A_RING);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_NETWORK);
    show(f, "document", SHORT);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_TREE);

    mv_session_set_view(f->session, MV_VIEW_MATRIX);
    show(f, "document", ON_A_RING);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_MATRIX);
    mv_session_set_view(f->session, MV_VIEW_USUAL);
    g_assert_cmpint(mv_session_view(f->session), ==, MV_VIEW_NETWORK);
}

static void replace_selected_rank(MvSelection **selection)
{
    g_assert_cmpint(mv_selection_rank(*selection), ==, -1);
    g_assert_null(mv_selection_text(*selection));
    mv_selection_pick(*selection, mv_pick_rank(2));
}

/* A handler that runs before the selection's own must not see rank 7 of a trace that has gone. And
 * what it selects must not be cleared afterwards. */
static void test_selection_in_any_order(Fixture *f, const void *unused)
{
    MvSelection *selection = NULL;

    g_signal_connect_swapped(f->session, "notify::document", G_CALLBACK(replace_selected_rank),
                             &selection);
    selection = mv_selection_new(f->session);
    mv_selection_pick(selection, mv_pick_rank(7));
    show(f, "document", ON_A_RING);
    g_assert_cmpint(mv_selection_rank(selection), ==, 2);
    g_assert_finalize_object(selection);
}

/* The same rules as the session's, on plain numbers. A document is an index, or NONE. */
enum { NONE = -1, N_DOCUMENTS = 4 };
static const int ends[N_DOCUMENTS] = {SHORT_END, LONG_END, SHORT_END, 1};

typedef struct {
    int document;
    int compared;
    int step;
    bool playing;
} Model;

static int model_end(Model model)
{
    return MAX(ends[model.document], model.compared != NONE ? ends[model.compared] : 0);
}

/* Does one random thing to the session, and returns the model after the same thing. */
static Model act(MvSession *session, MvDocument **documents, Model before)
{
    Model after = before;
    int index = g_test_rand_int_range(0, N_DOCUMENTS);
    int step = g_test_rand_int_range(-2, LONG_END + 3);

    switch (g_test_rand_int_range(0, 5)) {
    case 0:
        mv_session_set_document(session, documents[index]);
        return index != before.document ? (Model){index, NONE, 0, false} : before;
    case 1:
        after.compared = g_test_rand_bit() ? index : NONE;
        mv_session_set_compared(session, after.compared != NONE ? documents[index] : NULL);
        if (before.step == model_end(before) || before.step > model_end(after))
            after.step = model_end(after);
        after.playing = before.playing && after.compared == before.compared;
        return after;
    case 2:
        mv_session_set_step(session, step);
        return (Model){before.document, before.compared, CLAMP(step, 0, model_end(before)), false};
    case 3:
        mv_session_set_playing(session, false);
        after.playing = false;
        return after;
    default:
        if (before.step == model_end(before))
            return before; /* See test_playing_from_the_end. */
        mv_session_set_playing(session, true);
        after.step += before.playing ? 0 : 1;
        after.playing = after.step < model_end(after);
        return after;
    }
}

static void test_against_a_model(Fixture *f, const void *unused)
{
    MvDocument *documents[N_DOCUMENTS] = {document_of(SHORT), document_of(LONG), document_of(SHORT),
                                          document_of("broadcast ranks=1")};
    Model model = {0, NONE, 0, false};

    mv_session_set_document(f->session, documents[0]);
    mv_session_set_view(f->session, MV_VIEW_MATRIX); /* This view stays for every document. */
    g_free(take_notified(f));
    for (int i = 0; i < 20000; i++) {
        Model old = model;
        model = act(f->session, documents, old);

        g_autofree char *changed = g_strconcat(model.compared != old.compared ? "compared " : "",
                                               model.document != old.document ? "document " : "",
                                               model_end(model) != model_end(old) ? "end " : "",
                                               model.playing != old.playing ? "playing " : "",
                                               model.step != old.step ? "step" : "", NULL);
        assert_text(take_notified(f), g_strchomp(changed));
        g_assert_true(mv_session_document(f->session, MV_MAIN) == documents[model.document]);
        g_assert_cmpint(mv_session_end(f->session), ==, model_end(model));
        g_assert_cmpint(mv_session_step(f->session), ==, model.step);
        g_assert_cmpint(mv_session_own_step(f->session, MV_MAIN), ==,
                        MIN(model.step, ends[model.document]));
        g_assert_cmpint(mv_session_is_playing(f->session), ==, model.playing);
    }
    for (int i = 0; i < N_DOCUMENTS; i++)
        mv_document_unref(documents[i]);
}

/* The step goes to 0 first, so that the picture animates the first step's messages. */
static void test_playing_from_the_end(Fixture *f, const void *unused)
{
    mv_session_set_step(f->session, SHORT_END);
    g_free(take_notified(f));
    mv_session_set_playing(f->session, true);
    assert_text(take_notified(f), "playing step step");
    g_assert_cmpint(mv_session_step(f->session), ==, 1);
}

static void add(const char *path, const char *first_words, void (*test)(Fixture *, const void *))
{
    g_test_add(path, Fixture, first_words, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    add("/session/empty", NULL, test_empty);
    add("/session/only-changes-notify", SHORT, test_only_changes_notify);
    add("/session/whole-change", SHORT, test_every_handler_sees_the_whole_change);
    g_test_add_func("/session/documents-are-freed", test_documents_are_freed);
    add("/session/playing", SHORT, test_playing);
    add("/session/playing-from-the-end", SHORT, test_playing_from_the_end);
    add("/session/views", SHORT, test_views);
    add("/session/selection-in-any-order", SHORT, test_selection_in_any_order);
    add("/session/against-a-model", NULL, test_against_a_model);
    return g_test_run();
}
