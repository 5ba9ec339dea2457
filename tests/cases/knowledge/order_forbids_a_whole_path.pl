% With c -> b, the chain would have to run from c back to a. But b -> a is still allowed.
% causelog: order a/0 < c/0
0.5::a. 0.1::b. 0.1::c.
0.6::b :- a. % expect undetermined
0.7::c :- b. % expect verified
