/* Trees on the labels 0 to n - 1, with 0 at the top. */
#pragma once

typedef struct {
    int parent;
    int arrival; /* the round in which a broadcast reaches it; 0 at the top */
} MvTreeNode;

typedef struct {
    MvTreeNode (*node)(int n, int arity, int label);
    /* Child k, in the order in which a broadcast reaches them, or -1 after the last. */
    int (*child)(int n, int arity, int label, int k);
    /* The last arrival. */
    int (*height)(int n, int arity);
} MvTreeShape;

/* The hypercube's: highest dimension first. Subtrees have consecutive labels. */
extern const MvTreeShape mv_binomial_tree;
/* Lowest dimension first. */
extern const MvTreeShape mv_rising_binomial_tree;
/* As the binomial tree, with digits of base `arity`. */
extern const MvTreeShape mv_knomial_tree;
/* `arity` chains hang from the top. */
extern const MvTreeShape mv_chains;
/* The nodes of a level deal out the next level's labels in turn. */
extern const MvTreeShape mv_binary_tree;
/* Subtrees have consecutive labels, and the nearer child comes last. */
extern const MvTreeShape mv_ordered_binary_tree;
/* Every odd label is a leaf. */
extern const MvTreeShape mv_odd_leaves_tree;
