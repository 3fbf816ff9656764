/* The records of a trace file, as docs/trace-format.md specifies them. They are read in place. */
#pragma once

#include "schedule.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Traces are little-endian and are mapped as they are."
#endif

#define MV_TRACE_MAGIC "\x89MPIVIZ\n"

enum { MV_FORMAT_VERSION = 1, MV_MAGIC_SIZE = 8 };

/* A run keeps this many elements of each range that it writes, and a checksum of them all. */
enum { MV_MEASURED_ELEMENTS = 256 };

typedef struct {
    char magic[MV_MAGIC_SIZE];
    uint32_t version;
    uint32_t n_sections;
    uint64_t checksum; /* of the section entries that follow */
} MvFileHeader;

typedef struct {
    char tag[4];
    uint32_t record_size;
    uint64_t n_records;
    uint64_t checksum;
} MvSectionEntry;

typedef enum { MV_VIA_SEND, MV_VIA_WRITE, MV_VIA_READ, MV_N_VIAS } MvVia;

typedef enum {
    MV_FATE_FINISHED,
    MV_FATE_BLOCKED, /* It was waiting for others when the job ended. */
    MV_FATE_FAILED,  /* It stopped first. */
    MV_FATE_MISSING, /* Its file was out of reach. */
    MV_N_FATES
} MvFate;

/* In these records the time of what did not happen, or was not seen, is NaN. Ranges are indices
 * into the trace's table, whose first entry is the empty range. */

typedef struct {
    MvShape shape;
    double entered;
    double left;
    uint32_t fate;
    uint32_t reserved;
} MvRank;

typedef struct {
    uint32_t step;
    uint16_t via;
    uint16_t role;
    int32_t from;
    int32_t to;
    uint32_t source;
    uint32_t target;
    double sent; /* the sender's post and completion */
    double released;
    double awaited; /* the receiver's post and completion */
    double received;
} MvMessage;

typedef struct {
    uint32_t step;
    uint32_t kind;
    int32_t rank;
    uint32_t target;
    uint32_t left;
    uint32_t right;
} MvWorkRecord;

_Static_assert(sizeof(MvFileHeader) == 24 && sizeof(MvSectionEntry) == 24 &&
                   sizeof(MvRange) == 32 && sizeof(MvRank) == 48 && sizeof(MvMessage) == 56 &&
                   sizeof(MvWorkRecord) == 24,
               "These layouts are the file format.");
