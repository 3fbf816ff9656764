/* exercise PART [NUMBER]: a program to record, on an even number of ranks. It checks what it
 * receives, and prints "sent FROM TO BYTES" for each message of its own, in world ranks. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define REQUIRE(condition) require(condition, __LINE__)

enum { ROOM = 4096, N_THREADS = 3 };

static int rank;
static int size;
static int next;
static int previous;
static int number;
static int out[ROOM];
static int in[ROOM];

static void require(int condition, int line)
{
    if (!condition) {
        fprintf(stderr, "rank %d: wrong at line %d\n", rank, line);
        MPI_Abort(WORLD, 9);
    }
}

static void tell(int from, int to, int n_ints)
{
    printf("sent %d %d %d\n", from, to, n_ints * (int)sizeof(int));
}

/* Each message to the next rank has a length of its own, so a mismatch shows. */
static int fresh_length(void)
{
    static int length;

    tell(rank, next, ++length);
    return length;
}

static void check(const MPI_Status *status, int length)
{
    int count = 0;

    MPI_Get_count(status, MPI_INT, &count);
    REQUIRE(count == length && status->MPI_SOURCE == previous && in[0] == 100 * previous);
}

static void send_in_every_mode(void)
{
    int (*const blocking[])(const void *, int, MPI_Datatype, int, int,
                            MPI_Comm) = {MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend};
    int (*const others[])(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *) = {
        MPI_Isend,     MPI_Ibsend,     MPI_Issend,     MPI_Irsend,
        MPI_Send_init, MPI_Bsend_init, MPI_Ssend_init, MPI_Rsend_init};

    for (int i = 0; i < 12; i++) {
        MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
        MPI_Status statuses[2];
        int length = fresh_length();

        MPI_Irecv(in, ROOM, MPI_INT, i % 2 ? MPI_ANY_SOURCE : previous, i % 3 ? MPI_ANY_TAG : i,
                  WORLD, requests);
        MPI_Barrier(WORLD);
        if (i < 4)
            blocking[i](out, length, MPI_INT, next, i, WORLD);
        else
            others[i - 4](out, length, MPI_INT, next, i, WORLD, requests + 1);
        if (i >= 8)
            MPI_Start(requests + 1);
        MPI_Waitall(2, requests, statuses);
        check(statuses, length);
        if (i >= 8)
            MPI_Request_free(requests + 1);
    }
}

/* Returns how many of the two it completed. */
static int try_to_complete(int way, MPI_Request *requests, int n_done)
{
    int indices[2];
    int n = 0;

    if (way == 0)
        n = MPI_Wait(requests + n_done, MPI_STATUS_IGNORE) == MPI_SUCCESS;
    else if (way == 1)
        n = MPI_Waitany(2, requests, indices, MPI_STATUS_IGNORE) == MPI_SUCCESS;
    else if (way == 2)
        MPI_Waitsome(2, requests, &n, indices, MPI_STATUSES_IGNORE);
    else if (way == 3)
        MPI_Test(requests + n_done, &n, MPI_STATUS_IGNORE);
    else if (way == 4)
        MPI_Testany(2, requests, indices, &n, MPI_STATUS_IGNORE);
    else if (way == 5)
        MPI_Testsome(2, requests, &n, indices, MPI_STATUSES_IGNORE);
    else
        MPI_Testall(2, requests, &n, MPI_STATUSES_IGNORE);
    return way == 6 ? 2 * n : n;
}

static void complete_in_every_way(void)
{
    MPI_Request requests[2];

    for (int way = 0; way < 7; way++) {
        MPI_Irecv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, 20, WORLD, requests);
        MPI_Isend(out, fresh_length(), MPI_INT, next, 20, WORLD, requests + 1);
        for (int n_done = 0; n_done < 2;)
            n_done += try_to_complete(way, requests, n_done);
    }

    MPI_Recv_init(in, ROOM, MPI_INT, MPI_ANY_SOURCE, 21, WORLD, requests);
    MPI_Send_init(out, 2000, MPI_INT, next, 21, WORLD, requests + 1);
    for (int i = 0; i < 3; i++) {
        tell(rank, next, 2000);
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(requests);
    MPI_Request_free(requests + 1);
}

