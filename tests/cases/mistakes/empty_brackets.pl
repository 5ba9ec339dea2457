% expect verdict blocked
% expect diagnostic unsupported
0.5::a(1). 0.5::b.
0.7::c :- a(1), b.  % expect blocked
0.3::a().
a().
d:beta().
query(a()).
e :- assert().
modeh(*,a(+())).
':-'().
