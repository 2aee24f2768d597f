import csv
import json
import math
import random
import statistics
import subprocess

import pytest

ENSEMBLES = "bagging:tree,stacking,voting"
SINGLES = "chart,linear,knn,tree,forest,extra-trees,adaboost,gbm,svm,mlp"
TUNERS = "gwo,igwo,pso,ga,random,bayes"
# Small models, for the tests that are not about accuracy.
QUICK = ["--set", "forest.trees=10, extra-trees.trees=10, adaboost.trees=10, mlp.epochs=10"]


def make_rows(count=120, seed=1):
    """Simulated: y is curved in a, and `mode` and `ok` follow from y."""
    chance = random.Random(seed)
    rows = []
    for i in range(count):
        a, b = round(chance.uniform(1, 5), 3), round(chance.uniform(0, 2), 3)
        kind = chance.choice(["round", "square", "tee"])
        y = round(a * a + 3 * b + 2 * (kind == "tee") + chance.gauss(0, 1), 3)
        mode = "shear" if y < 10 else "bond" if y < 18 else "flexure"
        ok = "yes" if y + chance.gauss(0, 3) > 13 else "no"
        rows.append({"a": a, "b": b, "kind": kind, "y": y, "mode": mode, "ok": ok, "fold": i % 4})
    return rows


def save(nomo, rows, name="t.csv"):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    nomo.write(name, "".join(",".join(map(str, line)) + "\n" for line in lines))


@pytest.fixture
def rows(nomo):
    made = make_rows()
    save(nomo, made)
    return made


def source(outcome="y", inputs="a + b + kind"):
    return ["compare", "t.csv", "--model", f"{outcome} ~ {inputs}", "--fold-column", "fold"]


def by_name(result):
    return {model["name"]: model for model in result["models"]}


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def rmse(pairs):
    return math.sqrt(statistics.fmean((a - b) ** 2 for a, b in pairs))


def timeless(result):
    return [model | {"seconds": 0} for model in result["models"]]


@pytest.fixture
def xgboost(nomo, rows):
    """ ",xgboost", or nothing in a build without it."""
    done = nomo.run(*source(), "--learners", "xgboost", "--set", "xgboost.trees=1")
    assert done.returncode == 0 or "libxgboost" in done.stderr
    return "" if done.returncode else ",xgboost"


def test_a_small_table_gets_every_single_learner_unasked(nomo, rows, xgboost):
    assert set(by_name(nomo.json(*source(), *QUICK))) == set((SINGLES + xgboost).split(","))


def test_the_chart_scores_as_it_does_in_fit(nomo, rows):
    arguments = ["t.csv", "--model", "log(y + 5) ~ a + b + kind", "--folds", 5]
    fitted = nomo.json("fit", *arguments)["validation"]
    (chart,) = nomo.json("compare", *arguments, "--learners", "chart")["models"]
    assert chart["metrics"]["rmse"] == pytest.approx(fitted["rmse"], rel=1e-6)


def test_scores_ranks_and_spreads_follow_from_the_predictions(nomo, rows):
    result = nomo.json(*source(), "--learners", "linear,tree,gbm", "--predictions", "p.csv")
    lines = read_csv(nomo.folder / "p.csv")
    assert {int(line["row"]): float(line["y"]) for line in lines} == {
        i + 1: row["y"] for i, row in enumerate(rows)
    }
    for model in result["models"]:
        pairs = [(line["fold"], float(line["y"]), float(line[model["name"]])) for line in lines]
        folds = [rmse(p[1:] for p in pairs if p[0] == fold) for fold in "1234"]
        assert model["metrics"]["rmse"] == pytest.approx(rmse(p[1:] for p in pairs))
        assert model["sd"]["rmse"] == pytest.approx(statistics.stdev(folds))
    scores = [model["metrics"]["rmse"] for model in result["models"]]
    assert scores == sorted(scores)
    assert [model["rank"] for model in result["models"]] == [1, 2, 3]


