% causelog: hidden m/0
% causelog: randomized a/0
% expect edges 1 % expect effect a b = 0.378 adjustment verified
0.5::a. 0.1::b.
0.6::m :- a. % expect undetermined
0.7::b :- m. % expect verified
