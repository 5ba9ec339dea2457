"""Which files a program and a command line reach."""

import pytest

from support import causelog

PRIVATE = "0.5::hunter2.\n0.5::hunter3 :- hunter2.\nquery(hunter3).\nhunter4 hunter5\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder, beside a private file."""
    (tmp_path / "private.pl").write_text(PRIVATE)
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    return folder


def codes_of(*arguments):
    (report,) = causelog("check", *arguments, "--format", "json").json()["files"]
    return [diagnostic["code"] for diagnostic in report["diagnostics"]]


@pytest.mark.parametrize(
    "line",
    [
        ":- consult('../private.pl').",
        ":- ['../private'].",
        ":- include('{above}/private.pl').",
        ":- consult(link).",
        ":- consult('up/private.pl').",
        ":- consult('.env').",
        "% causelog: data ../private.pl",
    ],
)
def test_no_output_has_text_from_outside_the_project(line, project):
    (project / "link.pl").symlink_to("../private.pl")
    (project / "up").symlink_to("..")
    (project / ".env").write_text(PRIVATE)
    (project / "main.pl").write_text(line.format(above=project.parent) + "\n0.5::a. 0.5::b :- a.\n")
    assert codes_of("main.pl") == ["missing-file"]
    for command in "check .", "check . --format sarif", "graph main.pl", "query main.pl":
        run = causelog(*command.split())
        assert run.status and "hunter" not in run.out + run.err


@pytest.mark.parametrize("marker", ["causelog.toml", "pyproject.toml", ".git"])
def test_a_marker_widens_the_project(marker, project):
    (project.parent / "rules.pl").write_text("0.5::a.")
    (project / "main.pl").write_text(":- consult('../rules.pl'). 0.5::b :- a.")
    assert "missing-file" in codes_of("main.pl")
    assert codes_of("main.pl", "--data", "../rules.pl") == []
    (project.parent / marker).touch()
    assert codes_of("main.pl") == []


def test_a_file_that_consults_itself_through_links_is_read_once(project):
    (project / "left").symlink_to(".")
    (project / "right").symlink_to(".")
    (project / "main.pl").write_text(":- ['left/main', 'right/main']. 0.5::a. query(a).")
    assert (
        causelog("query", "main.pl", "--format", "json").json()["results"][0]["probability"] == 0.5
    )


def test_patterns_are_expanded_where_the_shell_leaves_them(project):
    for name in "a.pl", "b.pl", "[ab].pl":
        (project / name).write_text("0.5::a.")

    def checked(pattern):
        return [f["path"] for f in causelog("check", pattern, "--format", "json").json()["files"]]

    assert checked("?.pl") == ["a.pl", "b.pl"]
    assert checked("[ab].pl") == ["[ab].pl"]
    assert causelog("check", "*.plp").status == 2
