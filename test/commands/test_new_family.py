"""A family is one file and one line: those in test/extensions go through every command, on simulated rows."""

import json
import math
import random
from statistics import NormalDist

import pytest
from fitting import column, table
from pytest import approx
from straightedge import read

NORMAL = NormalDist()
Z = NORMAL.inv_cdf(0.975)
MEAN = {"poisson": math.exp, "probit": NORMAL.cdf}
OUTCOME = {"poisson": "count", "probit": "event"}
both = pytest.mark.parametrize("family", MEAN)


def simulate():
    rng = random.Random(1)
    for i in range(240):
        a, b, exposure = round(rng.uniform(0, 4), 3), round(rng.uniform(1, 3), 3), round(rng.uniform(1, 2), 3)
        count, waited = 0, rng.expovariate(1)
        while waited < exposure * math.exp(0.5 + 0.4 * a - 0.5 * b):
            count, waited = count + 1, waited + rng.expovariate(1)
        event = int(rng.gauss(0, 1) < 0.6 * a - 0.7 * b)
        yield {"a": a, "b": b, "exposure": exposure, "count": count, "event": event, "n": 1 + i % 3, "g": i % 20}


ROWS = list(simulate())


@pytest.fixture
def nomo(nomo, build):
    nomo.program = build / "test/extensions/nomo"
    nomo.write("t.csv", table(",".join(ROWS[0]), (row.values() for row in ROWS)))
    return nomo


def source(family, terms="a + b"):
    return "t.csv", "--model", f"{OUTCOME[family]} ~ {terms}", "--family", family


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def inverse(matrix):
    size = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [pivot if k == i else [x - row[i] * y for x, y in zip(row, pivot)] for k, row in enumerate(rows)]
    return [row[size:] for row in rows]


def derivatives(family, y, total):
    """Of a row's log likelihood in its sum: the first, and the negated second."""
    if family == "poisson":
        return y - math.exp(total), math.exp(total)
    score = (2 * y - 1) * NORMAL.pdf(total) / NORMAL.cdf((2 * y - 1) * total)
    return score, score * (score + total)


def fitted(family, rows=ROWS, inputs="ab", offset=lambda row: 0):
    """By Newton's method: the estimates, and their covariance."""
    xs = [[1, *(row[name] for name in inputs)] for row in rows]
    columns, estimates = list(zip(*xs)), [0] * len(xs[0])
    for _ in range(30):
        scores, weights = zip(
            *(derivatives(family, row[OUTCOME[family]], dot(x, estimates) + offset(row)) for row, x in zip(rows, xs))
        )
        covariance = inverse([[dot(weights, map(math.prod, zip(u, v))) for u in columns] for v in columns])
        gradient = [dot(scores, u) for u in columns]
        estimates = [old + dot(row, gradient) for old, row in zip(estimates, covariance)]
    return estimates, covariance


def assert_agrees(fit, estimates, covariance):
    assert column(fit, "estimate") == approx(estimates, rel=1e-6)
    assert column(fit, "se") == approx([math.sqrt(row[i]) for i, row in enumerate(covariance)], rel=1e-6)


@both
def test_the_fit_is_that_of_greatest_likelihood(nomo, family):
    assert_agrees(nomo.json("fit", *source(family)), *fitted(family))
    with_offset = nomo.json("fit", *source(family, "a + b + offset(log(exposure))"))
    assert_agrees(with_offset, *fitted(family, offset=lambda row: math.log(row["exposure"])))
    said = nomo("fit", *source(family)).stdout
    assert f"Regression of the {family} family" in said and "Residual" not in said and "logistic" not in said


@both
def test_whole_weights_count_tests(nomo, family):
    tests = [row for row in ROWS for _ in range(row["n"])]
    fit = nomo.json("fit", *source(family), "--weights", "n", "--folds", "4")
    assert_agrees(fit, *fitted(family, tests))
    assert fit["tests"] == fit["validation"]["rows"] == len(tests)


@both
def test_a_prediction_and_its_interval_follow_the_link(nomo, family):
    estimates, covariance = fitted(family)
    x = [1, 3, 1.5]
    total, reach = dot(x, estimates), Z * math.sqrt(dot(x, [dot(row, x) for row in covariance]))
    nomo("predict", *source(family), "--case", "a=3, b=1.5", "-o", "p.csv")
    answer = dict(zip(*(line.split(",") for line in (nomo.folder / "p.csv").read_text().splitlines())))
    found = [float(answer[OUTCOME[family] + end]) for end in ("", " confidence low", " confidence high")]
    assert found == approx([MEAN[family](total + side * reach) for side in (0, -1, 1)], rel=1e-6)
    assert not answer.get(OUTCOME[family] + " prediction low")


