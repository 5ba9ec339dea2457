% Algorithm 1 of Witty and Jensen (2018): a linear Gaussian model with one causal graph.
% Try: causelog compare examples/algorithm1.pl --do 'a(1)'

a(A):gaussian(A,Mu,V) :- own(a,Mu,V).
b(B):gaussian(B,M,V) :- a(A), own(b,Mu,V), theta(a,b,T), M is Mu+A*T.
c(C):gaussian(C,M,V) :- a(A), own(c,Mu,V), theta(a,c,T), M is Mu+A*T.
d(D):gaussian(D,M,V) :- b(B), c(C), own(d,Mu,V), theta(b,d,S), theta(c,d,T), M is Mu+B*S+C*T.

% Parameters: own(Variable,Mean,Variance) and theta(Cause,Effect,Weight).
own(a,0,1). own(b,0,1). own(c,0,1). own(d,0,1).
theta(a,b,-1). theta(a,c,2). theta(b,d,1). theta(c,d,3).
