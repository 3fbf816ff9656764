#include "viz/teaching/answer.h"

#include <string.h>

#include "algorithms/formula.h"
#include "base/text.h"

enum { N_LETTERS = 26, MAX_TYPED_VALUES = 32, MAX_TYPED_BYTES = 4096 };

static void clear_term(void *data)
{
    MvTerm *term = data;

    g_free(term->key);
    g_free(term->text);
}

static GArray *new_terms(void)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(MvTerm));

    g_array_set_clear_func(terms, clear_term);
    return terms;
}

static void replace(char **text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *old = *text;

    *text = g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

/* Subscripts and wide characters become plain ones. */
static char *simplify(const char *typed)
{
    g_autofree char *clean = mv_clean_text(typed, -1);
    g_autofree char *plain = g_utf8_normalize(clean, -1, G_NORMALIZE_NFKC);
    char *text = g_utf8_strdown(plain, -1);

    replace(&text, "[–—−]", "-");
    return text;
}

/* Values */

static bool is_text(const MvCells *cells)
{
    return cells->playback->trace->values.element.type == MV_TYPE_STRING;
}

/* A number, or a sum such as 3+1. Anything else is NaN. */
static double add_up(const char *word)
{
    double sum = 0;

    for (char *end = NULL; *word != '\0'; word = end) {
        sum += g_ascii_strtod(word, &end);
        if (end == word || (*end != '\0' && *end != '+'))
            return (double)NAN;
    }
    return sum;
}

static void add_value(GArray *terms, const MvCells *cells, const char *word)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    double value = is_text(cells) ? (double)NAN : add_up(word);
    MvTerm term = {isnan(value)
                       ? g_utf8_casefold(word, -1)
                       : g_strdup(g_ascii_formatd(number, sizeof number, "%.15g", value + 0.0)),
                   g_strdup(word), -1, 0};

    g_array_append_val(terms, term);
}

static void add_values(GArray *terms, const MvCells *cells, const char *values)
{
    g_autofree char *text = is_text(cells) ? mv_clean_text(values, -1) : simplify(values);

    if (!is_text(cells)) {
        replace(&text, "\\s*\\+\\s*", "+");
        replace(&text, "[^\\s,:;=]+\\s*=|\\band\\b", " "); /* "3+1 = 4" is 4. */
    }

    g_auto(GStrv) words = g_regex_split_simple("[\\s,:;、()\\[\\]{}\"]+", text, 0, 0);
    for (char **word = words; *word != NULL; word++)
        if (**word != '\0')
            add_value(terms, cells, *word);
}

/* Names */

typedef struct {
    const MvCells *cells;
    int n_ranks;
    GArray *terms;
    const char *next;
} Reader;

static void add_name(GArray *terms, const MvCells *cells, int piece, uint64_t contributors)
{
    const MvHolding holding = {.piece = piece, .contributors = contributors};
    g_autofree char *name = mv_cell_text(cells, (MvCell){.holding = &holding}, MV_LABELS_NAMES);

    for (guint i = 0; i < terms->len; i++)
        if (g_str_equal(g_array_index(terms, MvTerm, i).key, name))
            return;
    g_array_append_vals(terms, &(MvTerm){g_strdup(name), g_strdup(name), piece, contributors}, 1);
}

/* An argument of -1 matches any piece. Returns -1 if there is none. */
static int find_piece(const MvCells *cells, int source, int destination, int number)
{
    for (int i = 0; i < (int)cells->pieces->len; i++) {
        const MvPiece *piece = mv_cells_piece(cells, i);

        if ((source < 0 || piece->source == source) &&
            (destination < 0 || piece->destination == destination) &&
            (number < 0 || piece->number == number))
            return i;
    }
    return -1;
}

static bool skip(Reader *reader, const char *prefix)
{
    bool is_there = g_str_has_prefix(reader->next, prefix);

    reader->next += is_there ? strlen(prefix) : 0;
    return is_there;
}

const char *mv_sample_names(const MvCells *cells)
{
    return cells->kind == MV_VECTOR_ADDRESSED   ? "7>2, 7>5"
           : cells->kind == MV_VECTOR_SCATTERED ? ">2, >5"
           : cells->kind == MV_VECTOR_COPIED    ? "b, e"
           : mv_cells_combine(cells)            ? "a25, b7"
                                                : "a2, a5";
}

static bool fail_to_read(const Reader *reader, GError **error)
{
    return mv_fail(error, MV_ERROR_INPUT,
                   _("That names no piece of this picture. Write names in the form %s."),
                   mv_sample_names(reader->cells));
}

