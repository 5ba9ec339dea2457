% causelog: hidden h/0
% causelog: randomized a/0, b/0
% expect verdict directions-verified % expect effect x y = 0.15876 front-door unverified
0.5::h. 0.5::a. 0.5::b. 0.1::x. 0.1::m. 0.1::y.
0.6::x :- a.
0.6::m :- b.
0.7::m :- x.
0.5::y :- m.
0.3::x :- h.
0.4::y :- h.
