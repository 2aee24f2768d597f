"""Options, exit statuses and outputs, which every command shares."""

import json
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

SCHEMA = ElementTree.parse(Path(__file__).resolve().parents[2] / "packaging/nomogram.xsd")
KINDS = [word.get("value") for word in SCHEMA.findall("{*}simpleType[@name='kind']//{*}enumeration")]

SUM = """<nomogram version="1" title="{title}">
  <equation>y = u + 2*v</equation>
  <input name="u" min="0" max="10"/>
  <input name="v" min="0" max="{most}"/>
  <case name="In the file">u=3, v=1</case>
</nomogram>
"""
ROWS = [(i % 7, i * i % 11, 3 + i % 7 + 2 * (i * i % 11) + i % 3 / 10) for i in range(40)]
TABLE = "a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in ROWS)


def sum_chart(title="Sum", most=5):
    return SUM.format(title=title, most=most)


@pytest.fixture
def chart(nomo):
    return nomo.write("sum.xml", sum_chart())


@pytest.fixture
def table(nomo):
    return nomo.write("tests.csv", TABLE)


def texts(chart):
    return [text["text"] for text in chart["texts"]]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_version_is_the_changelogs_latest(nomo, root):
    name, version = nomo("--version").stdout.split()
    assert name == "nomo"
    assert (root / "CHANGELOG.md").read_text().replace("## Unreleased", "").split("\n## ")[1].startswith(version)


def test_help_is_given_however_it_is_asked_for(nomo):
    assert nomo("help", "fit").stdout == nomo("fit", "--nonsense", "-h").stdout
    assert "  predict " in nomo("--help").stdout


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "give a command"),
        ("drow sum.xml", "did you mean 'draw'?"),
        ("draw", "needs a chart file"),
        ("draw sum.xml --pgae a4", "did you mean '--page'?"),
        ("draw sum.xml --page", "--page lacks its value"),
        ("draw sum.xml --page --blank", "--page lacks its value"),
        ("draw sum.xml --page a9", "a9"),
        ("draw sum.xml --page a3 --page a4", "given twice"),
        ("draw sum.xml --kind point", "did you mean 'points'?"),
        ("draw sum.xml --omit key,titel", "did you mean 'title'?"),
        ("draw sum.xml --guides=perhaps", "yes or no"),
        ("draw sum.xml --ink notacolour", "notacolour"),
        ("draw sum.xml --jobs 0", "whole number from 1"),
        ("draw sum.xml --seed -1", "whole number from 0"),
        ("draw sum.xml --row 1.5", "whole number from 1"),
        ("draw sum.xml --blank --case u=1", "--blank"),
        ("draw sum.xml -o chart.jpg", ".pdf, .svg, .png or .html"),
        ("draw sum.xml -o a.pdf --geometry ./a.pdf", "written twice"),
        ("draw tests.csv", "needs a model"),
        ("fit tests.csv --model y ~ a", "'~' is one too many"),
        ("fit tests.csv --model y~a --decimal coma", "did you mean 'comma'?"),
        ("fit tests.csv --model y~a --folds 1", "whole number from 2"),
        ("fit tests.csv --model y~a --folds 5 --bootstrap 20", "two kinds of validation"),
        ("fit tests.csv --model y~a --fold-column a --group-column b", "has no use"),
        ("fit tests.csv --model y~a --holdout 20", "below 1"),
    ],
)
def test_a_wrong_command_line_has_status_2(nomo, chart, table, words, message):
    assert message in nomo.fails(*words.split(), status=2)
    assert names(nomo.folder) == ["sum.xml", "tests.csv"]


def test_a_missing_file_has_status_1(nomo):
    assert "absent.xml" in nomo.fails("draw", "absent.xml")


def test_the_usual_output_is_named_after_the_source_in_the_current_folder(nomo):
    assert nomo("draw", nomo.write("far/away.v2.xml", sum_chart())).stdout == ""
    assert (nomo.folder / "away.v2.pdf").read_bytes().startswith(b"%PDF")


