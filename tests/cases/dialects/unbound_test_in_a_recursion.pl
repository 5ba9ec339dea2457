% ProbLog finds `X == a` false while X is unbound, and ranging over a sort would find it true.
% expect diagnostic unsupported
0.1::coin.
0.3::coin :- found(_).
named(X) :- coin, X = a.
found(X) :- X == a.
found(X) :- named(X), found(X).
