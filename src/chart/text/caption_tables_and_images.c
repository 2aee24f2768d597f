#include "chart/text/caption_tables_and_images.h"

#include "base/translated_phrases.h"
#include "page/markup.h"
#include "page/maths/typeset_formula.h"

#define RULE_MM 0.15
#define CELL_AIR_MM 1.1
#define IMAGE_GAP_MM 3.0
/* An image with no width of its own fits in this. */
#define USUAL_IMAGE_MM ((Point){40, 22})
enum { MOST_PRINTED_ENTRIES = 600 };

GPtrArray *model_lookups(const Model *model)
{
    GPtrArray *lookups = g_ptr_array_new();
    for (size_t i = 0; i < model->equations->len; i++)
        expr_gather_lookups(model->equations->pdata[i], lookups);
    for (size_t i = 0; i < model->n_requirements; i++)
        expr_gather_lookups(model->requirements[i].condition, lookups);
    return lookups;
}

static char *lookup_symbol(const Lookup *lookup)
{
    return markup_name(&(Variable){.name = lookup->name});
}

char *lookup_sentence(const Lookup *lookup)
{
    static const char *const keys[] = {[BETWEEN_LINEAR] = "lookup.linear",
                                       [BETWEEN_SMOOTH] = "lookup.smooth",
                                       [BETWEEN_BELOW] = "lookup.below",
                                       [BETWEEN_ABOVE] = "lookup.above"};
    g_autofree char *symbol = lookup_symbol(lookup);
    g_autofree char *name = lookup->n_ways == 2
                                ? phrase_markup("lookup.two_way", "name", symbol, NULL)
                                : g_strdup(symbol);
    g_autofree char *file = lookup->origin ? g_markup_escape_text(lookup->origin, -1) : NULL;
    GString *text = g_string_new(NULL);
    phrase_say(text, keys[lookup->between], "name", name, NULL);
    if (file)
        phrase_say(text, "lookup.origin", "file", file, NULL);
    return g_string_free(text, FALSE);
}

static void add_rule(GArray *pieces, Point from, Point to)
{
    const Piece rule = {.path = g_array_new(FALSE, FALSE, sizeof(Point)), .stroke_mm = RULE_MM};
    g_array_append_vals(rule.path, (const Point[]){from, to}, 2);
    g_array_append_val(pieces, rule);
}

static void add_text(GArray *pieces, const char *markup, TextStyle style, Point origin)
{
    const Piece text = {.markup = g_strdup(markup), .style = style, .origin = origin};
    g_array_append_val(pieces, text);
}

static Block *assemble(GArray *pieces, char *plain, Point size_mm)
{
    const TextMetrics metrics = {size_mm.x, size_mm.y, .ink = {0, 0, size_mm.x, size_mm.y}};
    return block_assemble(metrics, plain, pieces);
}

/* The first row has arguments. A one-way table lies on its side, with its values under them and
 * their names before them. */
static char *cell_markup(const Model *model, const Lookup *lookup, size_t row, size_t column,
                         DecimalMark mark)
{
    const bool two_way = lookup->n_ways == 2;
    if (column == 0 && !(two_way && row))
        return two_way ? g_strdup("")
               : row   ? lookup_symbol(lookup)
                       : formula_lookup_argument(model, lookup);
    const double value = row == 0      ? lookup_arg(lookup, two_way, column - 1)
                         : !two_way    ? lookup_entry(lookup, column - 1, 0)
                         : column == 0 ? lookup_arg(lookup, 0, row - 1)
                                       : lookup_entry(lookup, row - 1, column - 1);
    return g_strdup(isnan(value) ? "–" : number_typeset(value, 15, mark).text);
}

