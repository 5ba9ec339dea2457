"""DAGitty's language for causal diagrams, which is a dialect of DOT."""
