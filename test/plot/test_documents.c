/* Random documents of every figure and of awkward tables, on several sizes of paper. */
#include "page/document/document.h"
#include "plot/standard_figures.h"
#include "render/typesetter.h"

enum { COLUMNS = 7, MOST_ROWS = 4000, DOCUMENTS = 12 };

static const char *const NAMES[] = {
    "x",
    "<b>&c",
    "superplasticizer",
    "Distance from the face to the centre of the bars (mm)",
    "σ (%)",
    "a_name_that_goes_on_and_on_with_no_space",
    "age",
    "≥ 180",
    "w/c",
    "Compressive strength",
    "k",
    "y",
    "z",
    "fly ash",
};

static void fill_column(double *values, size_t count, GRand *random)
{
    const double scale = pow(10, g_rand_int_range(random, -9, 10));
    const double offset = g_rand_boolean(random) ? 0 : -pow(10, g_rand_int_range(random, 0, 4));
    const bool constant = g_rand_int_range(random, 0, 8) == 0;
    for (size_t i = 0; i < count; i++)
        values[i] = i % 17 == 3 ? NAN : scale * (offset + (constant ? 1 : g_rand_double(random)));
}

static void add_figures(Document *document, GRand *random)
{
    const size_t sizes[] = {0, 1, 2, 60, MOST_ROWS}, rows = sizes[g_rand_int_range(random, 0, 5)];
    const size_t count = (size_t)g_rand_int_range(random, 2, COLUMNS + 1);
    const size_t across = (size_t)g_rand_int_range(random, 1, 5);
    const char *const *names = NAMES + g_rand_int_range(random, 0, COLUMNS);
    g_autofree double *all = g_new(double, (size_t)(COLUMNS + 2) * MOST_ROWS);
    const double *columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        fill_column(all + i * MOST_ROWS, MOST_ROWS, random);
        columns[i] = all + i * MOST_ROWS;
    }
    double *shares = all + (size_t)COLUMNS * MOST_ROWS, *events = shares + MOST_ROWS;
    size_t counts[COLUMNS * COLUMNS];
    for (size_t i = 0; i < MOST_ROWS; i++) {
        shares[i] = g_rand_double(random);
        events[i] = g_rand_double(random) < shares[i];
        counts[i % G_N_ELEMENTS(counts)] = (size_t)pow(1e5, shares[i]);
    }
    Forecast forecasts[COLUMNS];
    Progress curves[COLUMNS];
    for (size_t i = 0; i < count; i++) {
        forecasts[i] = (Forecast){{names[i], i, false}, shares, events, rows, NULL};
        curves[i] = (Progress){{names[i], i, false}, columns[i], MIN(rows, 50)};
    }
    g_autofree char *markup = g_markup_escape_text(names[0], -1);
    Figure *figures[] = {
        figure_actual_predicted(names[1], markup, columns[0], columns[0], rows),
        figure_residuals(NULL, markup, columns[0], columns[1], rows),
        figure_roc(names[0], forecasts, count),
        figure_calibration(NULL, forecasts, count),
        figure_decision(NULL, forecasts, 1),
        figure_confusion(names[1], names, counts, count),
        figure_convergence(NULL, names[1], curves, count),
        figure_histogram(NULL, markup, columns[2], rows),
        figure_bars(names[0], names[1], names, columns[3], shares, count),
        figure_heat_map(NULL, names, shares, count, (Range){-1, 1}),
        figure_pairs(names[0], &(PairData){names, columns, count, MIN(rows, 60), events, names, 2}),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        document_figure(document, figures[i], across);
}

/* Gives the number of cells that hold the marked value. */
static size_t add_tabulars(Document *document, GRand *random)
{
    size_t marked = 0;
    for (int i = 0; i < 6; i++) {
        if (g_rand_boolean(random))
            document_heading(document, NAMES[i]);
        Tabular *tabular = tabular_new(g_rand_boolean(random) ? NAMES[i] : NULL);
        const size_t width = g_rand_boolean(random) ? 2 : (size_t)g_rand_int_range(random, 2, 14);
        const size_t rows = (size_t)g_rand_int_range(random, 0, width == 2 ? 120 : 20);
        for (size_t column = 0; column < width; column++)
            tabular_column(tabular, NAMES[column]);
        for (size_t cell = 0; cell < rows * width; cell++) {
            if (cell % width == 0)
                tabular_text(tabular, NAMES[i]);
            else
                tabular_fixed(tabular, 7654.321, 3);
        }
        marked += rows * (width - 1);
        tabular_note(tabular, NAMES[3]);
        document_tabular(document, tabular);
    }
    return marked;
}

static size_t check_page(const Page *page)
{
    size_t marked = 0;
    const Box sheet = {0, 0, page->width_mm, page->height_mm};
    for (size_t i = 0; i < page->points->len; i++) {
        const Point point = g_array_index(page->points, Point, i);
        g_assert_true(box_holds(sheet, box_around(point, point)) && isfinite(point.x + point.y));
    }
    for (size_t i = 0; i < page->texts->len; i++) {
        const PageText *text = &g_array_index(page->texts, PageText, i);
        marked += g_str_equal(text->plain, "7654.321");
        if (!box_holds(sheet, text->ink))
            g_error("'%s' is clipped", text->plain);
        for (size_t j = 0; j < i; j++) {
            const PageText *other = &g_array_index(page->texts, PageText, j);
            if (box_overlaps(text->ink, other->ink))
                g_error("'%s' touches '%s'", text->plain, other->plain);
        }
    }
    return marked;
}

static void test_nothing_overlaps_or_is_lost(void)
{
    const Paper papers[] = {{210, 297}, {297, 210}, {84, 110}, {174, 0}};
    g_autoptr(Typesetter) typesetter = typesetter_new(NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (size_t i = 0; i < DOCUMENTS; i++) {
        Theme theme;
        g_assert_true(
            theme_init(&theme, &(SpecLook){.font_size_pt = i % 3 ? 7 : 10}, typesetter, NULL));
        g_autoptr(Document) document = document_new(NAMES[3]);
        size_t marked = add_tabulars(document, random);
        add_figures(document, random);
        g_autoptr(GPtrArray) pages =
            document_pages(document, &theme, papers[i % G_N_ELEMENTS(papers)]);
        for (size_t page = 0; page < pages->len; page++)
            marked -= check_page(pages->pdata[page]);
        g_assert_cmpuint(marked, ==, 0);
    }
}

static void test_tabulars_keep_to_their_paper(void)
{
    g_autoptr(Typesetter) typesetter = typesetter_new(NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    Theme theme;
    g_assert_true(theme_init(&theme, &(SpecLook){.font_size_pt = NAN}, typesetter, NULL));
    g_autoptr(Document) document = document_new(NULL);
    for (int i = 0; i < 4; i++)
        add_tabulars(document, random);
    g_autoptr(GPtrArray) pages = document_pages(document, &theme, (Paper){84, 110});
    for (size_t i = 0; i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        g_assert_true(page->width_mm == 84 && page->height_mm == 110);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/documents/sound", test_nothing_overlaps_or_is_lost);
    g_test_add_func("/documents/paper", test_tabulars_keep_to_their_paper);
    return g_test_run();
}
