/* The order of the tests: each column alone, then against the outcome, then against the others. */
#include "fit/data/dot_columns.h"

#include "fit/data/censoring_warnings.h"
#include "fit/data/predictor_screening.h"

#include <math.h>

enum { SAMPLED_ROWS = 2000 };

typedef struct {
    const Table *table;
    DotRequest request;
    const Column *outcome;
    DotCandidate *candidates; /* in the table's order */
    size_t count;
    bool may_separate; /* the outcome may be two classes, with no penalty */
} DotChoice;

static void choice_clear(DotChoice *choice)
{
    for (size_t i = 0; i < choice->count; i++) {
        g_clear_pointer(&choice->candidates[i].made, column_free);
        g_free(choice->candidates[i].fault);
        g_free(choice->candidates[i].reason);
    }
    g_free(choice->candidates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DotChoice, choice_clear)

static size_t count_gaps(const Column *column, Rows rows)
{
    size_t count = 0;
    for (size_t i = 0; column->n_missing > 0 && i < rows.count; i++)
        count += isnan(column->values[rows_at(rows, i)]) != 0;
    return count;
}

static void keep_filled(OwnRows *rows, const Column *column)
{
    if (column->n_missing == 0)
        return;
    size_t *index = g_new(size_t, rows->count), count = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (!isnan(column->values[rows_at(*rows, i)]))
            index[count++] = rows_at(*rows, i);
    own_rows_clear(rows);
    *rows = (Rows){index, count};
}

static bool is_constant(const Column *column, Rows rows)
{
    double first = NAN;
    for (size_t i = 0; i < rows.count; i++) {
        const double value = column->values[rows_at(rows, i)];
        if (isnan(first))
            first = value;
        else if (value != first && !isnan(value))
            return false;
    }
    return true;
}

static void add_candidate(DotChoice *choice, size_t index, Use use)
{
    DotCandidate *candidate = &choice->candidates[choice->count++];
    *candidate = (DotCandidate){.index = index,
                                .name = table_name(choice->table, index),
                                .named = use != USE_UNNAMED,
                                .in_terms = use != USE_FUNCTION};
    g_autoptr(GError) fault = NULL;
    candidate->column = table_column_at(choice->table, index, &fault);
    if (candidate->column)
        return;
    candidate->column = candidate->made = table_factor(choice->table, candidate->name, NULL);
    candidate->fault = g_strdup(fault->message);
}

/* The rows that the author's own columns leave. */
static OwnRows rows_of_named(const DotChoice *choice)
{
    OwnRows rows = {NULL, table_rows(choice->table)};
    keep_filled(&rows, choice->outcome);
    for (size_t i = 0; i < choice->count; i++)
        if (choice->candidates[i].named && choice->candidates[i].column)
            keep_filled(&rows, choice->candidates[i].column);
    return rows;
}

static const char *judge_alone(DotCandidate *candidate, const DotChoice *choice, Rows rows)
{
    const Table *table = choice->table;
    size_t index;
    if (table_is_empty(table, candidate->index))
        return "empty";
    if (!table_find(table, candidate->name, &index, NULL))
        return "under a repeated header (rename one)";
    if (candidate->column) {
        candidate->n_gaps = count_gaps(candidate->column, rows);
        if (2 * candidate->n_gaps > rows.count)
            return "mostly empty";
        if (is_constant(candidate->column, rows))
            return "constant";
        if (column_is_ratio_of(candidate->column, choice->outcome))
            return "ratios of the outcome";
        if (heading_names_censoring(candidate->name))
            return "marks of stopped tests";
    }
    candidate->serial = !candidate->fault && candidate_is_serial(candidate, table);
    return candidate_as_label(candidate, table);
}

static bool is_open(const DotCandidate *candidate)
{
    return !candidate->named && !candidate->reason;
}

static size_t count_left(const DotChoice *choice)
{
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++)
        count += !choice->candidates[i].reason;
    return count;
}

/* The other inputs explain an outcome that has been copied, but not one that a single input rules.
 */
