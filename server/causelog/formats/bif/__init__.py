"""The Bayesian Interchange Format, as JavaBayes, bnlearn, pgmpy and pyAgrum write it."""
