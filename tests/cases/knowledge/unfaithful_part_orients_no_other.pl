% The collider at q(1) hides its causes, so it says nothing of p(2) -> q(2).
% causelog: same-direction
0.5::p(1). 0.5::r. 0.4::p(2). 0.1::q(2).
0.8::q(1) :- p(1), r. 0.8::q(1) :- \+p(1), \+r.
0.2::q(1) :- p(1), \+r. 0.2::q(1) :- \+p(1), r.
0.6::q(2) :- p(2). % expect undetermined