/* With `by_digit`, each digit is a rank. Returns -1 on failure. */
static int read_rank(Reader *reader, bool by_digit, GError **error)
{
    size_t length = MIN(strspn(reader->next, G_CSET_DIGITS), by_digit ? 1 : G_MAXSIZE);
    g_autofree char *digits = g_strndup(reader->next, length);
    guint64 rank = g_ascii_strtoull(digits, NULL, 10);

    reader->next += length;
    if (length > 0 && rank < (guint64)reader->n_ranks)
        return (int)rank;
    if (length == 0)
        fail_to_read(reader, error);
    else
        mv_fail(error, MV_ERROR_INPUT, _("There is no rank %llu; the ranks are 0 to %d."),
                (unsigned long long)rank, reader->n_ranks - 1);
    return -1;
}

/* One rank, or a range such as 4-7. Returns 0 on failure. */
static uint64_t read_range(Reader *reader, bool by_digit, GError **error)
{
    int first = read_rank(reader, by_digit, error);
    int last = first >= 0 && skip(reader, "-") ? read_rank(reader, by_digit, error) : first;

    return last >= 0 ? mv_first_ranks(MAX(first, last) + 1) & ~mv_first_ranks(MIN(first, last)) : 0;
}

/* "013" or "0-3,12". Digits that cannot be one rank are a rank each. Returns 0 on failure. */
static uint64_t read_subscript(Reader *reader, GError **error)
{
    uint64_t ranks = 0;

    do {
        const char *end = reader->next + strspn(reader->next, G_CSET_DIGITS);
        bool by_digit = reader->n_ranks <= 10 || (*reader->next == '0' && end > reader->next + 1) ||
                        g_ascii_strtoull(reader->next, NULL, 10) >= (guint64)reader->n_ranks;

        do {
            uint64_t more = read_range(reader, by_digit, error);

            if (more == 0)
                return 0;
            ranks |= more;
        } while (g_ascii_isdigit(*reader->next));
    } while (*reader->next == ' ' && g_ascii_isdigit(reader->next[1]) && skip(reader, " "));
    return ranks;
}

/* Returns the piece's number, or -1. After z come aa, ab and so on. */
static int read_letters(Reader *reader)
{
    const char *letters = reader->next;

    if (!g_ascii_islower(*letters))
        return -1;

    int longer = (*letters - 'a' + 1) * N_LETTERS + letters[1] - 'a';
    bool is_longer = g_ascii_islower(letters[1]) && find_piece(reader->cells, -1, -1, longer) >= 0;
    reader->next += is_longer ? 2 : 1;
    return is_longer ? longer : *letters - 'a';
}

/* Adds a block from each of these ranks, or else one for each of them from `source`. */
static bool add_blocks(Reader *reader, uint64_t ranks, bool are_sources, int source, int number,
                       GError **error)
{
    for (int rank = 0; rank < reader->n_ranks; rank++) {
        if ((ranks & mv_rank_bit(rank)) == 0)
            continue;

        int piece = are_sources ? find_piece(reader->cells, rank, -1, number)
                                : find_piece(reader->cells, source, rank, number);
        if (piece < 0)
            return mv_fail(error, MV_ERROR_INPUT, _("Rank %d has no such block."), rank);
        add_name(reader->terms, reader->cells, piece, are_sources ? mv_rank_bit(rank) : 0);
    }
    return ranks != 0;
}

/* "2>5". A scatter's blocks need no source, and then no arrow either. */
static bool read_address(Reader *reader, GError **error)
{
    bool has_source = reader->cells->kind == MV_VECTOR_ADDRESSED;
    int source = has_source ? read_rank(reader, false, error) : -1;

    if (has_source && source < 0)
        return false;
    if (!skip(reader, ">") && has_source)
        return fail_to_read(reader, error);
    return add_blocks(reader, read_range(reader, false, error), false, source, -1, error);
}

/* "a01", "Σa" or "a0+a1" */
static bool read_combination(Reader *reader, int *piece, uint64_t *ranks, GError **error)
{
    bool is_full = skip(reader, "σ");
    int number = read_letters(reader);

    if (number < 0 || (*piece >= 0 && number != mv_cells_piece(reader->cells, *piece)->number))
        return number < 0 ? fail_to_read(reader, error)
                          : mv_fail(error, MV_ERROR_INPUT,
                                    _("Only values of the same piece are combined. Put commas "
                                      "between different pieces."));
    *piece = find_piece(reader->cells, -1, -1, number);
    if (*piece < 0)
        return fail_to_read(reader, error);

    uint64_t more = is_full && !g_ascii_isdigit(*reader->next) ? mv_first_ranks(reader->n_ranks)
                                                               : read_subscript(reader, error);
    if ((more & *ranks) != 0)
        return mv_fail(error, MV_ERROR_INPUT, _("That counts the value of rank %d twice."),
                       __builtin_ctzll(more & *ranks));
    *ranks |= more;
    return more != 0;
}

