"""Project settings, from the nearest `causelog.toml` or `[tool.causelog]` in `pyproject.toml`."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from causelog.analysis import manual
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.limits import Limits
from causelog.prose import Prose, code, did_you_mean, listed
from causelog.source import Span

INVALID_SETTING = Check("invalid-setting", Severity.WARNING)

OFF = "off"
LEVELS = (*Severity, OFF)


class Settings(NamedTuple):
    """The levels and limits that apply to one program."""

    levels: dict[str, str]
    limits: Limits
    diagnostics: list[Diagnostic]
    tried: list[str]


def find_settings(path: str, read: Callable[[str], str], limits: Limits) -> Settings:
    settings = Settings({}, limits, [], [])
    for candidate in _candidates(path):
        settings.tried.append(candidate)
        try:
            table = _table(candidate, read(candidate))
        except OSError:
            continue
        except (ValueError, RecursionError) as error:
            problems = [f"it is not valid TOML: {code(error)}"]
        else:
            if table is None:
                continue
            settings, problems = _applied(settings, table)
        for problem in problems:
            message = f"in {code(os.path.basename(candidate))}, {problem}"
            settings.diagnostics.append(INVALID_SETTING.at(Span(path, 0, 0), message))
        break
    return settings


def why_invalid_level(name: str, level: object) -> Prose | None:
    if name not in manual.codes():
        return f"no diagnostic is called {code(name)}{did_you_mean(name, manual.codes())}"
    if level not in LEVELS:
        return f"the level of {code(name)} must be {listed(map(code, LEVELS), 'or')}"
    return None


def _candidates(path: str) -> Iterator[str]:
    folder, above = None, os.path.dirname(os.path.abspath(path))
    while folder != above:
        folder, above = above, os.path.dirname(above)
        yield os.path.join(folder, "causelog.toml")
        yield os.path.join(folder, "pyproject.toml")


def _table(path: str, text: str) -> Any:
    is_shared = path.endswith("pyproject.toml")
    if is_shared and "tool.causelog" not in text:
        return None
    import tomllib

    document = tomllib.loads(text)
    tools = document.get("tool")
    return (tools.get("causelog") if isinstance(tools, dict) else None) if is_shared else document


def _applied(settings: Settings, table: Any) -> tuple[Settings, list[Prose]]:
    problems = []
    for key, value in table.items() if isinstance(table, dict) else [("tool.causelog", table)]:
        if key == "ignore" and isinstance(value, list):
            key, value = "levels", dict.fromkeys(map(str, value), OFF)
        if key not in ("levels", "limits") or not isinstance(value, dict):
            expected = (
                f"the list {code('ignore')} or the tables {code('levels')} and {code('limits')}"
            )
            problems.append(f"{code(key)} is not a setting; expected {expected}")
            continue
        for name, choice in value.items():
            if problem := (why_invalid_level if key == "levels" else _why_invalid_limit)(
                name, choice
            ):
                problems.append(problem)
            elif key == "levels":
                settings.levels[name] = choice
            else:
                settings = settings._replace(limits=settings.limits._replace(**{name: choice}))
    return settings, problems


def _why_invalid_limit(name: str, value: object) -> Prose | None:
    if name not in Limits._fields:
        return f"{code(name)} is not a limit; expected {listed(map(code, Limits._fields), 'or')}"
    return None if type(value) is int and value > 0 else f"{code(name)} must be a positive integer"
