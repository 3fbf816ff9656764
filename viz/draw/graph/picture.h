/* The views that draw ranks as cards and messages as arrows: tree, network, hosts and cube. */
#pragma once

#include "viz/draw/figure-class.h"
#include "viz/draw/graph/scene.h"

/* A double tree has two parts, and any other picture has one. */
typedef struct {
    int n_parts;
    MvLayout *layouts[MV_MAX_PARTS];
    MvScene scenes[MV_MAX_PARTS]; /* of the last frame */
} MvPicture;
