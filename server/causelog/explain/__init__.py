"""From findings to statuses and verdicts, each in words for someone who has not read the paper."""