def test_each_class_is_scored_on_training_and_test_rows(nomo, rows):
    (tree,) = nomo.json(*source("mode"), "--learners", "tree", "--predictions", "p.csv")["models"]
    lines = read_csv(nomo.folder / "p.csv")
    assert [scores["name"] for scores in tree["classes"]] == ["bond", "flexure", "shear"]
    for scores in tree["classes"]:
        name = scores["name"]
        right = sum(line["mode"] == line["tree"] == name for line in lines)
        precision = right / sum(line["tree"] == name for line in lines)
        recall = right / sum(line["mode"] == name for line in lines)
        f1 = statistics.harmonic_mean([precision, recall])
        assert scores["test"] == pytest.approx({"precision": precision, "recall": recall, "f1": f1})
        assert scores["train"] == {"precision": 1, "recall": 1, "f1": 1}


def test_classes_without_an_order_are_compared_without_the_chart(nomo, rows):
    done = nomo(*source("mode"), *QUICK, "--json")
    assert "the chart is left out" in done.stderr
    assert "chart" not in by_name(json.loads(done.stdout))
    assert "order" in nomo.fails(*source("mode"), "--learners", "chart,tree")


@pytest.mark.parametrize("outcome", ["y", "mode"])
def test_results_are_the_same_for_any_number_of_jobs(nomo, rows, xgboost, outcome):
    learners = f"{SINGLES[6:]},bagging:svm,stacking,voting{xgboost}"
    arguments = [*source(outcome), "--learners", learners, *QUICK, "--set", "bagging.bags=2"]
    arguments += ["--set", "xgboost.rows=0.7, features=0.7, trees=10"] if xgboost else []
    alone, together = (timeless(nomo.json(*arguments, "--jobs", jobs)) for jobs in (1, 5))
    assert alone == together


def test_tuning_is_the_same_for_any_number_of_jobs(nomo, rows):
    arguments = [*source()[:4], "--holdout", 0.25, "--learners", "tree", "--tune", "bayes,pso"]
    alone, together = (timeless(nomo.json(*arguments, "--jobs", jobs)) for jobs in (1, 6))
    assert alone == together


def test_a_score_does_not_depend_on_the_other_learners_but_on_the_seed(nomo, rows):
    def forest(*more):
        return by_name(nomo.json(*source(), *more))["forest"]["metrics"]

    alone = forest("--learners", "forest")
    assert forest("--learners", "tree,forest") == alone
    assert forest("--learners", "forest", "--seed", 7) != alone


@pytest.mark.parametrize("tuning", [[], ["--tune", "gwo", "--budget", 5, "--inner-folds", 2]])
@pytest.mark.parametrize("outcome", ["y", "ok"])
def test_with_a_shuffled_outcome_no_learner_beats_chance(nomo, xgboost, outcome, tuning):
    made = make_rows(200)
    values = [row[outcome] for row in made]
    random.Random(2).shuffle(values)
    save(nomo, [row | {outcome: v, "fold": row["fold"] % 2} for row, v in zip(made, values)])
    arguments = ["--learners", f"{SINGLES},{ENSEMBLES}{xgboost}", *QUICK, *tuning]
    arguments += ["--set", "gbm.trees=20" + (", xgboost.trees=20" if xgboost else "")]
    for model in nomo.json(*source(outcome), *arguments)["models"]:
        if outcome == "y":
            assert model["metrics"]["r2"] < 0.03, model["name"]
        else:
            # Three standard errors of the area under a curve of about 100 rows against 100.
            assert model["metrics"]["auc"] < 0.5 + 3 * math.sqrt(201 / 12e4), model["name"]


def test_nothing_is_learnt_from_a_folds_own_rows(nomo, rows):
    """Wrecks fold 1, but for its first row's inputs, whose prediction must not move."""

    def first_prediction():
        learners = "chart,linear,knn,svm,stacking:knn+tree/linear"
        nomo(*source(), "--learners", learners, "--tune", "ga", "--budget", 5, "--predictions", "p.csv")
        return read_csv(nomo.folder / "p.csv")[0] | {"y": None}

    before = first_prediction()
    for i in range(0, len(rows), 4):
        rows[i]["y"] *= 50
        rows[i]["a"] *= 30 if i else 1
    save(nomo, rows)
    assert first_prediction() == before


