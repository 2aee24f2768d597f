#include "spec/schema.h"

#include "choices.h"
#include "spec/spec_fields.h"

#include <math.h>

#define LOOK(field) .offset = offsetof(Spec, look.field)
#define DATA(field) .offset = offsetof(Spec, data.field)
#define MODEL(field) .offset = offsetof(Spec, model.field)
#define LOOKUP(field) .offset = offsetof(SpecLookup, field)
#define VARIABLE(field) .offset = offsetof(SpecVariable, field)

const Attribute nomogram_attributes[] = {
    {"kind", VALUE_WORD, LOOK(kind), KIND_WORDS, "the kind of chart"},
    {"title", VALUE_TEXT, LOOK(title), "TEXT", "the heading"},
    {"page", VALUE_TEXT, LOOK(page), "SIZE", "a5 to a0, letter, legal, tabloid, or as 174x120mm"},
    {"orientation", VALUE_CHOICE, LOOK(orientation), "portrait|landscape",
     "which way the page lies", .least = 1},
    {"order", VALUE_CHOICE, LOOK(order), "best|given", "the order of the inputs"},
    {"omit", VALUE_CHOICES, LOOK(omit),
     "title|key|equation|reading-error|fit|examples|notes|images|title-block|all",
     "a list of the texts to leave out"},
    {"font", VALUE_TEXT, LOOK(font), "FAMILY", "an installed font, in place of the bundled one"},
    {"font-size", VALUE_NUMBER, LOOK(font_size_pt), "PT", "the size of the ticks' labels",
     .most = INFINITY},
    {"ink", VALUE_TEXT, LOOK(ink), "COLOUR", "the colour of scales and text"},
    {"colours", VALUE_TEXT, LOOK(colours), "LIST", "the colours of the worked cases, in turn"},
    {"theme", VALUE_EITHER, LOOK(monochrome), "colour|monochrome", "whether to use colour"},
    {"language", VALUE_TEXT, LOOK(language), "NAME",
     "of the sheet: en, de, es, fr, zh, or a file.ini"},
    {"decimal-comma", VALUE_OPEN_SWITCH, LOOK(comma_given), NULL, "print 0,5 for 0.5"},
    {"pivots", VALUE_EITHER, LOOK(graduated_pivots), "plain|graduated",
     "whether pivot lines have ticks"},
    {"pivot-names", VALUE_TEXT, LOOK(pivot_names), "LIST",
     "the names of the pivot lines, in order of use"},
    {"guides", VALUE_SWITCH, LOOK(guides), NULL, "rule upright guide lines on a points chart"},
    {"spread", VALUE_SWITCH, LOOK(spread), NULL, "show where the data lie along each input"},
    {"project", VALUE_TEXT, LOOK(project), "TEXT", "the project, in the title block"},
    {"reference", VALUE_TEXT, LOOK(reference), "TEXT", "the sheet's reference, in the title block"},
    {"revision", VALUE_TEXT, LOOK(revision), "TEXT", "the revision, in the title block"},
    {"date", VALUE_TEXT, LOOK(date), "TEXT", "the date, in the title block"},
    {0},
};

const Attribute data_attributes[] = {
    {"file", VALUE_PATH, DATA(file), .required = true},
    {"sheet", VALUE_TEXT, DATA(sheet), "NAME", "a workbook's sheet, by name or by number from 1"},
    {"encoding", VALUE_TEXT, DATA(encoding), "NAME", "the encoding of text that is not UTF-8"},
    {"missing", VALUE_TEXT, DATA(missing), "LIST", "codes that stand for a missing value"},
    {"real", VALUE_TEXT, DATA(real), "LIST", "values that look like such codes, but are real"},
    {"where", VALUE_TEXT, DATA(where), "CONDITION", "keep only the rows for which this holds"},
    {"delimiter", VALUE_VERBATIM, DATA(delimiter), "NAME",
     "comma, semicolon, tab, or the character itself"},
    {"decimal", VALUE_WORD, DATA(decimal), "point|comma", "the table's decimal mark"},
    {"header-row", VALUE_COUNT, DATA(header_row), "N", "the row of column names", .least = 1},
    {"units-row", VALUE_TEXT, DATA(units_row), "N", "the row of units, or none"},
    {"first-row", VALUE_COUNT, DATA(first_row), "N", "the first row of data", .least = 1},
    {"last-row", VALUE_COUNT, DATA(last_row), "N", "the last row of data", .least = 1},
    {"skip-rows", VALUE_TEXT, DATA(skip_rows), "LIST", "rows that are not data, such as 7,12-14"},
    {"keep-rows", VALUE_TEXT, DATA(keep_rows), "LIST",
     "rows that are data, whatever they look like"},
    {"level-case", VALUE_WORD, DATA(level_case), "keep|ignore",
     "whether letter case tells levels apart"},
    {0},
};

