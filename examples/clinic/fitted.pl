% causelog: observations visits.csv
0.4015::severe.
0.794521::treated :- severe.
0.193818::treated :- \+severe.
0.476489::recovered :- severe, treated.
0.333333::recovered :- severe, \+treated.
0.896552::recovered :- \+severe, treated.
0.789637::recovered :- \+severe, \+treated.