static bool others_explain(const DotChoice *choice, const Resemblance *resemblances, Rows rows)
{
    g_auto(OwnRows) filled = rows_thinned(rows, SAMPLED_ROWS);
    const size_t least = (filled.count + 1) / 2;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t i = 0; i < choice->count; i++) {
        DotCandidate *own = &choice->candidates[i];
        if (resemblances[i] != COPY_NOT || own->reason || own->fault || own->serial ||
            filled.count - count_gaps(own->column, filled) < least)
            continue;
        keep_filled(&filled, own->column);
        g_ptr_array_add(others, own);
    }
    return candidates_explain(others, choice->outcome, filled);
}

static void leave_out_copies(const DotChoice *choice, Rows rows)
{
    g_auto(OwnRows) sample = rows_thinned(rows, SAMPLED_ROWS);
    g_autofree Resemblance *resemblances = g_new0(Resemblance, choice->count);
    bool doubt = false;
    for (size_t i = 0; i < choice->count; i++) {
        const DotCandidate *own = &choice->candidates[i];
        if (!own->reason && !own->fault)
            resemblances[i] = column_resemblance(own->column, choice->outcome, sample);
        doubt |= resemblances[i] == COPY_POSSIBLE;
    }
    const Resemblance enough =
        doubt && others_explain(choice, resemblances, rows) ? COPY_POSSIBLE : COPY_SURE;
    for (size_t i = choice->count; i-- > 0;) {
        DotCandidate *own = &choice->candidates[i];
        /* Only its heading tells the last input from a copy, and an exact law is worth a chart. */
        if (!is_open(own) || own->fault ||
            (count_left(choice) == 1 && !column_mentions(own->column, choice->outcome)))
            continue;
        if (resemblances[i] >= enough)
            own->reason = g_strdup("copies of the outcome, or classes of it");
        /* A penalty is asked for in order to fit just such a column. */
        else if (resemblances[i] == COPY_NOT && choice->request.model->penalty == PENALTY_NONE &&
                 column_gives_outcome(own->column, choice->outcome, sample))
            own->reason = g_strdup("giving the outcome's class in every row");
    }
}

/* Of columns that repeat each other the first is kept. But categories come before their codes and
 * flags, and treatments and measurements before the many specimens or series that share them. */
static int precedence_of(const DotCandidate *candidate)
{
    const size_t n_levels = candidate->column->n_levels;
    if (n_levels == 0)
        return candidate->serial ? 5 : 3;
    return n_levels > FEW_LEVELS ? 4 : n_levels > FEW_LEVELS / 2 ? 2 : n_levels == 2;
}

static int preferred_first(const void *pa, const void *pb)
{
    const DotCandidate *a = *(DotCandidate *const *)pa, *b = *(DotCandidate *const *)pb;
    if (a->named != b->named)
        return b->named - a->named;
    if (a->n_gaps != b->n_gaps && a->serial == b->serial)
        return a->n_gaps < b->n_gaps ? -1 : 1;
    return precedence_of(a) - precedence_of(b);
}

/* Takes the fullest columns, while half of the rows stay complete. Gives those that can be fitted.
 */
static GPtrArray *take_fullest(const DotChoice *choice, OwnRows *rows)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (DotCandidate *own = choice->candidates; own < choice->candidates + choice->count; own++)
        if (!own->reason && own->column && own->in_terms)
            g_ptr_array_add(order, own);
    g_ptr_array_sort(order, preferred_first);
    const size_t least = (rows->count + 1) / 2;
    GPtrArray *taken = g_ptr_array_new();
    for (size_t i = 0; i < order->len; i++) {
        DotCandidate *candidate = order->pdata[i];
        if (rows->count - count_gaps(candidate->column, *rows) < least) {
            candidate->reason = g_strdup("with gaps that would leave under half of the rows");
            continue;
        }
        /* A faulty column costs no rows, so that taking it out changes nothing else. */
        if (candidate->fault)
            continue;
        keep_filled(rows, candidate->column);
        g_ptr_array_add(taken, candidate);
    }
    return taken;
}

