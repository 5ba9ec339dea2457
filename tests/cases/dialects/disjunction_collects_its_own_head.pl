% expect diagnostic unsupported
% expect verdict blocked
n(1).
0.2::left(N); 0.3::right(N) :- n(N), findall(M,right(M),_).
