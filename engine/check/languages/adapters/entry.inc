/* The entry point of every module. It comes before the user's code, so that none of the user's
 * macros is in force. It keeps each argument under a name with a prefix, and calls mpiviz_run(). */
#ifdef __cplusplus
#include <exception>
extern "C" {
#endif

#pragma GCC visibility push(hidden)
#define MPIVIZ_GLOBAL __attribute__((unused)) static
MPIVIZ_GLOBAL void *mpiviz_any_input, *mpiviz_any_result;
MPIVIZ_GLOBAL int mpiviz_count, mpiviz_send_count, mpiviz_receive_count, mpiviz_root, mpiviz_rank,
    mpiviz_size, mpiviz_input_count, mpiviz_result_count, *mpiviz_counts, *mpiviz_starts;
MPIVIZ_GLOBAL MPI_Datatype mpiviz_type, mpiviz_send_type, mpiviz_receive_type;
MPIVIZ_GLOBAL MPI_Op mpiviz_op;
MPIVIZ_GLOBAL MPI_Comm mpiviz_comm;
static MvModuleCall *mpiviz_now;
static int mpiviz_asked_too_soon;
static int mpiviz_run(void);

/* Code that ignores its communicator gets that of the case all the same, and leaves a mark. */
MPI_Comm mpiviz_world(void);
MPI_Comm mpiviz_world(void)
{
    *(mpiviz_now ? &mpiviz_now->used_world : &mpiviz_asked_too_soon) = 1;
    return mpiviz_now ? mpiviz_now->comm : MPI_COMM_WORLD;
}
#pragma GCC visibility pop

static void mpiviz_complain(const char *first, const char *second)
{
    __builtin_snprintf(mpiviz_now->problem, sizeof mpiviz_now->problem, "%s%s", first, second);
}

__attribute__((visibility("default"))) void mpiviz_call(MvModuleCall *call);
void mpiviz_call(MvModuleCall *call)
{
    MPI_Aint start, extent;

    mpiviz_now = call;
    call->code = call->used_world = call->problem_line = call->problem[0] = 0;
    MPI_Comm_rank(call->comm, &mpiviz_rank);
    MPI_Comm_size(call->comm, &mpiviz_size);
    MPI_Type_get_extent(call->type, &start, &extent);
    mpiviz_any_input = call->input;
    mpiviz_any_result = call->result;
    mpiviz_input_count = (int)(call->input_bytes / (size_t)extent);
    mpiviz_result_count = (int)(call->result_bytes / (size_t)extent);
    mpiviz_count = call->count;
    mpiviz_type = call->type;
    mpiviz_send_count = call->send_count;
    mpiviz_send_type = call->send_type;
    mpiviz_receive_count = call->receive_count;
    mpiviz_receive_type = call->receive_type;
    mpiviz_counts = call->counts;
    mpiviz_starts = call->starts;
    mpiviz_op = call->op;
    mpiviz_root = call->root;
    mpiviz_comm = call->comm;
#ifdef MPIVIZ_SETS_WORLD
    mpiviz_asked_too_soon = 0;
#endif
    if (mpiviz_asked_too_soon) {
        mpiviz_complain("MPI_COMM_WORLD in a static variable, which the check cannot follow", "");
        return;
    }
#ifdef __cplusplus
    try {
        call->code = mpiviz_run();
    } catch (const std::exception &exception) {
        mpiviz_complain("C++ exception: ", exception.what());
    } catch (...) {
        mpiviz_complain("C++ exception", "");
    }
#else
    call->code = mpiviz_run();
#endif
}

#ifdef __cplusplus
}

/* C++ does not turn a void * into another pointer by itself. */
struct MpivizBuffer {
    void *start;
    template <class T> operator T *() const { return static_cast<T *>(start); }
};
#endif
