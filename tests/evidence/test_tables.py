"""Tables as people save them, and what is said about those that cannot be used."""

import numpy as np
import pytest

from causelog.formats.spreadsheets import table_of_frame
from causelog.limits import Limits
from causelog.prose import plain
from support import causelog, snapshot

PROGRAM = """% causelog: observations rows.csv
0.5::sky(blue); 0.3::sky(grey); 0.2::sky(red).
0.3::wet(a,1) :- sky(grey).
0.1::wet(a,1).
0.4::café.
"""
CLEAN = 'sky,"wet(a,1)",café\nblue,0,1\ngrey,1,\nred,0,0\n'
CELLS = {"sky": [1, 2, 3], "wet(a,1)": [0, 1, 0], "café": [1, -1, 0]}


def cells(program):
    model, (matched,) = program.examination.examined[0].verification.model, program.matched
    assert matched.observations, matched.diagnostics
    observations = matched.observations
    return {model.show(n): observations.column(n).tolist() for n in observations.positions}


def with_table(text, program=PROGRAM):
    return snapshot(program, {"rows.csv": text})


def messages(program):
    return [(d.code, plain(d.message)) for d in program.report.diagnostics]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace('"', ""),
        CLEAN.replace("é", "e\u0301"),
        "sky;wet(a,1);café\nblue;0;1\ngrey;1;NA\nred;0;0\n",
        "sep=;\nsky;wet(a,1);café\nblue;0;1\ngrey;1;?\nred;0;0\n",
        "sky\twet(a, 1)\tcafé\nblue\tno\tYes\ngrey\tT\t\nred\tf\tFALSE\n",
        'Sky, "WET(A,1)", Café\nBLUE, 0, 1\n Grey ,1,\nsky(red),0,0\n',
        f"Our survey,,\n,,\n{CLEAN}\n,,\n\n",
        "sky,wet(a,1),café\nblue,0E+00,1.000e+00\ngrey,1.00,NaN\nred,0,0\n",
        f"Our survey\n\n{CLEAN}",
        ',sky,"wet(a,1)",café\n0,blue,0,1.0\n1,grey,1,\n2,red,0,0.0\n',
        "sky(blue),sky(grey),sky(red),wet(a,1),café\n1,0,0,0,1\n0,1,0,1,\n0,0,1,0,0\n",
    ],
)
def test_every_way_to_save_a_table_gives_the_same_cells(text):
    assert cells(with_table(text)) == CELLS


def test_a_data_frame_gives_them_too():
    frame = {
        "sky": ["blue", "grey", "red"],
        "wet(a,1)": np.array([False, True, False]),
        "café": np.array([1, np.nan, 0]),
    }
    assert cells(snapshot(PROGRAM, observations=[table_of_frame(frame)])) == CELLS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"Title\n\n{CLEAN}green,0,0\n", "row 7 gives sky the value green; expected none, blue,"),
        (CLEAN + "red,2,0\n", "row 5 gives wet(a,1) the value 2; expected 0 or 1"),
        (CLEAN + "red,0\n", "row 5 has 2 cells, but the header has 3"),
        (CLEAN + 'red,"0,0\n', "the quotes in row 5 are broken"),
        ("", "it has no header row"),
        ("sky,café\n", "there are no rows below the header"),
        ("blue,0,1\ngrey,1,1\n", "no column names a variable of the program"),
        ("sky,Sky\nblue,red\n", "columns 1 and 2 have one name"),
        ("sky,café,do\nblue,1,skye\n", "row 2 sets skye, which is no variable; did you mean sky?"),
        ("sky,café,do\nblue,1,\nblue,,café\n", "row 3 of rows.csv sets café, but does not say"),
        (CLEAN.encode("utf-16").decode("utf-8", "replace"), "save it as CSV UTF-8"),
    ],
)
def test_an_error_names_its_cause_and_nothing_is_verified(text, words):
    program = with_table(text, PROGRAM + "0.5::wet(a,1) :- café.")
    assert any(code == "invalid-observations" and words in said for code, said in messages(program))
    assert program.report.verdict in ("blocked", "inconclusive")


def test_a_missing_table_blocks_every_verdict_and_is_watched():
    program = snapshot(PROGRAM)
    assert (program.report.verdict, messages(program)[0][0]) == ("blocked", "missing-file")
    assert "rows.csv" in program.paths


def test_a_column_that_matches_nothing_gets_a_suggestion():
    warning = "column skye of rows.csv matches no variable; did you mean sky?"
    assert ("unknown-column", warning) in messages(with_table("skye,café\nblue,1\n"))


def test_an_impossible_row_is_named():
    program = with_table(CLEAN + "none,0,0\n")
    reason = "row 5 of rows.csv cannot happen: the program rules out sky = (none)"
    assert ("impossible-row", reason) in messages(program)


def test_a_row_that_set_a_variable_is_not_impossible():
    text = "% causelog: observations rows.csv\n0.5::a. 0.5::b :- a."
    assert messages(with_table("a,b,do\n0,1,b\n1,0,\n", text)) == []
    assert "row 2 of" in messages(with_table("a,b,do\n0,1,a\n1,0,\n", text))[0][1]