/* Whether the sample has all the column's levels, or more than one of its numbers. */
static bool represents(Rows sample, const Column *column)
{
    if (!column_is_text(column))
        return !is_constant(column, sample);
    g_autofree size_t *counts = g_new0(size_t, column->n_levels);
    size_t n_seen = 0;
    for (size_t i = 0; i < sample.count; i++)
        n_seen += counts[(size_t)column->values[rows_at(sample, i)]]++ == 0;
    return n_seen == column->n_levels;
}

/* A few rows can show that no column repeats others. Only all of them can show that one does. */
static void mark_dependent(const DotChoice *choice, const GPtrArray *taken, Rows rows)
{
    g_autoptr(GPtrArray) varying = g_ptr_array_new();
    g_auto(OwnRows) sample = rows_thinned(rows, SAMPLED_ROWS);
    bool constant = choice->request.intercept; /* for which any category stands in */
    bool doubtful = rows.count == sample.count;
    for (size_t i = 0; i < taken->len; i++) {
        DotCandidate *candidate = taken->pdata[i];
        if (!is_constant(candidate->column, rows))
            g_ptr_array_add(varying, candidate);
        else if (!candidate->named)
            candidate->reason = g_strdup("constant");
        constant |= column_is_text(candidate->column) && !candidate->reason;
        doubtful |= !represents(sample, candidate->column);
    }
    if (!doubtful && !candidates_mark_dependent(varying, choice->outcome, sample, constant))
        return;
    for (size_t i = 0; i < varying->len; i++)
        g_clear_pointer(&((DotCandidate *)varying->pdata[i])->reason, g_free);
    candidates_mark_dependent(varying, choice->outcome, rows, constant);
}

/* Faults the columns that would stop a fit of two classes, so that one message has them all. */
static bool mark_separating(const DotChoice *choice, const GPtrArray *taken, Rows rows)
{
    bool any = false;
    for (size_t i = 0; choice->may_separate && i < taken->len; i++) {
        DotCandidate *candidate = taken->pdata[i];
        if (!is_open(candidate) || !column_separates(candidate->column, choice->outcome, rows))
            continue;
        candidate->fault = g_strdup_printf(
            "%s: separation: the outcome of some or all rows is told perfectly by "
            "'%s'%s",
            table_title(choice->table), candidate->name,
            column_is_text(candidate->column) ? ", whose rare levels could be merged" : "");
        any = candidate->separates = true;
    }
    return any;
}

/* Tells whether to do it again. A column that goes gives back the rows of its gaps, so the others
 * are then judged again. */
static bool judge_together(const DotChoice *choice)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (size_t i = 0; i < choice->count; i++)
        if (is_open(&choice->candidates[i]))
            g_ptr_array_add(open, &choice->candidates[i]);
    g_auto(OwnRows) rows = rows_of_named(choice);
    g_autoptr(GPtrArray) taken = take_fullest(choice, &rows);
    mark_dependent(choice, taken, rows);
    const DotCandidate *gapped = NULL;
    for (size_t i = 0; i < taken->len; i++) {
        const DotCandidate *candidate = taken->pdata[i];
        gapped = candidate->reason && candidate->n_gaps > 0 ? candidate : gapped;
    }
    const bool again = gapped || mark_separating(choice, taken, rows);
    for (size_t i = 0; again && i < open->len; i++)
        if (open->pdata[i] != gapped)
            g_clear_pointer(&((DotCandidate *)open->pdata[i])->reason, g_free);
    return again;
}

/* A line for each reason. */
static char *list_left_out(const DotChoice *choice)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < choice->count; i++) {
        char *reason = choice->candidates[i].reason;
        if (!reason || !g_hash_table_add(listed, reason))
            continue;
        g_string_append_printf(text, "\n  %s:", reason);
        for (size_t j = i; j < choice->count; j++)
            if (g_strcmp0(choice->candidates[j].reason, reason) == 0)
                g_string_append_printf(text, "%s '%s'", j > i ? "," : "",
                                       candidate_heading(&choice->candidates[j]));
    }
    return g_string_free(text, FALSE);
}

