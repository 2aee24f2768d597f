/* A Description as JSON, and as a document of tables and figures. */
#include "learn/describe/description.h"

#include "page/markup.h"
#include "plot/standard_figures.h"

#include <math.h>
#include <string.h>

enum {
    DIGITS = 5,
    MOST_LEVELS_LISTED = 20,
    MOST_MAPPED = 40,
    MOST_MAPPED_SMALL = 10, /* that fit a heat map half a page wide */
    MOST_PAIRED = 10,
    MOST_MARKERS = 4,
};

static const struct {
    const char *key, *title, *note;
} dependences[N_DEPENDENCES] = {
    {"pearson", "Pearson correlation", NULL},
    {"spearman", "Spearman correlation", NULL},
    {"chatterjee", "Chatterjee correlation",
     "Chatterjee's correlation says how far the column's variable is a function of the row's."},
    {"mutual_information", "Mutual information (nats)", NULL},
};

/* As cited by Naser et al. (2023). */
static const struct {
    const char *source;
    size_t least;
} rules[] = {
    {"Frank and Todeschini (1994), lower", 3},
    {"Frank and Todeschini (1994), upper", 5},
    {"van Smeden et al. (2018)", 10},
    {"Riley et al. (2019)", 23},
};

static double rows_per_feature(const Description *description)
{
    return (double)description->n_complete_rows / (double)description->n_features;
}

static json_t *profile_json(const ColumnStatistics *profile)
{
    const Column *column = profile->column;
    json_t *object =
        json_pack("{ss ss* sI sI}", "name", column->name, "unit", column->unit, "count",
                  (json_int_t)profile->count, "missing", (json_int_t)column->n_missing);
    if (profile->identifier)
        json_object_set_new(object, "identifier", json_true());
    if (!column_is_text(column)) {
        const char *const keys[] = {"mean", "sd", "skewness", "kurtosis", "min", "median", "max"};
        const double values[] = {profile->mean,     profile->sd,  profile->skewness,
                                 profile->kurtosis, profile->min, profile->median,
                                 profile->max};
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
            json_object_set_new(object, keys[i], json_real(values[i]));
    } else if (!profile->identifier) {
        json_t *levels = json_object();
        for (size_t i = 0; i < column->n_levels; i++)
            json_object_set_new(levels, column->levels[i],
                                json_integer((json_int_t)profile->level_counts[i]));
        json_object_set_new(object, "levels", levels);
    }
    return object;
}

static json_t *matrix_json(const Description *description, const double *values)
{
    json_t *matrix = json_object();
    for (size_t i = 0; i < description->n_related; i++) {
        json_t *row = json_object();
        for (size_t j = 0; j < description->n_related; j++)
            json_object_set_new(row, description->related[j]->column->name, json_real(*values++));
        json_object_set_new(matrix, description->related[i]->column->name, row);
    }
    return matrix;
}

json_t *description_json(const Description *description)
{
    json_t *columns = json_array(), *correlations = json_object();
    for (size_t i = 0; i < description->n_profiles; i++)
        json_array_append_new(columns, profile_json(&description->profiles[i]));
    for (Dependence d = 0; d < N_DEPENDENCES; d++)
        json_object_set_new(correlations, dependences[d].key,
                            matrix_json(description, description->matrices[d]));
    json_t *object = json_pack("{sI sI so so}", "rows", (json_int_t)description->n_rows,
                               "complete_rows", (json_int_t)description->n_complete_rows, "columns",
                               columns, "correlations", correlations);
    if (description->n_features == 0)
        return object;
    json_t *verdicts = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        json_array_append_new(verdicts,
                              json_pack("{ss sI sb}", "source", rules[i].source, "least",
                                        (json_int_t)rules[i].least, "met",
                                        rows_per_feature(description) >= (double)rules[i].least));
    json_object_set_new(object, "features", json_integer((json_int_t)description->n_features));
    json_object_set_new(object, "rows_per_feature", json_real(rows_per_feature(description)));
    json_object_set_new(object, "rules", verdicts);
    return object;
}

static char *name_with_unit(const Column *column)
{
    const bool has_unit =
        g_str_has_suffix(column->name, ")") || g_str_has_suffix(column->name, "]");
    return !column->unit || (has_unit && strstr(column->name, column->unit))
               ? g_strdup(column->name)
               : g_strdup_printf("%s (%s)", column->name, column->unit);
}

