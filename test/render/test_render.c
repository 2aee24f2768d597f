/* What is measured against what is drawn, as libpng, libxml2 and poppler read it. */
#include "base/parallel_work.h"
#include "page/maths/typeset_formula.h"
#include "render/render.h"

#include <glib/gstdio.h>
#include <libxml/parser.h>
#include <png.h>
#include <string.h>

#define BLACK ((Colour){0, 0, 0})
#define PIXELS_PER_MM (300 / 25.4)

static GPtrArray *pages_with(const Block *block, size_t count)
{
    GPtrArray *pages = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Page) scrap = page_new(1, 1);
        page_block(scrap, block, (Point){2, 1}, BLACK);
        g_ptr_array_add(pages, page_new(84, 50));
        page_paste(pages->pdata[i], scrap, (Point){3.3, 4.4});
    }
    return pages;
}

static GBytes *render_text(const char *markup, RenderFormat format, size_t n_pages, GError **error)
{
    g_autoptr(Typesetter) typesetter = typesetter_new(NULL, NULL);
    g_autoptr(Block) block = block_new(typesetter, markup, (TextStyle){.size_pt = 7});
    g_autoptr(GPtrArray) pages = pages_with(block, n_pages);
    return render_pages(typesetter, pages, format, (RenderOptions){.title = "R&D <é>\x01"}, error);
}

/* The box of all that is not white, in mm. */
static Box ink_of_png(GBytes *bytes, png_image *image)
{
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    g_assert_true(png_image_begin_read_from_memory(image, g_bytes_get_data(bytes, NULL),
                                                   g_bytes_get_size(bytes)));
    image->format = PNG_FORMAT_RGB;
    g_autofree guint8 *pixels = g_malloc(3 * (size_t)image->width * image->height);
    g_assert_true(png_image_finish_read(image, NULL, pixels, 0, NULL));
    Box ink = {INFINITY, INFINITY, 0, 0};
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            const Point centre = {((double)x + 0.5) / PIXELS_PER_MM,
                                  ((double)y + 0.5) / PIXELS_PER_MM};
            if (pixels[3 * (y * image->width + x)] < 240)
                ink = box_union(ink, box_around(centre, centre));
        }
    }
    return ink;
}

static void check_ink(Typesetter *typesetter, const Block *block)
{
    const double slack_mm = 1.3 / PIXELS_PER_MM;
    g_autoptr(GPtrArray) pages = pages_with(block, 1);
    g_autoptr(GBytes) bytes = render_pages(typesetter, pages, RENDER_PNG, (RenderOptions){0}, NULL);
    png_image image;
    const Box drawn = ink_of_png(bytes, &image);
    const Box measured = g_array_index(((Page *)pages->pdata[0])->texts, PageText, 0).ink;
    g_assert_true(box_holds(box_grown(measured, slack_mm), drawn));
    g_assert_true(box_holds(box_grown(drawn, slack_mm), measured));
}

static void measured_ink_is_drawn_ink(void)
{
    static const struct {
        const char *markup;
        TextStyle style;
    } cases[] = {
        {"−1410.5", {.size_pt = 7}},
        {"<b>A long heading, whose every letter adds to the drift</b>", {.size_pt = 8}},
        {"<i>f</i><sub>ck</sub> (N/mm<sup>2</sup>)", {.size_pt = 20}},
        {"Several lines, set flush right", {.size_pt = 9, .wrap_mm = 25, .align = ALIGN_RIGHT}},
        {"Turned, and centred",
         {.size_pt = 9, .wrap_mm = 22, .align = ALIGN_CENTRE, .upward = true}},
        {"قوة الخرسانة (MPa) قوة الخرسانة", {.size_pt = 9, .wrap_mm = 30}},
    };
    g_autoptr(Typesetter) typesetter = typesetter_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Block) block = block_new(typesetter, cases[i].markup, cases[i].style);
        check_ink(typesetter, block);
    }
    Theme theme;
    g_assert_true(theme_init(&theme, &(SpecLook){.font_size_pt = NAN}, typesetter, NULL));
    g_autoptr(Expr) expr = expr_parse("sqrt(1 + (a/b)^2) = if(x < 1, 2, abs(x/y))", "test", NULL);
    g_autoptr(Block) formula = formula_block(&theme, expr, NULL, 74);
    check_ink(typesetter, formula);
}

static void lines_break_between_words_if_they_can(void)
{
    g_autoptr(Typesetter) typesetter = typesetter_new(NULL, NULL);
    const char *text = "Unconfined strength";
    TextStyle style = {.size_pt = 8};
    style.wrap_mm = typesetter->measure(typesetter, text, style).width_mm;
    g_assert_cmpuint(typesetter->measure(typesetter, text, style).n_lines, ==, 1);

    style.wrap_mm -= 0.1;
    const TextMetrics between = typesetter->measure(typesetter, text, style);
    g_assert_cmpuint(between.n_lines, ==, 2);
    g_assert_false(between.word_broken);

    style.wrap_mm = 9;
    const TextMetrics inside = typesetter->measure(typesetter, text, style);
    g_assert_true(inside.word_broken);
    g_assert_cmpfloat(inside.width_mm, <=, 9);
}

static void scripts_are_never_under_six_points(void)
{
    g_autoptr(Typesetter) typesetter = typesetter_new(NULL, NULL);
    const TextMetrics script =
        typesetter->measure(typesetter, "<sub>888</sub>", (TextStyle){.size_pt = 7});
    const TextMetrics least = typesetter->measure(typesetter, "888", (TextStyle){.size_pt = 6});
    g_assert_cmpfloat_with_epsilon(script.width_mm, least.width_mm, 0.002);
}

