% causelog: observations visits.csv
0.4::severe.
0.8::treated :- severe.
0.2::treated :- \+severe.
0.6::recovered :- treated.
0.7::recovered :- \+treated.
