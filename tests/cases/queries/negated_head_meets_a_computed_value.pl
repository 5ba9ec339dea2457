% expect query next(4,_) = 0.6
next(N,M) :- M is N+1.
0.4::\+next(N,M).
query(next(4,_)).