def test_tuners_share_a_budget_and_a_first_trial_and_improve_on_it(nomo, rows):
    arguments = ["--learners", "svm", "--tune", f"none,{TUNERS}", "--budget", 12]
    models = by_name(nomo.json(*source(), *arguments))
    untuned = models.pop("svm")["metrics"]["rmse"]
    assert set(models) == {f"svm ({tuner})" for tuner in TUNERS.split(",")}
    assert len({model["tuning"]["best"][0] for model in models.values()}) == 1
    for model in models.values():
        best, mean = model["tuning"]["best"], model["tuning"]["mean"]
        assert len(best) == len(mean) == 12
        assert best == sorted(best, reverse=True) and best[-1] < best[0]
        assert all(b <= m + 1e-12 for b, m in zip(best, mean))
        assert model["metrics"]["rmse"] < untuned


def test_the_settings_that_tuning_reports_give_its_score(nomo, rows):
    arguments = [*source()[:4], "--holdout", 0.3, "--learners", "gbm", "--set", "gbm.trees=30"]
    (tuned,) = nomo.json(*arguments, "--tune", "random", "--budget", 6)["models"]
    (settings,) = tuned["tuning"]["settings"]
    assert "trees" not in settings
    assert nomo.json(*arguments, "--set", settings)["models"][0]["metrics"] == tuned["metrics"]


def test_a_vote_is_the_mean_of_its_members_with_their_settings(nomo, rows):
    learners = "knn,linear,voting:knn+linear"
    nomo(*source(), "--learners", learners, "--set", "knn.neighbours=2", "--predictions", "p.csv")
    for line in read_csv(nomo.folder / "p.csv"):
        mean = (float(line["knn"]) + float(line["linear"])) / 2
        assert float(line["voting:knn+linear"]) == pytest.approx(mean)


def test_the_verdict_says_what_the_chart_gives_up(nomo, rows):
    result = nomo.json(*source(), "--learners", "chart", "--baseline", "law=a^2+3*b+2*(kind=='tee')")
    law, chart = (model["metrics"]["rmse"] for model in result["models"])
    assert f"gives up {round(chart, 2) - round(law, 2):.2f} in RMSE" in result["verdict"]
    assert f"law ({chart:.2f} against {law:.2f})." in result["verdict"]
    result = nomo.json(*source(inputs="I(a^2) + b + kind"), "--learners", "chart,linear")
    assert "gives up nothing" in result["verdict"]


def baseline(nomo, text, *more, outcome="y"):
    result = nomo.json(*source(outcome), "--learners", "chart", "--baseline", text, *more)
    return by_name(result)["code"]


def test_a_formula_is_scored_on_the_same_rows_and_within_its_range(nomo, rows):
    code = baseline(nomo, "code = q + 3*b; a = a/10; q = 100*a^2; b < 1.5")
    pairs = [(row["y"], row["a"] ** 2 + 3 * row["b"]) for row in rows]
    inside = [pair for pair, row in zip(pairs, rows) if row["b"] < 1.5]
    assert code["metrics"]["rmse"] == pytest.approx(rmse(pairs))
    assert code["rows_outside"] == len(rows) - len(inside)
    assert code["within_range"]["rmse"] == pytest.approx(rmse(inside))


def test_a_formula_without_a_value_for_some_rows_is_not_ranked(nomo, rows):
    code = baseline(nomo, "code = y + 0*log(a - 2)")
    assert "rank" not in code
    assert code["rows"] == len(rows) - code["rows_outside"] == sum(row["a"] > 2 for row in rows)


@pytest.mark.parametrize(
    ("text", "outcome", "more", "right"),
    [
        ("a > 3", "ok", [], lambda r: (r["a"] > 3) == (r["ok"] == "yes")),
        ("a < 3", "ok", ["--event", "no"], lambda r: (r["a"] < 3) == (r["ok"] == "no")),
        ("if(a > 3, 'yes', 'no')", "ok", [], lambda r: (r["a"] > 3) == (r["ok"] == "yes")),
        ("logistic(a - 3)", "ok", [], lambda r: (r["a"] > 3) == (r["ok"] == "yes")),
        ("ok", "ok", ["--event", "no"], lambda r: True),
        ("13", "y", ["--cuts", "13 18"], lambda r: 13 <= r["y"] < 18),
    ],
)
def test_a_rule_predicts_classes(nomo, rows, text, outcome, more, right):
    code = baseline(nomo, f"code={text}", *more, outcome=outcome)
    assert code["metrics"]["accuracy"] == pytest.approx(statistics.fmean(map(right, rows)))


