#include "viz/export/web/page-data.h"

#include "analysis/text/describe-profile.h"
#include "analysis/text/describe.h"
#include "analysis/text/explain.h"
#include "analysis/text/narrate.h"
#include "base/text.h"
#include "viz/draw/overview/describe-place.h"
#include "viz/draw/overview/overview-picture.h"
#include "viz/export/web/json-text.h"
#include "viz/export/web/page-size.h"
#include "viz/export/web/quiz.h"
#include "viz/teaching/pseudocode.h"

/* Base64 has no character that could end the element around it. */
static char *pack(GString *json, const MvShapeTable *shapes)
{
    g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 6);
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GOutputStream) stream =
        g_converter_output_stream_new(memory, G_CONVERTER(compressor));

    mv_put_list(json, "shapes", shapes->markup);
    mv_put_list(json, "legend", shapes->legend);
    mv_put_close(json, '}');
    g_output_stream_write_all(stream, json->str, json->len - strlen(","), NULL, NULL, NULL);
    g_output_stream_close(stream, NULL, NULL);
    return g_base64_encode(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(memory)),
                           g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(memory)));
}

static void put_prose(GString *json, const char *key, char *text)
{
    mv_put_taken_text(json, key, mv_abridge(text, MV_MAX_PROSE));
    g_free(text);
}

/* Words */

static void put_code(GString *json, const MvTrace *trace)
{
    g_autoptr(GArray) lines = mv_trace_code(trace, (MvMoment){});

    mv_put_open(json, "code", '[');
    for (guint i = 0; i < lines->len; i++)
        mv_put_text(json, NULL, g_array_index(lines, MvCodeLine, i).text);
    mv_put_close(json, ']');
}

static void put_current_lines(GString *json, const MvTrace *trace, int step)
{
    g_autoptr(GArray) lines = mv_trace_code(trace, (MvMoment){step, MV_PHASE_DONE});

    mv_put_open(json, "lines", '[');
    for (guint i = 0; step > 0 && i < lines->len; i++)
        if (g_array_index(lines, MvCodeLine, i).current)
            mv_put_whole(json, NULL, i);
    mv_put_close(json, ']');
}

/* Where the future is hidden, the algorithm's idea would give it away. */
static void put_words(GString *json, const MvPlayback *playback, const MvSequence *sequence,
                      int step)
{
    const MvTrace *trace = playback->trace;
    bool has_messages = step > 0 && (step <= trace->last_step || !sequence->hides_future);

    mv_put_open(json, NULL, '{');
    if (sequence->hides_future) {
        mv_put_taken_text(json, "heading", mv_narrate_step_number(trace, step));
    } else {
        mv_put_taken_text(json, "heading", mv_narrate_heading(trace, step));
        put_prose(json, "idea",
                  step == 0 && sequence->beside != NULL && trace->scenario != NULL
                      ? g_strdup(mv_translate(trace->scenario->method))
                      : mv_narrate_idea(trace, step));
        put_prose(json, "cost", mv_narrate_size_and_cost(trace, step));
        put_current_lines(json, trace, step);
    }
    if (has_messages)
        put_prose(json, "messages", mv_narrate_step(playback, step, sequence->labels));
    mv_put_close(json, '}');
}

