"""SVG keeps the parts of a sheet in named groups, and its words as text. PNG has the dots asked for."""

import base64
import re
import struct
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
CHART = """<nomogram title="Sum"><equation>z = u + v + w</equation>
<input name="u" min="0" max="10"/><input name="v" min="0" max="5"/><input name="w" min="2" max="9"/>
<case>u=3, v=2, w=4</case></nomogram>"""


def groups(path, attribute):
    found = [(g.get(attribute), g) for g in ElementTree.parse(path).iter(SVG + "g") if g.get(attribute)]
    assert len(dict(found)) == len(found)
    return dict(found)


@pytest.mark.parametrize("kind", ["alignment", "points"])
def test_each_scale_is_one_group_with_its_ticks_and_labels(nomo, kind):
    source = nomo.write("sum.xml", CHART)
    (chart,) = nomo.geometry(source, "--kind", kind, "-o", "sum.svg")
    path = nomo.folder / "sum.svg"
    scales = groups(path, "data-scale")
    assert set(scales) == {scale["name"] for scale in chart["scales"]}
    for scale in chart["scales"]:
        group = scales[scale["name"]]
        drawn = "".join(line.get("d") for line in group.findall(SVG + "path"))
        starts = [(float(x), float(y)) for x, y in re.findall(r"M([-\d.]+) ([-\d.]+)", drawn)]
        for tick in scale["ticks"]:
            assert min(abs(x - tick["at"][0]) + abs(y - tick["at"][1]) for x, y in starts) < 0.01
        labels = sum(bool(tick.get("label")) for tick in scale["ticks"])
        assert len(group.findall(SVG + "text")) == labels + 1  # and its title
    assert set(groups(path, "data-case")) == {"1"}
    assert set(groups(path, "data-part")) == {"title", "caption", "examples"}


@pytest.mark.parametrize("source, aids", [
    ("nomograms/rc-column-fire.xml", {"guides"}),
    ("nomograms/moody.xml", {"guides", "frames"}),
    ("samples/simulated-columns-ordinal.xml", {"classes"}),
])
def test_all_that_is_drawn_is_in_a_named_group(nomo, root, source, aids):
    nomo("draw", root / source, "-o", "chart.svg")
    path = nomo.folder / "chart.svg"
    (sheet,) = ElementTree.parse(path).getroot().findall(SVG + "g")
    assert all(item.tag == SVG + "g" and item.get("id") for item in sheet)
    assert set(groups(path, "data-aid")) == aids


def test_a_file_that_was_edited_is_not_replaced(nomo):
    source = nomo.write("sum.xml", CHART)
    nomo("draw", source, "-o", "{name}.svg")
    nomo("draw", source, "-o", "{name}.svg")
    edited = (nomo.folder / "sum.svg").read_text().replace('fill="white"', 'fill="ivory"')
    nomo.write("sum.svg", edited)
    assert "--force" in nomo.fails("draw", source, "-o", "{name}.svg")
    assert (nomo.folder / "sum.svg").read_text() == edited


def count_glyphs(font):
    tables = [struct.unpack_from(">4sIII", font, 12 + 16 * i) for i in range(struct.unpack_from(">H", font, 4)[0])]
    return next(struct.unpack_from(">H", font, start + 4)[0] for tag, _, start, _ in tables if tag == b"maxp")


def test_words_are_text_in_a_subset_of_their_font(nomo):
    source = nomo.write("sum.xml", CHART.replace("Sum", "R&amp;D &lt;b&gt; ]]&gt;"))
    (chart,) = nomo.geometry(source, "-o", "sum.svg")
    root = ElementTree.parse(nomo.folder / "sum.svg").getroot()
    texts = {"".join(text.itertext()) for text in root.iter(SVG + "text")}
    assert "R&D <b> ]]>" in texts
    assert {tick["label"] for scale in chart["scales"] for tick in scale["ticks"] if "label" in tick} <= texts
    fonts = re.findall(r"base64,([^)]+)", next(root.iter(SVG + "style")).text)
    assert len(fonts) >= 3 and all(1 < count_glyphs(base64.b64decode(font)) < 200 for font in fonts)
    ids = [group.get("id") for group in root.iter(SVG + "g") if group.get("id")]
    assert "scale-u" in ids and len(set(ids)) == len(ids)


def test_outlines_and_dots_to_the_inch_are_given_on_request(nomo):
    source = nomo.write("sum.xml", CHART)
    nomo("draw", source, "--page", "254x127mm", "--outlines", "--dpi", 50, "-o", "sum.svg", "-o", "sum.png")
    drawn = (nomo.folder / "sum.svg").read_text()
    assert "<text" not in drawn and "<use" in drawn
    assert struct.unpack_from(">II", (nomo.folder / "sum.png").read_bytes(), 16) == (500, 250)
    assert "give 30 to" in nomo.fails("draw", source, "--dpi", 90000, "-o", "sum.png")
