"""Fits, against R 4.2 (lm, glm, and rms 6.5) and closed forms."""

import math
import random
import re

import pytest
from fitting import CONCRETE, column, estimates, read_rows, table
from pytest import approx

TERMS = "cement + water + log(age)"
INDEPENDENT = (CONCRETE, "--series", "no")  # as R takes the rows
MIX = "cement=300, water=180, age=28"


@pytest.fixture
def mixes(nomo):
    """The concrete tests, with a category and a 0/1 column."""
    rows = [
        (
            row["strength"],
            row["cement"],
            row["water"],
            "slag" if row["slag"] else "ash" if row["fly_ash"] else "plain",
            int(row["superplasticizer"] > 0),
        )
        for row in read_rows(CONCRETE)
    ]
    return nomo.write("mixes.csv", table("strength,cement,water,mix,sp", rows))


def test_least_squares_agrees_with_r(nomo):
    fit = nomo.json("fit", *INDEPENDENT, "--model", f"sqrt(strength) ~ {TERMS}")
    assert column(fit, "term") == ["(Intercept)", "cement", "water", "log(age)"]
    for key, wanted in {
        "estimate": [5.69633562039, 0.00640652712466, -0.0228572033681, 0.777012216635],
        "se": [0.234508393451, 0.000242352959036, 0.00120273582504, 0.0214846605559],
        "low": [5.23616476603, 0.00593096304536, -0.0252173064077, 0.734853322199],
        "p": [2.50214085989e-103, 7.31699146506e-118, 3.11992803607e-69, 2.55350788901e-185],
    }.items():
        assert column(fit, key) == approx(wanted, rel=1e-9, abs=0)
    assert fit["residual_sd"] == approx(0.809686563064)


def test_metrics_are_in_the_outcomes_own_units(nomo):
    fit = nomo.json("fit", CONCRETE, "--model", "log(strength) ~ cement")
    a, b = column(fit, "estimate")
    pairs = [(row["strength"], math.exp(a + b * row["cement"])) for row in read_rows(CONCRETE)]
    n, mean = len(pairs), sum(y for y, _ in pairs) / len(pairs)
    sse = sum((y - p) ** 2 for y, p in pairs)
    assert fit["metrics"] == approx(
        {
            "sse": sse,
            "rmse": math.sqrt(sse / n),
            "r2": 1 - sse / sum((y - mean) ** 2 for y, _ in pairs),
            "mae": sum(abs(y - p) for y, p in pairs) / n,
            "relative_error": sum(abs(y - p) / y for y, p in pairs) / n,
        }
    )


def test_logistic_regression_agrees_with_r(nomo):
    fit = nomo.json("fit", *INDEPENDENT, "--model", f"I(strength >= 40) ~ {TERMS}")
    assert fit["family"] == "logistic"
    assert column(fit, "estimate") == approx(
        [-0.642205548467, 0.0145667221313, -0.0527164666665, 1.6142918737], rel=1e-9
    )
    assert column(fit, "se") == approx(
        [0.818372782116, 0.00114975676449, 0.0051286301718, 0.11338189043], rel=1e-7
    )


def test_the_metrics_of_two_classes_follow_from_their_counts(nomo):
    rows = [(0, "no")] * 30 + [(0, "yes")] * 10 + [(1, "no")] * 5 + [(1, "yes")] * 15
    fit = nomo.json("fit", nomo.write("t.csv", table("x,y", rows)), "--model", "y ~ x")
    assert estimates(fit) == approx({"(Intercept)": math.log(1 / 3), "x": math.log(9)})
    assert [entry["predicted"] for entry in fit["confusion"]] == [[30, 5], [10, 15]]
    assert fit["confusion"][1]["precision"] == approx(0.75)
    assert fit["metrics"] == approx(
        {
            "accuracy": 45 / 60,
            "sensitivity": 15 / 25,
            "specificity": 30 / 35,
            "auc": (15 / 25 + 30 / 35) / 2,
            "brier": 3 / 16,
            "calibration_slope": 1,
            "calibration_intercept": 0,
        }
    )
    flipped = nomo.json("fit", "t.csv", "--model", "y ~ x", "--event", "No")
    assert (flipped["event"], estimates(flipped)["x"]) == ("no", approx(-math.log(9)))


