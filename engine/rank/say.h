/* A rank's lines for the launcher; engine/protocol.h has their words. */
#pragma once

/* They go to where this descriptor leads now, even if it is later a log. */
void mv_say_through(int fd);
void mv_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
