/* Comes before each of the user's files in C or C++. MPI_Finalize in the middle of a case would
 * wait for the ranks that sit it out. */
#include <mpi.h>
#ifdef __cplusplus
extern "C" {
#endif
MPI_Comm mpiviz_world(void);
void mpiviz_exit(int status) __asm__("exit");
#ifdef __cplusplus
}
#endif
#undef MPI_COMM_WORLD
#if defined MPIVIZ_SETS_WORLD && !defined __cplusplus
/* Outside a function, where the name is empty, C needs a constant. */
#define MPI_COMM_WORLD (sizeof(__extension__ __FUNCTION__) > 1 ? mpiviz_world() : (MPI_Comm)0)
#else
#define MPI_COMM_WORLD mpiviz_world()
#endif
#define MPI_Finalize() (mpiviz_exit(0), 0)