const Attribute model_attributes[] = {
    {"family", VALUE_WORD, MODEL(family), FAMILY_WORDS, "the kind of model"},
    {"cuts", VALUE_NUMBERS, MODEL(cuts), "LIST", "turn a numeric outcome into classes"},
    {"times", VALUE_NUMBERS, MODEL(times), "LIST", "draw the chance of lasting beyond these times"},
    {"event", VALUE_TEXT, MODEL(event), "LEVEL", "the outcome whose probability is drawn"},
    {"weights", VALUE_TEXT, MODEL(weights), "NAME", "the column that has each row's weight"},
    {"shape", VALUE_CHOICE, MODEL(shape), "given|auto|curves",
     "who chooses the curves and the link"},
    {"bound", VALUE_SHARES, MODEL(bounds), "SHARES",
     "add lower bounds, which these shares of tests fall below"},
    {"penalty", VALUE_CHOICE, MODEL(penalty), "none|firth|ridge",
     "the way out of separation or collinearity"},
    {"lambda", VALUE_NUMBER, MODEL(lambda), "NUMBER", "the strength of the ridge",
     .most = INFINITY},
    {"series", VALUE_EITHER, MODEL(independent), "auto|no",
     "whether to find the test series, and keep each whole"},
    {"folds", VALUE_COUNT, MODEL(folds), "K", "validate on K folds", .least = 2},
    {"group-column", VALUE_TEXT, MODEL(group_column), "NAME",
     "in validation, keep rows that share its value together"},
    {"fold-column", VALUE_TEXT, MODEL(fold_column), "NAME",
     "validate on the folds that a column names"},
    {"holdout", VALUE_NUMBER, MODEL(holdout), "SHARE", "validate on a share of the rows",
     .most = 1},
    {"test-table", VALUE_PATH, MODEL(test_table), "FILE", "validate on a second table"},
    {"bootstrap", VALUE_COUNT, MODEL(bootstrap), "B", "validate on B resamples", .least = 1},
    {0},
};

/* clang-format off */
#define VARIABLE_ATTRIBUTES                                                      \
    {"name", VALUE_TEXT, VARIABLE(name), .required = true},                      \
    {"label", VALUE_TEXT, VARIABLE(label)},                                      \
    {"symbol", VALUE_TEXT, VARIABLE(symbol)},                                    \
    {"unit", VALUE_TEXT, VARIABLE(unit)},                                        \
    {"min", VALUE_NUMBER, VARIABLE(min)},                                        \
    {"max", VALUE_NUMBER, VARIABLE(max)},                                        \
    {"place", VALUE_NUMBER, VARIABLE(width_share)},                              \
    {"direction", VALUE_CHOICE, VARIABLE(direction), "up|down", .least = 1},     \
    {"labels", VALUE_CHOICE, VARIABLE(labels), "left|right", .least = 1},        \
    {"axis", VALUE_CHOICE, VARIABLE(axis), "across|upright|curves", .least = 1}, \
    {"spacing", VALUE_CHOICE, VARIABLE(spacing), "even|log", .least = 1},        \
    {"ticks", VALUE_NUMBERS, VARIABLE(ticks)}
/* clang-format on */

