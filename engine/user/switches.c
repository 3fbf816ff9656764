#include "switches.h"

#include <string.h>

#include "host-list.h"

static bool add_hosts(GHashTable *switches, const char *list, const char *name, bool strict,
                      GError **error)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);

    if (!mv_host_list_expand(list, hosts, error))
        return false;
    for (guint i = 0; i < hosts->len; i++) {
        g_autofree char *key = mv_host_key(hosts->pdata[i]);
        const char *known = g_hash_table_lookup(switches, key);

        if (known == NULL)
            g_hash_table_insert(switches, g_steal_pointer(&key), g_strdup(name));
        else if (strict && strcmp(known, name) != 0)
            return mv_reject(error, _("%s is on both %s and %s"), key, known, name);
    }
    return g_hash_table_size(switches) < MV_MAX_HOST_ENTRIES ||
           mv_reject(error, _("there are more than %d hosts"), MV_MAX_HOST_ENTRIES);
}

static const char *value_of(const char *word, const char *key)
{
    return g_ascii_strncasecmp(word, key, strlen(key)) == 0 ? word + strlen(key) : NULL;
}

/* Only leaf switches count: scontrol also lists the nodes below the switches above them. Slurm
 * lets a node have several leaves; the first is taken. */
static bool read_slurm_line(GHashTable *switches, char **words, GError **error)
{
    const char *name = value_of(words[0], "SwitchName=");
    bool in_nodes = false;

    for (char **word = words; *word != NULL; word++)
        if (value_of(*word, "Switches=") != NULL)
            return true;
    for (char **word = words + 1; *word != NULL; word++) {
        const char *nodes = value_of(*word, "Nodes=");

        in_nodes = nodes != NULL || (in_nodes && strchr(*word, '=') == NULL);
        if (in_nodes && !add_hosts(switches, nodes != NULL ? nodes : *word, name, false, error))
            return false;
    }
    return true;
}

static bool read_line(GHashTable *switches, char **words, GError **error)
{
    if (words[0] == NULL)
        return true;
    if (value_of(words[0], "SwitchName=") != NULL)
        return read_slurm_line(switches, words, error);

    g_autofree char *line = g_strjoinv(" ", words);
    g_autoptr(GPtrArray) split = mv_split_words(g_strdelimit(line, ":=", ' '));
    char **parts = split->pdata[0];
    guint n = g_strv_length(parts);
    if (n < 2)
        return mv_reject(error, _("“%.60s” has no switch"), words[0]);
    for (guint i = 0; i + 1 < n; i++)
        if (!add_hosts(switches, parts[i], parts[n - 1], true, error))
            return false;
    return true;
}

static GHashTable *read_lines(const char *source, GPtrArray *lines, GError **error)
{
    g_autoptr(GHashTable) switches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint i = 0; i < lines->len; i++) {
        g_autoptr(GError) fault = NULL;

        if (!read_line(switches, lines->pdata[i], &fault)) {
            mv_reject(error,
                      _("In %s, line %u, %s; write a host and then its switch, as in "
                        "“node[1-2] leaf1”."),
                      source, i + 1, fault->message);
            return NULL;
        }
    }
    if (g_hash_table_size(switches) > 0)
        return g_steal_pointer(&switches);
    mv_reject(error, _("%s names no host; write lines such as “node[1-2] leaf1”."), source);
    return NULL;
}

GHashTable *mv_switches_read(const char *path, GError **error)
{
    g_autoptr(GPtrArray) lines = mv_read_words(path, error);

    return lines != NULL ? read_lines(path, lines, error) : NULL;
}

GHashTable *mv_switches_from_slurm(void)
{
    g_autofree char *topology = NULL;

    if (!g_spawn_sync(NULL, (char *[]){"scontrol", "show", "topology", NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &topology, NULL,
                      NULL, NULL))
        return NULL;

    g_autoptr(GPtrArray) lines = mv_split_words(topology);
    return read_lines("scontrol", lines, NULL);
}