/* What a poppler tool prints of the PDF. */
static char *read_pdf(GBytes *pdf, const char *tool, const char *rest)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("nomo-XXXXXX.pdf", &path, NULL), NULL);
    g_assert_true(g_file_set_contents_full(path, g_bytes_get_data(pdf, NULL),
                                           (gssize)g_bytes_get_size(pdf), G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strjoin(" ", tool, quoted, rest, NULL);
    char *output = NULL;
    g_assert_true(g_spawn_command_line_sync(command, &output, NULL, NULL, NULL));
    g_unlink(path);
    return output;
}

static void pdf_is_true_to_size_and_searchable(void)
{
    g_autofree char *poppler = g_find_program_in_path("pdfinfo");
    if (!poppler) {
        g_test_skip("poppler-utils is not installed");
        return;
    }
    g_autoptr(GBytes) pdf = render_text("office <i>flux</i> −0.5", RENDER_PDF, 2, NULL);
    g_autofree char *info = read_pdf(pdf, "pdfinfo -isodates", "");
    g_assert_true(g_regex_match_simple("Pages: +2\n", info, 0, 0));
    g_assert_nonnull(strstr(info, "238.11 x 141.732 pts"));
    g_assert_nonnull(strstr(info, "R&D <é>"));
    g_assert_nonnull(strstr(info, "2001-09-09T01:46:40Z"));
    g_autofree char *text = read_pdf(pdf, "pdftotext", "-");
    g_assert_nonnull(strstr(text, "office flux −0.5"));
    g_autofree char *fonts = read_pdf(pdf, "pdffonts", "");
    g_assert_nonnull(strstr(fonts, "+DejaVuSansCondensed-Oblique"));
    g_assert_null(strstr(fonts, " no "));
}

static void svg_and_png_stack_their_pages(void)
{
    g_autoptr(GBytes) png = render_text("1", RENDER_PNG, 2, NULL);
    png_image image;
    g_assert_cmpfloat(ink_of_png(png, &image).bottom, >, 55);
    g_assert_cmpuint(image.width, ==, 992);
    g_assert_cmpuint(image.height, ==, 1182);

    g_autoptr(GBytes) svg = render_text("1", RENDER_SVG, 2, NULL);
    const char *text = g_bytes_get_data(svg, NULL);
    g_assert_nonnull(strstr(text, "width=\"84mm\" height=\"100mm\""));
    g_assert_nonnull(strstr(text, "<title>R&amp;D &lt;é&gt;"));
    xmlDoc *document = xmlReadMemory(text, (int)g_bytes_get_size(svg), NULL, NULL, XML_PARSE_NONET);
    g_assert_nonnull(document);
    xmlFreeDoc(document);
}

enum { N_FORMATS = 3, N_RUNS = 4 * N_FORMATS };

static void render_one(void *results, size_t index)
{
    ((GBytes **)results)[index] = render_text("<b>Width</b>, <i>b</i> (m<sup>2</sup>)",
                                              (RenderFormat)(index % N_FORMATS), 1, NULL);
}

static void threads_give_the_same_bytes(void)
{
    GBytes *results[N_RUNS];
    work_run(&(Work){.jobs = 4}, NULL, N_RUNS, render_one, results);
    for (size_t i = N_FORMATS; i < N_RUNS; i++)
        g_assert_true(g_bytes_equal(results[i], results[i % N_FORMATS]));
    for (size_t i = 0; i < N_RUNS; i++)
        g_bytes_unref(results[i]);
}

static void missing_type_is_refused(void)
{
    g_autoptr(GError) no_font = NULL;
    g_assert_null(typesetter_new("DejaVu Sans Condenset", &no_font));
    g_assert_nonnull(strstr(no_font->message, "did you mean 'DejaVu Sans Condensed'"));

    g_autoptr(GError) no_glyph = NULL;
    g_assert_null(render_text("a\U0003FF00", RENDER_PDF, 1, &no_glyph));
    g_assert_nonnull(strstr(no_glyph->message, "U+3FF00"));

    /* Whether Chinese prints depends on the system, but it never prints as boxes. */
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) svg = render_text("强", RENDER_SVG, 1, &error);
    if (svg)
        g_assert_nonnull(strstr(g_bytes_get_data(svg, NULL), "<text "));
    else
        g_assert_nonnull(strstr(error->message, "fonts-noto-cjk"));
}

static void control_characters_print_as_spaces(void)
{
    g_autoptr(GBytes) odd = render_text("a&#x7;b\x1b&#x85;c", RENDER_SVG, 1, NULL);
    g_autoptr(GBytes) clean = render_text("a b  c", RENDER_SVG, 1, NULL);
    g_assert_true(g_bytes_equal(odd, clean));
}

int main(int argc, char **argv)
{
    g_setenv("SOURCE_DATE_EPOCH", "1000000000", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/render/ink", measured_ink_is_drawn_ink);
    g_test_add_func("/render/wrapping", lines_break_between_words_if_they_can);
    g_test_add_func("/render/scripts", scripts_are_never_under_six_points);
    g_test_add_func("/render/pdf", pdf_is_true_to_size_and_searchable);
    g_test_add_func("/render/stacking", svg_and_png_stack_their_pages);
    g_test_add_func("/render/threads", threads_give_the_same_bytes);
    g_test_add_func("/render/missing", missing_type_is_refused);
    g_test_add_func("/render/controls", control_characters_print_as_spaces);
    return g_test_run();
}
