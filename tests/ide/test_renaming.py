import pytest

from causelog.ide.language.renaming import RenameRefused
from corpus import corpus_files, needs_corpus
from ide.typing_desk import TRADE, Desk
from support import snapshot

# Each @ is the predicate old/1. Every `old` is something else, and has to stay.
PLACES = [
    "0.3::@(b). @(c):0.2. 1e-3 :: @(d).",
    "0.2::@(X); 0.3::q(X) :- r(X).  q(X):0.2; @(X):0.3 :- r(X).",
    "0.2::\\+@(X) :- r(X).  t(_)::@(b).  P::@(X) :- w(X,P).  @(X) <- r(X).",
    "q :- \\+@(a), not(@(b)), not @(c), (@(d) ; @(e) -> @(f)).",
    "q(L) :- findall(old(X), @(X), L), forall(@(Y), @(Y)), setof(X, Z^(@(X), r(Z)), L).",
    "q :- call(@, a), call(@(a)), maplist(@, [old]), aggregate_all(count, @(_), _).",
    "query(@(_)). evidence(@(a), true). evidence(\\+@(b)). do(@(a)). query(@(X)) :- @(X).",
    ":- dynamic @/1, old/2. :- table @/1. :- discontiguous([@/1]). :- @(X), r(X).",
    "modeh(*, @(+old)). modeb(1, \\+@(-old)). output(@/1). determination(@/1, @/1).",
    "base(@(old)). mode(@(+)). learn(@/1). neg(@(b)).",
    "% causelog: random q/0, @/1\nq. % old(a)\nr(a). % causelog: noise @/1 % causelog: ignore old",
    "% causelog: order q/0, @/1 < r/1<@/1\n% causelog: time @(T), q(old,T)",
    "% causelog: hidden @/1\n% causelog: observed @/1\n% causelog: randomized q/0, @/1",
    "/** <examples>\n?- prob(@(a), (do(@(b)), \\+@(c)), P).\n*/\n% ?- mc_sample(@(a),10,P).",
    "[(@(X):0.5 ; '':0.5 :- @(X))].  in([(q:0.5 :- @(a))]).",
    "r(old). r(old(a)). old. old(). old(a,b). q :- X = old(a), r(X), old, \"old(a)\" = 'old(a)'.",
    "% Type ?- to ask\n@(b).",
    "q(S) :- (@(X), r(X)) => sum(X,S).",
    "q :- assertz((@(X) :- @(X))), m:@(a).",
    "prob(old(a), 0.5). q :- prob(old(a), _).",
    "q(X) :- @(X), , r(X).\nq(X) :- r(X), @(",
    "modeh(*, @(+t)). @(model1, a). neg(@(model1, b)).",
]


@pytest.mark.parametrize("text", PLACES)
def test_a_predicate_is_renamed_wherever_it_is_meant(tmp_path, text):
    desk = Desk(tmp_path, "o§ld(a).\n" + text.replace("@", "old"))
    assert desk.renamed("newer") == {"main": "newer(a).\n" + text.replace("@", "newer")}


def test_the_column_of_an_attached_table_is_renamed_too(tmp_path):
    table = 'Survey;;\r\nage;"Old";older\r\nold;1;0\r\n'
    (tmp_path / "survey.csv").write_text(table, newline="")
    desk = Desk(tmp_path, "% causelog: observations survey.csv\n0.5::o§ld.\n")
    assert desk.renamed("aged")["survey.csv"] == table.replace("Old", "aged")


def test_names_are_quoted_as_needed(tmp_path):
    desk = Desk(tmp_path, "'o§ld'(a). q :- old(b), 'old'(c). :- dynamic 'old'/1.")
    assert desk.renamed("'new'")["main"] == "new(a). q :- new(b), new(c). :- dynamic new/1."
    assert desk.renamed("'A b'/1")["main"].startswith("'A b'(a). q :- 'A b'(b), 'A b'(c).")


