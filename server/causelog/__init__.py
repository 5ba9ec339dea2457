"""Checks whether another causal direction would fit a probabilistic logic program.

The names of `causelog.api` are here too. They load on first use, so this import is instant.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # Importing `typing` would be most of the time that this import takes.
if TYPE_CHECKING:
    from causelog.api import *  # noqa: F403
else:
    __all__ = (
        *("load", "loads", "import_network", "formatted", "manual_page", "plain", "Model"),
        *("Answer", "Report", "Graph", "Edge", "Independence", "Adjustment", "Rival", "Effect"),
        *("Fit", "Weight", "Comparison", "Limits", "Watcher", "QueryError", "Cancelled"),
    )

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from causelog import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
