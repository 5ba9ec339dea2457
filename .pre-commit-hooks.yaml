- id: causelog-check
  name: causelog check
  description: Reports the errors in ProbLog and cplint programs.
  entry: causelog check
  language: python
  files: \.(pl|plp|problog|pbl|cpl|lpad)$

- id: causelog-format
  name: causelog format
  description: Lays out ProbLog and cplint programs.
  entry: causelog format
  language: python
  files: \.(pl|plp|problog|pbl|cpl|lpad)$
