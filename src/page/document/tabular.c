#include "page/document/tabular.h"
#include "base/arrays.h"
#include "base/number.h"
#include "page/document/tabular_private.h"
#include "page/markup.h"

#include <math.h>

enum { P_DECIMALS = 4, MOST_DIGITS = 15 };
#define LEAST_P 1e-4

static void cell_clear(void *data)
{
    TabularCell *cell = data;
    g_free(cell->plain);
    g_free(cell->markup);
}

Tabular *tabular_new_markup(const char *markup)
{
    Tabular *tabular = g_new(Tabular, 1);
    *tabular = (Tabular){g_strdup(markup), 0, ARRAY_OWNING(TabularCell, cell_clear),
                         g_ptr_array_new_with_free_func(g_free)};
    return tabular;
}

Tabular *tabular_new(const char *title)
{
    g_autofree char *markup = title ? g_markup_escape_text(title, -1) : NULL;
    return tabular_new_markup(markup);
}

void tabular_free(Tabular *tabular)
{
    if (!tabular)
        return;
    g_free(tabular->title);
    g_array_unref(tabular->cells);
    g_ptr_array_unref(tabular->notes);
    g_free(tabular);
}

void tabular_column(Tabular *tabular, const char *header)
{
    tabular->n_columns++;
    tabular_text(tabular, header);
}

void tabular_column_markup(Tabular *tabular, const char *markup)
{
    tabular->n_columns++;
    tabular_markup(tabular, markup);
}

void tabular_columns(Tabular *tabular, ...)
{
    va_list headers;
    va_start(headers, tabular);
    for (const char *header; (header = va_arg(headers, const char *));)
        tabular_column(tabular, header);
    va_end(headers);
}

static void add_cell(Tabular *tabular, TabularCell cell)
{
    g_array_append_val(tabular->cells, cell);
}

void tabular_text(Tabular *tabular, const char *text)
{
    text = text ? text : "";
    add_cell(tabular,
             (TabularCell){.plain = g_strdup(text), .markup = g_markup_escape_text(text, -1)});
}

void tabular_markup(Tabular *tabular, const char *markup)
{
    markup = markup ? markup : "";
    add_cell(tabular, (TabularCell){.plain = markup_plain(markup), .markup = g_strdup(markup)});
}

static void add_number(Tabular *tabular, TabularCellKind kind, double value, int digits)
{
    if (isfinite(value))
        add_cell(tabular, (TabularCell){.kind = kind, .value = value, .digits = digits});
    else
        tabular_text(tabular, isnan(value) ? NULL : value > 0 ? "∞" : "−∞");
}

void tabular_number(Tabular *tabular, double value, int digits)
{
    add_number(tabular, CELL_SIGNIFICANT, value, digits);
}

void tabular_fixed(Tabular *tabular, double value, int decimals)
{
    const int exponent = number_exponent(value);
    if (exponent >= MOST_DIGITS || decimals >= MOST_DIGITS)
        tabular_number(tabular, value, CLAMP(exponent + 1 + decimals, 1, MOST_DIGITS));
    else
        add_number(tabular, CELL_FIXED, value, decimals);
}

void tabular_count(Tabular *tabular, size_t count)
{
    tabular_fixed(tabular, (double)count, 0);
}

void tabular_p_value(Tabular *tabular, double p)
{
    add_number(tabular, CELL_P_VALUE, p, P_DECIMALS);
}

void tabular_note(Tabular *tabular, const char *text)
{
    g_ptr_array_add(tabular->notes, g_strdup(text));
}

size_t tabular_n_rows(const Tabular *tabular)
{
    return tabular->n_columns ? (tabular->cells->len + tabular->n_columns - 1) / tabular->n_columns
                              : 0;
}

const TabularCell *tabular_cell(const Tabular *tabular, size_t row, size_t column)
{
    static const TabularCell empty = {.plain = "", .markup = ""};
    const size_t index = row * tabular->n_columns + column;
    return index < tabular->cells->len ? &g_array_index(tabular->cells, TabularCell, index)
                                       : &empty;
}

bool tabular_is_numeric(const Tabular *tabular, size_t column)
{
    for (size_t row = 1; row < tabular_n_rows(tabular); row++)
        if (tabular_cell(tabular, row, column)->kind != CELL_TEXT)
            return true;
    return false;
}

static bool is_tiny_p(const TabularCell *cell)
{
    return cell->kind == CELL_P_VALUE && cell->value < LEAST_P;
}

Numeral cell_plain(const TabularCell *cell, DecimalMark mark)
{
    Numeral numeral = {"<0.0001"};
    if (cell->kind == CELL_SIGNIFICANT)
        numeral = number_plain(cell->value, cell->digits);
    else if (!is_tiny_p(cell)) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%df", MAX(cell->digits, 0));
        g_ascii_formatd(numeral.text, sizeof numeral.text, format,
                        number_round_places(cell->value, cell->digits));
    }
    if (mark == DECIMAL_COMMA)
        g_strdelimit(numeral.text, ".", ',');
    return numeral;
}

Numeral cell_typeset(const TabularCell *cell, DecimalMark mark)
{
    if (is_tiny_p(cell))
        return cell_plain(cell, mark);
    if (cell->kind == CELL_SIGNIFICANT)
        return number_typeset(cell->value, cell->digits, mark);
    return number_typeset_fixed(cell->value, cell->digits, mark);
}