static char *explain(MvTrace *trace)
{
    g_autoptr(MvExplanation) explanation = mv_explain(trace);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < explanation->findings->len; i++) {
        const MvFinding *finding = &g_array_index(explanation->findings, MvFinding, i);

        if (finding->cells == NULL)
            g_string_append_printf(text, "%s\n", finding->text);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static char *name_side(const MvTrace *trace)
{
    g_autofree char *title = mv_narrate_title(trace);
    g_autofree char *origin = mv_describe_origin_and_model(trace);

    return g_strjoin(" · ", title, origin, NULL);
}

/* Steps */

static void put_side(GString *json, MvShapeTable *shapes, const MvPlayback *playback,
                     const MvSequence *sequence, const MvProgress *progress)
{
    g_auto(MvValueTable) values = mv_value_table_new(playback, sequence->labels);
    int end = mv_playback_end(playback);

    mv_put_open(json, NULL, '{');
    mv_put_taken_text(json, "name",
                      sequence->hides_future ? mv_describe_call(playback->trace)
                                             : name_side(playback->trace));
    if (!sequence->hides_future)
        put_code(json, playback->trace);
    mv_put_open(json, "steps", '[');
    for (int step = sequence->first_step; step <= sequence->last_step; step++)
        put_words(json, playback, sequence, MIN(step, end));
    mv_put_close(json, ']');
    mv_put_holdings(json, &values, sequence->first_step, sequence->last_step);

    /* The other views show many steps at once, so nothing travels there. */
    if (mv_view_is_arrangement(sequence->view) || sequence->view == MV_VIEW_CUBE ||
        sequence->view == MV_VIEW_MEMORY) {
        mv_put_open(json, "moves", '[');
        for (int step = sequence->first_step; step <= sequence->last_step; step++)
            mv_put_moves(json, &values, step);
        mv_put_close(json, ']');
    }
    mv_put_step_pictures(json, shapes, &values, sequence, progress);
    mv_put_list(json, "values", values.values);
    mv_put_close(json, '}');
}

static void put_range(GString *json, const MvSequence *sequence)
{
    mv_put_whole(json, "firstStep", sequence->first_step);
    mv_put_whole(json, "lastStep", sequence->last_step);
    mv_put_whole(json, "openingStep", sequence->opening_step);
    mv_put_whole(json, "lastPrintedStep", sequence->last_printed_step);
    mv_put_whole(json, "predicts", sequence->predicts);
    mv_put_whole(json, "opensCode", sequence->opens_code);
}

char *mv_sequence_data(MvSvg *svg, const MvSequence *sequence, const MvProgress *progress,
                       GError **error)
{
    if (sequence->overview != NULL)
        return mv_overview_data(svg, mv_overview_frame(sequence->overview, 0, 0));
    if (!mv_check_page_size(sequence, error))
        return NULL;

    MvTrace *traces[] = {sequence->trace, sequence->beside};
    g_auto(MvShapeTable) shapes = mv_shape_table_new(svg);
    g_autoptr(GString) json = g_string_new("{");
    g_autoptr(GString) questions = g_string_new(NULL);

    put_range(json, sequence);
    mv_put_open(json, "sides", '[');
    for (size_t i = 0; i < G_N_ELEMENTS(traces) && traces[i] != NULL; i++) {
        g_autoptr(MvPlayback) playback =
            mv_playback_new(traces[i], progress != NULL ? progress->cancellable : NULL, error);
        if (playback == NULL)
            return NULL;

        put_side(json, &shapes, playback, sequence, progress);
        for (int step = sequence->first_step;
             i == 0 && sequence->predicts && step < sequence->last_step; step++)
            mv_put_questions(questions, playback, step + 1, sequence->labels);
    }
    mv_put_close(json, ']');
    mv_put_list(json, "questions", questions);
    if (sequence->explains && !sequence->hides_future)
        put_prose(json, "explanation", explain(sequence->trace));
    return mv_progress_report(progress, 1, error) ? pack(json, &shapes) : NULL;
}

/* Pictures without steps */

char *mv_still_data(MvSvg *svg, const MvStill *still)
{
    g_auto(MvShapeTable) shapes = mv_shape_table_new(svg);
    g_autoptr(GString) json = g_string_new("{");

    put_range(json, &(MvSequence){});
    mv_put_open(json, "sides", '[');
    mv_put_open(json, NULL, '{');
    mv_put_text(json, "name", still->title);
    mv_put_open(json, "steps", '[');
    mv_put_open(json, NULL, '{');
    mv_put_text(json, "idea", still->caption);
    mv_put_close(json, '}');
    mv_put_close(json, ']');
    mv_put_still_picture(json, &shapes, still);
    mv_put_close(json, '}');
    mv_put_close(json, ']');
    return pack(json, &shapes);
}

static MvOverviewFrame resized(const MvOverviewFrame *frame, MvPoint size)
{
    MvOverviewFrame copy = *frame;

    copy.width = size.x;
    copy.height = size.y;
    return copy;
}

static void draw_overview(MvPainter *painter, MvPoint size, void *data)
{
    MvOverviewFrame frame = resized(data, size);

    mv_draw_overview(painter, &frame);
}

static double overview_height(MvPoint size, void *data)
{
    MvOverviewFrame frame = resized(data, size);

    return mv_overview_height(&frame) + (size.y > size.x ? 2 * MV_OVERVIEW_LEGEND_LINE : 0);
}

char *mv_overview_data(MvSvg *svg, MvOverviewFrame frame)
{
    g_autofree char *title = mv_describe_run(frame.overview->trace, frame.overview->profile);
    g_autofree char *caption = mv_narrate_place(frame.overview, frame.selected);

    return mv_still_data(svg, &(MvStill){title, caption, draw_overview, overview_height, &frame});
}
