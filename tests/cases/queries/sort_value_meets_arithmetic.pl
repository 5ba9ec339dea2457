% No call passes `end` or an unnamed value to the comparisons, so they raise no error.
% expect query q = 0.5 % expect query r = 0.5
0.5::s. 0.5::x(1).
t(V) :- x(A), V is A+1.
q :- t(B), (B > 0 ; s).
late(B) :- B > 0.
late(_) :- s.
r :- t(B), late(B).
late(end).
