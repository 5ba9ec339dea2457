% A misspelt name would leave a hidden variable observed, so nothing gets a verdict.
% expect verdict blocked
% expect diagnostic invalid-pragma
% causelog: hidden genotipe/0
0.3::genotype.
0.5::smokes :- genotype.            % expect blocked
