"""The code keeps to docs/architecture.md."""

import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = sorted(ROOT.glob("src/**/*.[ch]"))
PAGE = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
FOLDERS = re.findall(r"^\| `([a-z_/]*[a-z])` \|", PAGE, re.MULTILINE)


def folder_of(path):
    return path.parent.relative_to(ROOT / "src").as_posix()


def includes(path):
    return re.findall(r'^#include ["<](.+)[">]', path.read_text(encoding="utf-8"), re.MULTILINE)


def test_the_folders_are_those_described():
    assert {folder_of(path) for path in SOURCES} == set(FOLDERS)


def own_includes(path):
    return [ROOT / "src" / name for name in includes(path) if "/" in name and (ROOT / "src" / name).exists()]


def test_a_folder_includes_only_from_those_before_it():
    upward = [
        f"{path.name} includes {header.name}"
        for path in SOURCES
        for header in own_includes(path)
        if FOLDERS.index(folder_of(header)) > FOLDERS.index(folder_of(path))
    ]
    assert upward == []


def test_no_files_include_each_other_in_a_circle():
    """A source and its header count as one."""
    needs = defaultdict(set)
    for path in SOURCES:
        unit = path.with_suffix("")
        needs[unit] |= {header.with_suffix("") for header in own_includes(path)} - {unit}
    assert len(list(TopologicalSorter(needs).static_order())) == len(needs)


def test_no_two_files_or_types_share_a_name():
    files = Counter(unit.name for unit in {path.with_suffix("") for path in SOURCES})
    pattern = re.compile(r"^(?:typedef (?:struct|enum) \{.*)?\} ([A-Z]\w+);|^struct ([A-Z]\w+) \{", re.MULTILINE)
    types = Counter("".join(found) for path in SOURCES for found in pattern.findall(path.read_text(encoding="utf-8")))
    assert [name for name, count in (files | types).items() if count > 1] == []


def test_a_family_or_a_construction_is_named_only_where_it_is_defined():
    """But for the rule that picks a family where the author names none."""
    named = defaultdict(set)
    for path in SOURCES:
        text = path.read_text(encoding="utf-8")
        for name in re.findall(r"(?:&|const (?:Family|Construction) )(family_\w+|\w+_construction)\b", text):
            named[name] |= {path.name} - {"family_choice.c"}
    assert {"family_cox", "grid_construction"} <= set(named)
    assert {name: files for name, files in named.items() if len(files) > 1} == {}


def test_shared_code_never_asks_for_a_kind_of_chart_by_name():
    kinds = set(re.findall(r"\['\w+', '(\w+)'\]", (ROOT / "src/layout/meson.build").read_text()))
    asks = re.compile(rf'kind, "(?:{"|".join(kinds)})"')
    assert "grid" in kinds
    assert [path.name for path in SOURCES if asks.search(path.read_text(encoding="utf-8"))] == []


def test_no_folder_is_too_large_to_take_in():
    assert max(Counter(map(folder_of, SOURCES)).values()) <= 32


def test_only_render_sees_cairo_and_pango():
    users = {folder_of(path) for path in SOURCES for name in includes(path) if re.match("cairo|pango", name)}
    assert users == {"render"}
