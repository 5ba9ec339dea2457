% z makes no difference to b, whatever b goes on to cause.
% expect diagnostic idle-cause % expect verdict undetermined
a:0.5. z:0.5.
b:0.75 :- a. % expect undetermined
b:0.2 :- z.
b:0.2 :- \+z.
g(X):gaussian(X,0,1) :- b.
g(X):gaussian(X,3,1) :- \+b.