EQUATION = """<nomogram version="1"><equation>y = x^2 + 3*b + kind</equation>
<input name="x" min="2" max="5"/><input name="b" min="0" max="2"/>
<input name="kind"><level name="tee" value="2"/><level name="square" value="0"/>
<level name="round" value="0"/></input></nomogram>"""


def test_a_chart_file_is_a_baseline_with_its_own_range(nomo, rows):
    nomo.write("code.xml", EQUATION)
    code = baseline(nomo, "code.xml; x = a")
    pairs = [(r["y"], r["a"] ** 2 + 3 * r["b"] + 2 * (r["kind"] == "tee")) for r in rows]
    assert code["metrics"]["rmse"] == pytest.approx(rmse(pairs))
    assert code["rows_outside"] == sum(row["a"] < 2 for row in rows)
    assert "'; x = EXPRESSION'" in nomo.fails(*source(), "--baseline", "code.xml")


def fitted(table, model):
    return f'<nomogram version="1"><data file="{table}"/><model>{model}</model></nomogram>'


def test_a_chart_fitted_to_the_same_table_is_fitted_again_in_each_fold(nomo, rows):
    nomo.write("code.xml", fitted("t.csv", "y ~ I(a^2) + b"))
    (own,) = nomo.json(*source(inputs="I(a^2) + b"), "--learners", "chart")["models"]
    assert baseline(nomo, "code.xml")["metrics"] == pytest.approx(own["metrics"])
    assert "code.xml" in nomo.fails(*source(), "--baseline", "code.xml", "--predictions", "code.xml")


def test_a_censored_chart_of_the_same_table_is_refused(nomo, rows):
    nomo.write("code.xml", fitted("t.csv", "Surv(y, b > 1) ~ a").replace("<model>", '<model family="normal">'))
    assert "censored outcome" in nomo.fails(*source(), "--baseline", "code.xml")


def test_the_label_of_a_median_tells_a_temperature_from_a_difference(nomo):
    rows = [(i, 300 + 2 * i + i * 7 % 5, int(i % 6 > 0)) for i in range(40)]
    nomo.write("kelvin.csv", "a,T (K),seen\n" + "".join(f"{a},{t},{seen}\n" for a, t, seen in rows))
    nomo.write("celsius.csv", "a,y,seen\n" + "".join(f"{a},{t - 273.15:.2f},{seen}\n" for a, t, seen in rows))
    result = '<result name="y" label="Failure temperature" unit="°C"/><model family="normal">'
    nomo.write("code.xml", fitted("celsius.csv", "Surv(y, seen) ~ a").replace("<model>", result))
    found = nomo.json("compare", "kelvin.csv", "--model", "T ~ a", "--learners", "linear", "--baseline", "code.xml")
    assert max(model["metrics"]["rmse"] for model in found["models"]) < 3


def test_a_chart_fitted_to_another_table_is_taken_as_it_is(nomo, rows):
    save(nomo, rows, "copy.csv")
    nomo.write("code.xml", fitted("copy.csv", "ok ~ a + kind"))
    own = nomo.json("fit", "code.xml")["metrics"]
    assert baseline(nomo, "code.xml", outcome="ok")["metrics"]["brier"] == pytest.approx(own["brier"])


def test_a_second_table_is_scored_with_its_own_levels(nomo, rows):
    others = [row for row in make_rows(40, seed=3) if row["kind"] != "round"]
    save(nomo, others, "other.csv")
    arguments = ["--test-table", "other.csv", "--baseline", "code=a^2+2*(kind=='tee')"]
    models = by_name(nomo.json(*source()[:4], "--learners", "chart,tree", *arguments))
    pairs = [(row["y"], row["a"] ** 2 + 2 * (row["kind"] == "tee")) for row in others]
    assert models["code"]["metrics"]["rmse"] == pytest.approx(rmse(pairs))
    assert models["tree"]["rows"] == len(others)


