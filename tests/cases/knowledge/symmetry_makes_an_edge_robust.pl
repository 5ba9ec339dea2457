% Each late train has a twin in the other depot, with which it shares no hidden cause.
% causelog: hidden strike/1
% expect robust 4
depot(t1,north). depot(t2,north). depot(t3,south). depot(t4,south).
0.5::storm.
0.3::strike(D) :- depot(_,D).
0.6::late(T) :- depot(T,_), storm. % expect verified
0.4::late(T) :- depot(T,D), strike(D).
