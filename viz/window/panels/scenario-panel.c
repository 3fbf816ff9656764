#include "viz/window/panels/scenario-panel.h"

#include <string.h>

#include "algorithms/catalogue.h"
#include "algorithms/showcase.h"
#include "base/text.h"
#include "engine/simulate/simulator.h"
#include "traces/model/calls.h"
#include "traces/model/traced-call.h"
#include "traces/playback/contents.h"
#include "viz/window/panels/algorithm-chooser.h"
#include "viz/window/panels/chooser.h"

enum { MAX_SUGGESTED_ROOTS = 64, PLACEHOLDER_VALUES = 8, PLACEHOLDER_LENGTH = 15 };

/* While their boxes are empty, these follow the algorithm and the number of ranks. */
static const MvChoice suggested_choices[] = {MV_CHOICE_COUNT, MV_CHOICE_SEGMENT,
                                             MV_CHOICE_RANKS_PER_HOST, MV_CHOICE_HOSTS_PER_SWITCH};

struct _MvScenarioPanel {
    GtkBox parent_instance;
    /* Their IDs in the template are the choices' keys. The algorithm's is NULL. */
    MvChooser *choosers[MV_N_CHOICES];
    MvAlgorithmChooser *algorithm_chooser;
    MvChoiceSet shown;
    GtkMenuButton *format_button;
    GtkWidget *tuning_row;
    GtkWidget *simulate_button;
    MvSession *session;
    MvLoader *loader;
    bool has_suggested_machine; /* The panel chose the hosts and switches, not the user. */
};

G_DEFINE_FINAL_TYPE(MvScenarioPanel, mv_scenario_panel, GTK_TYPE_BOX)

static const char *get(MvScenarioPanel *self, MvChoice choice)
{
    return choice == MV_CHOICE_ALGORITHM ? mv_algorithm_chooser_get(self->algorithm_chooser)->name
                                         : mv_chooser_get(self->choosers[choice]);
}

static void set(MvScenarioPanel *self, MvChoice choice, const char *value)
{
    mv_chooser_set(self->choosers[choice], value);
}

static void set_items(MvScenarioPanel *self, MvChoice choice, const char *const *names, int n_names)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (int i = 0; i < n_names; i++)
        g_strv_builder_add(builder, names[i]);

    g_auto(GStrv) values = g_strv_builder_end(builder);
    mv_chooser_set_items(self->choosers[choice], (const char *const *)values, NULL);
}

static void list_fixed_choices(MvScenarioPanel *self)
{
    static const char *const sizes[] = {"1",  "2",   "4",    "8",    "16",    "32",
                                        "64", "256", "1024", "4096", "65536", "1048576"};
    const char *names[MV_N_COLLECTIVES + 1] = {NULL};
    const char *titles[MV_N_COLLECTIVES + 1] = {NULL};

    for (int i = 0; i < MV_N_COLLECTIVES; i++) {
        names[i] = mv_collectives[i].name;
        titles[i] = _(mv_collectives[i].title);
    }
    mv_chooser_set_items(self->choosers[MV_CHOICE_COLLECTIVE], names, titles);
    set_items(self, MV_CHOICE_RANKS, sizes, G_N_ELEMENTS(sizes));
    set_items(self, MV_CHOICE_OP, mv_op_names, MV_N_OPS);
    set_items(self, MV_CHOICE_TYPE, mv_type_names, MV_N_TYPES);
    set_items(self, MV_CHOICE_MODEL, mv_model_names, MV_N_MODELS);
    set_items(self, MV_CHOICE_TOPOLOGY, mv_topology_names, MV_N_TOPOLOGIES);
}

/* Like a drop-down, this takes the first name in place of one that it does not know. */
static int index_of(const char *name, const char *const *names, int n_names)
{
    for (int i = 0; i < n_names; i++)
        if (g_strcmp0(names[i], name) == 0)
            return i;
    return 0;
}

static MvCollectiveId chosen_collective(MvScenarioPanel *self)
{
    for (MvCollectiveId id = 0; id < MV_N_COLLECTIVES; id++)
        if (g_strcmp0(mv_collectives[id].name, get(self, MV_CHOICE_COLLECTIVE)) == 0)
            return id;
    return MV_BROADCAST;
}