Block *lookup_block(const Theme *theme, const Model *model, const Lookup *lookup, Point most_mm)
{
    if (lookup->values->len > MOST_PRINTED_ENTRIES)
        return NULL;
    const bool two_way = lookup->n_ways == 2;
    const size_t n_rows = two_way ? lookup->args[0]->len + 1 : 2,
                 n_columns = lookup->args[two_way]->len + 1;
    const TextStyle style = {.size_pt = MAX(theme->text_pt - 0.5, LEAST_TEXT_PT)};
    Typesetter *typesetter = theme->typesetter;
    const double pitch_mm =
        typesetter->measure(typesetter, two_way ? "0" : "0<sub>0</sub>", style).height_mm;
    g_autoptr(GArray) pieces = pieces_new();
    g_autoptr(GString) plain = g_string_new(NULL);
    Point size_mm = {0, (double)n_rows * pitch_mm};
    for (size_t column = 0; column < n_columns; column++) {
        const guint first = pieces->len;
        double width_mm = 0;
        for (size_t row = 0; row < n_rows; row++) {
            g_autofree char *markup = cell_markup(model, lookup, row, column, theme->decimal);
            g_autofree char *text = markup_plain(markup);
            const double own_mm = typesetter->measure(typesetter, markup, style).width_mm;
            add_text(pieces, markup, style, (Point){-own_mm, (double)row * pitch_mm});
            g_string_append_printf(plain, "%s%s", plain->len ? " " : "", text);
            width_mm = MAX(width_mm, own_mm);
        }
        size_mm.x += width_mm + 2 * CELL_AIR_MM;
        for (guint i = first; i < pieces->len; i++)
            g_array_index(pieces, Piece, i).origin.x += size_mm.x - CELL_AIR_MM;
        if (column == 0)
            add_rule(pieces, (Point){size_mm.x, 0}, size_mm);
    }
    add_rule(pieces, (Point){0, pitch_mm}, (Point){size_mm.x, pitch_mm});
    if (size_mm.x > most_mm.x || size_mm.y > most_mm.y)
        return NULL;
    return assemble(g_steal_pointer(&pieces), g_strdup(plain->str), size_mm);
}

Block *project_block(const Theme *theme, const SpecLook *look, double width_mm)
{
    const struct {
        const char *key, *text;
        double share;
    } fields[] = {{"title_block.project", look->project, 3},
                  {"title_block.reference", look->reference, 2},
                  {"title_block.revision", look->revision, 1.1},
                  {"title_block.date", look->date, 1.5}};
    double shares = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        shares += fields[i].text ? fields[i].share : 0;
    if (shares == 0)
        return NULL;
    GArray *pieces = pieces_new();
    GString *plain = g_string_new(NULL);
    double edges[G_N_ELEMENTS(fields) + 1] = {0}, height_mm = 0;
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!fields[i].text)
            continue;
        const double own_mm = width_mm * fields[i].share / shares;
        const TextStyle style = {.size_pt = theme->text_pt, .wrap_mm = own_mm - 2 * CELL_AIR_MM};
        const char *label = phrase_word(fields[i].key);
        g_autofree char *markup = g_markup_printf_escaped("%s\n<b>%s</b>", label, fields[i].text);
        add_text(pieces, markup, style, (Point){edges[count] + CELL_AIR_MM, CELL_AIR_MM / 2});
        g_string_append_printf(plain, "%s%s %s", count ? " " : "", label, fields[i].text);
        height_mm =
            MAX(height_mm, theme->typesetter->measure(theme->typesetter, markup, style).height_mm +
                               CELL_AIR_MM);
        edges[count + 1] = edges[count] + own_mm;
        count++;
    }
    for (size_t i = 0; i <= count; i++)
        add_rule(pieces, (Point){edges[i], 0}, (Point){edges[i], height_mm});
    add_rule(pieces, (Point){0, 0}, (Point){width_mm, 0});
    add_rule(pieces, (Point){0, height_mm}, (Point){width_mm, height_mm});
    return assemble(pieces, g_string_free(plain, FALSE), (Point){width_mm, height_mm});
}

static double image_width_mm(const Picture *image)
{
    return isnan(image->width_mm)
               ? MIN(USUAL_IMAGE_MM.x, USUAL_IMAGE_MM.y * image->width / image->height)
               : image->width_mm;
}

Block *images_block(const GPtrArray *images, double most_mm)
{
    double wanted_mm = -IMAGE_GAP_MM;
    for (size_t i = 0; i < images->len; i++)
        wanted_mm += image_width_mm(images->pdata[i]) + IMAGE_GAP_MM;
    const double factor = MIN(most_mm / wanted_mm, 1);
    GArray *pieces = pieces_new();
    double x = 0, height_mm = 0;
    for (size_t i = 0; i < images->len; i++) {
        const Picture *image = images->pdata[i];
        const Piece piece = {
            .origin = {x, 0}, .image = image, .width_mm = factor * image_width_mm(image)};
        g_array_append_val(pieces, piece);
        x += piece.width_mm + factor * IMAGE_GAP_MM;
        height_mm = MAX(height_mm, piece.width_mm * image->height / image->width);
    }
    return assemble(pieces, g_strdup(""), (Point){factor * wanted_mm, height_mm});
}
