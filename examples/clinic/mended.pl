% causelog: observations visits.csv
0.4::severe.
0.8::treated :- severe.
0.2::treated :- \+severe.
0.5::recovered :- severe, treated.
0.5::recovered :- severe, \+treated.
0.5::recovered :- \+severe, treated.
0.5::recovered :- \+severe, \+treated.
