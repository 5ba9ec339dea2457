% A first guess at the weights. The runs in sprinkler.csv are synthetic.
% Try: causelog fit examples/sprinkler.pl
% causelog: observations sprinkler.csv
0.3::rain.
0.5::sprinkler.
0.5::wet :- rain.
0.8::wet :- sprinkler.
