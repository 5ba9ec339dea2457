% A house alarm in ProbLog's classic idiom: each rule has a coin of its own.
0.1::burglary.
0.3::storm.

0.95::both_trip. 0.9::burglar_trips. 0.4::storm_trips.
alarm :- burglary, storm, both_trip.
alarm :- burglary, \+storm, burglar_trips.
alarm :- \+burglary, storm, storm_trips.

0.8::hears. 0.05::chats.
neighbour_calls :- alarm, hears.
neighbour_calls :- \+alarm, chats.

0.5::line_falls. 0.05::fuse_blows.
power_cut :- storm, line_falls.
power_cut :- \+storm, fuse_blows.
