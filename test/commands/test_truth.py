"""A chart is checked as its reader will use it, and its worst figures hold for every case."""

import itertools
import json
import math
import random
import re
import unicodedata

import curve_reader
import pytest
import straightedge
from mixed_formulas import Formula

NUMBER = r"(\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"

UNEVEN = {
    "parallel resistors": Formula("R = 1/(1/a + 1/b)", "a 1 100, b 1 100"),
    "a product": Formula("y = a*b*c", "a 1 30, b 2 50, c 0.5 8"),
    "a bent link": Formula("y = (a + b)^2", "a 1 6, b 0.5 9"),
    "a root at zero": Formula("y = sqrt(a) + b^1.5", "a 0 400, b 0 9"),
    "an annuity": Formula("y = (1 - (1 + i)^(-n))/i", "i 0.01 0.15, n 2 50"),
    "a product in a sum": Formula("y = (a + b)*c + d", "a 0 10, b 2 8, c 1 4, d 0 30"),
    "a magnified root": Formula("y = (9*b^1.5 - a)*c^2", "a 5 3000, b 0.1 90, c 0 40", (-3e5, 6e5)),
}


def draw(nomo, formula, kind):
    nomo.write("chart.xml", formula.xml().replace(' kind="alignment"', f' kind="{kind}"' if kind else ""))
    (chart,) = nomo.geometry("chart.xml")
    return chart


def number(text):
    return float(unicodedata.normalize("NFKC", text.replace("×10", "e")).replace("−", "-"))


def stated_miss_mm(chart):
    stated = re.search(r"true to ([\d.]+) mm", straightedge.words(chart))
    return float(stated[1]) if stated else 0.1


def stated_worst_error(chart, truth):
    words = re.sub(r"(?<=\d) (?=\d{3})", "", straightedge.words(chart))
    rising = re.search(f"rising to {NUMBER}(%?)", words)
    if not rising:
        return 1.05 * number(re.search(f"Reading error {NUMBER}", words)[1])
    return number(rising[1]) * (abs(truth) / 100 if rising[2] else 1)


def miss_mm(chart, case, result, truth):
    return (curve_reader if chart["kind"] == "grid" else straightedge).miss_mm(chart, case, result, truth)


def hard_cases(chart, formula, count):
    """The corners, and then cases that lean towards the ends of the ranges; each with its result."""
    chance = random.Random(1)
    cases = [dict(zip(formula.inputs, ends)) for ends in itertools.product(*formula.inputs.values())]
    cases += [
        {name: low + (high - low) * chance.betavariate(0.4, 0.6) for name, (low, high) in formula.inputs.items()}
        for _ in range(count)
    ]
    ticks = straightedge.scale_named(chart, formula.result)["ticks"]
    return [(c, t) for c in cases if ticks[0]["value"] <= (t := formula.truth(c)) <= ticks[-1]["value"]]


def assert_true_as_stated(chart, formula):
    worst = max(miss_mm(chart, c, formula.result, t) for c, t in hard_cases(chart, formula, 500))
    assert worst <= stated_miss_mm(chart) <= 0.5


@pytest.mark.parametrize("name", UNEVEN)
def test_the_worst_figures_hold_for_every_case(nomo, name):
    formula = UNEVEN[name]
    chart = draw(nomo, formula, "alignment")
    assert_true_as_stated(chart, formula)
    hand, ratios = straightedge.Hand(0.25), []
    for case, truth in hard_cases(chart, formula, 12):
        errors = [straightedge.read(chart, case, formula.result, hand) - truth for _ in range(150)]
        ratios.append(math.sqrt(sum(e * e for e in errors) / len(errors)) / stated_worst_error(chart, truth))
    # 150 readings give an RMS to about 6%.
    assert 0.3 < max(ratios) < 1.15


def test_the_miss_holds_just_inside_a_cut_end_of_the_result(nomo):
    formula = Formula("y = (q - g*D)*B^2", "q 40 500, g 15 21, D 0.5 5, B 0.5 7", (60, 450))
    chart, chance, worst = draw(nomo, formula, "alignment"), random.Random(3), 0
    for _ in range(1500):
        case, truth = formula.case(chance), chance.choice([61, 449])
        case["q"] = truth / case["B"] ** 2 + case["g"] * case["D"]
        if 40 <= case["q"] <= 500:
            worst = max(worst, straightedge.miss_mm(chart, case, "y", truth))
    assert 0 < worst <= stated_miss_mm(chart) <= 0.5


def test_a_result_scale_that_shrinks_to_a_dot_gives_way(nomo):
    nomo.write("chart.xml", Formula("y = a + c + b^3", "a 0 8, c 0 1, b 0.5 30", (1, 5)).xml())
    assert "can be read" in nomo("draw", "chart.xml").stderr


def test_a_share_is_stated_only_where_the_error_follows_the_result(nomo):
    assert "% of the result" in straightedge.words(draw(nomo, UNEVEN["a product"], ""))
    assert "%" not in straightedge.words(draw(nomo, UNEVEN["a product in a sum"], ""))


@pytest.mark.parametrize(
    "formula",
    [
        Formula("y = a*b + c", "a 1 10, b 82 247, c 0 300"),
        Formula("y = a*log(b) + c", "a 1 10, b 1 12, c 0 20"),
        Formula("y = a*b*c + d", "a 1 10, b 1 4, c 2 5, d 0 100"),
    ],
    ids=lambda formula: formula.equation,
)
def test_a_points_chart_is_true_between_its_rows(nomo, formula):
    chart = draw(nomo, formula, "points")
    assert chart["kind"] == "points"
    assert_true_as_stated(chart, formula)


