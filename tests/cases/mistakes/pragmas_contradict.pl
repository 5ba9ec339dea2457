% expect verdict blocked
% expect diagnostic invalid-pragma
% causelog: observed genotype/0
% causelog: hidden genotype/0
0.3::genotype.
0.5::smokes :- genotype.            % expect blocked