static gint64 chosen_number(MvScenarioPanel *self, MvChoice choice)
{
    return g_ascii_strtoll(get(self, choice), NULL, 10);
}

static const MvAlgorithm *chosen_algorithm(MvScenarioPanel *self)
{
    return mv_algorithm_chooser_get(self->algorithm_chooser);
}

/* Takes the collective's default, if it has no algorithm of this name. */
static void choose_algorithm(MvScenarioPanel *self, const char *name)
{
    MvCollectiveId collective = chosen_collective(self);
    const MvAlgorithm *algorithm = mv_catalogue_choose(collective, name, NULL);

    mv_algorithm_chooser_set(self->algorithm_chooser,
                             algorithm != NULL ? algorithm
                                               : mv_catalogue_choose(collective, NULL, NULL));
}

static void list_roots(MvScenarioPanel *self)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);

    for (int rank = 0; rank < CLAMP(chosen_number(self, MV_CHOICE_RANKS), 1, MAX_SUGGESTED_ROOTS);
         rank++)
        g_ptr_array_add(roots, g_strdup_printf("%d", rank));
    set_items(self, MV_CHOICE_ROOT, (const char *const *)roots->pdata, (int)roots->len);
}

/* What the controls say, with suggestions for what they leave open. */
static MvChoices read_choices(MvScenarioPanel *self)
{
    MvChoices choices = {};

    for (MvChoice i = 0; i < MV_N_CHOICES; i++)
        if (mv_set_has(self->shown, i) && *get(self, i) != '\0')
            choices.text[i] = get(self, i);
    if (choices.text[MV_CHOICE_COUNTS] != NULL)
        choices.text[MV_CHOICE_COUNT] = NULL;
    mv_choose_showcase(&choices);
    return choices;
}

/* A choice's text, or else its default, or else "". */
static const char *text_or_default(MvScenarioPanel *self, const MvChoices *choices, MvChoice choice,
                                   char room[MV_NUMBER_TEXT_SIZE])
{
    if (mv_is_chosen(choices, choice))
        return mv_or_empty(mv_choice_text(choices, choice, room));
    if (choice != MV_CHOICE_COUNT)
        return mv_or_empty(mv_choices[choice].usual);
    mv_format_integer(mv_collectives[chosen_collective(self)].default_count, room);
    return room;
}

static void show_suggestions(MvScenarioPanel *self)
{
    MvChoices choices = read_choices(self);
    char room[MV_NUMBER_TEXT_SIZE];
    g_autofree char *format =
        g_strdup_printf("%.7s × %s",
                        choices.text[MV_CHOICE_COUNTS] != NULL
                            ? "…"
                            : text_or_default(self, &choices, MV_CHOICE_COUNT, room),
                        get(self, MV_CHOICE_TYPE));

    gtk_menu_button_set_label(self->format_button, format);
    for (size_t i = 0; i < G_N_ELEMENTS(suggested_choices); i++)
        mv_chooser_set_placeholder(self->choosers[suggested_choices[i]],
                                   text_or_default(self, &choices, suggested_choices[i], room));
}

/* A choice appears only where it applies. */
static void show_what_applies(MvScenarioPanel *self)
{
    MvModelKind model =
        (MvModelKind)index_of(get(self, MV_CHOICE_MODEL), mv_model_names, MV_N_MODELS);
    MvChoiceSet shown = mv_algorithm_choices(chosen_algorithm(self)) |
                        mv_cost_model_choices(model) | MV_TAKES(MODEL) | MV_TAKES(RANKS_PER_HOST) |
                        MV_TAKES(HOSTS_PER_SWITCH);

    self->shown = shown;
    for (MvChoice i = 0; i < MV_N_CHOICES; i++)
        if (i != MV_CHOICE_ALGORITHM)
            gtk_widget_set_visible(GTK_WIDGET(self->choosers[i]), mv_set_has(shown, i));
    gtk_widget_set_visible(GTK_WIDGET(self->format_button), (shown & MV_TAKES(COUNT)) != 0);
    gtk_widget_set_visible(self->tuning_row,
                           (shown & (MV_TAKES(SHIFT) | MV_TAKES(NEIGHBOURS) | MV_TAKES(SEED) |
                                     MV_TAKES(RADIX) | MV_TAKES(FANOUT) | MV_TAKES(SEGMENT))) != 0);
    show_suggestions(self);
}