def test_the_extension_picks_the_format(nomo, chart):
    nomo("draw", chart, "-o", "c.PDF", "-oc.svg", "--output=c.png")
    starts = [(nomo.folder / name).read_bytes()[:4] for name in ("c.PDF", "c.svg", "c.png")]
    assert starts == [b"%PDF", b"<?xm", b"\x89PNG"]


def test_options_override_the_file(nomo, chart):
    (drawn,) = nomo.geometry(chart, "--kind=points", "--page", "174x120mm", "--title", "Other")
    assert (drawn["kind"], drawn["page"]) == ("points", [174, 120])
    assert "Other" in texts(drawn) and "Sum" not in texts(drawn)


def test_a_measured_page_overrides_the_files_orientation_and_a_named_one_keeps_it(nomo):
    wide = nomo.write("c.xml", sum_chart().replace("title=", 'orientation="landscape" title='))
    assert nomo.geometry(wide, "--page", "120x174mm")[0]["page"] == [120, 174]
    assert nomo.geometry(wide, "--page", "a5")[0]["page"] == [210, 148]


def test_a_switch_works_bare_or_with_a_value(nomo):
    def has_comma(*words):
        labels = texts(nomo.geometry(*words, "small.xml")[0])
        return any(label.startswith("0,") for label in labels)

    nomo.write("small.xml", sum_chart(most=1))
    assert has_comma("--decimal-comma") and has_comma("--decimal-comma", "yes")
    nomo.write("small.xml", sum_chart(most=1).replace("title=", 'decimal-comma="yes" title='))
    assert has_comma() and not has_comma("--decimal-comma=no")


def test_validation_on_the_command_line_replaces_the_files(nomo, table):
    text = '<nomogram><data file="tests.csv"/><model folds="4">y ~ a + b</model></nomogram>'
    direct = nomo.json("fit", table, "--model", "y ~ a + b", "--bootstrap", 20)
    assert nomo.json("fit", nomo.write("c.xml", text), "--bootstrap", 20) == direct


def test_cases_on_the_command_line_replace_the_files(nomo, chart):
    def results(*words):
        return [case["values"]["y"] for case in nomo.geometry(chart, *words)[0]["isopleths"]]

    assert results() == [5]
    assert results("--case", "u=1, v=1", "--case", "u=2, v=5") == [3, 12]
    assert results("--blank") == []
    assert "no table" in nomo.fails("draw", chart, "--row", 1)


def test_a_row_is_worked_through(nomo, table):
    (drawn,) = nomo.geometry(table, "--model", "y ~ a + b", "--row", 4)
    values = drawn["isopleths"][0]["values"]
    assert (values["a"], values["b"]) == ROWS[3][:2]


def test_tables_follow_the_chart_on_request(nomo, chart):
    nomo("draw", chart, "--tables")
    pages = subprocess.check_output(["pdftotext", nomo.folder / "sum.pdf", "-"]).split(b"\f")
    assert b"points" in pages[1].lower()


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "de_DE.UTF-8"])
def test_the_locale_changes_nothing(nomo, locale):
    env = {"LC_ALL": locale, "LANG": locale}
    source = nomo.write("größe σ.xml", sum_chart(most=1))
    (drawn,) = nomo.geometry(source, "--title", "σ (%) für Säulen", env=env)
    assert "σ (%) für Säulen" in texts(drawn)
    assert any(text.startswith("0.5") for text in texts(drawn))
    assert "'größer'" in nomo.fails("draw", source, "--kind", "größer", status=2, env=env)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_input_is_never_overwritten(nomo, table, link):
    nomo.write("c.xml", '<nomogram><data file="tests.csv"/><model>y ~ a + b</model></nomogram>')
    if link:
        link(table, nomo.folder / "other.csv")
    target = "other.csv" if link else "./tests.csv"
    assert "overwrite" in nomo.fails("table", "c.xml", "-o", target)
    assert "overwrite" in nomo.fails("draw", "c.xml", "--geometry", target)
    with table.open() as stream:
        assert "overwrite" in nomo.fails("table", "-", "--model", "y~a", "-o", target, stdin=stream)
    assert "overwrite" in nomo.fails("init", "c.xml", "-o", "c.xml")
    assert table.read_text() == TABLE


