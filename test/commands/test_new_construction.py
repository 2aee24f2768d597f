"""A construction is one folder and one line: the fan in test/extensions is drawn like any other."""

import random

import pytest
import straightedge
from mixed_formulas import Formula

SUM = Formula("z = x + y^2", "x 0 2, y 0.5 1.5")


@pytest.fixture
def nomo(nomo, build):
    nomo.program = build / "test/extensions/nomo"
    return nomo


def source(nomo, formula):
    return nomo.write("c.xml", formula.xml().replace('kind="alignment"', 'kind="fan"'))


def test_its_chart_is_true_and_states_its_error(nomo):
    (chart,) = nomo.geometry(source(nomo, SUM), "--case", "x=1, y=1", "-o", "c.svg", "-o", "c.html")
    assert chart["kind"] == "fan" and chart["reading_error"] > 0 and len(chart["isopleths"]) == 1
    chance = random.Random(1)
    for case in (SUM.case(chance) for _ in range(50)):
        assert straightedge.miss_mm(chart, case, "z", SUM.truth(case)) < 0.5


def test_its_kind_is_offered_and_explained(nomo):
    assert "fan" in nomo("draw", "--help").stdout
    assert "Drawn with a fan" in nomo("draw", source(nomo, SUM), "--explain").stdout


@pytest.mark.parametrize(
    "formula, note",
    [
        (Formula("z = x + y + w", "x 0 2, y 0 1, w 0 1"), 'kind="fan" does not suit this model'),
        (Formula("z = x + y", "x 7.9 20, y 0 10"), "some values of 'z' have no place on its scale"),
    ],
)
def test_it_gives_way_with_a_note(nomo, formula, note):
    result = nomo("draw", source(nomo, formula), "--explain")
    assert note in result.stderr and "Drawn with parallel scales" in result.stdout
