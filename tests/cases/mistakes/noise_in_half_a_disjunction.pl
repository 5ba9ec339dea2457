% causelog: noise tails/0
% expect diagnostic invalid-pragma
% expect verdict blocked
0.5::heads; 0.5::tails.
0.7::win :- heads.
0.2::win :- tails.