static bool read_name(Reader *reader, GError **error)
{
    const MvCells *cells = reader->cells;

    if (cells->kind == MV_VECTOR_ADDRESSED || cells->kind == MV_VECTOR_SCATTERED)
        return read_address(reader, error);
    if (mv_cells_combine(cells)) {
        int piece = -1;
        uint64_t ranks = 0;

        do {
            if (!read_combination(reader, &piece, &ranks, error))
                return false;
        } while (skip(reader, "+"));
        add_name(reader->terms, cells, piece, ranks);
        return true;
    }

    int number = read_letters(reader);
    if (number < 0 || find_piece(cells, -1, -1, number) < 0)
        return fail_to_read(reader, error);
    if (cells->kind != MV_VECTOR_COPIED)
        return add_blocks(reader, read_subscript(reader, error), true, -1, number, error);
    add_name(reader->terms, cells, find_piece(cells, -1, -1, number), 0);
    return true;
}

/* Leaves one blank between names, and one spelling of each sign. */
static char *simplify_names(const MvCells *cells, const char *typed)
{
    char *text = simplify(typed);

    replace(&text, "\\b(sum|prod(uct)?)( of)?|[π∑∏ς]", "σ");
    replace(&text, "[-=]*>|→|(?<![a-z])to(?![a-z])", ">");
    replace(&text, "[_{}]", "");
    replace(&text, "(\\band\\b|[\\s,:;、()\\[\\]])+", " ");
    replace(&text, " ?[+*·×] ?", "+");
    replace(&text, " (?=[->])|(?<=[->σ]) |(?<=[a-z]) (?=\\d)", "");
    if (cells->kind == MV_VECTOR_SCATTERED) /* Every block is from the root. */
        replace(&text, "(?<![>\\d])\\d+(?=>)", "");
    return text;
}

static bool read_names(Reader *reader, GError **error)
{
    while (*(reader->next += strspn(reader->next, " +")) != '\0')
        if (!read_name(reader, error))
            return false;
    return true;
}

MvLabels mv_answer_labels(const MvCells *cells, const char *typed, MvLabels shown)
{
    g_autofree char *text = simplify(typed);

    if (is_text(cells) || *g_strstrip(text) == '\0')
        return shown;
    if (g_regex_match_simple("[>→]|(?<![a-z\\d.])(?!nan|inf|and)[a-zσπ∑∏]", text, 0, 0))
        return MV_LABELS_NAMES;
    return cells->kind == MV_VECTOR_SCATTERED ? shown : MV_LABELS_NUMBERS;
}

GArray *mv_read_answer(const MvCells *cells, const char *typed, MvLabels labels, GError **error)
{
    g_autoptr(GArray) terms = new_terms();

    if (strlen(typed) > MAX_TYPED_BYTES) {
        mv_fail(error, MV_ERROR_INPUT, _("An answer holds up to %d characters."), MAX_TYPED_BYTES);
        return NULL;
    }
    if (labels == MV_LABELS_NUMBERS) {
        add_values(terms, cells, typed);
        return g_steal_pointer(&terms);
    }

    g_autofree char *text = simplify_names(cells, typed);
    Reader reader = {cells, cells->playback->trace->n_ranks, terms, text};
    return read_names(&reader, error) ? g_steal_pointer(&terms) : NULL;
}

GArray *mv_cell_terms(const MvCells *cells, const MvCell *list, int n_cells, bool spent,
                      MvLabels labels)
{
    g_autoptr(GArray) terms = new_terms();

    for (const MvCell *cell = list; cell < list + n_cells; cell++) {
        if (cell->holding == NULL || cell->is_spent != spent)
            continue;
        if (labels == MV_LABELS_NAMES) {
            add_name(terms, cells, cell->holding->piece, cell->holding->contributors);
            continue;
        }

        g_autofree char *values = mv_cell_values(cells, *cell, MAX_TYPED_VALUES);
        if (values == NULL || strstr(values, "…") != NULL || terms->len > MAX_TYPED_VALUES)
            return NULL;
        add_values(terms, cells, values);
    }
    return g_steal_pointer(&terms);
}

char *mv_terms_text(const GArray *terms)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < terms->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               g_array_index(terms, MvTerm, i).text);
    return g_string_free(text, FALSE);
}

double mv_read_time(const char *typed, double ts, double tw)
{
    g_autofree char *text = simplify(typed);

    replace(&text, "^.*=|(?<=\\d),(?=\\d{3}\\b)|\\s", "");
    replace(&text, ",", ".");
    if (!isnan(add_up(text)) && *text != '\0')
        return add_up(text);
    replace(&text, "[*x×]|(?<=\\d)(?=[t(])", "·");
    return mv_formula_value(text, (const MvSymbol[]){{"ts", ts}, {"tw", tw}, {}});
}
