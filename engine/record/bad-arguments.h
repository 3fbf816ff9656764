/* A rank call holds only valid ranks and tags, so an error's text tells the one that was not. */
#pragma once

#include "engine/record/words.h"

/* Writes a space and a sentence, or nothing. `code` is the class of MPI's error. */
void mv_describe_bad_argument(const MvIntercepted *call, int n_peers, int code, char *text,
                              size_t size);
