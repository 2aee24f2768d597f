#include "page/model_words.h"

#include "base/translated_phrases.h"

char *variable_label(const Variable *variable)
{
    const char *subject = variable->estimand.subject, *number = variable->estimand.number.text;
    switch (variable->estimand.kind) {
    case ESTIMAND_MEDIAN:
        return phrase_text("result.median", "name", subject, NULL);
    case ESTIMAND_LOWER_BOUND:
        return phrase_text("result.lower_bound", "percent", number, NULL);
    case ESTIMAND_UPPER_BOUND:
        return phrase_text("result.upper_bound", "percent", number, NULL);
    case ESTIMAND_EVENT:
        return phrase_text("result.probability_that", "event", subject, NULL);
    case ESTIMAND_CLASS:
        return phrase_text("result.class_probability", "number", number, "name", subject, NULL);
    case ESTIMAND_NONE:
        break;
    }
    return g_strdup(variable->label);
}

char *estimand_class_name(const Estimand *estimand)
{
    return phrase_text("result.class", "number", estimand->number.text, "name", estimand->subject,
                       NULL);
}

char *model_title(const Model *model)
{
    if (!model->pair[0])
        return g_strdup(model->title);
    const Result *results = model->results;
    return phrase_text(model->title ? "pair.title_after" : "pair.title", "title",
                       model->title ? model->title : "", "letter",
                       results == model->pair[0]->results ? "A" : "B", "lower",
                       results[1].variable.estimand.number.text, "higher",
                       results[0].variable.estimand.number.text, NULL);
}
