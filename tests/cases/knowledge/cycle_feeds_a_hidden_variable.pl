% c is on a cycle, and makes no difference to the hidden d once a is known.
% causelog: hidden d/0
% expect verdict blocked
0.34::a. 0.51::b.
0.3::b :- e. 0.15::b :- a.
0.8::c :- b, a. 0.49::c :- a.
1.0::d :- a, \+c. 1.0::d :- c.
0.4::e :- b. 0.87::e :- c, a.
0.5::r. 0.3::d :- r.