static void add_numbers(Document *document, const Description *description)
{
    g_autoptr(Tabular) tabular = tabular_new("Numbers");
    tabular_columns(tabular, "Column", "Count", "Missing", "Mean", "SD", "Skewness", "Kurtosis",
                    "Min", "Median", "Max", NULL);
    bool any = false;
    for (size_t i = 0; i < description->n_profiles; i++) {
        const ColumnStatistics *profile = &description->profiles[i];
        if (column_is_text(profile->column))
            continue;
        g_autofree char *name = name_with_unit(profile->column);
        tabular_text(tabular, name);
        tabular_count(tabular, profile->count);
        tabular_count(tabular, profile->column->n_missing);
        tabular_number(tabular, profile->mean, DIGITS);
        tabular_number(tabular, profile->sd, DIGITS);
        tabular_fixed(tabular, profile->skewness, 2);
        tabular_fixed(tabular, profile->kurtosis, 2);
        tabular_number(tabular, profile->min, DIGITS + 1);
        tabular_number(tabular, profile->median, DIGITS + 1);
        tabular_number(tabular, profile->max, DIGITS + 1);
        any = true;
    }
    tabular_note(tabular,
                 "Sample SD. Skewness and excess kurtosis are adjusted for the sample's size.");
    if (any)
        document_tabular(document, g_steal_pointer(&tabular));
}

static void add_level(Tabular *tabular, const Column *column, const char *level, size_t count)
{
    if (count == 0)
        return;
    tabular_text(tabular, column->name);
    tabular_text(tabular, level);
    tabular_count(tabular, count);
    tabular_fixed(tabular, 100 * (double)count / (double)column->n_rows, 1);
}

static bool lists_levels(const ColumnStatistics *profile)
{
    return column_is_text(profile->column) && !profile->identifier &&
           profile->column->n_levels <= MOST_LEVELS_LISTED;
}

static void add_categories(Document *document, const Description *description)
{
    g_autoptr(Tabular) tabular = tabular_new("Categories");
    tabular_columns(tabular, "Column", "Level", "Count", "Share (%)", NULL);
    bool any = false;
    for (size_t i = 0; i < description->n_profiles; i++) {
        const ColumnStatistics *profile = &description->profiles[i];
        const Column *column = profile->column;
        if (!column_is_text(column))
            continue;
        for (size_t level = 0; lists_levels(profile) && level < column->n_levels; level++)
            add_level(tabular, column, column->levels[level], profile->level_counts[level]);
        g_autofree char *many = g_strdup_printf("(%zu different)", column->n_levels);
        add_level(tabular, column, many, lists_levels(profile) ? 0 : profile->count);
        add_level(tabular, column, "(missing)", column->n_missing);
        any = true;
    }
    if (any)
        document_tabular(document, g_steal_pointer(&tabular));
}

static void add_rules(Document *document, const Description *description)
{
    if (description->n_features == 0)
        return;
    Tabular *tabular = tabular_new("Rows per feature");
    tabular_columns(tabular, "Rule", "At least", "This table", "Met", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        tabular_text(tabular, rules[i].source);
        tabular_count(tabular, rules[i].least);
        tabular_fixed(tabular, floor(10 * rows_per_feature(description)) / 10, 1);
        tabular_text(tabular,
                     rows_per_feature(description) >= (double)rules[i].least ? "yes" : "no");
    }
    g_autofree char *note =
        g_strdup_printf("Complete rows: %zu. Features, less the outcome and identifiers: %zu.",
                        description->n_complete_rows, description->n_features);
    tabular_note(tabular, note);
    document_tabular(document, tabular);
}

static void add_matrix(Document *document, const Description *description, Dependence dependence)
{
    const size_t count = description->n_related;
    Tabular *tabular = tabular_new(dependences[dependence].title);
    tabular_column(tabular, dependences[dependence].key);
    for (size_t j = 0; j < count; j++)
        tabular_column(tabular, description->related[j]->column->name);
    for (size_t i = 0; i < count; i++) {
        tabular_text(tabular, description->related[i]->column->name);
        for (size_t j = 0; j < count; j++)
            tabular_fixed(tabular, description->matrices[dependence][i * count + j], 2);
    }
    if (dependences[dependence].note)
        tabular_note(tabular, dependences[dependence].note);
    document_tabular(document, tabular);
}

/* The length of an axis that spanned it would overflow. */
static bool is_too_large(const ColumnStatistics *profile)
{
    return fmax(-profile->min, profile->max) > G_MAXDOUBLE / 16;
}

/* Histograms come before bar charts, so that figures of one height share a row. */
static void add_distributions(Document *document, const Description *description)
{
    const size_t count = description->n_profiles;
    bool headed = false;
    for (size_t i = 0; i < 2 * count; i++) {
        const ColumnStatistics *profile = &description->profiles[i % count];
        const Column *column = profile->column;
        if (column_is_text(column) != (i >= count) || profile->identifier || profile->count == 0 ||
            is_too_large(profile) || (column_is_text(column) && !lists_levels(profile)))
            continue;
        if (!headed)
            document_heading(document, "Distributions");
        headed = true;
        double counts[MOST_LEVELS_LISTED] = {0};
        for (size_t level = 0; level < column->n_levels; level++)
            counts[level] = (double)profile->level_counts[level];
        g_autofree char *name = name_with_unit(column);
        g_autofree char *markup = markup_title(
            &(Variable){.name = column->name, .label = column->name, .unit = column->unit});
        document_figure(document,
                        column_is_text(column)
                            ? figure_bars(name, "Rows", (const char *const *)column->levels, counts,
                                          NULL, column->n_levels)
                            : figure_histogram(NULL, markup, column->values, column->n_rows),
                        3);
    }
}

