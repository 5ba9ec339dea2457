% a and b can be true together, so their coin is a hidden cause. It could stand in for z -> a too.
% expect verdict undetermined % expect faithful holds
0.3::a; 0.4::b. % expect undetermined
0.2::a. 0.2::b. 0.5::z.
0.3::a :- z. % expect undetermined
0.6::c :- a. % expect verified
