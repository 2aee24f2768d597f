#include "base/translated_phrases.h"
#include "chart/text/fit_sentences.h"
#include "cli/document_output.h"
#include "cli/load_models.h"
#include "cli/output.h"
#include "report/companion_tables.h"
#include "report/fit_json.h"
#include "report/fit_summary.h"

static Document *document_of(const Study *study)
{
    Document *document = document_new(study->data->spec->look.title);
    const Model *first = study->models->pdata[0];
    g_autoptr(GPtrArray) fit = fit_sentences(first, dataset_mark(study->data));
    /* The method, and any weights. */
    for (size_t i = 0; i < (first->evidence.weights ? 2U : 1U); i++)
        document_paragraph(document, "%s", (const char *)fit->pdata[i]);
    for (size_t part = 0; part < study->models->len; part++) {
        const Model *model = study->models->pdata[part];
        for (size_t i = 0; i < model->equations->len; i++)
            document_formula(document, model->equations->pdata[i], model);
        companion_level_values(document, model, dataset_mark(study->data));
        if (model->pair[0] && part + 1 == study->models->len)
            document_paragraph(document, "%s", phrase_word("key.verdict"));
    }
    summary_coefficients(document, study);
    summary_metrics(document, study);
    summary_confusion(document, study);
    return document;
}

static bool run(Call *call, GError **error)
{
    if (!call->spec->data.file)
        return FAIL(error, ERROR_INPUT,
                    "%s has an equation and no tests, so there is nothing to fit; add <data "
                    "file=\"tests.csv\"/>, or give a table and --model",
                    call->spec->path);
    g_autoptr(Source) source = source_load(call, error);
    if (!source || !output_json_as_asked(call, study_json(source->study), error))
        return false;
    const unsigned to_read = FORMATS_WRITTEN | FORMATS_DRAWN;
    if (call->n_outputs == 0 ? call->json : !output_wanted(call, to_read))
        return true;
    g_autoptr(Document) document = document_of(source->study);
    return publish_document(call, document, to_read, error);
}

const Command command_fit = {
    .name = "fit",
    .summary = "Print a model's equation, coefficients and accuracy",
    .example =
        "nomo fit samples/concrete.csv --model 'sqrt(strength) ~ cement + water + log(age)'\n"
        "nomo fit samples/concrete.csv --model 'strength ~ .' --cuts '25 40' --folds 10",
    .operand = OPERAND_SOURCE,
    .formats = FORMATS_WRITTEN | FORMATS_DRAWN | FORMAT_JSON,
    .run = run,
};