def test_an_ordinal_model_agrees_with_rms(nomo):
    source = (*INDEPENDENT, "--model", f"strength ~ {TERMS}", "--cuts", "20 35 50")
    fit = nomo.json("fit", *source)
    assert column(fit, "estimate") == approx(
        [2.556228952, -0.291644388, -2.935986821, 0.01463886073, -0.05122290019, 1.719766941]
    )
    assert column(fit, "se") == approx(
        [0.6120934529, 0.6081786729, 0.6160927854, 0.00079526494, 0.00357800966, 0.0795282677]
    )
    (case,) = nomo.json("predict", *source, "--case", MIX)["cases"]
    assert case["results"] == approx(
        {"strength>=20": 0.9694800785, "strength>=35": 0.648056436, "strength>=50": 0.1156959338}
    )
    assert case["class"] == "35–50"


def test_the_order_of_classes_in_words_is_never_guessed(nomo):
    grades = ["poor", "fair", "good"]
    rows = [(r["cement"], grades[min(int(r["strength"] // 25), 2)]) for r in read_rows(CONCRETE)]
    nomo.write("t.csv", table("cement,grade", rows))
    assert "<level" in nomo.fails("fit", "t.csv", "--model", "grade ~ cement")
    levels = "".join(f'<level name="{grade}"/>' for grade in grades)
    chart = nomo.write(
        "t.xml",
        '<nomogram version="1"><data file="t.csv"/><model>grade ~ cement</model>'
        f'<result name="grade">{levels}</result></nomogram>',
    )
    by_words = nomo.json("fit", chart)
    by_cuts = nomo.json("fit", CONCRETE, "--model", "strength ~ cement", "--cuts", "25 50")
    assert column(by_words, "term") == ["grade>=fair", "grade>=good", "cement"]
    assert column(by_words, "estimate") == approx(column(by_cuts, "estimate"))


def test_the_verdict_of_the_pairs_is_the_largest_of_four_probabilities(nomo):
    model = ("--model", f"strength ~ {TERMS}", "--cuts", "20 35 50")
    fit = nomo.json("fit", CONCRETE, *model, "--family", "pairs")
    a, b = column(fit, "estimate")[:4], column(fit, "estimate")[4:]
    rows, right = read_rows(CONCRETE), 0
    for row in rows:
        x = (1, row["cement"], row["water"], math.log(row["age"]))
        odds = [sum(c * v for c, v in zip(part, x)) for part in (a, b)]
        odds = [-odds[0], -odds[1], *odds]
        right += odds.index(max(odds)) == sum(row["strength"] >= cut for cut in (20, 35, 50))
    assert fit["metrics"]["accuracy"] == approx(right / len(rows))

    first = "strength < 20 or 35 <= strength < 50"
    alone = nomo.json("fit", CONCRETE, "--model", f"I(strength >= 35) ~ {TERMS}", "--where", first)
    assert a == approx(column(alone, "estimate"))
    assert fit["metrics"]["accuracy_pair_a"] == approx(alone["metrics"]["accuracy"])
    ordinal = nomo.json("fit", CONCRETE, *model)
    assert fit["metrics"]["ordinal_accuracy"] == approx(ordinal["metrics"]["accuracy"])


def test_splines_agree_with_rms(nomo):
    model = "strength ~ rcs(cement, 4) + rcs(age, 3) + rcs(superplasticizer, 4)"
    fit = nomo.json("fit", CONCRETE, "--model", model)
    assert column(fit, "term")[1:6] == ["cement", "cement'", "cement''", "age", "age'"]
    assert column(fit, "estimate") == approx(
        [-10.3046884, 0.077990998, 0.00779658129, -0.0031377047, 0.711607639, -0.933549517]
        + [1.25037977, 1.10620948, -3.53089338]
    )


@pytest.mark.parametrize(
    "terms, names, wanted",
    [
        (
            "cement*mix + sp",
            "(Intercept) cement mix=plain mix=slag sp cement:mix=plain cement:mix=slag",
            [-6.268113, 0.12545055, -6.0928415, 16.564265, 8.539835, -0.006477457, -0.039126294],
        ),
        (
            "mix + water - 1",
            "mix=ash mix=plain mix=slag water",
            [73.2041586, 77.5717446, 82.9896145, -0.2405758981],
        ),
        (
            "cement:mix",
            "(Intercept) cement:mix=ash cement:mix=plain cement:mix=slag",
            [8.27609596, 0.100164064, 0.068674191, 0.113780755],
        ),
        (
            "(cement + Water + sp)^2 - water:sp",
            "(Intercept) cement water sp cement:water cement:sp",
            [11.5246172, 0.103807361, -0.0129585482, 5.13659147, -0.0001739202366, 0.0177232288],
        ),
    ],
)
def test_terms_are_coded_as_in_r(nomo, mixes, terms, names, wanted):
    fit = nomo.json("fit", mixes, "--model", f"strength ~ {terms}")
    assert column(fit, "term") == names.split()
    assert column(fit, "estimate") == approx(wanted)


def test_an_interaction_has_a_row_for_each_level(nomo, mixes):
    source = (mixes, "--model", "strength ~ mix*cement + sp")
    (chart,) = nomo.geometry(*source)
    rows = [scale for scale in chart["scales"] if "when" in scale]
    assert [row["when"] for row in rows] == [{"mix": mix} for mix in ("ash", "plain", "slag")]
    (case,) = nomo.json("predict", *source, "--case", "cement=300, mix=slag, sp=1")["cases"]
    wanted = -6.268113063 + 16.564265489 + 8.539834998 + 300 * (0.12545054999 - 0.03912629362)
    assert case["results"]["strength"] == approx(wanted)


def test_a_term_in_two_columns_is_worked_out_from_them(nomo):
    source = (CONCRETE, "--model", "strength ~ log(water/cement) + log(age)")
    a, b, c = column(nomo.json("fit", *source), "estimate")
    (case,) = nomo.json("predict", *source, "--case", MIX)["cases"]
    assert case["results"]["strength"] == approx(a + b * math.log(0.6) + c * math.log(28))


def test_the_printed_equation_gives_the_models_result(nomo):
    source = (CONCRETE, "--model", "strength ~ rcs(cement, 5) + water + I(water^2) + log(age)")
    main, curve = nomo.json("fit", *source)["equations"]
    text = main.split(" = ")[1].replace("f1(cement)", curve.split(" = ")[1]).replace("^", "**")
    assert not re.search(r"[1-9]\d{7}", text.replace(".", ""))
    names = {"cement": 530, "water": 240, "age": 28}
    case = ", ".join(f"{name}={value}" for name, value in names.items())
    (exact,) = nomo.json("predict", *source, "--case", case)["cases"]
    assert eval(text, {"log": math.log}, names) == approx(exact["results"]["strength"], abs=0.1)


def test_firths_correction_adds_a_half_to_each_cell(nomo):
    rows = [(0, 0)] * 12 + [(0, 1)] * 4 + [(1, 1)] * 7
    source = (nomo.write("t.csv", table("x,y", rows)), "--model", "y ~ x")
    assert re.search("separation.*'x'.*firth", nomo.fails("fit", *source))
    fit = nomo.json("fit", *source, "--penalty", "firth")
    base = math.log(4.5 / 12.5)
    assert column(fit, "estimate") == approx([base, math.log(7.5 / 0.5) - base])


@pytest.mark.parametrize(
    ("model", "options", "penalty"),
    [
        ("y ~ x", ("--cuts", "39"), "ridge"),
        ("y ~ x", ("--cuts", "39", "--family", "logistic"), "firth"),
        ("y ~ x", ("--shape", "auto"), "ridge"),
        ("y ~ .", ("--cuts", "39"), "ridge"),
        ("y ~ .", ("--family", "ordinal"), "ridge"),
        ("y ~ .", (), "firth"),
    ],
)
def test_the_penalty_advised_for_separation_is_one_that_the_model_takes(nomo, model, options, penalty):
    rows = [(round(i + math.sin(i), 2), 50 if i > 17 else 30) for i in (7 * k % 40 for k in range(40))]
    source = (nomo.write("t.csv", table("x,y", rows)), "--model", model, *options)
    assert re.search(f"separation.*--penalty {penalty}", nomo.fails("fit", *source), re.DOTALL)
    assert column(nomo.json("fit", *source, "--penalty", penalty), "estimate")[1] > 0


def test_a_ridge_shares_an_effect_between_copies(nomo):
    rows = [(x, 2 * x, 3 * x + 1) for x in range(10)]
    source = (nomo.write("t.csv", table("a,b,y", rows)), "--model", "y ~ a + b")
    assert re.search("'b' is collinear with 'a'.*ridge", nomo.fails("fit", *source))
    fit = estimates(nomo.json("fit", *source, "--penalty", "ridge", "--lambda", "5"))
    shrunk = 2 * 10 / (2 * 10 + 5)
    assert (fit["a"], fit["b"]) == approx((1.5 * shrunk, 0.75 * shrunk))


def test_a_logistic_ridge_balances_the_score(nomo):
    rows = [(x, int(x > 4)) for x in range(10)]
    source = (nomo.write("t.csv", table("x,y", rows)), "--model", "y ~ x")
    a, b = column(nomo.json("fit", *source, "--penalty", "ridge", "--lambda", "2"), "estimate")
    misses = [(x, y - 1 / (1 + math.exp(-a - b * x))) for x, y in rows]
    assert sum(miss for _, miss in misses) == approx(0, abs=1e-9)
    assert sum(x * miss for x, miss in misses) == approx(2 * 8.25 * b)


def test_an_ill_conditioned_logistic_fit_is_as_good_as_a_centred_one(nomo):
    fits = [
        nomo.json("fit", CONCRETE, "--model", "I(strength > 35) ~ " + powers)
        for x in ("coarse_aggregate", "(coarse_aggregate - 970)")
        for powers in [" + ".join(f"I({x}^{k})" for k in range(1, 7))]
    ]
    assert fits[0]["log_likelihood"] == approx(fits[1]["log_likelihood"], rel=1e-8)


@pytest.mark.parametrize(
    "model, options, message",
    [
        ("y ~ a + same", (), "'same' is constant"),
        ("y ~ a + b + I(a - 2*b)", (), "collinear with 'a' and 'b'"),
        ("y ~ log(b)", (), r"line 2.*'log\(b\)' has no value where b = 0"),
        ("log(b) ~ a", (), r"line 2.*'log\(b\)' has no value"),
        ("y ~ a + I(a^2) + I(a^3) + b + I(b^2)", (), "too few rows"),
        ("y ~ a^2", (), r"write I\(a\^2\)"),
        ("y ~ a/b", (), r"write I\(a/b\)"),
        ("y ~ 2*a", (), r"I\(2\*x\)"),
        ("y ~ a + y", (), "'y' is the outcome"),
        ("y ~ 1", (), "no terms"),
        ("y = a", (), "'~'"),
        ("y ~ aa", (), "did you mean 'a'"),
        ("I((y - 5)^2) ~ a", (), "keep rising"),
        ("y ~ rcs(a, 2)", (), "from 3 to 20 knots"),
        ("y ~ rcs(b, 4)", (), "too few different values"),
        ("y ~ a", ("--family", "logistic"), "needs two outcomes"),
        ("y ~ a", ("--cuts", "5 100"), "in the class ≥100"),
        ("y ~ a", ("--cuts", "5", "--family", "pairs"), "four classes"),
        ("y ~ a", ("--penalty", "firth"), "logistic"),
        ("y ~ I(1/(a - 2.5))", (), "2.5"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused_with_the_cause(nomo, model, options, message):
    rows = [(3, 1, 0, 7), (2, 2, 1, 7), (7, 4, 1, 7), (6, 5, 3, 7), (9, 7, 2, 7), (8, 9, 2, 7)]
    path = nomo.write("t.csv", table("y,a,b,same", rows))
    assert re.search(message, nomo.fails("fit", path, "--model", model, *options))


def test_doubtful_fits_get_a_warning(nomo):
    draw = random.Random(1)
    rows = [
        (i, x, x + draw.gauss(0, 0.001), math.exp(4 * x + draw.gauss(0, 0.1)))
        for i in range(1, 16)
        for x in [draw.random()]
    ]
    said = nomo("fit", nomo.write("t.csv", table("n,a,b,y", rows)), "--model", "y ~ .").stderr
    for warning in ("rows or series: 'n'", "'b' is a near-copy of 'a'", "log(y)", "23 is advised"):
        assert warning in said
    assert nomo("fit", CONCRETE, "--model", f"log(strength) ~ {TERMS}").stderr == ""


def test_rows_with_gaps_are_left_out_and_counted(nomo):
    rows = [(1, 3.1, "p"), ("", 4, "r"), (2, 5, "q"), (3, "NA", "p"), (4, 9.2, "p"), (6, 13, "q")]
    source = (nomo.write("t.csv", table("x,y,g", rows)), "--model", "y ~ x + g")
    fit = nomo.json("fit", *source)
    assert (fit["rows_used"], fit["rows_dropped"]) == (4, 2)
    assert column(fit, "term") == ["(Intercept)", "x", "g=q"]
    (chart,) = nomo.geometry(*source, "--row", "5")
    assert any("2 left out" in text["text"] for text in chart["texts"])
    assert chart["isopleths"][0]["values"]["x"] == 4
    assert "'x' is missing" in nomo.fails("draw", *source, "--row", "2")


def test_names_of_specimens_are_not_fitted_even_if_a_few_repeat(nomo):
    rows = [(f"S{min(i, 18)}", i * i % 7, i % 5) for i in range(20)]
    done = nomo("fit", nomo.write("t.csv", table("specimen,x,y", rows)), "--model", "y ~ .")
    assert "rows or series: 'specimen'" in done.stderr and "specimen" not in done.stdout
    assert "'specimen' takes 18" in nomo.fails("fit", "t.csv", "--model", "y ~ specimen + x")


def test_intervals_for_a_case_agree_with_r(nomo):
    def interval(outcome, kind):
        source = (*INDEPENDENT, "--model", f"{outcome} ~ {TERMS}")
        ends = nomo.json("predict", *source, "--case", MIX)["cases"][0][kind]["strength"]
        return [ends["low"], ends["high"]]

    assert interval("sqrt(strength)", "confidence") == approx([36.5083086973, 37.7500993435])
    assert interval("sqrt(strength)", "prediction") == approx([20.2816315907, 59.0255430484])
    assert interval("I(strength >= 40)", "confidence") == approx([0.3631304458, 0.4496210894])


def test_a_long_table_fits_as_its_repeated_rows_do(nomo):
    """Long enough for the pilot fit, for several chunks, and for columns that are not stored."""
    draw = random.Random(6)
    rows = [(i % 70, draw.randrange(9), draw.randrange(3)) for i in range(1400)]
    model = ("--model", "y ~ factor(g) + I(x^2)", "--family", "ordinal")
    short = nomo.json("fit", nomo.write("t.csv", table("g,x,y", rows)), *model)
    long = nomo.json("fit", nomo.write("u.csv", table("g,x,y", rows * 100)), *model)
    assert column(long, "estimate") == approx(column(short, "estimate"), abs=1e-9)
    assert column(long, "se") == approx([se / 10 for se in column(short, "se")])


def test_knots_count_the_rows_that_lack_only_the_outcome(nomo):
    rows = [
        (row["cement"], "" if row["age"] == 28 and row["cement"] > 300 else row["strength"])
        for row in read_rows(CONCRETE)
    ]
    nomo.write("t.csv", table("cement,strength", rows))
    fit = nomo.json("fit", "t.csv", "--model", "strength ~ rcs(cement, 4)")
    of_rms = [11.83302317651, 0.08957768704, -0.09955145301, 0.21676480821]
    assert column(fit, "estimate") == approx(of_rms, rel=1e-7)


def test_knots_stay_among_the_rows_that_are_fitted(nomo):
    rows = [(x, math.sin(x / 9) if x < 40 else "") for x in range(200)]
    fits = [
        nomo.json("fit", nomo.write("t.csv", table("x,y", some)), "--model", "y ~ rcs(x, 4)")
        for some in (rows, rows[:40])
    ]
    assert estimates(fits[0]) == approx(estimates(fits[1]))


def test_a_condition_on_a_number_is_a_scale_of_two_levels(nomo):
    rows = [(x, x % 7, 10 + 5 * (x >= 30) + 2 * (x % 7)) for x in range(60)]
    source = (nomo.write("t.csv", table("x,w,y", rows)), "--model", "y ~ I(x >= 30) + w")
    assert column(nomo.json("fit", *source), "estimate") == approx([10, 5, 2])
    cases = nomo.json("predict", *source, "--case", "x=29.9, w=1", "--case", "x=30, w=1")["cases"]
    assert [case["results"]["y"] for case in cases] == approx([12, 17])
    (step,) = (s for s in nomo.geometry(*source)[0]["scales"] if s["name"] == "x >= 30")
    assert step["discrete"] and [tick["value"] for tick in step["ticks"]] == ["no", "yes"]


def test_crossed_factors_are_coded_as_in_r_and_need_every_cell(nomo):
    means = {("p", "u"): 1, ("q", "u"): 4, ("p", "v"): 6, ("q", "v"): 20}
    rows = [(a, b, mean + miss) for (a, b), mean in means.items() for miss in (-1, 1)]
    fit = nomo.json("fit", nomo.write("t.csv", table("a,b,y", rows)), "--model", "y ~ a:b")
    assert column(fit, "estimate") == approx([20, -19, -16, -14])
    message = nomo.fails("fit", nomo.write("t.csv", table("a,b,y", rows[2:])), "--model", "y ~ a*b")
    assert "no row has the levels 'a=p:b=u'" in message


def test_a_term_of_r_that_is_not_offered_gets_its_equivalent(nomo):
    assert "I(x^2)" in nomo.fails("fit", CONCRETE, "--model", "strength ~ poly(age, 2)")


def test_an_interval_ends_where_its_link_does(nomo):
    rows = [(x, 1 + x / 5 + (-1) ** x * 0.9) for x in range(30)]

    def at_zero(outcome, left):
        nomo.write("t.csv", table("x,y", [(x, outcome(total)) for x, total in rows]))
        return ("predict", "t.csv", "--model", f"{left} ~ x", "--case", "x=0")

    (case,) = nomo.json(*at_zero(lambda total: total**2, "sqrt(y)"))["cases"]
    assert case["prediction"]["y"]["low"] == 0
    printed = nomo(*at_zero(lambda total: 1 / total, "1/y")).stdout
    assert re.search(r"prediction interval\s[\d.]+\sto\s∞", printed)


def test_latex_and_markdown_have_the_equation_as_mathematics(nomo):
    rows = [(m, m % 3, 1 + 2 * m**0.5 + 3 * (m % 3) ** 2) for m in range(1, 40)]
    nomo.write("t.csv", table("mu,5%_$,y", rows))
    model = "y ~ sqrt(mu) + I(`5%_$`^2)"
    nomo("fit", "t.csv", "--model", model, "-o", "f.tex", "-o", "f.md")
    tex, markdown = ((nomo.folder / name).read_text("utf-8") for name in ("f.tex", "f.md"))
    assert r"y = 1 + 2\,\sqrt{\mu} + 3 \times \textrm{5\%\_\$}^{2}$" in tex
    assert r"y = 1 + 2 √μ + 3 × 5%\_\$²" in markdown


def test_both_nomograms_of_a_pair_take_the_same_case(nomo):
    draw = random.Random(1)
    rows = []
    for i in range(2000):
        a, b, c = (draw.uniform(1, 9) for _ in range(3))
        odds = 6 * abs(math.log(a / (c if i % 2 else b))) - 3
        rows.append((a, b, c, 1 + i % 2 + 2 * (draw.random() < 1 / (1 + math.exp(-odds)))))
    nomo.write("t.csv", table("a,b,c,k", rows))
    source = ("t.csv", "--model", "k ~ .", "--family", "pairs", "--shape", "auto")
    (case,) = nomo.json("predict", *source, "--case", "a=2, b=3, c=4")["cases"]
    drawn = nomo.geometry(*source, "--case", "a=2, b=3, c=4")[1]["isopleths"][0]["values"]
    assert case["results"]["k class 4"] == approx(drawn["k class 4"])


def test_too_many_coefficients_are_refused_at_the_first_past_the_limit(nomo):
    nomo.write("t.csv", table("g,y", [(i % 600, i % 7) for i in range(1200)]))
    message = nomo.fails("fit", "t.csv", "--model", "y ~ factor(g)")
    assert "at 'g=501' the model passes 500 coefficients" in message