static void probe_and_exchange(void)
{
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    int length = fresh_length();

    MPI_Bsend(out, length, MPI_INT, next, 30, WORLD);
    MPI_Probe(MPI_ANY_SOURCE, 30, WORLD, &status);
    MPI_Mprobe(MPI_ANY_SOURCE, 30, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, ROOM, MPI_INT, &message, &status);
    check(&status, length);

    MPI_Bsend(out, length = fresh_length(), MPI_INT, next, 31, WORLD);
    for (int found = 0; !found;)
        MPI_Improbe(previous, MPI_ANY_TAG, WORLD, &found, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(in, ROOM, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
    check(&status, length);

    MPI_Sendrecv(out, length = fresh_length(), MPI_INT, next, 32, in, ROOM, MPI_INT, MPI_ANY_SOURCE,
                 32, WORLD, &status);
    check(&status, length);
    memcpy(in, out, sizeof in);
    MPI_Sendrecv_replace(in, length = fresh_length(), MPI_INT, next, 33, previous, 33, WORLD,
                         &status);
    check(&status, length);
}

static void move_nothing(void)
{
    MPI_Request request;

    MPI_Send(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 1, MPI_INT, previous, 999, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    REQUIRE(MPI_Send(out, 1, MPI_INT, size, 0, WORLD) != MPI_SUCCESS);
    REQUIRE(MPI_Send(out, 1, MPI_DATATYPE_NULL, next, 0, WORLD) != MPI_SUCCESS);
}

static void point_to_point(void)
{
    static char buffer[1 << 16];
    MPI_Datatype columns;

    MPI_Buffer_attach(buffer, sizeof buffer);
    send_in_every_mode();
    complete_in_every_way();
    probe_and_exchange();
    move_nothing();

    MPI_Type_vector(3, 2, 50, MPI_INT, &columns);
    MPI_Type_commit(&columns);
    tell(rank, next, 5 * 3 * 2);
    MPI_Sendrecv(out, 5, columns, next, 40, in, ROOM, MPI_INT, previous, 40, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&columns);
}

static void pass_on(MPI_Comm comm, int to, int from, int world_to, int length)
{
    tell(rank, world_to, length);
    MPI_Sendrecv(out, length, MPI_INT, to, 0, in, ROOM, MPI_INT, from, 0, comm, MPI_STATUS_IGNORE);
}

static void communicators(void)
{
    MPI_Comm half;
    MPI_Comm copies[2];
    MPI_Comm both;
    MPI_Request requests[2];
    int n = size / 2;
    int own = n - 1 - rank / 2; /* The halves are numbered backwards. */

    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    pass_on(half, (own + 1) % n, (own + n - 1) % n, (rank + size - 2) % size, 1);
    MPI_Bcast(out, 3, MPI_INT, 0, half);

    /* These have the same members, and their messages are received in the other order. */
    MPI_Comm_dup(WORLD, copies);
    MPI_Comm_idup(WORLD, copies + 1, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++) {
        tell(rank, next, 2 + i);
        MPI_Isend(out, 2 + i, MPI_INT, next, 0, copies[i], requests + i);
    }
    for (int i = 1; i >= 0; i--)
        MPI_Recv(in, ROOM, MPI_INT, previous, 0, copies[i], MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(copies);
    MPI_Comm_free(copies + 1);

    MPI_Intercomm_create(half, 0, WORLD, size - 1 - rank % 2, 5, &both);
    pass_on(both, own, own, rank ^ 1, 4);
    MPI_Bcast(in, 5, MPI_INT, rank % 2 ? 0 : own == 0 ? MPI_ROOT : MPI_PROC_NULL, both);
    MPI_Intercomm_merge(both, rank % 2, copies);
    MPI_Barrier(*copies);

    MPI_Cart_create(WORLD, 1, &size, &(int){1}, 0, copies + 1);
    MPI_Neighbor_alltoall(out, 6, MPI_INT, in, 6, MPI_INT, copies[1]);
}

/* What only the root's arguments say is nonsense elsewhere. */
static void collectives(void)
{
    MPI_Datatype at_root = rank == 1 ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Datatype types[64];
    MPI_Request requests[4];
    int counts[64];
    int places[64];
    int twos[64];
    int sum = rank + 1;

    for (int i = 0; i < size; i++) {
        counts[i] = i + 1;
        places[i] = 64 * i;
        twos[i] = 2;
        types[i] = MPI_INT;
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    REQUIRE(sum == size * (size + 1) / 2);
    MPI_Gather(out, 2, MPI_INT, in, 2, at_root, 1, WORLD);
    MPI_Gatherv(out, rank + 1, MPI_INT, in, rank == 1 ? counts : NULL, places, at_root, 1, WORLD);
    MPI_Scatter(out, 2, at_root, rank == 1 ? MPI_IN_PLACE : in, 2, MPI_INT, 1, WORLD);
    MPI_Scatterv(out, rank == 1 ? counts : NULL, places, at_root, in, rank + 1, MPI_INT, 1, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, counts, places, MPI_INT, WORLD);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, twos, places, MPI_INT, WORLD);
    MPI_Alltoallw(out, twos, places, types, in, twos, places, types, WORLD);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_MAX, WORLD);

    /* These overlap with each other, and with a blocking one. */
    MPI_Ibcast(in, 7, MPI_INT, 0, WORLD, requests);
    MPI_Iallreduce(out, in + 100, 11, MPI_INT, MPI_SUM, WORLD, requests + 1);
    MPI_Iscan(out, in + 200, 13, MPI_INT, MPI_SUM, WORLD, requests + 2);
    MPI_Ibarrier(WORLD, requests + 3);
    MPI_Reduce(out, in + 300, 17, MPI_INT, MPI_SUM, 1, WORLD);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void one_sided(void)
{
    MPI_Request request;
    MPI_Win window;
    int *memory = NULL;

    MPI_Win_allocate(sizeof in, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 3, MPI_INT, next, 0, 3, MPI_INT, window);
    tell(rank, next, 3);
    MPI_Win_fence(0, window);
    MPI_Get(in, 2, MPI_INT, next, 0, 2, MPI_INT, window);
    tell(next, rank, 2);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    REQUIRE(in[0] == 100 * rank);

    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    MPI_Accumulate(out, 4, MPI_INT, next, 10, 4, MPI_INT, MPI_SUM, window);
    tell(rank, next, 4);
    MPI_Fetch_and_op(out, in, MPI_INT, next, 20, MPI_SUM, window);
    tell(rank, next, 1);
    tell(next, rank, 1);
    MPI_Rget(in + 1, 5, MPI_INT, next, 30, 5, MPI_INT, window, &request);
    tell(next, rank, 5);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock(next, window);
    MPI_Win_free(&window);
}

static void *run_thread(void *data)
{
    MPI_Comm comm = *(MPI_Comm *)data;
    int mine[2] = {0};

    for (int i = 0; i < number; i++) {
        MPI_Request requests[3];
        int one = 1;
        int sum = 0;

        MPI_Irecv(mine, 1, MPI_INT, previous, 0, comm, requests);
        MPI_Isend(mine + 1, 1, MPI_INT, next, 0, comm, requests + 1);
        MPI_Ibarrier(comm, requests + 2);
        MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        REQUIRE(sum == size);
        tell(rank, next, 1);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t running[N_THREADS];
    MPI_Comm comms[N_THREADS];

    for (int i = 0; i < N_THREADS; i++)
        MPI_Comm_dup(WORLD, comms + i);
    for (int i = 0; i < N_THREADS; i++)
        pthread_create(running + i, NULL, run_thread, comms + i);
    for (int i = 0; i < N_THREADS; i++)
        pthread_join(running[i], NULL);
}

static void many(void)
{
    struct rusage usage;

    for (int i = 0; i < number; i++)
        MPI_Sendrecv(out, 1, MPI_INT, next, 0, in, 1, MPI_INT, previous, 0, WORLD,
                     MPI_STATUS_IGNORE);
    getrusage(RUSAGE_SELF, &usage);
    printf("kilobytes %ld\n", usage.ru_maxrss);
}

/* Rank 1 ends in the way that `number` says, between two barriers. */
static void fail(void)
{
    MPI_Barrier(WORLD);
    MPI_Barrier(WORLD);
    if (rank == 1 && number == 0)
        MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 7, WORLD, MPI_STATUS_IGNORE);
    else if (rank == 1 && number == -1)
        exit(3);
    else if (rank == 1 && number == -2)
        MPI_Abort(WORLD, 4);
    else if (rank == 1 && number == -3)
        MPI_Send(out, 1, MPI_INT, size, 0, WORLD);
    else if (rank == 1)
        raise(number);
    MPI_Barrier(WORLD);
}

static void late(void)
{
    for (int i = 0; i < 3; i++) {
        if (i == 2 && rank == 3)
            sleep(1);
        MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    }
}

/* Rank 2 is late for the barrier only because rank 1 keeps it waiting: in a receive, or in a
 * probe if `number` is 1. */
static void held_up(void)
{
    MPI_Barrier(WORLD);
    if (rank == 1) {
        sleep(1);
        MPI_Send(out, 1, MPI_INT, 2, 0, WORLD);
    } else if (rank == 2) {
        if (number == 1)
            MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(in, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
        usleep(300000);
    }
    MPI_Barrier(WORLD);
}

/* Rank 2 is slow, and rank 1's one wait covers a synchronous send to it. */
static void halo(void)
{
    for (int i = 0; i < 12; i++) {
        MPI_Request requests[2];

        if (rank == 2)
            usleep(250000);
        MPI_Irecv(in, 1, MPI_INT, previous, 0, WORLD, &requests[0]);
        MPI_Issend(out, 1, MPI_INT, next, 0, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    }
}

/* Ranks 0 and 1 wait for each other, but a message from rank 2, which sleeps, would free them. */
static void wait_for_any(void)
{
    MPI_Request requests[2];

    if (rank == 0) {
        for (int i = 0; i < 2; i++)
            MPI_Irecv(in + i, 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
        MPI_Waitany(2, requests, &(int){0}, MPI_STATUS_IGNORE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 2) {
        sleep(3600);
    }
}

/* Rank 2 gives another root, calls another collective or calls none, rank 3 gives a larger count,
 * or rank 1 expects another tag, as `number` says. */
static void disagree(void)
{
    if (number == 4) {
        if (rank == 0)
            MPI_Send(out, 1, MPI_INT, 1, 5, WORLD);
        if (rank == 1)
            MPI_Recv(in, 1, MPI_INT, 0, 6, WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
    } else if (number == 3)
        MPI_Bcast(in, rank == 3 ? 2 : 1, MPI_INT, 0, WORLD);
    else if (rank == 2 && number == 1)
        MPI_Barrier(WORLD);
    else if (rank != 2 || number == 0)
        MPI_Reduce(out, in, ROOM, MPI_INT, MPI_SUM, rank == 2 ? 2 : 0, WORLD);
}

static int send_goodbye(MPI_Comm comm, int key, void *value, void *data)
{
    if (rank == 1) {
        MPI_Send(out, 1, MPI_INT, 0, 0, WORLD);
        tell(1, 0, 1);
    }
    return MPI_SUCCESS;
}

/* Legal, rare, and easy for a recorder to break. */
static void corners(void)
{
    int *sums = calloc(1 << 20, sizeof *sums);
    MPI_Datatype kind;
    MPI_Datatype pair;
    MPI_Request request;
    MPI_Comm copy;
    MPI_File file;
    int key = 0;

    MPI_Comm_idup(WORLD, &copy, &request);
    MPI_Bcast(out, 100, MPI_INT, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Type_create_f90_real(15, 300, &kind);
#if MPI_VERSION >= 4
    MPI_Type_contiguous_c(2, kind, &pair);
#else
    MPI_Type_contiguous(2, kind, &pair);
#endif
    MPI_Type_commit(&pair);
    MPI_Bcast(out, 1, pair, 0, WORLD);

    MPI_Iallreduce(MPI_IN_PLACE, sums, 1 << 20, MPI_INT, MPI_SUM, WORLD, &request);
    for (int done = 0; !done;)
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    free(sums);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_File_open(WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank, out, 1, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_goodbye, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    if (rank == 0)
        MPI_Recv(in, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
}

static void echo(void)
{
    char text[4096];

    for (size_t n; rank == 0 && (n = fread(text, 1, sizeof text, stdin)) > 0;) {
        fwrite(text, 1, n, stdout);
        fwrite(text, 1, n, stderr);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"point-to-point", point_to_point},
                 {"communicators", communicators},
                 {"collectives", collectives},
                 {"one-sided", one_sided},
                 {"threads", threads},
                 {"corners", corners},
                 {"late", late},
                 {"held-up", held_up},
                 {"halo", halo},
                 {"wait-for-any", wait_for_any},
                 {"disagree", disagree},
                 {"many", many},
                 {"fail", fail},
                 {"echo", echo}};
    int wanted = strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided = 0;

    setvbuf(stdout, NULL, _IOLBF, 0);
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    REQUIRE(provided >= wanted);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    for (int i = 0; i < ROOM; i++)
        out[i] = 100 * rank + i;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strcmp(argv[1], parts[i].name) == 0)
            parts[i].run();
    MPI_Finalize();
    return strcmp(argv[1], "echo") == 0 ? number : 0;
}
