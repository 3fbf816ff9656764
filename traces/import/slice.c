#include "traces/import/slice.h"

#include "base/keys.h"
#include "traces/import/builder.h"

typedef struct {
    const MvTimeline *timeline;
    const MvTrace *whole;
    const MvRankCalls *calls;
    MvBuilder builder;
    GHashTable *arguments;     /* from the whole's numbers to the slice's, plus one */
    GHashTable *communicators; /* likewise */
    GHashTable *open;          /* from a post or an entry to its number in the builder */
} Slicer;

static void copy_metadata(MvMetadata *slice, const MvMetadata *whole, int n_ranks)
{
    slice->source = whole->source;
    slice->n_ranks = n_ranks;
    slice->library = mv_metadata_keep(slice, whole->library);
    slice->date = mv_metadata_keep(slice, whole->date);
    slice->shares_cores = whole->shares_cores;
    slice->has_payloads = whole->has_payloads;
    slice->has_threads = whole->has_threads;
    slice->n_lone_probes = whole->n_lone_probes;
    for (int rank = 0; rank < n_ranks; rank++)
        mv_edit_rank_metadata(slice, rank)->host =
            mv_metadata_keep(slice, mv_rank_metadata(whole, rank)->host);
}

static uint32_t copy_communicator(Slicer *slicer, uint32_t index)
{
    uint32_t number =
        GPOINTER_TO_UINT(g_hash_table_lookup(slicer->communicators, GUINT_TO_POINTER(index)));

    if (number == 0) {
        const MvCommunicator *comm = mv_trace_communicator(slicer->whole, index);
        g_autofree char *name =
            g_strdup_printf("communicator %u", g_hash_table_size(slicer->communicators) + 1);

        number =
            1 + mv_builder_add_communicator(&slicer->builder, mv_trace_members(slicer->whole, comm),
                                            comm->n_members, comm->n_in_first_group, name);
        g_hash_table_insert(slicer->communicators, GUINT_TO_POINTER(index),
                            GUINT_TO_POINTER(number));
    }
    return number - 1;
}

static uint32_t copy_text(Slicer *slicer, uint32_t text)
{
    return text != 0 ? mv_builder_intern_text(&slicer->builder, mv_trace_text(slicer->whole, text))
                     : 0;
}

static uint32_t post(Slicer *slicer, const MvEvent *event)
{
    MvMessage message = mv_trace_message(slicer->whole, event->index);
    MvEnvelope envelope = mv_trace_envelope(slicer->whole, event->index);
    bool gives = event->kind == MV_SENT;
    int source = mv_message_has_no_sender(slicer->whole, event->index) ? MV_ANY : message.from;
    uint32_t number = mv_builder_post(
        &slicer->builder,
        (MvSide){.posted = mv_event_time(slicer->whole, event),
                 .bytes = envelope.bytes,
                 .peer = gives ? message.to : source,
                 .tag = envelope.tag,
                 .communicator = copy_communicator(slicer, envelope.communicator),
                 .values = gives ? copy_text(slicer, envelope.values) : 0,
                 .function = gives ? envelope.send_function : envelope.receive_function,
                 .kind = message.via == MV_VIA_SEND ? (gives ? MV_SIDE_SEND : MV_SIDE_RECEIVE)
                                                    : (gives ? MV_SIDE_WRITE : MV_SIDE_READ),
                 .flags = (uint8_t)envelope.flags});

    mv_builder_side(&slicer->builder, number)->waits =
        gives ? envelope.sender_waits : envelope.receiver_waits;
    return number;
}

static uint32_t enter(Slicer *slicer, uint32_t index)
{
    const MvCall *call = mv_trace_call(slicer->whole, slicer->timeline->call_of[index]);
    MvOpenParticipant open = {.participant = mv_trace_participant(slicer->whole, index),
                              .communicator = copy_communicator(slicer, call->communicator)};

    open.participant.sequence[1] = 0;
    open.participant.input = copy_text(slicer, open.participant.input);
    open.participant.result = copy_text(slicer, open.participant.result);
    return mv_builder_enter(&slicer->builder, open);
}

static void copy_event(Slicer *slicer, const MvEvent *event)
{
    void *key =
        mv_pair_key(mv_event_is_participants(event) ? 2 : mv_event_is_senders(event), event->index);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(slicer->open, key));
    double time = mv_event_time(slicer->whole, event);

    if (event->kind == MV_ENTERED)
        g_hash_table_insert(slicer->open, key, GUINT_TO_POINTER(enter(slicer, event->index)));
    else if (mv_event_is_post(event))
        g_hash_table_insert(slicer->open, key, GUINT_TO_POINTER(post(slicer, event)));
    else if (number != 0)
        (event->kind == MV_LEFT ? mv_builder_leave : mv_builder_complete)(&slicer->builder, number,
                                                                          time);
}

static uint32_t copy_datatype(Slicer *slicer, uint32_t index)
{
    MvDatatype type = *mv_datatype(slicer->calls, index);

    type.name = copy_text(slicer, type.name);
    type.signature = copy_text(slicer, type.signature);
    return index != 0 ? mv_builder_intern_datatype(&slicer->builder, &type) : 0;
}

