/* The course and the whole catalogue, as a folder of pages that link to each other. */
#pragma once

#include <glib.h>

bool mv_export_site(const char *folder, bool dark, GError **error);
