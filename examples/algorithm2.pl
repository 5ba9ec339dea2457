% Algorithm 2 of Witty and Jensen (2018): a coin decides whether a causes c, or c causes a.
% Try: causelog compare examples/algorithm2.pl --do 'a(5)'

branch:P :- bias(P).
a(A):gaussian(A,Mu,V) :- branch, own(a,Mu,V).
c(C):gaussian(C,M,V) :- branch, a(A), own(c,Mu,V), theta(a,c,T), M is Mu+A*T.
c(C):gaussian(C,Mu,V) :- \+branch, own(c,Mu,V).
a(A):gaussian(A,M,V) :- \+branch, c(C), own(a,Mu,V), theta(c,a,T), M is Mu+C*T.
b(B):gaussian(B,M,V) :- a(A), own(b,Mu,V), theta(a,b,T), M is Mu+A*T.
d(D):gaussian(D,M,V) :- b(B), c(C), own(d,Mu,V), theta(b,d,S), theta(c,d,T), M is Mu+B*S+C*T.

% Parameters: own(Variable,Mean,Variance) and theta(Cause,Effect,Weight).
bias(0.5).
own(a,0,1). own(b,0,1). own(c,0,1). own(d,0,1).
theta(a,b,-1). theta(a,c,2). theta(c,a,2). theta(b,d,1). theta(c,d,3).
