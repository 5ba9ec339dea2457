% Rich farms irrigate more often, and would have had better harvests anyway.
0.5::rich.
0.8::irrigated :- rich.
0.2::irrigated :- \+rich.
0.5::harvest :- irrigated.
0.6::harvest :- rich.

query(harvest).
