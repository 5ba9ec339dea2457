% causelog: noise luck/0, calm/0
% expect diagnostic invalid-pragma
% expect verdict blocked
0.4::work.
0.7::pass :- work, luck.
0.2::pass :- \+luck.
calm :- work.
0.5::sleep :- calm.
