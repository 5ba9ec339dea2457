% The helper only has an answer because the query makes two of its arguments one.
% expect query chain(_,A,A) = 1
same(X,X).
chain(X,Y,Z) :- same(X,Y), X = 1.
