"""`causelog import` on files as other tools write them, and on broken ones."""

import gzip

import pytest

from support import causelog

HEAD = """network garden { property author = "a; b"; }
variable sky { type discrete [ 3 ] { blue, grey, black }; }
variable wet { type discrete [ 2 ] { yes, no }; }
probability ( sky ) { table 0.5, 0.3, 0.2; }
"""
ROWS = """probability ( wet | sky ) {
  (blue) 0.0, 1.0;
  (grey) 0.4, 0.6;
  (black) 1.0, 0.0;
}
"""
PROGRAM = """0.5::sky(blue); 0.3::sky(grey); 0.2::sky(black).

0.0::wet(yes); 1.0::wet(no) :- sky(blue).
0.4::wet(yes); 0.6::wet(no) :- sky(grey).
1.0::wet(yes) :- sky(black).
"""


@pytest.fixture
def run(tmp_path):
    def imported(content, name="network.bif"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return causelog("import", tmp_path / name)

    return imported


@pytest.mark.parametrize(
    "text",
    [
        HEAD + ROWS,
        ROWS + HEAD.partition("\n")[2],
        "\ufeff" + (HEAD + ROWS).replace("\n", "\r\n").replace("  ", "\t").rstrip(),
        HEAD + 'probability ( "wet" "sky" ) { // JavaBayes\n table 0 .4 1 /* no */ 1 6e-1 0; }',
        HEAD + "probability(wet|sky){default 0.4 0.6;(black)1,0;(blue)0,1;}",
    ],
)
def test_each_dialect_gives_the_same_program(text, run):
    assert run(text) == (0, PROGRAM, "")


def test_an_archive_is_unpacked(run):
    packed = gzip.compress((HEAD + ROWS).encode())
    assert run(packed, "network.bif.gz").out == PROGRAM
    for content in packed[:-20], b"plain", gzip.compress(b" " * 17_000_000):
        refusal = run(content, "network.bif.gz")
        assert refusal.status == 2 and "cannot read" in refusal.err


@pytest.mark.parametrize(
    ("row", "head"),
    [
        ("0.3333333, 0.3333333, 0.3333333", "0.3333334::sky(blue); 0.3333333::sky(grey)"),
        ("0.33, 0.33, 0.33", "0.333334::sky(blue); 0.333333::sky(grey)"),
        ("0.2, 0.7000001, 0.1", "0.2::sky(blue); 0.7::sky(grey)"),
    ],
)
def test_rounding_is_undone(row, head, run):
    assert run(HEAD.replace("0.5, 0.3, 0.2", row) + ROWS).out.startswith(head)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("0.4, 0.6", "0.4, 0.5", 7, "adds up to 0.9"),
        ("0.4, 0.6", "0.40, 0.59", 7, "adds up to 0.99"),
        ("0.4, 0.6", "-0.4, 1.4", 7, "expected a probability"),
        ("0.4, 0.6", "nan, 1", 7, "expected a probability"),
        ("0.4, 0.6", "1e999, 1", 7, "adds up to inf"),
        ("0.4, 0.6", "1.0", 7, "wet needs 2"),
        ("0.4, 0.6;", "0.4, 0.6", 8, "expected a probability or ;"),
        ("(grey)", "(gray)", 7, "sky has no state gray"),
        ("(grey)", "(grey, blue)", 7, "one state for each of sky"),
        ("(grey)", "(blue)", 7, "this row twice"),
        ("(grey) 0.4, 0.6;", "", 5, "no row for (grey)"),
        ("| sky", "| skyy", 5, "did you mean sky?"),
        ("[ 3 ]", "[ 4 ]", 2, "lists 3 states"),
        ("blue, grey,", "blue, blue,", 2, "listed twice"),
        ("discrete [ 2 ]", "continuous", 3, "expected discrete"),
        ("variable wet", "variable sky", 3, "declared twice"),
        (ROWS, "", 3, "wet has no probability block"),
        ("( sky ) { table", "( sky | wet ) { default", 5, "a cycle runs through sky and wet"),
        ("0.0;\n}\n", "0.0;", 8, "found the end of the file"),
        (HEAD + ROWS, "", 1, "expected variable"),
    ],
)
def test_a_fault_is_shown_on_its_line(old, new, line, message, run):
    status, out, err = run((HEAD + ROWS).replace(old, new))
    assert (status, out) == (1, "")
    assert "error[invalid-network]" in err and message in err and f"network.bif:{line}:" in err


def test_a_default_row_cannot_stand_for_a_huge_table(run):
    names = [f"v{n}" for n in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names)
    text += f"probability (v0 | {', '.join(names[1:])}) {{ default 0.5, 0.5; }}"
    assert "error[limit-exceeded]" in run(text).err


def test_long_names_cannot_multiply_without_bound(run):
    causes = " ".join(f"v{n}" for n in range(4000))
    assert "larger than 32 MB" in run(f"dag {{ {{ {causes} }} -> {'y' * 10_000} }}").err


def test_a_diagram_gets_learnable_weights_and_hidden_causes(run):
    graph = 'dag G { bb="0,0,1,1" u [l] "x 1" [exposure,pos="1,2"]; y <- "x 1" <-> z u -> {z} }'
    assert run(graph, "model.txt").out.splitlines()[:7] == [
        "% causelog: hidden u/0",
        "% causelog: hidden confounder/2",
        "% Exposure: 'x 1'",
        "",
        "t(_)::confounder('x 1',z).",
        "",
        "t(_)::u.",
    ]


def test_a_diagram_is_judged_with_faithfulness_assumed(run, tmp_path):
    (tmp_path / "main.pl").write_text(run("dag { a -> c <- b c -> d e -> f }").out)
    edges = causelog("graph", tmp_path / "main.pl", "--format", "json").json()["edges"]
    assert {e["cause"] + e["effect"] for e in edges if e["forced"]} == {"ac", "bc", "cd"}
    (report,) = causelog("check", tmp_path / "main.pl", "--format", "json").json()["files"]
    assert (report["edges"], report["properties"]["faithful"]) == (4, "assumed")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("dag {\na -> b\nb -- c }", 3, "-- has none"),
        ("pag { a @-> b }", 1, "stands for many"),
        ("dag {\na -> b\nb -> a\n}", 3, "a cycle runs through b and a"),
        ("dag {\na <-> a }", 2, "to itself"),
        ("dag {\na ->\n}", 3, "expected a variable"),
        ('dag {\na [pos="1,2]\n}', 2, "expected a value"),
        ("dag { a }\nb", 2, "expected the end"),
        ("a E @1,2\nb O @2,3\n\na b", 1, "expected dag {"),
        ("dag {" + "{" * 500, 1, "nested more than"),
    ],
)
def test_a_fault_in_a_diagram_is_shown_on_its_line(text, line, message, run):
    status, out, err = run(text, "model.dag")
    assert (status, out) == (1, "") and message in err and f"model.dag:{line}:" in err
