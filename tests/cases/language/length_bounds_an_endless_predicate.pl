% Only the length of the query's list ends the recursion, and a helper passes it on.
% expect query = 0.25
0.5::up(T).
climb([]).
climb([up|Rest]) :- climb(Rest), up(Rest).
same([],[]).
same([X|Xs],[X|Ys]) :- same(Xs,Ys).
tour(L) :- same(L,M), climb(M).
query(tour([_,_])).