def test_rows_of_a_straight_interaction_stand_at_round_values(nomo):
    chart = draw(nomo, Formula("y = a*b + c", "a 0 10, b 82 247, c 0 300"), "points")
    rows = [row["when"]["b"] for row in straightedge.scales(chart, "input") if "when" in row]
    assert rows == [82, 150, 200, 247]


def test_rows_that_would_be_false_give_way_to_another_kind(nomo):
    formula = Formula("y = F/(w*t) + s", "F 50 900, w 1 8, t 1 8, s 0 40")
    chart = draw(nomo, formula, "points")
    assert chart["kind"] == "alignment"
    assert_true_as_stated(chart, formula)
    assert 'drawn with kind="alignment"' in nomo("draw", "chart.xml", "-o", "again.pdf").stderr


def test_a_fitted_interaction_of_three_curves_is_true(nomo, root):
    source = [root / "samples/concrete.csv", "--model", "strength ~ log(cement)*log(water)*log(age)"]
    (chart,) = nomo.geometry(*source)
    b = {c["term"]: c["estimate"] for c in nomo.json("fit", *source)["coefficients"]}
    chance = random.Random(2)
    for _ in range(100):
        case = {"cement": chance.uniform(110, 530), "water": chance.uniform(125, 245), "age": chance.uniform(3, 90)}
        truth = sum(v * math.prod(math.log(case[n]) for n in re.findall(r"log\((\w+)", t)) for t, v in b.items())
        if 5 < truth < 80:
            assert straightedge.miss_mm(chart, case, "strength", truth) <= stated_miss_mm(chart)


def test_a_narrow_peak_is_drawn_true(nomo):
    formula = Formula("y = a + b + 15*max(0, 1 - abs(a - 17.7)/0.05)", "a 0 60, b 1 40")
    chart = draw(nomo, formula, "")
    for a in (17.6, 17.66, 17.69, 17.7, 17.72, 17.75, 17.8):
        case = {"a": a, "b": 12}
        assert miss_mm(chart, case, "y", formula.truth(case)) <= stated_miss_mm(chart)


def test_a_corner_stays_on_its_own_branch(nomo):
    formula = Formula("y = max(1 - 5*abs(x - 5.2), 0) - 0.1*abs(x - 5.2) + z + w", "x 0 10, z 0 1, w 0 1")
    chart = draw(nomo, formula, "")
    values = [tick["value"] for tick in straightedge.scale_named(chart, "x")["ticks"]]
    assert values == sorted(set(values)) and {5, 5.2, 5.4} <= set(values)
    assert_true_as_stated(chart, formula)


def test_another_kind_is_advised_only_if_it_works(nomo):
    nomo.write("tangle.xml", Formula("y = sin(a*b*c*d*f*g*h*j*k*m*n)", ", ".join(f"{name} 1 2" for name in "abcdfghjkmn")).xml())
    for kind in ("points", "alignment"):
        assert "kind=" not in nomo.fails("draw", "tangle.xml", "--kind", kind)
    nomo.write("stages.xml", Formula("y = a*b*c*d + f", "a 1 10, b 2 8, c 1 6, d 2 5, f 0 900").xml())
    assert 'use kind="alignment"' in nomo.fails("draw", "stages.xml", "--kind", "points")
    nomo("draw", "stages.xml", "--kind", "alignment")


def test_explain_gives_each_construction_and_the_winner(nomo):
    nomo.write("chart.xml", Formula("y = F/(w*t) + s", "F 50 900, w 1 8, t 1 8, s 0 40").xml())
    lines = nomo("draw", "chart.xml", "--kind", "points", "--explain", "--geometry", "chart.json").stdout.splitlines()
    assert "rows of points: failed" in lines[1] and "would still miss" in lines[1]
    error = json.loads((nomo.folder / "chart.json").read_text())["charts"][0]["reading_error"]
    assert f"stages: on a4, reading error {error:.2g}," in lines[2]
    assert lines[-1].startswith("Drawn with stages")


@pytest.mark.parametrize("formula", [
    Formula("P = L*r/(1 - (1 + r)^(-12*n))", "L 30 1000, r 0.001 0.008, n 10 60", (0.2, 3)),
    Formula("y = 1/(a*b + 6*c/d)", "a 0.2 1, b 0.2 0.7, c 1 3, d 9 70000"),
])
def test_explain_gives_the_figure_that_decided_between_two_charts(nomo, formula):
    source = nomo.write("chart.xml", formula.xml().replace(' kind="alignment"', ""))
    text = nomo("draw", source, "--explain").stdout
    pattern = r"To replace (.+), (.+) needs a (.+) under (\S+): it has (\S+)\.$"
    holder, rival, figure, needed, own = re.findall(pattern, text, re.MULTILINE)[-1]
    listed = {name: float(re.search(rf"{name}: .*{figure} ([\d.]+)", text)[1]) for name in (holder, rival)}
    assert float(own) == pytest.approx(listed[rival], rel=0.05)
    assert float(needed) == pytest.approx(listed[holder] * (0.6 if figure == "reading error" else 1 / 1.15), rel=0.05)
    assert f"Drawn with {rival if float(own) < float(needed) else holder}:" in text
