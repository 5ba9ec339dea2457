% Fitted to the synthetic runs in alarm.csv, with its arrows backwards.
% causelog: observations alarm.csv
0.470898::burglary :- alarm.
0.010241::burglary :- \+alarm.
0.952796::storm :- alarm, power_cut.
0.533921::storm :- alarm, \+power_cut.
0.714095::storm :- \+alarm, power_cut.
0.118066::storm :- \+alarm, \+power_cut.
0.80575::alarm :- neighbour_calls.
0.047688::alarm :- \+neighbour_calls.
0.2::neighbour_calls.
0.18095::power_cut.
