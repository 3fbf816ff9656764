#include "traces/playback/contents.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "traces/model/calls.h"

enum { MAX_REORDERED = 64 };

/* A rank's memory just before one of its actions, being written out as text. */
typedef struct {
    const MvPlayback *playback;
    int rank;
    uint32_t next_action;
    uint32_t room; /* for this many more values */
    bool cut;
    GString *text;
    GArray *locations; /* those listed, or NULL */
} Listing;

void mv_append_element(GString *text, MvElement type, const char *element)
{
    char digits[MV_NUMBER_TEXT_SIZE];
    MvValue value;

    if (type.type == MV_TYPE_STRING) {
        g_autofree char *clean = mv_clean_text(element, (gssize)strnlen(element, type.size));

        g_string_append(text, clean);
        return;
    }
    memcpy(&value, element, sizeof(int64_t));
    if (type.type == MV_TYPE_INT64)
        mv_format_integer(value.integer, digits);
    else
        mv_format_double(value.real, digits);
    g_string_append(text, digits);
}

static Listing start_listing(const MvPlayback *playback, int rank, uint32_t next_action,
                             uint32_t max_values)
{
    return (Listing){playback, rank, next_action, max_values, false, g_string_new(NULL), NULL};
}

/* `element` is NULL if its value is not known. */
static void list_element(Listing *listing, MvElement type, const char *element)
{
    if (listing->text->len > 0)
        g_string_append_c(listing->text, ':');
    listing->cut = element == NULL || listing->room-- == 0;
    if (listing->cut) {
        g_string_append(listing->text, "…");
        return;
    }

    /* A colon inside a string would read as a separator. */
    bool quoted = type.type == MV_TYPE_STRING && memchr(element, ':', type.size) != NULL;
    g_string_append(listing->text, quoted ? "“" : "");
    mv_append_element(listing->text, type, element);
    g_string_append(listing->text, quoted ? "”" : "");
}

char *mv_elements_text(MvElement type, const char *elements, uint32_t count, uint32_t max_values)
{
    Listing listing = start_listing(NULL, 0, 0, max_values);

    for (uint32_t i = 0; i < count && !listing.cut; i++)
        list_element(&listing, type, elements + (size_t)i * type.size);
    return g_string_free(listing.text, FALSE);
}

static void list_range(Listing *listing, const MvRange *range)
{
    const MvPlayback *playback = listing->playback;

    for (uint32_t i = 0; i < range->count && !listing->cut; i++) {
        MvLocation location = {listing->rank, listing->next_action, range->buffer, 0};

        mv_range_piece(range, i, &location.position);
        list_element(listing, playback->trace->values.element,
                     mv_value_at(playback, location, mv_last_write(playback, location)));
        if (listing->locations != NULL && !listing->cut)
            g_array_append_val(listing->locations, location);
    }
}

/* One flag for each grain of a rank's buffers. */
typedef struct {
    uint8_t *flags[MV_N_BUFFERS];
    uint32_t grain;
} Marks;

static Marks new_marks(const MvShape *shape, uint32_t grain)
{
    Marks marks = {{mv_allocate(mv_shape_elements(shape) / grain, 1)}, grain};

    for (int buffer = 1; buffer < MV_N_BUFFERS; buffer++)
        marks.flags[buffer] = marks.flags[buffer - 1] + shape->size[buffer - 1] / grain;
    return marks;
}

static void mark(const Marks *marks, const MvRange *range, bool flag)
{
    for (uint32_t done = 0, n = 0, position = 0; range != NULL && done < range->count; done += n) {
        n = mv_range_piece(range, done, &position);
        memset(marks->flags[range->buffer] + position / marks->grain, flag, n / marks->grain);
    }
}

static void mark_written(const Listing *listing, const MvShape *shape, const Marks *written)
{
    const MvPlayback *playback = listing->playback;
    MvRange input = mv_shape_buffer(shape, shape->start_buffer);

    mark(written, &input, true);
    for (uint32_t i = playback->first_action[listing->rank]; i < listing->next_action; i++)
        mark(written, mv_action_target(playback->trace, playback->actions[i]), true);
}

/* Works back from the end: a location matters if it is read or returned before it is written. */
static void mark_live(const Listing *listing, const MvShape *shape, const Marks *live)
{
    const MvPlayback *playback = listing->playback;
    const MvTrace *trace = playback->trace;
    MvRange result = mv_shape_buffer(shape, MV_RESULT);

    mark(live, &result, true);
    for (uint32_t i = playback->first_action[listing->rank + 1]; i > listing->next_action; i--) {
        MvAction action = playback->actions[i - 1];

        mark(live, mv_action_target(trace, action), false);
        if (action.kind == MV_ACTION_SEND) {
            mark(live, mv_trace_range(trace, mv_trace_message(trace, action.index).source), true);
        } else if (action.kind == MV_ACTION_WORK) {
            mark(live, mv_trace_range(trace, mv_trace_work(trace, action.index)->left), true);
            mark(live, mv_trace_range(trace, mv_trace_work(trace, action.index)->right), true);
        }
    }
}

