% expect query anyone = 0.3
% expect query anyone --given \+stress(bob) = 0.3
% expect query anyone --do stress(bob) = 1
% expect query stress(bob) = 0.3
0.3::stress(X).
0.5::smokes(X) :- person(X), stress(X).
anyone :- stress(_).
person(ann).