/* The related columns that are worth drawing, as indices into `related`. */
static size_t pick_drawn(const Description *description, size_t picked[MOST_MAPPED], size_t *total)
{
    *total = 0;
    for (size_t i = 0; i < description->n_related; i++)
        if (!description->related[i]->identifier && description->related[i]->sd > 0 &&
            !is_too_large(description->related[i]) && (*total)++ < MOST_MAPPED)
            picked[*total - 1] = i;
    return MIN(*total, MOST_MAPPED);
}

static void add_heat_map(Document *document, const Description *description, Dependence dependence,
                         const size_t *picked, const char *const *names, size_t count)
{
    g_autofree double *values = g_new(double, count *count);
    Range range = {dependence <= DEPENDENCE_SPEARMAN ? -1 : 0, 1};
    for (size_t i = 0; i < count * count; i++) {
        values[i] = description->matrices[dependence][picked[i / count] * description->n_related +
                                                      picked[i % count]];
        /* A column's information on itself would pale all the rest. */
        if (dependence == DEPENDENCE_INFORMATION && i / count == i % count)
            values[i] = NAN;
        range.max = fmax(range.max, values[i]);
    }
    document_figure(document,
                    figure_heat_map(dependences[dependence].title, names, values, count, range),
                    count <= MOST_MAPPED_SMALL ? 2 : 1);
}

static void add_pairs(Document *document, const Description *description, const size_t *picked,
                      const char *const *names, size_t count)
{
    const double *columns[MOST_PAIRED];
    PairData data = {.names = names,
                     .columns = columns,
                     .n_columns = MIN(count, MOST_PAIRED),
                     .n_rows = description->n_rows};
    for (size_t i = 0; i < data.n_columns; i++)
        columns[i] = description->related[picked[i]]->column->values;
    const Column *grouping = NULL;
    for (size_t i = 0; i < description->n_profiles && !grouping; i++) {
        const Column *column = description->profiles[i].column;
        if (column->n_levels > 1 && column->n_levels <= MOST_MARKERS && column->n_missing == 0)
            grouping = column;
    }
    if (grouping) {
        data.groups = grouping->values;
        data.group_names = (const char *const *)grouping->levels;
        data.n_groups = grouping->n_levels;
    }
    g_autofree char *title =
        grouping ? g_strdup_printf("Pairs, by %s", grouping->name) : g_strdup("Pairs");
    document_figure(document, figure_pairs(title, &data), 1);
}

static void add_dependence_figures(Document *document, const Description *description)
{
    size_t picked[MOST_MAPPED], total = 0;
    const size_t count = pick_drawn(description, picked, &total);
    if (count < 2)
        return;
    const char *names[MOST_MAPPED];
    for (size_t i = 0; i < count; i++)
        names[i] = description->related[picked[i]]->column->name;
    document_heading(document, "Dependence");
    document_paragraph(document, "%s", dependences[DEPENDENCE_CHATTERJEE].note);
    for (Dependence d = 0; d < N_DEPENDENCES; d++)
        add_heat_map(document, description, d, picked, names, count);

    if (total > MOST_MAPPED)
        document_paragraph(document, "The maps show the first %d of %zu columns.", MOST_MAPPED,
                           total);
    if (total > MOST_PAIRED)
        document_paragraph(document, "The pair plot shows the first %d of %zu columns.",
                           MOST_PAIRED, total);
    add_pairs(document, description, picked, names, count);
}

Document *description_document(const Description *description, bool drawn)
{
    const char *folder_end = strrchr(description->title, '/'); /* a sheet's name has none */
    g_autofree char *title =
        g_strdup_printf("%s: %zu row%s", folder_end ? folder_end + 1 : description->title,
                        description->n_rows, description->n_rows == 1 ? "" : "s");
    Document *document = document_new(title);
    add_numbers(document, description);
    add_categories(document, description);
    add_rules(document, description);
    if (drawn) {
        for (size_t i = 0; i < description->n_profiles; i++)
            if (is_too_large(&description->profiles[i]))
                document_paragraph(document,
                                   "The figures leave out %s, which has numbers too large to draw.",
                                   description->profiles[i].column->name);
        add_distributions(document, description);
        add_dependence_figures(document, description);
    }
    for (Dependence d = 0; !drawn && description->n_related > 1 && d < N_DEPENDENCES; d++)
        add_matrix(document, description, d);
    return document;
}
