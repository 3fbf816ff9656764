/* Brings the metadata that earlier releases wrote up to date. */
#pragma once

#include "traces/model/metadata.h"

/* It changes nothing in newer metadata. */
void mv_upgrade_metadata(MvMetadata *metadata);
