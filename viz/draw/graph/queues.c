#include "viz/draw/graph/queues.h"

#include "viz/draw/glyphs.h"

enum { MAX_TICKETS = 12 };

static void draw_queue(const MvLabeller *labeller, const MvNode *node, const GArray *queue)
{
    const MvScene *scene = labeller->scene;
    double size = labeller->size;
    double room = MAX(mv_rect_width(node->rect),
                      (double)scene->layout->places[node->block].room * scene->view.pitch.x / 2);
    guint n_tickets = MIN(MIN(queue->len, MAX_TICKETS), (guint)(room / (size * 1.9)));
    MvRect ticket = {node->rect.left, node->rect.top - size * 1.4 - 3, 0, node->rect.top - 3};

    for (guint i = 0; i < n_tickets; i++) {
        bool stands_for_rest = i + 1 == n_tickets && n_tickets < queue->len;
        bool is_served = scene->moment.phase == MV_PHASE_IN_FLIGHT &&
                         scene->frame->progress * queue->len >= i + 1 && !stands_for_rest;
        MvMessage read =
            mv_trace_message(scene->playback->trace, g_array_index(queue, uint32_t, i));
        g_autofree char *text = stands_for_rest ? g_strdup_printf("+%u", queue->len - i)
                                                : g_strdup_printf("%d", read.to);
        double width = mv_painter_set_text(labeller->painter, text, size, false) + 4;

        ticket.right = ticket.left + MAX(size * 1.6, width);
        if (!mv_place_here(labeller, ticket))
            return;
        mv_draw_ticket(labeller->painter, text, ticket, size, is_served);
        ticket.left = ticket.right + 2;
    }
}

GHashTable *mv_draw_queues(const MvLabeller *labeller)
{
    const MvScene *scene = labeller->scene;
    const MvTrace *trace = scene->playback->trace;
    GHashTable *turns = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    bool may_queue = trace->has_role[MV_ROLE_READ] && mv_frame_n_guesses(scene->frame) == 0 &&
                     scene->moment.step <= trace->last_step;

    for (guint i = 0; may_queue && i < scene->nodes->len; i++) {
        const MvNode *node = &g_array_index(scene->nodes, MvNode, i);
        g_autoptr(GArray) queue =
            mv_step_queue(trace, scene->moment.step, scene->layout->places[node->block].rank);

        if (queue->len > 1)
            draw_queue(labeller, node, queue);
        for (guint k = 0; k < queue->len; k++)
            g_hash_table_insert(
                turns, GUINT_TO_POINTER(g_array_index(queue, uint32_t, k)),
                g_memdup2(&(double){scene->frame->progress * queue->len - k}, sizeof(double)));
    }
    return turns;
}