@both
def test_every_command_serves_it(nomo, family):
    nomo("init", *source(family), "--bootstrap", "20", "-o", "c.xml")
    nomo("draw", "c.xml", "-o", "c.svg", "-o", "c.html", "--geometry", "c.json")
    (chart,) = json.loads((nomo.folder / "c.json").read_text(encoding="utf-8"))["charts"]
    truth = MEAN[family](dot([1, 3, 1.5], fitted(family)[0]))
    assert read(chart, {"a": 3, "b": 1.5}, OUTCOME[family]) == approx(truth, rel=0.01)
    assert family in nomo("table", "c.xml").stdout
    nomo("report", "c.xml", "-o", "r.md")
    assert f"the {family} family" in (nomo.folder / "r.md").read_text(encoding="utf-8")
    (equation,) = nomo.json("fit", "c.xml")["equations"]
    assert equation.startswith({"poisson": "log(count) = ", "probit": "P(event == 1) = pnorm("}[family])


@both
def test_folds_are_predicted_by_the_other_rows(nomo, family):
    squares = 0
    for fold in (1, 2, 3):
        estimates, _ = fitted(family, [row for row in ROWS if row["n"] != fold])
        held = [row for row in ROWS if row["n"] == fold]
        squares += sum((row[OUTCOME[family]] - MEAN[family](dot([1, row["a"], row["b"]], estimates))) ** 2 for row in held)
    scores = nomo.json("fit", *source(family), "--fold-column", "n")["validation"]
    assert (scores["brier"] if family == "probit" else scores["rmse"] ** 2) == approx(squares / len(ROWS), rel=1e-4)


def test_standard_errors_allow_for_series(nomo):
    estimates, covariance = fitted("poisson")
    moves = [[0, 0, 0] for _ in range(20)]
    for row in ROWS:
        x = [1, row["a"], row["b"]]
        for j in range(3):
            moves[row["g"]][j] += dot(covariance[j], x) * (row["count"] - math.exp(dot(x, estimates)))
    fit = nomo.json("fit", *source("poisson"), "--group-column", "g", "--folds", "4")
    assert column(fit, "se") == approx([math.sqrt(dot(each, each) * 20 / 19) for each in zip(*moves)], rel=1e-6)


@both
def test_an_effect_against_the_rows_gives_the_best_fit_that_keeps_it(nomo, family):
    model = f'<model family="{family}">{OUTCOME[family]} ~ a + b</model><input name="a" effect="decreasing"/>'
    fit = nomo.json("fit", nomo.write("c.xml", f'<nomogram version="1"><data file="t.csv"/>{model}</nomogram>'))
    intercept, a, b = column(fit, "estimate")
    assert -0.01 < a < 0
    assert [intercept, b] == approx(fitted(family, inputs="b", offset=lambda row: a * row["a"])[0], abs=0.002)


@pytest.mark.parametrize(
    ("family", "terms", "options", "said"),
    [
        ("probit", "a + b", ("--shape", "auto"), "no shapes can be chosen for a probit model"),
        ("poisson", "a + b", ("--shape", "auto"), "no shapes can be chosen for a poisson model"),
        ("poisson", "a + b", ("--bound", "0.05"), "the poisson family has no bound"),
        ("poisson", "a + b", ("--event", "1"), "the poisson family has no event"),
        ("poisson", "a + b - 1", (), "the poisson family needs its intercept"),
        ("probit", "a + b", ("--penalty", "firth"), "use --penalty ridge"),
        ("probit", "a + b", ("--group-column", "g", "--folds", "4"), "the probit family cannot allow for; use --series no"),
    ],
)
def test_what_it_lacks_is_refused(nomo, family, terms, options, said):
    assert said in nomo.fails("fit", *source(family, terms), *options)


@both
@pytest.mark.parametrize("terms", ["a + site", "."])
def test_a_level_with_only_zeros_is_told_of_a_penalty_that_works(nomo, family, terms):
    name = OUTCOME[family]
    rows = [(row["a"], "rare" if row[name] == 0 and row["g"] < 3 else "usual", row[name]) for row in ROWS]
    nomo.write("t.csv", table(f"a,site,{name}", rows))
    said = nomo.fails("fit", *source(family, terms))
    assert "separation" in said and "--penalty ridge" in said and "fail" not in said
    nomo("fit", *source(family, terms), "--penalty", "ridge")


def test_a_law_of_lives_needs_only_its_errors(nomo):
    rng = random.Random(2)
    lives = [(a, math.exp(1 + a + 0.3 * math.log(1 / rng.random() - 1))) for a in (i / 100 for i in range(200))]
    rows = [(a, round(min(life, 12), 4), int(life < 12)) for a, life in lives]
    nomo.write("lives.csv", table("a,t,failed", rows))
    fit = nomo.json("fit", "lives.csv", "--model", "Surv(t, failed) ~ a", "--family", "loglogistic")

    def likelihood(intercept, slope, scale):
        odds = [(t, failed, math.exp((math.log(t) - intercept - slope * a) / scale)) for a, t, failed in rows]
        return sum(failed * math.log(x / (1 + x) / scale / t) - math.log(1 + x) for t, failed, x in odds)

    best = [*column(fit, "estimate"), fit["scale"]]
    assert fit["log_likelihood"] == approx(likelihood(*best))
    for i in range(3):
        for step in -1e-4, 1e-4:
            assert likelihood(*(x + step * (j == i) for j, x in enumerate(best))) < likelihood(*best)
