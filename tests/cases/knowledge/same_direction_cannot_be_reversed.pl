% No edge is forced alone, but reversing both would make a collider at p.
% causelog: same-direction
% expect verdict verified
0.5::p. 0.1::q(1). 0.2::q(2).
0.6::q(1) :- p.
0.7::q(2) :- p.
