% Each two of the trains are adjacent in the ancestral graph.
% causelog: hidden storm/0
% expect verdict undetermined
0.5::storm.
0.7::late(T) :- between(1,500,T), storm.
