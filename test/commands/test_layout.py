"""Where the scales of an alignment chart stand: one way across the page, in a draughtsman's shapes,
and as the author pins them."""

import math
import random

import pytest
import straightedge
from straightedge import length, scale_named, scales

SUM = ("y = 3*u - 2*v + w/10", {"u": (0, 10), "v": (1, 5), "w": (20, 80)})
STAGED = ("y = u*v + w", {"u": (0, 10), "v": (1, 5), "w": (20, 80)})
CURVED = ("y = ((1 + u/100)^v - 1)/(u/100)", {"u": (1, 10), "v": (5, 40)})
EACH_CONSTRUCTION = pytest.mark.parametrize("model", [SUM, STAGED, CURVED], ids=["parallel", "staged", "curved"])


def chart_file(nomo, model, attributes="", **pins):
    equation, ranges = model
    inputs = "".join(f'<input name="{name}" min="{a}" max="{b}" {pins.get(name, "")}/>' for name, (a, b) in ranges.items())
    result = f'<result name="{equation.split()[0]}" {pins.get("y", "")}/>'
    body = f"<equation>{equation}</equation>{result}{inputs}"
    return nomo.write("chart.xml", f'<nomogram version="1" {attributes}>{body}</nomogram>')


def draw(nomo, model, attributes="", **pins):
    (chart,) = nomo.geometry(chart_file(nomo, model, attributes, **pins))
    return chart


def middle_x(scale):
    return (scale["path"][0][0] + scale["path"][-1][0]) / 2


def width(scale):
    xs = [x for x, _ in scale["path"]]
    return max(xs) - min(xs)


def rises(scale):
    return scale["ticks"][-1]["at"][1] < scale["ticks"][0]["at"][1]


