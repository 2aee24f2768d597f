"""The code and languages/en.ini agree."""

import configparser
import json
import re
from pathlib import Path

import pytest
from straightedge import words

ROOT = Path(__file__).resolve().parents[2]
CATALOGUE = configparser.ConfigParser(interpolation=None, delimiters="=", comment_prefixes="#")
CATALOGUE.read(ROOT / "languages/en.ini", encoding="utf-8")
TEMPLATES = {f"{group}.{name}": text for group in CATALOGUE.sections() for name, text in CATALOGUE[group].items()}
CODE = re.sub(r"#include.*", "", "".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("src/**/*.c"))))


def general(key):
    return re.sub(r"\.\d+$", "", key)


def test_every_key_that_is_used_exists_and_every_key_is_used():
    named = re.findall(rf'"((?:{"|".join(CATALOGUE.sections())})\.[a-z0-9_]+)"', CODE)
    called = re.findall(r'phrase_\w+\(\s*"([^"]*)"', CODE)
    families = re.findall(r"\['(\w+)',", (ROOT / "src/fit/families/meson.build").read_text())
    by_name = {f"method.{family}" for family in families} & set(TEMPLATES)
    assert {*named, *called, *by_name} == {general(key) for key in TEMPLATES}


def test_a_call_fills_every_place_of_its_template():
    calls = re.findall(r'phrase_(?:text|markup|word)\(\s*(?:phrase_for_count\(\s*)?"([^"]*)"(?=([^;]*);)', CODE)
    assert len(calls) > 40
    for key, text in TEMPLATES.items():
        for arguments in (arguments for called, arguments in calls if called == general(key)):
            assert set(re.findall(r"{(\w+)}", text)) <= set(re.findall(r'"(\w+)"', arguments)), key


def test_an_authors_words_are_never_read_as_a_template_or_as_markup(nomo):
    chart = nomo.write(
        "c.xml",
        """<nomogram><equation>z = x + y</equation>
        <input name="x" min="0" max="1"/><input name="y" min="0" max="1"/>
        <result name="z"><band name="{result}~&lt;b&gt;" min="0" max="2"/></result>
        <case name="{next} &amp; {first}">x=0.5, y=0.25</case></nomogram>""",
    )
    said = words(nomo.geometry(chart)[0])
    assert "{next} & {first}. x" in said
    assert "(band {result}~<b>)" in said


def test_the_key_gives_the_range_that_a_flat_end_hides(nomo):
    inputs = '<input name="x" min="1" max="8" unit="m"/><input name="y" min="0" max="3"/>'
    chart = nomo.write("c.xml", f"<nomogram><equation>z = min(x, 5) + y</equation>{inputs}</nomogram>")
    said = words(nomo.geometry(chart)[0])
    assert "≥5" in said and "The range of x is 1 to 8 m." in said and "range of y" not in said


def test_the_ends_of_a_narrow_range_are_not_called_flat(nomo):
    inputs = '<input name="x" min="1000000" max="1000000.01"/><input name="y" min="0" max="0.02"/>'
    chart = nomo.write("c.xml", f"<nomogram><equation>z = x + y</equation>{inputs}</nomogram>")
    assert not re.search("[≤≥]", words(nomo.geometry(chart)[0]))


SUM = """<nomogram {}><equation>z = x + y</equation><input name="x" min="0" max="1"/>
<input name="y" min="0" max="1"/><case>x=0.5, y=0.25</case>{}</nomogram>"""


@pytest.mark.parametrize("path", sorted(ROOT.glob("languages/*.ini")), ids=lambda path: path.stem)
def test_every_key_of_a_translation_is_in_english_with_the_same_places(path):
    catalogue = configparser.ConfigParser(interpolation=None, delimiters="=", comment_prefixes="#")
    catalogue.read(path, encoding="utf-8")
    own = {f"{group}.{name}": text for group in catalogue.sections() for name, text in catalogue[group].items()}
    assert len(own) > 100
    for key, text in own.items():
        original = TEMPLATES[key] if key in TEMPLATES else TEMPLATES[general(key)]
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", original)), key