@pytest.mark.parametrize(("outcome", "figure"), [("y", "Predicted"), ("ok", "ROC")])
def test_every_format_is_written(nomo, rows, outcome, figure):
    names = [f"c.{extension}" for extension in ("txt", "csv", "md", "tex", "json", "pdf", "svg")]
    outputs = [part for name in names for part in ("-o", name)]
    nomo(*source(outcome), "--learners", "chart,tree", "--tune", "gwo,ga", "--budget", 4, *outputs)
    result = json.loads((nomo.folder / "c.json").read_text(encoding="utf-8"))
    assert [line["Model"] for line in read_csv(nomo.folder / "c.csv")] == list(by_name(result))
    for name in ("c.txt", "c.md", "c.tex"):
        assert "The chart gives up" in (nomo.folder / name).read_text(encoding="utf-8")
    text = subprocess.check_output(["pdftotext", nomo.folder / "c.pdf", "-"], encoding="utf-8")
    assert figure in text and "tree: best so far" in text


def test_slow_learners_are_left_out_of_a_large_table_with_a_note(nomo):
    save(nomo, [{"a": i % 7, "y": i % 5, "fold": i % 2} for i in range(10001)])
    done = nomo(*source(inputs="a"), "--json")
    assert "svm" in done.stderr and "10001 rows" in done.stderr
    models = by_name(json.loads(done.stdout))
    assert "gbm" in models and "svm" not in models


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--learners", "forrest"], 2, "did you mean 'forest'"),
        (["--learners", "tree,tree"], 2, "'tree' is named twice"),
        (["--learners", "gbm:300"], 2, "--set"),
        (["--learners", "bagging:bagging:tree"], 2, "bagging cannot hold"),
        (["--learners", "stacking:tree/chart"], 2, "cannot top a stack"),
        (["--set", "gbm.tres=3"], 2, "did you mean 'trees'"),
        (["--set", "gbm.trees=2.5"], 2, "'2.5'; give a whole number from 1"),
        (["--set", "trees=3"], 2, "LEARNER.SETTING=VALUE"),
        (["--learners", "tree", "--set", "gbm.trees=3"], 2, "gbm is not being compared"),
        (["--tune", "wolf"], 2, "no tuner 'wolf'"),
        (["--budget", "5"], 2, "add --tune"),
        (["--tune", "gwo", "--budget", "99999"], 2, "at most"),
        (["--tune", "gwo", "--learners", "chart"], 2, "no setting left to tune"),
        (["--baseline", "a >= 3"], 2, "has no name"),
        (["--baseline", "code=depth*2"], 1, "'depth'"),
        (["--baseline", "code=a > 3"], 1, "two classes"),
        (["--baseline", "code=a; bb = 2"], 1, "does not use 'bb'"),
        (["--baseline", "code=a; b + 2"], 1, "after a semicolon"),
        (["--baseline", "code=log(-a)", "--learners", "chart"], 1, "none of the rows"),
    ],
)
def test_a_wrong_request_says_what_to_do(nomo, rows, arguments, status, words):
    assert words in nomo.fails(*source(), *arguments, status=status)


def test_an_equation_cannot_be_compared_without_a_table(nomo):
    nomo.write("code.xml", EQUATION)
    assert "--baseline code.xml" in nomo.fails("compare", "code.xml")


def test_too_many_levels_are_refused_at_once(nomo):
    nomo.write("t.csv", "g,y\n" + "".join(f"L{i % 2001},{i}\n" for i in range(4002)))
    message = nomo.fails("compare", "t.csv", "--model", "y ~ g", "--learners", "linear")
    assert "'g' makes 2001" in message and "is 2000" in message


def test_a_wide_table_counts_as_a_long_one_when_learners_are_chosen(nomo):
    chance = random.Random(1)
    wide = [{"y": i % 7} | {f"x{j}": chance.randrange(2) for j in range(450)} for i in range(140)]
    save(nomo, wide)
    done = nomo("compare", "t.csv", "--model", "y ~ .", "--holdout", 0.9, "--penalty", "ridge")
    assert "left out as slow on 140 rows of 450 features: svm;" in done.stderr
