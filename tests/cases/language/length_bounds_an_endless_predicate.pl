% Only the length of the query's list ends the recursion.
% expect query = 0.25
0.5::up(T).
climb([]).
climb([up|Rest]) :- climb(Rest), up(Rest).
query(climb([_,_])).
