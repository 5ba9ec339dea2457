import pytest

from support import codes, named_edges, snapshot, statuses, verification


def nodes(text):
    model = verification(text).model
    return sorted(map(model.show, model.nodes))


def edges(text):
    return sorted(f"{cause}>{effect}" for cause, effect in named_edges(verification(text).model))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.3::s(X). t(X) :- s(X), p(X), s(X). p(a). p(b).", ["s(a)", "s(b)"]),
        ("0.3::s(X). query(s(a)). evidence(s(b)). do(s(c)).", ["s(a)", "s(b)", "s(c)"]),
        ("base(s(person)). 0.3::s(X). person(ann).", ["s(ann)"]),
        (
            "modeb(1,s(+person)). modeb(*,likes(+person,-thing)). 0.3::s(X). likes(ann,tea).",
            ["s(ann)"],
        ),
        ("0.2::on(T). 0.8::h(T) :- time(T), S is T-1, on(S). time(1).", ["h(1)", "on(0)"]),
        ("0.2::a(T). 0.5::b(T) :- S is T+1, a(S), a(T). query(b(1)).", ["a(1)", "a(2)", "b(1)"]),
        ("0.5::w(0). 0.6::w(T) :- T > 0, S is T-1, w(S). query(w(2)).", ["w(0)", "w(1)", "w(2)"]),
        ("p(1). 0.5::a(X); 0.5::b(X) :- p(X). 0.5::b([X]).", ["a(1);b(1)"]),
        (
            "s(a,x,1). s(b,x,1). s(c,x,4). s(d,y,2). t(D,sum<S>) :- s(_,D,S). "
            "t(all,avg<S>) :- s(P,D,S). 0.5::a(D,N) :- t(D,N).",
            ["a(all,2.0)", "a(x,6)", "a(y,2)"],
        ),
        ("0.5::a(1). 0.5::a(1.0).", ["a(1)", "a(1.0)"]),
        ("0.5::a(X); 0.5::a(Y) :- p(X,Y). p(1,1). p(2,3).", ["a"]),
        ("P::a(X) :- w(X,P). w(x,0). w(y,1). w(z,1/3).", ["a(z)"]),
        ("c(X):uniform(X,[r,g]). d(X):discrete(X,[1:0.2,2:0.8]).", ["c", "d"]),
        ("a. 0.5::\\+a :- b. 0.5::b.", ["a", "b"]),
        ("0.5::a. \\+a. 0.5::b :- a.", []),
        ("0.0::a. 0.5::a :- b. 0.5::b :- a.", []),
    ],
)
def test_which_atoms_are_nodes(text, expected):
    assert nodes(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5::c :- a ; b.", ["a>c", "b>c"]),
        ("0.5::c :- \\+ (a, b).", ["a>c", "b>c"]),
        ("0.5::c :- a, lists:member(1,[1]). 0.5::c :- b, \\+lists:member(1,[1]).", ["a>c"]),
        ("0.5::c <- not a.", ["a>c"]),
        ("0.5::p(1). 0.5::p(2). 0.5::c :- \\+p(_).", ["p(1)>c", "p(2)>c"]),
        ("0.5::c. 0.5::\\+c :- a.", ["a>c"]),
        ("1.0::c. 0.5::c :- a.", []),
        ("0.5::c :- a, \\+a.", []),
        ("t(_)::c :- a. d:t(0.3) :- b.", ["a>c", "b>d"]),
        ("0.5::p(1). 0.5::p(2). 0.5::c :- findall(X,p(X),[_]).", ["p(1)>c", "p(2)>c"]),
        (
            "0.5::c :- " + ", ".join(f"e(X{i},X{i + 1})" for i in range(60)) + ", a. e(1,1).",
            ["a>c"],
        ),
    ],
)
def test_which_edges_a_clause_gives(text, expected):
    assert edges("0.5::a. 0.5::b. " + text) == expected


def test_each_value_of_each_variable_is_an_instance():
    text = "e(a,1). e(a,2). 0.5::c. 0.5::g(X) :- c, e(X,_), e(X,_)."
    assert len(verification(text).model.instances) == 1 + 4


def test_lists_are_grounded_on_demand_and_the_verdict_says_so():
    text = """0.5::keep(X). 0.7::kept([]).
    0.7::kept([X|T]) :- keep(X), kept(T).
    query(kept([a,b]))."""
    assert nodes(text) == ["keep(a)", "keep(b)", "kept([])", "kept([a,b])", "kept([b])"]
    assert "covers only the atoms" in " ".join(snapshot(text).report.explanation.reasons)


def test_a_claim_that_nothing_asks_for_blocks_the_verdict():
    text = SAFE + "0.5::keep(X). 0.7::kept([X|T]) :- keep(X)."
    assert "needs-query" in codes(text) and snapshot(text).report.verdict == "blocked"