/* An algorithm brings its own topology. A switched tree with one host would show nothing, so it
 * brings a small machine, which goes again with it unless the user has changed it. */
static void update_dependent_choices(MvScenarioPanel *self, MvChoice changed)
{
    bool changes_algorithm = changed == MV_CHOICE_COLLECTIVE || changed == MV_CHOICE_ALGORITHM;

    choose_algorithm(self, get(self, MV_CHOICE_ALGORITHM));
    list_roots(self);
    if (changes_algorithm)
        set(self, MV_CHOICE_TOPOLOGY, mv_topology_names[chosen_algorithm(self)->topology]);

    bool wants_machine =
        g_str_equal(get(self, MV_CHOICE_TOPOLOGY), mv_topology_names[MV_SWITCHED_TREE]) &&
        !chosen_algorithm(self)->follows_placement;
    self->has_suggested_machine &=
        changed != MV_CHOICE_RANKS_PER_HOST && changed != MV_CHOICE_HOSTS_PER_SWITCH;
    if ((changes_algorithm || changed == MV_CHOICE_TOPOLOGY) &&
        (self->has_suggested_machine || *get(self, MV_CHOICE_RANKS_PER_HOST) == '\0')) {
        set(self, MV_CHOICE_RANKS_PER_HOST, wants_machine ? "3" : "");
        set(self, MV_CHOICE_HOSTS_PER_SWITCH, wants_machine ? "2" : "");
        self->has_suggested_machine = wants_machine;
    }
    show_what_applies(self);
}

static bool values_read_as(MvScenarioPanel *self, MvType type)
{
    MvValues values = {.element.type = type};
    bool readable = mv_values_parse(&values, get(self, MV_CHOICE_VALUES), NULL);

    mv_values_clear(&values);
    return readable;
}

/* The choice just made wins, and those that it rules out give way. */
static void reconcile(MvScenarioPanel *self, MvChoice changed)
{
    bool reduces = mv_collective_reduces(&mv_collectives[chosen_collective(self)]);
    MvType type = (MvType)index_of(get(self, MV_CHOICE_TYPE), mv_type_names, MV_N_TYPES);
    MvOp op = (MvOp)index_of(get(self, MV_CHOICE_OP), mv_op_names, MV_N_OPS);
    gint64 n_ranks = chosen_number(self, MV_CHOICE_RANKS);

    if (changed != MV_CHOICE_ROOT && n_ranks > 0 && chosen_number(self, MV_CHOICE_ROOT) >= n_ranks)
        set(self, MV_CHOICE_ROOT, "0");
    if (changed == MV_CHOICE_VALUES && type == MV_TYPE_INT64 && !values_read_as(self, type) &&
        values_read_as(self, MV_TYPE_DOUBLE))
        type = MV_TYPE_DOUBLE;
    if (reduces && mv_op_function(op, type) == NULL && changed == MV_CHOICE_OP)
        type = op == MV_OP_CONCAT ? MV_TYPE_STRING : MV_TYPE_INT64;
    else if (reduces && mv_op_function(op, type) == NULL)
        op = type == MV_TYPE_STRING ? MV_OP_CONCAT : MV_OP_SUM;
    set(self, MV_CHOICE_TYPE, mv_type_names[type]);
    set(self, MV_CHOICE_OP, mv_op_names[op]);
}

static void simulate(MvScenarioPanel *self, MvChoice changed)
{
    reconcile(self, changed);
    update_dependent_choices(self, changed);

    /* Values that no longer fit stay in their box, but do not hold up the other choice. */
    MvChoices choices = read_choices(self);
    g_autoptr(GError) misfit = NULL;
    bool kept_values = changed != MV_CHOICE_VALUES && choices.text[MV_CHOICE_VALUES] != NULL;
    g_autoptr(MvScenario) typed = kept_values ? mv_scenario_new(&choices, &misfit) : NULL;
    MvChoices plain = choices;
    plain.text[MV_CHOICE_VALUES] = NULL;
    g_autoptr(MvScenario) fallback =
        kept_values && typed == NULL ? mv_scenario_new(&plain, NULL) : NULL;

    mv_loader_simulate_controls(self->loader, fallback != NULL ? &plain : &choices);
    if (fallback != NULL) {
        g_autofree char *problem = g_strdup_printf(
            _("%s Until then, the picture uses the default values."), misfit->message);

        mv_session_set_problem(self->session, problem);
    }
}