def test_a_column_keeps_a_coin_from_being_noise_and_a_variable_without_one_is_hidden():
    text = "% causelog: observations rows.csv\n0.5::a. 0.5::u. 0.5::h. b :- a, u. 0.5::b :- h."
    model = with_table("A,U,B\n1,1,1\n", text).examination.examined[0].verification.model
    assert (model.noise, list(map(model.show, model.hidden))) == (set(), ["h"])


def test_a_misspelt_column_does_not_verify_the_program():
    text = "% causelog: observations rows.csv\n0.5::a. 0.5::b. 0.2::c. 0.5::c :- a. 0.5::c :- b.\n"
    text += "0.1::d. 0.5::d :- c.\n"
    rows = "a,b,c,dd,count\n0,0,0,0,800\n0,0,1,0,200\n0,1,0,0,400\n0,1,1,0,600\n"
    rows += "1,0,0,0,400\n1,0,1,0,600\n1,1,0,0,200\n1,1,1,0,800\n"
    report = with_table(rows, text).report
    assert report.verdict == "undetermined"
    assert plain(report.explanation.headline) == "The observations lack d."
    assert with_table(rows, text + "% causelog: hidden d/0").report.verdict == "verified"


def test_count_is_a_frequency_only_if_no_row_repeats():
    def runs(text):
        return with_table("sky,count\n" + text).matched[0].observations.runs

    assert (runs("blue,70\nred,30\n"), runs("blue,70\nblue,30\n")) == (100, 2)


def test_keys_join_the_program_and_a_logical_column_becomes_facts():
    text = """% causelog: observations rows.csv
    person(ann).
    0.3::stress(P) :- person(P).
    0.5::smokes(P) :- stress(P), adult(P)."""
    program = with_table("Person,adult,stress,smokes\nAnn,1,1,0\n7,yes,0,\nbob,0,1,0\n", text)
    seen = {"stress(ann)": [1], "stress(7)": [0], "stress(bob)": [1], "smokes(ann)": [0]}
    assert cells(program) == seen
    repeated = with_table("person,stress\nann,1\nann,0\n", text)
    assert "row 3 repeats the key of row 2" in str(messages(repeated))


def test_what_sample_writes_is_read_back(tmp_path):
    path, rows = tmp_path / "main.pl", tmp_path / "sample.csv"
    path.write_text(PROGRAM.partition("\n")[2] + "0.5::wet(a,1) :- café.", encoding="utf-8")
    rows.write_text(causelog("sample", path, "-n", 3000, "--seed", 1).out, encoding="utf-8-sig")
    run = causelog(
        "check", path, "--observations", rows, "--require", "verified", "--format", "json"
    )
    assert (run.status, run.json()["files"][0]["diagnostics"]) == (0, [])


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("rows.csv", "a,b\n1,1\n", None),
        ("rows.csv", "a,secret,b\n1,secret,1\n", "column 2 of rows.csv matches no variable"),
        ("rows.csv", "secret,b\n1,secret\n", "row 2 has an unknown value in column 2"),
        ("rows.csv", "a,b,do\n1,1,secret\n", "row 2 sets something that is no variable"),
        ("rows.csv", "person,c\nsecret,1\n", "it has no key columns"),
        ("rows.txt", "a,b\n1,1\n", "outside the project, so it is not read"),
        (".rows.csv", "a,b\n1,1\n", "outside the project, so it is not read"),
    ],
)
def test_a_table_beside_the_project_is_read_but_never_quoted(tmp_path, name, text, expected):
    (tmp_path / "programs").mkdir()
    (tmp_path / name).write_text(text)
    path = tmp_path / "programs" / "main.pl"
    path.write_text(
        f"% causelog: observations ../{name}\n0.5::a. 0.5::b :- a.\n"
        "0.5::c(P) :- person(P). person(x)."
    )
    run = causelog("check", path, "--format", "json")
    assert "secret" not in run.out
    assert expected in run.out if expected else run.json()["files"][0]["diagnostics"] == []


def test_a_header_may_have_spaces_for_underscores():
    text = "% causelog: observations rows.csv\n0.5::power_cut. 0.5::x_1_11. 0.5::x_11_1."
    found = cells(with_table("Power Cut,X_1_11,X_11_1\n1,0,1\n", text))
    assert found == {"power_cut": [1], "x_1_11": [0], "x_11_1": [1]}


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_table_with_too_many_rows_is_refused(line_break):
    def verdict(rows):
        files = {"rows.csv": line_break.join(["a,b", *["0,1"] * rows, ""])}
        text = "% causelog: observations rows.csv\n0.5::a. 0.5::b. 0.5::b :- a."
        program = snapshot(text, files, limits=Limits(table_rows=10))
        return program.report.verdict, "limit-exceeded" in dict(messages(program))

    assert (verdict(9), verdict(11)) == (("undetermined", False), ("blocked", True))


def test_a_table_with_too_many_columns_is_refused():
    program = with_table(",".join(f"v{n}" for n in range(30_000)))
    assert "more than 20,000 columns" in dict(messages(program))["invalid-observations"]