def test_a_caller_that_gives_the_whole_list_is_grounded_in_full():
    text = """0.6::ok(X). all([]). all([X|T]) :- ok(X), all(T).
    d(u). d(v). 0.5::e(X) :- d(X), all([X]). query(ok(u))."""
    assert edges(text) == ["ok(u)>e(u)", "ok(v)>e(v)"]


def test_a_long_chain_needs_no_deep_stack():
    text = "0.5::w(0). 0.6::w(T) :- T > 0, S is T-1, w(S). query(w(5000))."
    assert len(edges(text)) == 5000


def test_a_guard_protects_the_arithmetic_after_it():
    text = "n(0). n(2). n(x). ok(2). 0.5::a(Y) :- n(X), ok(X), Y is 4//X."
    assert nodes(text) == ["a(2)"]


def test_program_text_never_reaches_generated_code():
    name = "'x\\'); import os; os._exit(1) #\\n'"
    assert nodes(f"p({name}). 0.5::{name}(X) :- p(X), X = {name}.") == [f"{name}({name})"]


SAFE = "0.5::x. 0.4::y. 0.7::z :- x, y.\n"


@pytest.mark.parametrize(
    ("trouble", "code"),
    [
        ("q :- repeat.", "unsupported"),
        ("q :- call(_).", "unsupported"),
        ("q :- r(X), \\+ atom_codes(X,_). r(1).", "unsupported"),
        ("q :- r. s :- assert(r).", "unsupported"),
        ("q :- r. :- initialization(assert(r)).", "unsupported"),
        ("q :- r. :- use_module('lib.py').", "unsupported"),
        ("q :- r(X), X > 1. r(f(_)).", "unsupported"),
        (":- if(foo). q. :- endif.", "unsupported"),
        ("q :- r(_). r(X) :- X == a. r(a) :- s. s.", "unsupported"),
        ("q :- r(1). r(count<X>) :- s(X). s(a).", "unsupported"),
        ("q :- \\+ tools:member(1,[1]).", "unsupported"),
        ("q :- d(_,_). nn(net,[X],Y,[0,1])::d(X,Y).", "unsupported"),
        ("q :- r(_). weight(X)::r(X).", "invalid-probability"),
        ("1.5::q.", "invalid-probability"),
        ("P::q :- r(P). r(2).", "invalid-probability"),
        ("q :- r(X), X > 1. r(a).", "evaluation-error"),
        ("q :- X is 1/0, X > 1.", "evaluation-error"),
        ("q :- \\+q.", "unstratified"),
        ("q :- X is 9**9**9, X > 1.", "limit-exceeded"),
        ("q :- n(_). n(z). n(s(X)) :- n(X).", "limit-exceeded"),
        ("q :- n(_). n(z). n(f(X,X)) :- n(X).", "limit-exceeded"),
    ],
)
def test_trouble_blocks_what_depends_on_it_and_nothing_else(trouble, code):
    text = SAFE + "0.5::a. 0.4::b. 0.7::c :- a, b. 0.5::c :- \\+q.\n" + trouble
    assert code in codes(text)
    unaffected, neighbour, *_ = statuses(text)
    assert unaffected.startswith("verified") and neighbour == "blocked"
    assert snapshot(text).report.verdict == "blocked"


@pytest.mark.parametrize(
    ("reader", "is_blocked"),
    [
        ("0.5::d :- c, !.", True),
        ("0.5::d :- \\+a, q. q :- repeat.", True),
        ("0.5::d :- c, q. q :- \\+q.", True),
        ("0.5::d :- c, X is 1/0, X > 1.", True),
        ("0.5::d :- via. via :- again, !. again :- c.", True),
        ("c :- u. 0.1::u. d :- u, !.\n% causelog: noise u/0", True),
        ("0.5::d :- !.", False),
        ("shown :- c, !.", False),
    ],
)
def test_an_unknown_mechanism_blocks_the_part_that_holds_its_causes(reader, is_blocked):
    unaffected, cause, *_ = statuses(SAFE + "0.5::a. 0.4::b. 0.7::c :- a, b.\n" + reader)
    assert unaffected.startswith("verified")
    assert cause == ("blocked" if is_blocked else "verified")


@pytest.mark.parametrize(
    "trouble",
    [
        "% causelog: data lost.pl",
        ":- consult(lost).",
        "% causelog: dat facts.pl",
        "X :- true.",
        "false :- p. p.",
        "a = b.",
        "a ~ gaussian(0,1).",
        "s :- r(G), assert(G).",
        ":- set_pita(single_var,true).",
        ":- q. q :- !.",
    ],
)
def test_what_could_change_anything_blocks_everything(trouble):
    assert statuses(SAFE + trouble)[0] == "blocked"


def test_noise_that_feeds_two_nodes_is_a_hidden_common_cause():
    text = "% causelog: noise n/0\n0.5::n. 0.5::a. 0.5::b. c :- a, b, n. d :- n.\n" + SAFE
    assert statuses(text)[0] == "blocked" and statuses(text)[-1].startswith("verified")