static void on_chosen(MvScenarioPanel *self, MvChooser *chooser)
{
    MvChoice changed = 0;

    while (self->choosers[changed] != chooser)
        changed++;
    simulate(self, changed);
}

static void on_algorithm_chosen(MvScenarioPanel *self)
{
    simulate(self, MV_CHOICE_ALGORITHM);
}

static void show_default_values(MvScenarioPanel *self, const MvTrace *trace)
{
    MvValues defaults = {.element = {MV_TYPE_INT64, sizeof(int64_t)},
                         .first = trace->values.first,
                         .block = trace->values.block,
                         .stride = trace->values.stride};
    int64_t first[PLACEHOLDER_VALUES];
    const MvShape *last = &mv_trace_rank(trace, trace->n_ranks - 1)->shape;
    const MvShape *root = &mv_trace_rank(trace, MAX(trace->root, 0))->shape;
    double n_values = (double)MAX(last->first_value + last->size[last->start_buffer],
                                  root->size[root->start_buffer]);

    defaults.starts = trace->values.starts;
    defaults.n_starts = trace->values.n_starts;
    mv_values_fill(&defaults, 0, PLACEHOLDER_VALUES, first);
    g_autofree char *text =
        mv_elements_text(defaults.element, (const char *)first,
                         (uint32_t)MIN(n_values, PLACEHOLDER_VALUES), PLACEHOLDER_VALUES);
    bool is_cut = n_values > PLACEHOLDER_VALUES;

    /* A longer text would widen the panel. */
    for (char *end; strlen(text) > PLACEHOLDER_LENGTH && (end = strrchr(text, ':')) != NULL;
         is_cut = true)
        *end = '\0';

    g_autofree char *placeholder =
        g_strconcat(g_strdelimit(text, ":", ','), is_cut ? ",…" : "", NULL);
    mv_chooser_set_placeholder(self->choosers[MV_CHOICE_VALUES], placeholder);
}

static void show_choice(MvScenarioPanel *self, const MvChoices *choices, MvChoice choice)
{
    char room[MV_NUMBER_TEXT_SIZE];
    const char *text = mv_choice_text(choices, choice, room);

    /* An algorithm without segments must not rule them out for the next one. */
    set(self, choice,
        text != NULL || choice == MV_CHOICE_SEGMENT ? text : mv_choices[choice].usual);
}

/* If the trace has just what would be suggested, the boxes are emptied. Then a ring's count follows
 * when the user next changes the ranks. */
static void empty_what_is_suggested(MvScenarioPanel *self, const MvChoices *choices)
{
    MvChoices suggested = *choices;
    char rooms[2][MV_NUMBER_TEXT_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(suggested_choices); i++)
        mv_unchoose(&suggested, (MvChoiceSet)1 << suggested_choices[i]);
    mv_choose_showcase(&suggested);
    for (size_t i = 0; i < G_N_ELEMENTS(suggested_choices); i++)
        if (!g_str_equal(text_or_default(self, choices, suggested_choices[i], rooms[0]),
                         text_or_default(self, &suggested, suggested_choices[i], rooms[1])))
            return;
    for (size_t i = 0; i < G_N_ELEMENTS(suggested_choices); i++)
        set(self, suggested_choices[i], "");
}

static void show_choices(MvScenarioPanel *self, const MvChoices *choices)
{
    /* The algorithms and the roots depend on these two. */
    show_choice(self, choices, MV_CHOICE_COLLECTIVE);
    show_choice(self, choices, MV_CHOICE_RANKS);
    choose_algorithm(self, choices->text[MV_CHOICE_ALGORITHM]);
    list_roots(self);
    for (MvChoice i = 0; i < MV_N_CHOICES; i++)
        if (i != MV_CHOICE_ALGORITHM)
            show_choice(self, choices, i);
    empty_what_is_suggested(self, choices);
    self->has_suggested_machine = false;
    show_what_applies(self);
}