static void list_live(Listing *listing, const MvShape *shape, bool exposes_input)
{
    uint32_t grain = listing->playback->grain;
    Marks written = new_marks(shape, grain);
    Marks live = new_marks(shape, grain);
    MvRange input = mv_shape_buffer(shape, MV_INPUT);

    mark_written(listing, shape, &written);
    mark_live(listing, shape, &live);
    mark(&live, exposes_input ? &input : NULL, true);
    for (uint32_t buffer = 0; buffer < MV_N_BUFFERS; buffer++) {
        for (uint32_t i = 0; i < shape->size[buffer] / grain && !listing->cut; i++) {
            MvRange range = mv_range((MvBuffer)buffer, i * grain, grain);

            if (written.flags[buffer][i] && live.flags[buffer][i])
                list_range(listing, &range);
        }
    }
    g_free(written.flags[0]);
    g_free(live.flags[0]);
}

/* What a rank sent last, as it was then; or for one that stopped early, also what it wrote last. */
static void list_last_handled(Listing *listing, const MvRank *record)
{
    const MvPlayback *playback = listing->playback;
    const MvTrace *trace = playback->trace;
    MvRange input = mv_shape_buffer(&record->shape, record->shape.start_buffer);

    for (; listing->next_action > playback->first_action[listing->rank]; listing->next_action--) {
        MvAction action = playback->actions[listing->next_action - 1];
        const MvRange *range = isnan(record->left) ? mv_action_target(trace, action) : NULL;

        if (action.kind == MV_ACTION_SEND)
            range = mv_trace_range(trace, mv_trace_message(trace, action.index).source);
        if (range != NULL && range->count > 0) {
            list_range(listing, range);
            return;
        }
    }
    list_range(listing, &input);
}

/* A text ends with a colon if the buffer held more. */
char *mv_describe_values(const MvTrace *trace, uint32_t text, uint32_t max_values)
{
    const char *start = mv_trace_text(trace, text);
    const char *end = start;

    for (uint32_t i = 0; i < max_values && *end != '\0'; i++) {
        end += strcspn(end, ":");
        end += *end == ':';
    }
    return g_strdup_printf("%.*s%s", (int)(end - start), start,
                           end > start && end[-1] == ':' ? "…" : "");
}

/* Of a program, only what went in, came out or passed through is known. */
static char *recorded_contents(const MvPlayback *playback, int rank, MvMoment moment,
                               uint32_t max_values, bool *spent)
{
    const MvTrace *trace = playback->trace;
    MvParticipant participant;
    uint32_t next = mv_playback_next_action(playback, rank, moment);
    bool is_through = next == playback->first_action[rank + 1] && moment.step > 0;

    mv_find_participant(trace, rank, &participant);

    uint32_t text = participant.input;
    *spent = false;
    if (participant.result != 0 && is_through) {
        text = participant.result;
    } else if (next > playback->first_action[rank]) {
        MvAction last = playback->actions[next - 1];

        if (text == 0 &&
            (last.kind == MV_ACTION_SEND || !isnan(mv_trace_message(trace, last.index).received)))
            text = mv_trace_envelope(trace, last.index).values;
        *spent =
            text != 0 && (is_through || (text == participant.input && participant.result != 0));
    }
    return mv_describe_values(trace, text, max_values);
}

static char *list_contents(const MvPlayback *playback, int rank, MvMoment moment,
                           uint32_t max_values, bool *spent, GArray *locations)
{
    if (!mv_trace_has_buffers(playback->trace))
        return recorded_contents(playback, rank, moment, max_values, spent);

    const MvRank *record = mv_trace_rank(playback->trace, rank);
    Listing listing =
        start_listing(playback, rank, mv_playback_next_action(playback, rank, moment), max_values);

    listing.locations = locations;
    /* What others read stays where it is, for as long as the call lasts. */
    list_live(&listing, &record->shape,
              playback->trace->has_role[MV_ROLE_READ] && moment.step <= playback->trace->last_step);
    /* A rank that stopped early had more to do with its data than the trace shows. */
    *spent = listing.text->len == 0 && !isnan(record->left);
    if (listing.text->len == 0)
        list_last_handled(&listing, record);
    *spent &= listing.text->len > 0;
    return g_string_free(listing.text, FALSE);
}

