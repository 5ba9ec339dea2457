"""Other people's programs, which stay outside the project. CAUSELOG_CORPUS names their folder."""

import os
from pathlib import Path

import pytest

CORPUS = Path(os.environ["CAUSELOG_CORPUS"]) if os.environ.get("CAUSELOG_CORPUS") else None

needs_corpus = pytest.mark.skipif(CORPUS is None, reason="CAUSELOG_CORPUS is not set")


def corpus_files(*patterns):
    """The files that match any of the glob patterns; none without a corpus."""
    return sorted(path for pattern in patterns for path in CORPUS.glob(pattern)) if CORPUS else []