def test_the_decimal_mark_follows_the_language_unless_it_is_set(nomo):
    chart = nomo.write("c.xml", SUM.format('language="de"', ""))
    assert "Beispiel. x = 0,5; y = 0,25" in words(nomo.geometry(chart)[0])
    assert "Exemple. x = 0.5, y = 0.25" in words(nomo.geometry(chart, "--language=fr", "--decimal-comma=no")[0])
    assert "de, en, es, fr and zh" in nomo.fails("draw", chart, "--language=xx", status=2)


def test_the_labels_of_a_fit_are_in_the_language(nomo):
    assert "Probabilidad de que" in words(
        nomo.geometry(ROOT / "samples/concrete.csv", "--model=I(strength > 40) ~ cement + age", "--language=es")[0]
    )


def test_a_catalogue_of_ones_own_falls_back_to_english_and_is_checked(nomo):
    chart = nomo.write("in/c.xml", SUM.format('language="it.ini"', ""))
    nomo.write("in/it.ini", "\ufeff[heading]\r\nexample=Esempio {number}.\r\n")
    said = words(nomo.geometry(chart)[0])
    assert "Esempio 1." in said and "To read." in said
    nomo.write("in/it.ini", "[case]\nresults=Risultato.\n")
    assert "lacks the place {results}" in nomo.fails("draw", chart)


def test_a_caution_is_never_omitted_and_notes_hold_symbols(nomo):
    chart = nomo.write("c.xml", SUM.format("", "<note>a_b, x_{1} in m^{2}</note><caution>Not for design</caution>"))
    assert "a_b, x₁ in m²" in words(nomo.geometry(chart)[0])
    for said in (words(nomo.geometry(chart, "--omit=all")[0]), nomo("table", chart, "--omit=notes").stdout):
        assert "Not for design" in said and "a_b" not in said


def test_the_classes_of_a_condition_are_named_by_it(nomo):
    said = nomo("fit", ROOT / "samples/concrete.csv", "--model=I(strength > 40) ~ cement").stdout
    assert re.search("strength ≤ 40 +strength > 40 +Precision", said)


def test_knots_are_printed_briefly_and_a_long_spline_is_left_to_the_report(nomo):
    table = ROOT / "samples/concrete.csv"
    said = words(nomo.geometry(table, "--model=strength ~ rcs(log(cement), 4) + age")[0])
    knots = re.findall(r"cement\)\s*−\s*([\d.]+)", said)
    assert len(knots) == 4 and max(map(len, knots)) <= 7
    assert "Too long" in words(nomo.geometry(table, "--model=strength ~ rcs(cement, 5) + rcs(water, 5)")[0])


def test_charts_that_are_drawn_in_one_call_each_keep_their_language(nomo):
    body = '<equation>z = x + y</equation><input name="x" min="0" max="1"/><input name="y" min="0" max="1"/>'
    languages = {"a": ' language="de"', "b": "", "c": ' language="fr"', "d": ' language="de"'}
    files = [nomo.write(f"{name}.xml", f"<nomogram{given}>{body}</nomogram>") for name, given in languages.items()]
    nomo("draw", *files, "--geometry", "{name}.json")
    for file in files:
        assert json.loads(file.with_suffix(".json").read_text(encoding="utf-8"))["charts"] == nomo.geometry(file)


def test_the_classes_of_a_pair_are_in_the_sheets_language_whatever_the_inputs_are_called(nomo):
    rows = "".join(f"{i % 10},{i % 7},{8 * (i % 10) + 3 * (i % 7) + i * 37 % 61 - 80}\n" for i in range(200))
    nomo.write("t.csv", "class,b,T\n" + rows)
    options = "--family", "pairs", "--cuts", "-25 -5 20", "--language", "de"
    said = " ".join(map(words, nomo.geometry("t.csv", "--model", "T ~ class + b", *options)))
    assert re.search(r"P\W*Klasse\W*= ?3", said) and "−25 bis −5" in said and " to " not in said
