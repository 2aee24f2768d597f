#include "page/document/document.h"
#include "page/document/document_private.h"

#define PICTURE_MM 110.0
#define PICTURE_MARGIN_MM 2.0

Document *document_new(const char *title)
{
    Document *document = g_new(Document, 1);
    *document = (Document){g_strdup(title), g_array_new(FALSE, FALSE, sizeof(DocumentPart))};
    return document;
}

void document_free(Document *document)
{
    if (!document)
        return;
    for (size_t i = 0; i < document->elements->len; i++) {
        const DocumentPart *element = &g_array_index(document->elements, DocumentPart, i);
        g_free(element->markup);
        g_free(element->caption);
        tabular_free(element->tabular);
        figure_free(element->figure);
    }
    g_array_unref(document->elements);
    g_free(document->title);
    g_free(document);
}

const char *document_title(const Document *document)
{
    return document->title;
}

static void add(Document *document, DocumentPart element)
{
    g_array_append_val(document->elements, element);
}

void document_heading(Document *document, const char *text)
{
    add(document,
        (DocumentPart){.kind = DOCUMENT_HEADING, .markup = g_markup_escape_text(text, -1)});
}

void document_paragraph(Document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    add(document,
        (DocumentPart){.kind = DOCUMENT_PARAGRAPH, .markup = g_markup_escape_text(text, -1)});
}

void document_markup(Document *document, const char *markup)
{
    add(document, (DocumentPart){.kind = DOCUMENT_PARAGRAPH, .markup = g_strdup(markup)});
}

void document_formula(Document *document, const Expr *expr, const Model *model)
{
    add(document, (DocumentPart){.kind = DOCUMENT_FORMULA, .expr = expr, .model = model});
}

void document_tabular(Document *document, Tabular *tabular)
{
    add(document, (DocumentPart){.kind = DOCUMENT_TABULAR, .tabular = tabular});
}

void document_figure(Document *document, Figure *figure, size_t across)
{
    add(document,
        (DocumentPart){.kind = DOCUMENT_FIGURE, .figure = figure, .across = MAX(across, 1)});
}

void document_plate(Document *document, const Page *page)
{
    add(document, (DocumentPart){.kind = DOCUMENT_PLATE, .plate = page});
}

void document_caption(Document *document, const char *text)
{
    g_array_index(document->elements, DocumentPart, document->elements->len - 1).caption =
        g_markup_escape_text(text, -1);
}

void document_page_break(Document *document)
{
    add(document, (DocumentPart){.kind = DOCUMENT_BREAK});
}

void document_append(Document *document, Document *other)
{
    g_array_append_vals(document->elements, other->elements->data, other->elements->len);
    g_array_set_size(other->elements, 0);
    document_free(other);
}

GPtrArray *document_pictures(const Document *document, const Theme *theme)
{
    GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    for (size_t i = 0; i < document->elements->len; i++) {
        const DocumentPart *element = &g_array_index(document->elements, DocumentPart, i);
        g_autoptr(Page) drawn =
            element->figure ? figure_draw(element->figure, theme, PICTURE_MM) : NULL;
        const Page *source = drawn ? drawn : element->plate;
        if (!source)
            continue;
        const double margin_mm = drawn ? PICTURE_MARGIN_MM : 0;
        Page *page = page_new(source->width_mm + 2 * margin_mm, source->height_mm + 2 * margin_mm);
        page_paste(page, source, (Point){margin_mm, margin_mm});
        g_ptr_array_add(pictures, page);
    }
    return pictures;
}
