#include "learn/fold_predictions.h"

#include "fit/fit.h"

#include <math.h>

Answers *answers_new(const Dataset *data)
{
    Answers *answers = g_new(Answers, 1);
    *answers = (Answers){data, g_array_new(FALSE, FALSE, sizeof(size_t)),
                         g_array_new(FALSE, FALSE, sizeof(double))};
    return answers;
}

void answers_free(Answers *answers)
{
    if (!answers)
        return;
    g_array_unref(answers->rows);
    g_array_unref(answers->predicted);
    g_free(answers);
}

void answers_add(Answers *answers, Rows rows, const double *predicted, const bool *wanted)
{
    const size_t width = dataset_width(answers->data);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows_at(rows, i);
        bool kept = !wanted || wanted[row];
        for (size_t k = 0; k < width; k++)
            kept = kept && isfinite(predicted[i * width + k]);
        if (!kept)
            continue;
        g_array_append_val(answers->rows, row);
        g_array_append_vals(answers->predicted, predicted + i * width, (guint)width);
    }
}

void answers_add_all(Answers *answers, const Answers *other, const bool *wanted)
{
    answers_add(answers, answers_rows(other), answers_predicted(other), wanted);
}

Metrics answers_score(const Answers *answers, const bool *wanted)
{
    g_autoptr(Answers) some = wanted ? answers_new(answers->data) : NULL;
    if (some) {
        answers_add_all(some, answers, wanted);
        answers = some;
    }
    return metrics_score(answers->data, answers_rows(answers), answers_predicted(answers));
}

ClassScore answers_score_class(const Answers *answers, size_t class_index)
{
    g_autofree Confusion *confusion =
        confusion_new(answers->data, answers_rows(answers), answers_predicted(answers));
    return confusion_class(confusion, class_index);
}

bool *answers_mark(const Answers *answers)
{
    bool *marks = g_new0(bool, all_rows(answers->data).count);
    const Rows rows = answers_rows(answers);
    for (size_t i = 0; i < rows.count; i++)
        marks[rows_at(rows, i)] = true;
    return marks;
}
