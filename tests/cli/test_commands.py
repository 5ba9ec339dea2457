import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import causelog

TRADE = Path(__file__).parents[2] / "examples" / "trade.pl"
COLLIDER = "0.5::a. 0.4::b. 0.1::c.\n0.7::c :- a.\n0.6::c :- b.\n"


@pytest.fixture
def save(tmp_path):
    def save(text, name="program.pl"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def test_check_shows_each_claim_with_its_source():
    run = causelog("check", TRADE)
    assert run.status == 0 and "\x1b" not in run.out
    lines = run.out.split("\n")
    excerpt = next(n for n, line in enumerate(lines) if "0.6::imp(A,B) :- need(A,P)" in line)
    assert lines[excerpt + 1].index("^^^^^^^^^") == lines[excerpt].index("need(A,P)")
    assert f"{TRADE}: undetermined." in run.out


def test_a_terminal_gets_colour_and_no_control_character_from_the_file(save):
    pty = pytest.importorskip("pty")
    path = save("0.5::a. % \x1b[2J\n0.5::b :- a. % \x1b]0;title\x07\n")
    reader, writer = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    command = [sys.executable, "-m", "causelog", "check", path]
    subprocess.run(command, stdout=writer, env=environment, check=True)
    output = os.read(reader, 100_000).decode()
    assert "\x1b[1;33mundetermined" in output and "\x1b]" not in output and "\x07" not in output


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (COLLIDER, ["--require", "verified"], 0),
        ("0.5::a. 0.5::b :- a.", ["--require", "verified"], 1),
        ("0.5::a.", ["--require", "verified"], 1),
        ("", [], 0),
        ("0.5::a :- (b, .", [], 1),
        ("1.5::a.", [], 1),
    ],
)
def test_exit_status(save, text, options, status):
    run = causelog("check", save(text), *options, "--format", "json")
    assert run.status == status and len(run.json()["files"]) == 1


def test_an_unreadable_file_is_named_and_the_others_are_checked(save, tmp_path):
    run = causelog("check", tmp_path / "lost.pl", save(COLLIDER), "--format", "json")
    assert run.status == 2 and "lost.pl: No such file" in run.err
    assert len(run.json()["files"]) == 1
    assert causelog("check", TRADE, "--data", tmp_path / "lost.pl").status == 2
    assert causelog("graph", tmp_path).status == 2
    assert causelog("check").status == 2


def test_each_file_of_a_folder_is_a_program_of_its_own(save, tmp_path):
    save(COLLIDER, "one.pl"), save("0.5::a.", "two.plp"), save("not a program", "notes.txt")
    files = causelog("check", tmp_path, "--format", "json").json()["files"]
    assert [file["edges"] for file in files] == [2, 0]


@pytest.mark.parametrize(
    ("line", "options"),
    [
        (":- consult(trains).", []),
        (":- ['trains.pl', program].", []),
        ("% causelog: data trains.pl", []),
        ("", ["--data", "trains.pl"]),
    ],
)
def test_facts_come_from_other_files(save, line, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("train(t1). train(t2). :- consult(program).", "trains.pl")
    path = save(f"{line}\n0.5::storm. 0.7::late(T) :- storm, train(T).")
    (report,) = causelog("check", path, *options, "--format", "json").json()["files"]
    assert (report["edges"], report["forced"], len(report["clauses"])) == (2, 2, 2)


def test_the_random_option_leaves_learner_output_unedited(save):
    path = save("[(smokes(A):0.4;'':0.6:-stress(A))].\nstress(ann).")
    run = causelog("check", path, "--random", "stress/1", "--format", "json")
    assert run.json()["files"][0]["edges"] == 1
    assert causelog("check", path, "--random", "stress").status == 1


CLEAN = "% Größe\n0.5::été. 0.4::'Zoë'.\n0.7::c :- été, 'Zoë'.\n0.5::d :- c, nothing.\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.rstrip().encode(),
        "% Größe".encode("cp1252") + CLEAN.partition("e")[2].encode(),
    ],
    ids=["crlf", "bom", "tabs", "no-last-newline", "windows-comment"],
)
def test_a_file_as_people_save_it_gives_the_same_result(save, saved):
    def results(content):
        path = save(content, "prögram.pl")
        return [causelog(command, path, "--format", "json").out for command in ("check", "graph")]

    assert results(saved) == results(CLEAN)


@pytest.mark.parametrize(("encoding", "cause"), [("utf-16", "UTF-16"), ("cp1252", "UTF-8")])
def test_another_encoding_is_named(save, encoding, cause):
    run = causelog("check", save(CLEAN.encode(encoding)))
    assert run.status == 1 and cause in run.out


def test_graph_in_each_format(save):
    path = save("0.5::'a\"]; x \\\\N &lt;'.\n0.5::b :- 'a\"]; x \\\\N &lt;'.")
    name = "'a\"]; x \\\\N &lt;'"
    graph = causelog("graph", path, "--format", "json").json()
    assert graph["nodes"] == [name, "b"]
    assert graph["edges"] == [
        {"cause": name, "effect": "b", "forced": False, "blocked": False, "lines": [2]}
        | {"robust": False, "evidence": "none"}
    ]
    assert f"open    {name} -> b  (line 2)" in causelog("graph", path).out
    dot = causelog("graph", path, "--format", "dot").out
    assert r"""n0 [label="'a\"]; x \\\\N &amp;lt;'"];""" in dot and "n0 -> n1 [style=dashed]" in dot


def test_sarif_has_a_rule_for_each_result(save):
    path = save("0.5::a. 0.2::b. 0.5::b :- a.\n0.1::c. 0.6::c :- a, b.")
    (run,) = causelog("check", path, "--format", "sarif").json()["runs"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert {result["ruleId"] for result in run["results"]} == rules >= {"triangle", "undetermined"}
    location = run["results"][0]["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == path.as_uri()
    assert location["region"]["startLine"] == 2


def test_explain():
    assert causelog("explain", "cycle").out.startswith("# cycle\n")
    assert "negative-cycle" in causelog("explain").out
    run = causelog("explain", "../cycel")
    assert run.status == 2 and "no manual page" in run.err
    assert "did you mean triangle?" in causelog("explain", "triangel").err