def labels_are_left(scale):
    tick = scale["ticks"][len(scale["ticks"]) // 2]
    return tick["end"][0] < tick["at"][0]


def assert_true(chart, model):
    equation, ranges = model
    chance = random.Random(1)
    for _ in range(20):
        case = {name: chance.uniform(*ends) for name, ends in ranges.items()}
        assert straightedge.miss_mm(chart, case, "y", eval(equation[4:].replace("^", "**"), {}, case)) < 0.2


def assert_one_way(chart):
    x = {scale["name"]: middle_x(scale) for scale in chart["scales"]}
    pivots = {scale["name"] for scale in scales(chart, "pivot")}
    assert all(x[step["to"]] > x[name] for step in chart["steps"] for name in step["from"] if name in pivots)
    assert sum(other > x["y"] for other in x.values()) <= 1
    assert length(scale_named(chart, "y")) >= 90


@pytest.mark.parametrize("seed", range(6))
def test_a_sum_reads_one_way_to_a_long_result_and_no_worse_than_in_its_given_order(nomo, seed):
    chance = random.Random(seed)
    weights = {name: chance.choice([-1, 1]) * chance.randint(2, 9) for name in "abcdef"[: 3 + seed % 4]}
    model = ("y = " + " + ".join(f"({weight})*{name}" for name, weight in weights.items()), dict.fromkeys(weights, (-1, 1)))
    reach = sum(map(abs, weights.values())) * chance.choice([0.3, 0.6, 1])
    best, given = (draw(nomo, model, f'order="{order}"', y=f'min="{-reach}" max="{reach}"') for order in ["best", "given"])
    assert_one_way(best)
    assert best["reading_error"] <= 1.02 * given["reading_error"]


def test_a_long_sum_has_its_result_at_or_next_to_the_right_edge(nomo):
    names = "abcdefgh"
    equation = "y = " + " + ".join(f"{k + 2}*{name}" for k, name in enumerate(names))
    chart = draw(nomo, (equation, dict.fromkeys(names, (0, 10))))
    assert "y" in [scale["name"] for scale in sorted(chart["scales"], key=middle_x)[-2:]]


def test_stages_read_one_way(nomo):
    assert_one_way(draw(nomo, ("y = a*b + c*d", dict.fromkeys("abcd", (1, 5)))))


@pytest.mark.parametrize("name", ["k-braced", "k-sway"])
def test_a_symmetric_equation_has_a_symmetric_chart(nomo, name):
    (chart,) = nomo.geometry(name, "--blank")
    (result,), (first, second) = scales(chart, "result"), scales(chart, "input")
    assert width(result) < 0.02
    for value in [0.1, 0.5, 1, 3, 10, 50]:
        (x, y), image = straightedge.place(first, value), straightedge.place(second, value)
        assert math.dist((2 * middle_x(result) - x, y), image) < 0.05
    assert first["path"][0][0] == pytest.approx(first["path"][-1][0], abs=0.05)


def test_scales_that_need_no_bend_are_straight_and_upright(nomo):
    """The roots of a quadratic have an exact chart in which both coefficients are parallel lines."""
    chart = draw(nomo, ("y = (sqrt(p^2 - 4*q) - p)/2", {"p": (-4, 4), "q": (-8, -1)}))
    assert max(map(width, scales(chart, "input"))) < 0.05


@EACH_CONSTRUCTION
@pytest.mark.parametrize("places", [{"u": 0.3}, {"y": 0.5}, {"u": 0.9, "v": 0.15}])
def test_a_scale_stands_at_its_place(nomo, model, places):
    chart = draw(nomo, model, **{name: f'place="{place}"' for name, place in places.items()})
    margin = min(chart["page"]) / 26
    for name, place in places.items():
        assert (middle_x(scale_named(chart, name)) - margin) / (chart["page"][0] - 2 * margin) == pytest.approx(place, abs=0.006)
    assert all(margin < x < chart["page"][0] - margin for scale in chart["scales"] for x, _ in scale["path"])
    assert_true(chart, model)


@EACH_CONSTRUCTION
@pytest.mark.parametrize("up", [{"y": False}, {"u": False, "y": True}, {"u": True, "v": True}])
def test_a_scale_runs_in_its_direction(nomo, model, up):
    chart = draw(nomo, model, **{name: f'direction="{"up" if it else "down"}"' for name, it in up.items()})
    assert {name: rises(scale_named(chart, name)) for name in up} == up
    assert_true(chart, model)


@EACH_CONSTRUCTION
@pytest.mark.parametrize("side", ["left", "right"])
def test_labels_are_on_their_side(nomo, model, side):
    chart = draw(nomo, model, **dict.fromkeys("uvy", f'labels="{side}"'))
    assert [labels_are_left(scale_named(chart, name)) for name in "uvy"] == [side == "left"] * 3
    assert not straightedge.faults(chart)


@pytest.mark.parametrize(
    "attributes, pins, words",
    [
        ("", {"u": 'place="30"'}, "give a share of the chart's width, from 0 to 1"),
        ("", {"u": 'place="0.5"', "v": 'place="0.5"'}, 'cannot have place="0.5"'),
        ('order="given"', {"u": 'place="0.9"', "w": 'place="0.1"'}, "in their given order"),
        ('kind="points"', {"u": 'direction="up"'}, "which a points chart does not take"),
        ('kind="points" pivot-names="A"', {}, "a points chart does not take pivot-names"),
        ('pivot-names="A B"', {}, "it has 2, and the chart 1"),
        ('pivot-names="v"', {}, "'v', which is the name of another scale"),
    ],
)
def test_what_cannot_be_honoured_is_refused(nomo, attributes, pins, words):
    assert words in nomo.fails("draw", chart_file(nomo, SUM, attributes, **pins))


def pivots(chart):
    return [scale["name"] for scale in scales(chart, "pivot")]


def test_pivots_take_the_names_given(nomo):
    assert pivots(draw(nomo, STAGED, 'pivot-names="Turn"')) == ["Turn"]


def test_pivots_have_unused_letters_where_a_variable_or_a_band_is_called_r(nomo):
    ranges = dict.fromkeys("uBvw", (1, 5))
    assert pivots(draw(nomo, ("y = u + B + v + w", ranges))) == ["R1", "R2"]
    assert pivots(draw(nomo, ("R = u + B + v + w", ranges))) == ["A", "C"]
    plain = chart_file(nomo, ("y = u + B + v + w", ranges)).read_text()
    banded = plain.replace('"y" />', '"y"><band name="R60" min="9"/></result>')
    assert pivots(nomo.geometry(nomo.write("banded.xml", banded))[0]) == ["A", "C"]