static void show_rows(MvScenarioPanel *self, bool visible)
{
    for (GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self)); row != NULL;
         row = gtk_widget_get_next_sibling(row))
        gtk_widget_set_visible(row, visible != (row == self->simulate_button));
}

/* The controls stand ready to simulate a program's call, but only the button for that shows. */
static void show_call(MvScenarioPanel *self, const MvTrace *trace)
{
    MvTracedCall call = trace->whole != NULL ? mv_traced_call(trace, 0) : (MvTracedCall){};
    const MvCollective *collective = call.collective;
    MvChoices choices = {};

    mv_choose_whole(&choices, MV_CHOICE_RANKS, trace->n_ranks);
    if (collective != NULL) {
        choices.text[MV_CHOICE_COLLECTIVE] = collective->name;
        mv_choose_whole(&choices, MV_CHOICE_RANKS, call.comm->n_members);
        mv_choose_whole(&choices, MV_CHOICE_ROOT,
                        MAX(mv_rank_in_communicator(trace, call.comm, call.summary->root), 0));
    }
    show_choices(self, &choices);
    show_rows(self, false);
}

static void on_simulate(MvScenarioPanel *self)
{
    simulate(self, MV_CHOICE_COLLECTIVE);
}

/* If a simulation came from these controls, they are left alone: the user may still be typing. */
static void on_document_changed(MvScenarioPanel *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    MvChoices choices = *mv_trace_choices(trace);

    if (trace->scenario == NULL) {
        show_call(self, trace);
        return;
    }
    show_rows(self, true);
    if (!mv_session_document(self->session, MV_MAIN)->is_from_controls)
        show_choices(self, &choices);
    else
        show_what_applies(self);
    show_default_values(self, trace);
}

static void on_hiding_changed(MvScenarioPanel *self)
{
    mv_algorithm_chooser_hide_hints(self->algorithm_chooser,
                                    mv_session_hides_future(self->session));
}

void mv_scenario_panel_set_session(MvScenarioPanel *self, MvSession *session, MvLoader *loader)
{
    self->session = session;
    self->loader = loader;
    g_signal_connect_object(session, "notify::hides-future", G_CALLBACK(on_hiding_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_document_changed), self,
                            G_CONNECT_SWAPPED);
}

static void mv_scenario_panel_class_init(MvScenarioPanelClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(MV_TYPE_ALGORITHM_CHOOSER);
    g_type_ensure(MV_TYPE_CHOOSER);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/scenario-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, MvScenarioPanel, format_button);
    gtk_widget_class_bind_template_child(widget_class, MvScenarioPanel, tuning_row);
    gtk_widget_class_bind_template_child(widget_class, MvScenarioPanel, simulate_button);
    gtk_widget_class_bind_template_callback(widget_class, on_simulate);
    gtk_widget_class_bind_template_child(widget_class, MvScenarioPanel, algorithm_chooser);
    for (size_t i = 0; i < MV_N_CHOICES; i++)
        if (i != MV_CHOICE_ALGORITHM)
            gtk_widget_class_bind_template_child_full(
                widget_class, mv_choices[i].key, FALSE,
                (gssize)(offsetof(MvScenarioPanel, choosers) + i * sizeof(MvChooser *)));
}

static void mv_scenario_panel_init(MvScenarioPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    list_fixed_choices(self);
    mv_chooser_set_placeholder(self->choosers[MV_CHOICE_NEIGHBOURS], "2");
    mv_chooser_set_placeholder(self->choosers[MV_CHOICE_SEED], _("none: the next ranks"));
    show_choices(self, &(MvChoices){});
    g_signal_connect_object(self->algorithm_chooser, "chosen", G_CALLBACK(on_algorithm_chosen),
                            self, G_CONNECT_SWAPPED);
    for (int i = 0; i < MV_N_CHOICES; i++) {
        if (i == MV_CHOICE_ALGORITHM)
            continue;
        g_signal_connect_object(self->choosers[i], "chosen", G_CALLBACK(on_chosen), self,
                                G_CONNECT_SWAPPED);
        if (i != MV_CHOICE_VALUES && i != MV_CHOICE_COUNTS)
            mv_chooser_expect_number(self->choosers[i]);
    }
}