char *mv_playback_contents(const MvPlayback *playback, int rank, MvMoment moment,
                           uint32_t max_values, bool *spent)
{
    return list_contents(playback, rank, moment, max_values, spent, NULL);
}

GArray *mv_playback_locations(const MvPlayback *playback, int rank, MvMoment moment,
                              uint32_t max_values)
{
    GArray *locations = g_array_new(FALSE, FALSE, sizeof(MvLocation));

    g_free(list_contents(playback, rank, moment, max_values, &(bool){false}, locations));
    return locations;
}

char *mv_playback_range(const MvPlayback *playback, int rank, uint32_t next_action,
                        const MvRange *range, uint32_t max_values)
{
    Listing listing = start_listing(playback, rank, next_action, max_values);

    list_range(&listing, range);
    return g_string_free(listing.text, FALSE);
}

static char *range_text(const MvPlayback *playback, int rank, uint32_t next_action, uint32_t range,
                        uint32_t max_values)
{
    return mv_playback_range(playback, rank, next_action, mv_trace_range(playback->trace, range),
                             max_values);
}

char *mv_playback_payload(const MvPlayback *playback, size_t index, uint32_t max_values)
{
    MvMessage message = mv_trace_message(playback->trace, index);
    bool arrived = mv_message_arrived(&message);
    int rank = arrived ? message.to : message.from;
    MvMoment moment = {(int)message.step, MV_PHASE_ARRIVED};

    if (!mv_trace_has_buffers(playback->trace)) {
        MvEnvelope envelope = mv_trace_envelope(playback->trace, index);

        return envelope.values != 0 || envelope.bytes == 0
                   ? mv_describe_values(playback->trace, envelope.values, max_values)
                   : mv_describe_bytes(envelope.bytes);
    }
    return range_text(playback, rank, mv_playback_next_action(playback, rank, moment),
                      arrived ? message.target : message.source, max_values);
}

static bool uses(const MvTrace *trace, const MvWorkRecord *work, const MvRange *range)
{
    const MvRange *operands[] = {mv_trace_range(trace, work->left),
                                 mv_trace_range(trace, work->right)};

    for (size_t i = 0; range != NULL && i < G_N_ELEMENTS(operands); i++)
        if (operands[i]->buffer == range->buffer && operands[i]->offset == range->offset)
            return true;
    return range == NULL;
}

/* The action, or UINT32_MAX. */
static uint32_t find_combine(const MvPlayback *playback, int rank, int step, const MvRange *operand)
{
    uint32_t end = mv_playback_next_action(playback, rank, (MvMoment){step, MV_PHASE_DONE});

    for (uint32_t i = mv_playback_next_action(playback, rank, (MvMoment){step, MV_PHASE_ARRIVED});
         i < end; i++) {
        const MvWorkRecord *work = mv_trace_work(playback->trace, playback->actions[i].index);

        if (work->kind == MV_WORK_COMBINE && uses(playback->trace, work, operand))
            return i;
    }
    return UINT32_MAX;
}

char *mv_playback_combination(const MvPlayback *playback, int rank, int step,
                              const MvRange *operand, uint32_t max_values, char **result)
{
    uint32_t i = find_combine(playback, rank, step, operand);
    if (i == UINT32_MAX)
        return NULL;

    const MvWorkRecord *work = mv_trace_work(playback->trace, playback->actions[i].index);
    g_autofree char *left = range_text(playback, rank, i, work->left, max_values);
    g_autofree char *right = range_text(playback, rank, i, work->right, max_values);
    if (result != NULL)
        *result = range_text(playback, rank, i + 1, work->target, max_values);
    return g_strdup_printf("%s %s %s", left, mv_op_symbols[playback->trace->op], right);
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

size_t mv_playback_told_instead(const MvPlayback *playback, size_t index)
{
    const MvTrace *trace = playback->trace;
    MvMessage message = mv_trace_message(trace, index);
    uint32_t first = trace->first_message[message.step];
    uint32_t end = trace->first_message[message.step + 1];
    uint64_t keys[MAX_REORDERED];
    size_t n = 0;
    size_t place = 0;

    if (end - first > MAX_REORDERED)
        return index;
    for (uint32_t i = first; i < end; i++) {
        MvMessage other = mv_trace_message(trace, i);

        if (other.to != message.to)
            continue;
        place += i < index;
        keys[n++] = (uint64_t)find_combine(playback, other.to, (int)other.step,
                                           mv_trace_range(trace, other.target))
                        << 32 |
                    i;
    }
    qsort(keys, n, sizeof *keys, compare_keys);
    return (uint32_t)keys[place];
}
