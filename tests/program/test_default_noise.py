import pytest

from support import snapshot

RULE = "0.5::u. 0.3::a. 0.2::b :- a. h :- a, u."


@pytest.mark.parametrize(
    ("text", "coins"),
    [
        (RULE, "u"),
        (RULE + " query(u). query(h) :- (u ; a).", "u"),
        (RULE + " shown :- u.", "u"),
        (RULE + " shown :- u. evidence(shown).", ""),
        (RULE + " shown :- u. 0.1::shown.", ""),
        (RULE + " g :- a, \\+u.", ""),
        (RULE + " evidence(u,false).", ""),
        (RULE + " do(u).", ""),
        (RULE + " 0.4::u :- a.", ""),
        (RULE + "\n% causelog: observed u/0", ""),
        (RULE + "\n% causelog: order u/0 < h/0", ""),
        (RULE + "\n% ?- prob(h,u,P).", ""),
        ("0.5::u. 0.3::a. 0.9::h :- a, u.", ""),
        ("0.5::u. 0.3::n. h :- u, n.\n% causelog: noise n/0", ""),
        ("0.5::u. 0.3::a. evidence(a). h :- (u -> a ; \\+a).", "u"),
        ("0.5::u; 0.5::v. 0.3::a. h :- a, u. h :- \\+a, v.", "u v"),
        ("0.5::u; 0.5::v. 0.3::a. h :- a, u. h :- \\+a.", ""),
        ("0.5::u. p(1). p(2). h(X) :- p(X), u.", ""),
        ("0.5::u. p(1). p(2). h(X) :- p(X), (u ; X > 1).", ""),
        ("0.5::u(X). p(1). p(2). h(X) :- p(X), u(X).", "u"),
        ("0.5::u(X). p(1). p(2). h(T) :- p(T), S is T-1, u(S).", "u"),
        ("0.5::u(X). p(1). p(2). h(T) :- p(T), S is T//9, u(S).", ""),
        ("0.5::u(X). in(s,a). in(t,b). h(R) :- in(S,R), u(S).", "u"),
        ("0.5::u(X). in(s,a). in(s,b). h(R) :- in(S,R), u(S).", ""),
    ],
)
def test_which_coins_are_noise(text, coins):
    program = snapshot(text).program
    assert sorted(coin.name for coin in program.default_noise) == coins.split()


def test_an_alias_makes_no_common_cause():
    assert snapshot(RULE + " shown :- u.").report.verdict == snapshot(RULE).report.verdict