const Attribute input_attributes[] = {
    VARIABLE_ATTRIBUTES,
    {"effect", VALUE_CHOICE, VARIABLE(effect), "any|increasing|decreasing"},
    {"integer", VALUE_CHOICE, VARIABLE(integer), "yes|no", .least = 1},
    {"each", VALUE_TEXT, VARIABLE(each)},
    {0},
};

const Attribute result_attributes[] = {VARIABLE_ATTRIBUTES, {0}};

const Attribute aside_attributes[] = {
    {"unit", VALUE_TEXT, VARIABLE(aside_unit)},
    {"label", VALUE_TEXT, VARIABLE(aside_label)},
    {"factor", VALUE_NUMBER, VARIABLE(aside_factor)},
    {"offset", VALUE_NUMBER, VARIABLE(aside_offset)},
    {0},
};

const Attribute level_attributes[] = {
    {"name", VALUE_TEXT, .offset = offsetof(SpecLevel, name), .required = true},
    {"label", VALUE_TEXT, .offset = offsetof(SpecLevel, label)},
    {"value", VALUE_NUMBER, .offset = offsetof(SpecLevel, value)},
    {0},
};

const Attribute band_attributes[] = {
    {"name", VALUE_TEXT, .offset = offsetof(SpecBand, name), .required = true},
    {"min", VALUE_NUMBER, .offset = offsetof(SpecBand, min)},
    {"max", VALUE_NUMBER, .offset = offsetof(SpecBand, max)},
    {0},
};

const Attribute mark_attributes[] = {
    {"value", VALUE_NUMBER, .offset = offsetof(SpecText, value), .required = true},
    {0},
};

const Attribute equation_attributes[] = {
    {"units", VALUE_EITHER, offsetof(SpecText, converts), .value = "typed|convert"},
    {0},
};

const Attribute lookup_attributes[] = {
    {"name", VALUE_TEXT, LOOKUP(name), .required = true},
    {"between", VALUE_CHOICE, LOOKUP(between), "linear|smooth|below|above"},
    {"file", VALUE_PATH, LOOKUP(source.file)},
    {"sheet", VALUE_TEXT, LOOKUP(source.sheet)},
    {"encoding", VALUE_TEXT, LOOKUP(source.encoding)},
    {"delimiter", VALUE_VERBATIM, LOOKUP(source.delimiter)},
    {"decimal", VALUE_WORD, LOOKUP(source.decimal), "point|comma"},
    {"first-row", VALUE_COUNT, LOOKUP(source.first_row), .least = 1},
    {"last-row", VALUE_COUNT, LOOKUP(source.last_row), .least = 1},
    {0},
};

const Attribute image_attributes[] = {
    {"file", VALUE_PATH, .offset = offsetof(SpecImage, file), .required = true},
    {"width", VALUE_NUMBER, .offset = offsetof(SpecImage, width_mm), .most = INFINITY},
    {0},
};

const Attribute parameter_attributes[] = {
    {"name", VALUE_TEXT, .offset = offsetof(SpecParameter, name), .required = true},
    {"start", VALUE_NUMBER, .offset = offsetof(SpecParameter, start)},
    {0},
};

const Attribute let_attributes[] = {
    {"name", VALUE_TEXT, .offset = offsetof(SpecText, name), .required = true},
    {"unit", VALUE_TEXT, .offset = offsetof(SpecText, unit)},
    {0},
};

const Attribute case_attributes[] = {
    {"name", VALUE_TEXT, .offset = offsetof(SpecText, name)},
    {0},
};

const Attribute no_attributes[] = {{0}};

const Attribute *schema_lent_to_result(const char *name)
{
    static const char *const names[] = {"event", "bound", NULL};
    return g_strv_contains(names, name) ? attributes_find(model_attributes, name) : NULL;
}

bool schema_picks_validation(const char *name)
{
    static const char *const names[] = {"folds",      "fold-column", "holdout",
                                        "test-table", "bootstrap",   NULL};
    return g_strv_contains(names, name);
}