def test_rename_reaches_closed_files_and_the_closed_programs_that_share_them(tmp_path):
    desk = Desk(
        tmp_path,
        "% causelog: data facts.pl\n:- consult(rules).\nq :- §old(a).",
        facts="old(a).\r\nold(b).",
        rules="r(X) :- old(X).",
        sibling=":- [facts, more].\ns :- old(b).",
        more="old(c).",
        cousin=":- [more].\ns :- old(c).",
        stranger="old(z). % facts",
    )
    renamed = desk.renamed("new")
    assert renamed.keys() == {"main", "facts", "rules", "sibling", "more", "cousin"}
    assert renamed["facts"] == "new(a).\r\nnew(b)."


def test_rename_in_a_data_file_reaches_its_program(tmp_path):
    desk = Desk(tmp_path, "§old(a).", "facts.pl", main=":- [facts].\nq :- old(a).")
    assert desk.renamed("new") == {"facts": "new(a).", "main": ":- [facts].\nq :- new(a)."}


def test_programs_that_only_share_another_predicate_stay_apart(tmp_path):
    desk = Desk(tmp_path, ":- [facts].\n§q :- f(a).", facts="f(a).", other=":- [facts].\nq.")
    assert desk.renamed("new").keys() == {"main"}


def test_a_variable_is_renamed_in_its_clause_alone(tmp_path):
    desk = Desk(tmp_path, "p(X) :- q(X).\nq(§X) :- r(X,'X',Y), % X\n  \\+s(X\nt(X).")
    assert desk.renamed("Z")["main"] == "p(X) :- q(X).\nq(Z) :- r(Z,'X',Y), % X\n  \\+s(Z\nt(X)."


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("§a(1).\nq :- b(1).", "b", "b/1 is already used at main.pl:2"),
        ("§a(1). :- [facts].", "taken", "already used at facts.pl:1"),
        ("§a(1).\n% causelog: random b/1", "b", "already used"),
        ("§a(1,2).", "member", "belongs to the engine"),
        ("§a(1).", "query", "belongs to the engine"),
        ("§a.", "mod", "is an operator"),
        ("§a(1).", "Big", "starts in lower case"),
        ("§a(1).", "b/2", "cannot change the arity"),
        ("q :- §member(a,[a]).", "b", "belongs to the engine"),
        ("§collect_sum(a,b,c).", "b", "by its name"),
        ("q(§a).", "b", "Only predicates and variables"),
        ("q(§X,Y) :- r(X).", "Y", "already has a variable Y"),
        ("q(§X) :- r(X).", "_", "more than once"),
        ("q(§X) :- r(X).", "x", "starts with a capital"),
        (":- op(700,xfx,likes).\n§likes(a,b).\nc likes d.", "b", "operator at main.pl:3"),
        ("§a(1).\nq :- holds(a(1)).\nholds(G) :- G.", "b", "main.pl:2 may be data"),
    ],
)
def test_refusals(tmp_path, text, name, reason):
    with pytest.raises(RenameRefused, match=reason):
        Desk(tmp_path, text, facts="taken(a).").renamed(name)


def test_the_same_name_with_another_arity_is_no_clash(tmp_path):
    assert Desk(tmp_path, "§a(1). b(1,2).").renamed("b") == {"main": "b(1). b(1,2)."}


def meaning(text, old="", new=""):
    program = snapshot(text).program
    roles = {(name.replace(new, old), n): role for (name, n), role in program.roles.items()}
    return roles, len(program.gaps)


def check_renames_keep_the_program(folder, text, most):
    desk = Desk(folder, text)
    before = meaning(text)
    for predicate in desk.project.predicates[:most]:
        found = next(desk.project.occurrences(predicate), None)
        if not found or found.span.path != desk.document.path:
            continue
        desk.offset = found.span.start
        try:
            renamed = desk.renamed("fresh_name")["main"]
        except RenameRefused:
            continue
        assert meaning(renamed, predicate.name, "fresh_name") == before, predicate


def test_the_analysis_reads_a_renamed_program_alike(tmp_path):
    check_renames_keep_the_program(tmp_path, TRADE, None)


@needs_corpus
def test_the_analysis_reads_renamed_public_programs_alike(tmp_path):
    for path in corpus_files("problog/*.pl", "cplint/*.pl")[::4]:
        if path.stat().st_size < 5000:
            check_renames_keep_the_program(tmp_path, path.read_text(errors="replace"), 3)