def test_every_output_is_checked_before_any_is_written(nomo, chart):
    (nomo.folder / "folder.svg").mkdir()
    assert "no/c.svg" in nomo.fails("draw", chart, "-o", "c.pdf", "-o", "no/c.svg")
    assert "folder.svg" in nomo.fails("draw", chart, "-o", "c.pdf", "-o", "folder.svg")
    assert names(nomo.folder) == ["folder.svg", "sum.xml"]


def test_a_failed_write_leaves_the_old_output_whole(nomo, chart):
    old = nomo.write("sum.pdf", "old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "cannot write 'sum.pdf'" in nomo.fails("draw", chart, "--force", preexec_fn=limit)
    assert old.read_text() == "old"
    assert names(nomo.folder) == ["sum.pdf", "sum.xml"]


def test_a_replaced_output_keeps_its_link_and_its_permissions(nomo, chart):
    real = nomo.write("kept/real.pdf", "old")
    real.chmod(0o660)
    (nomo.folder / "sum.pdf").symlink_to("kept/real.pdf")
    nomo("draw", chart, "--force")
    assert (nomo.folder / "sum.pdf").is_symlink()
    assert real.read_bytes().startswith(b"%PDF")
    assert real.stat().st_mode & 0o777 == 0o660


def test_a_full_disk_is_an_error_and_a_closed_pipe_is_not(nomo, table):
    reader, writer = os.pipe()
    os.close(reader)
    for words in (["--help"], ["fit", table, "--model", "y ~ a", "--json"]):
        assert "error" not in nomo(*words, stdout=writer).stderr
        with open("/dev/full", "w") as full:
            assert "standard output" in nomo.fails(*words, stdout=full)
    os.close(writer)


def test_several_charts_are_drawn_as_each_would_be_alone(nomo):
    env = {"SOURCE_DATE_EPOCH": "1700000000"}
    sources = [nomo.write(f"c{i}.xml", sum_chart(f"Chart {i}", i)) for i in range(1, 5)]
    nomo("draw", *sources, "--jobs", 4, env=env)
    for source in sources:
        nomo("draw", source, "-o", "alone.pdf", env=env)
        assert source.with_suffix(".pdf").read_bytes() == (nomo.folder / "alone.pdf").read_bytes()


def test_one_bad_chart_does_not_stop_the_others(nomo, chart):
    assert "bad.xml" in nomo.fails("draw", nomo.write("bad.xml", "<"), chart, "-o", "{name}.svg")
    assert names(nomo.folder) == ["bad.xml", "sum.svg", "sum.xml"]


def test_several_charts_cannot_share_an_output(nomo, chart):
    assert "both" in nomo.fails("draw", chart, nomo.write("b/sum.xml", sum_chart()), status=2)
    other = nomo.write("other.xml", sum_chart())
    assert "{name}" in nomo.fails("draw", chart, other, "-o", "one.pdf", status=2)


def test_watch_follows_the_file_and_its_table_and_outlasts_an_error(nomo, table):
    text = '<nomogram title="{}"><data file="tests.csv"/><model>y ~ a + b</model></nomogram>'
    nomo.write("c.xml", text.format("First"))
    log = nomo.write("log", "")

    def await_line(words, count):
        deadline = time.monotonic() + 60
        while log.read_text().count(words) < count:
            assert time.monotonic() < deadline and watcher.poll() is None, log.read_text()
            time.sleep(0.01)
        return json.loads((nomo.folder / "c.json").read_text())["charts"][0]

    with log.open("w") as stream:
        command = [nomo.program, "draw", "c.xml", "--watch", "--row", "1", "--geometry", "c.json"]
        watcher = subprocess.Popen(command, cwd=nomo.folder, env=nomo.env, stderr=stream)
    try:
        assert "First" in texts(await_line("wrote c.json", 1))
        nomo.write("c.xml", "<nomogram")
        assert "First" in texts(await_line("last good output", 1))
        nomo.write("saved", text.format("Second")).rename(nomo.folder / "c.xml")
        assert "Second" in texts(await_line("wrote c.json", 2))
        table.write_text(TABLE.replace("\n0,0,3.0\n", "\n1,1,6.0\n", 1))
        assert await_line("wrote c.json", 3)["isopleths"][0]["values"]["a"] == 1
    finally:
        watcher.terminate()
        watcher.wait()


@pytest.mark.parametrize(
    "options",
    [
        ["--model", "sqrt(y) ~ a + `f'c (MPa)` + mix", "--title", 'σ < 3 & "so"', "--page", "a4"],
        ["--model", "log(y) ~ a + flag + factor(a3)", "--omit", "key fit", "--kind", "points"],
        ["--model", "failed ~ a + mix + flag", "--guides", "--event", "no", "--where", "a > 0"],
        ["--model", "y ~ a + flag", "--cuts", "10 20", "--folds", "3"],
        ["--model", "y ~ a + flag", "--cuts", "15", "--family", "logistic"],
        ["--model", "y ~ a + flag", "--bound", "0.05", "--case", "a=2, flag=1"],
    ],
)
def test_init_writes_a_file_that_draws_the_same_chart(nomo, options):
    rows = [
        f"{a},{b},{y},{['a=b', '<b>&c', 'plain'][i % 3]},{i // 3 % 2},{i % 4},"
        f"{['no', 'yes'][y + i % 5 * 3 > 19]}\n"
        for i, (a, b, y) in enumerate(ROWS)
    ]
    nomo.write("data/t.csv", "a,f'c (MPa),y,mix,flag,a3,failed\n" + "".join(rows))
    (nomo.folder / "charts/new").mkdir(parents=True)
    nomo("init", "data/t.csv", *options, "-o", "charts/new/c.xml")
    assert nomo.geometry("charts/new/c.xml") == nomo.geometry("data/t.csv", *options)


def test_init_fills_in_labels_units_and_ranges(nomo):
    nomo.write("t.csv", TABLE.replace("a,b,y", "cover (mm),b,y"))
    text = nomo("init", "t.csv", "--model", "y ~ cover + b").stdout
    assert '<input name="cover" label="cover" unit="mm" min="0" max="6"/>' in text
    assert '<data file="t.csv"/>' in text


def test_a_moved_installation_runs_with_its_own_fonts_and_library(nomo, build):
    staged = nomo.folder / "staged"
    install = ["meson", "install", "-C", build, "--no-rebuild", "--destdir", staged]
    subprocess.run(install, check=True, capture_output=True, env=nomo.env)
    prefix = shutil.move(next(staged.rglob("bin/nomo")).parents[1], nomo.folder / "moved")
    nomo.program = prefix / "bin/nomo"
    assert f"{prefix}/share/nomo/nomograms" in nomo("--help").stdout
    assert nomo.geometry("rc-column-fire")[0]["isopleths"]
    assert (prefix / "share/nomo/fonts/DejaVuSansCondensed.ttf").exists()
    manual = (prefix / "share/man/man1/nomo.1").read_text()
    assert r"\-\-geometry FILE" in manual and r"\-\-fold\-column NAME" in manual


@pytest.mark.parametrize(
    "line, offered",
    [
        ("d", ["draw", "describe"]),
        ("draw sum.xml --geo", ["--geometry"]),
        ("draw sum.xml --orientation ", ["portrait", "landscape"]),
        ("draw sum.xml --kind ", KINDS),
        ("fit --fold", ["--folds", "--fold-column"]),
        ("draw sum", ["sum.xml"]),
        ("draw sum.xml -o sum", ["sum.xml"]),
        ("draw sum.xml --title sum", []),
        ("draw rc-column-fir", ["rc-column-fire"]),
    ],
)
def test_bash_completes_commands_options_choices_and_files(nomo, chart, root, line, offered):
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _nomo "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, root / "packaging/nomo.bash", nomo.program, *line.split(" ")]
    printed = subprocess.check_output(command, cwd=nomo.folder, env=nomo.env, encoding="utf-8")
    assert [word for word in printed.split() if "-fire-" not in word] == offered