static bool check_faults(const DotChoice *choice, GError **error)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autoptr(GString) removals = g_string_new(NULL);
    size_t count = 0;
    bool separated = false;
    for (size_t i = 0; i < choice->count; i++) {
        const DotCandidate *candidate = &choice->candidates[i];
        if (!is_open(candidate) || !candidate->fault)
            continue;
        g_autoptr(Expr) name = expr_name(candidate->name);
        g_autofree char *typed = expr_text(name);
        g_string_append_printf(faults, "\n  %s", candidate->fault);
        /* Without a column that separates, the others together often still do. */
        separated |= candidate->separates;
        if (!candidate->separates)
            g_string_append_printf(removals, " - %s", typed);
        count++;
    }
    const char *advice =
        choice->request.remedy == PENALTY_FIRTH ? "use --penalty firth" : "use --penalty ridge";
    return count == 0 ||
           FAIL(error, ERROR_INPUT,
                "'.' takes %zu column%s that cannot be fitted:%s\nTo get a fit, %s%s%s%s", count,
                count == 1 ? "" : "s", faults->str, separated ? advice : "",
                separated && removals->len > 0 ? ", and " : "",
                removals->len > 0 ? "end the model with:" : "", removals->str);
}

static bool conclude(const DotChoice *choice, Use *uses, Notes *notes, GError **error)
{
    size_t n_left_out = 0;
    for (size_t i = 0; i < choice->count; i++) {
        const DotCandidate *candidate = &choice->candidates[i];
        if (!candidate->named)
            uses[candidate->index] = candidate->reason ? USE_NONE : USE_PLAIN;
        n_left_out += candidate->reason != NULL;
    }
    g_autofree char *list = list_left_out(choice);
    const char *title = table_title(choice->table);
    if (n_left_out > 0 && n_left_out == choice->count)
        return FAIL(error, ERROR_INPUT,
                    "%s: '.' leaves out every column; name the inputs in the model:%s", title,
                    list);
    if (n_left_out > 0)
        notes_add(notes, "%s: '.' leaves out %zu column%s, unless the model names %s:%s", title,
                  n_left_out, n_left_out == 1 ? "" : "s", n_left_out == 1 ? "it" : "them", list);
    return check_faults(choice, error);
}

bool dot_choose(const Table *table, DotRequest request, Use *uses, Notes *notes, GError **error)
{
    const FitOptions *model = request.model;
    g_auto(DotChoice) choice = {table, request, NULL, g_new(DotCandidate, table_width(table)),
                                0,     false};
    g_autoptr(Column) classes = NULL;
    for (size_t i = 0; i < table_width(table); i++) {
        if (!use_is_outcome(uses[i]) && uses[i] != USE_NONE)
            add_candidate(&choice, i, uses[i]);
        choice.may_separate |= request.remedy != PENALTY_NONE && uses[i] == USE_OUTCOME &&
                               model->penalty == PENALTY_NONE && model->shape == SHAPE_GIVEN;
        if (use_is_outcome(uses[i]) && !choice.outcome &&
            !(choice.outcome = table_column_at(table, i, NULL)) &&
            !(choice.outcome = classes = table_factor(table, table_name(table, i), NULL)))
            return table_column_at(table, i, error);
    }
    /* With no outcome to fit, the Dataset has the better message. */
    if (!choice.outcome)
        return true;
    g_auto(OwnRows) rows = rows_of_named(&choice);
    if (is_constant(choice.outcome, rows))
        return true;
    for (DotCandidate *own = choice.candidates; own < choice.candidates + choice.count; own++)
        if (!own->named)
            own->reason = g_strdup(judge_alone(own, &choice, rows));
    leave_out_copies(&choice, rows);
    for (size_t i = 0; i < choice.count && count_left(&choice) == 1; i++)
        choice.candidates[i].serial = false;
    while (judge_together(&choice))
        continue;
    return conclude(&choice, uses, notes, error);
}
