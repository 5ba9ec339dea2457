% The table holds 2,000 runs that were sampled from this program.
% causelog: observations lawn.csv
0.3::rain.
0.4::sprinkler.
0.05::wet.
0.8::wet :- rain.
0.6::wet :- sprinkler.
