% expect query smokes(ann) --given stress(ann) = 0.4 observational
% expect query smokes(ann) --do \+stress(ann) = 0
% causelog: random stress/1
0.4::smokes(X) :- person(X), stress(X).
person(ann).
