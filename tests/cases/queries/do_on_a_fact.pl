% expect query wet = 0.3 observational
% expect query wet --do valve(open) = 0.86 unverified
% expect query wet --do \+outdoors = 0 unverified
% expect query flowing --do valve(open) = 1 unverified
% expect query wet --observed \+wet --do valve(open) = 0.8 counterfactual
0.3::wet :- outdoors.
0.8::wet :- flowing.
flowing :- valve(open).
valve(shut). outdoors.
