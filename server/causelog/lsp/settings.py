"""What the user has chosen to see."""

from typing import NamedTuple


class DisplaySettings(NamedTuple):
    """The editor's switches for hints and lenses."""

    inlay_hints: bool = True
    query_hints: bool = True
    clause_lenses: bool = True
    program_lens: bool = True

    @staticmethod
    def read(section: object) -> DisplaySettings:
        """Anything but an explicit false leaves a feature on."""
        chosen = section if isinstance(section, dict) else {}
        return DisplaySettings(
            inlay_hints=chosen.get("inlayHints") is not False,
            query_hints=chosen.get("queryHints") is not False,
            clause_lenses=chosen.get("clauseLenses") is not False,
            program_lens=chosen.get("programLens") is not False,
        )
