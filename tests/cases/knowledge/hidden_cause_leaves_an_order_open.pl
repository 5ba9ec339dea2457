% Both edges are forced, but nothing orders x and y.
% causelog: hidden h/0
% causelog: randomized a/0, b/0
% expect verdict undetermined % expect robust 2
0.5::h. 0.5::a. 0.4::b. 0.1::x. 0.1::y.
0.6::x :- a. % expect verified
0.7::y :- b. % expect verified
0.3::x :- h. % expect undetermined
0.4::y :- h.