static uint32_t copy_site(Slicer *slicer, uint32_t index)
{
    MvSite site = *mv_site(slicer->calls, index);

    site.function = copy_text(slicer, site.function);
    site.file = copy_text(slicer, site.file);
    site.module = copy_text(slicer, site.module);
    return index != 0 ? mv_builder_intern_site(&slicer->builder, &site) : 0;
}

/* Only collectives have lists, and a check ends at those, so they are left out. */
static void copy_buffer(Slicer *slicer, MvBufferArguments *buffer)
{
    buffer->datatype = copy_datatype(slicer, buffer->datatype);
    buffer->counts = buffer->datatypes = 0;
}

static uint32_t copy_arguments(Slicer *slicer, const MvRankCall *call)
{
    void *key = GUINT_TO_POINTER(call->arguments);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(slicer->arguments, key));

    if (number == 0) {
        MvCallArguments arguments = *mv_call_arguments(slicer->calls, call);

        arguments.site = copy_site(slicer, arguments.site);
        arguments.op = copy_text(slicer, arguments.op);
        if (arguments.communicator != MV_NO_COMMUNICATOR)
            arguments.communicator = copy_communicator(slicer, arguments.communicator);
        copy_buffer(slicer, &arguments.send);
        copy_buffer(slicer, &arguments.receive);
        number = 1 + mv_builder_intern_arguments(&slicer->builder, &arguments);
        g_hash_table_insert(slicer->arguments, key, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

static void copy_calls(Slicer *slicer, int rank, MvSlicePart part)
{
    for (uint32_t i = part.first_call; i < part.end_call; i++) {
        MvRankCall call = *mv_rank_call(slicer->calls, rank, i);

        call.arguments = copy_arguments(slicer, &call);
        call.left = part.is_inside && i + 1 == part.end_call ? (double)NAN : call.left;
        *mv_builder_rank_call(&slicer->builder,
                              mv_builder_enter_rank_call(&slicer->builder, 0, 0)) = call;
    }
}

static void copy_overlaps(Slicer *slicer, int rank, MvSlicePart part)
{
    const MvOverlap *all = slicer->calls->overlaps.records;

    for (size_t i = 0; i < slicer->calls->overlaps.length; i++)
        if (all[i].rank == rank && all[i].earlier_call >= part.first_call &&
            all[i].call < part.end_call)
            *(MvOverlap *)mv_table_extend(&slicer->builder.trace->rank_calls.overlaps, 1,
                                          sizeof *all) = (MvOverlap){
                rank, all[i].call - part.first_call, all[i].earlier_call - part.first_call};
}

static size_t call_of(const Slicer *slicer, const MvEvent *event)
{
    const MvRankCall *call = mv_rank_call_of_event(slicer->calls, event->rank, event->sequence);

    return call != NULL ? (size_t)(call - mv_rank_call(slicer->calls, event->rank, 0)) : 0;
}

static void copy_events(Slicer *slicer, int rank, MvSlicePart part)
{
    const MvEvent *event = slicer->timeline->events + slicer->timeline->first[rank];
    const MvEvent *end = slicer->timeline->events + slicer->timeline->first[rank + 1];

    for (const MvEvent *high = end; event < high;) {
        const MvEvent *middle = event + (high - event) / 2;

        if (call_of(slicer, middle) < part.first_call)
            event = middle + 1;
        else
            high = middle;
    }
    for (; event < end && call_of(slicer, event) < part.end_call; event++) {
        slicer->builder.rank_call =
            (uint32_t)MAX(call_of(slicer, event) + 1, part.first_call) - part.first_call;
        copy_event(slicer, event);
    }
}

MvTrace *mv_slice_timeline(const MvTimeline *timeline, int n_ranks, const MvSlicePart *parts,
                           void (*fill)(MvMetadata *metadata, const void *data), const void *data,
                           GError **error)
{
    g_autoptr(MvTrace) slice = mv_trace_new();
    g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) communicators = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    Slicer slicer = {.timeline = timeline,
                     .whole = timeline->trace,
                     .calls = mv_trace_rank_calls(timeline->trace, NULL),
                     .arguments = arguments,
                     .communicators = communicators,
                     .open = open};

    copy_metadata(mv_trace_edit_metadata(slice), timeline->trace->metadata, n_ranks);
    fill(mv_trace_edit_metadata(slice), data);

    bool is_made = mv_builder_init(&slicer.builder, slice, error);
    for (int rank = 0; is_made && rank < n_ranks; rank++) {
        MvSlicePart part = parts[rank];

        part.end_call = (uint32_t)MIN(part.end_call, mv_n_rank_calls(slicer.calls, rank));
        mv_builder_begin_rank(&slicer.builder, rank);
        copy_calls(&slicer, rank, part);
        copy_overlaps(&slicer, rank, part);
        copy_events(&slicer, rank, part);
        ((MvRank *)mv_table_edit(&slice->ranks))[rank].fate = part.fate;
    }
    is_made = is_made && mv_builder_finish(&slicer.builder, error);
    mv_builder_clear(&slicer.builder);
    return is_made ? g_steal_pointer(&slice) : NULL;
}
