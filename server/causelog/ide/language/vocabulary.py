"""The predicates that engines provide, and which of their arguments name other predicates."""

import re

from causelog.program.builtins import BUILTINS
from causelog.program.directives import is_set_up
from causelog.program.engine_predicates import why_unsupported
from causelog.program.provided import provided_goals
from causelog.syntax import Constant
from causelog.values import Predicate

INDICATOR, CLAUSE, DATA = "/", "c", "_"

# One character for each argument. A digit is a goal that is called with so many more arguments.
_CALLS = r"""
    not:0 \+:0 tnot:0 once:0 ignore:0 time:0 db:0 forall:00 catch:0_0 call_cleanup:00 freeze:_0
    setup_call_cleanup:000 call_nth:0_ findall:_0_ findall:_0__ bagof:_0_ setof:_0_ all:_0_
    all_or_none:_0_ findnsols:__0_ aggregate_all:_0_ aggregate_all:__0_ aggregate:_0_ include:1__
    exclude:1__ partition:1___ convlist:2__ predsort:3__ foldl:3___ foldl:4____ phrase:2_
    phrase:2__ cut:1 cut:1_ initialization:0 initialization:0_ clause:00 clause:00_ retractall:0
    assert:c asserta:c assertz:c retract:c subquery:0_ subquery:0_0 subquery:0_0__ possible:0
    dynamic:/ discontiguous:/ table:/ multifile:/ public:/ action:/ mcaction:/ abolish:/ module:_/
    meta_predicate:/ current_predicate:/ use_module:_/
    prob:0_ prob:00_ prob:00__ prob_bar:0_ prob_bar:00_ prob_meta:0_ prob_meta:00_ abd_prob:0__
    map:0__ mpe:0__ viterbi:0__ kbest:0__ kbest:0___ bdd_dot_file:0__ bdd_dot_string:0__ mc_prob:0_
    mc_prob:0__ =>:0_ aggregate:2__0_
"""
_SAMPLERS = """
    mc_sample mc_sample_arg mc_sample_arg_first mc_sample_arg_one mc_sample_arg_raw mc_expectation
"""
_METHODS = ("rejection", "mh", "lw", "particle", "gibbs")
_DECLARATIONS = """
    query:0 evidence:0 evidence:0_ do:0 do:0_ utility:0_ neg:0 base:0 mode:0 modeh:_0 modeh:_000
    modeb:_0 lookahead:00 lookahead_cons:00 lookahead_cons_var:00 banned:00 input:/ input_cw:/
    output:/ learn:/ determination:// in:c bg:c
"""


def _table(entries: str) -> dict[Predicate, str]:
    pairs = (entry.split(":") for entry in entries.split())
    return {Predicate(name, len(shape)): shape for name, shape in pairs}


DECLARATIONS = _table(_DECLARATIONS)
"""Heads that speak about other predicates."""

HIGHER_ORDER = (
    _table(_CALLS)
    | _table(" ".join(f"call:{n}{DATA * n} maplist:{n}{DATA * n}" for n in range(8)))
    | _table(" ".join(f"{s}:0{DATA * n}" for s in _SAMPLERS.split() for n in range(2, 6)))
    | _table(
        " ".join(
            f"mc_{method}_{result}:00{DATA * n}"
            for method in _METHODS
            for result in ("sample", "sample_arg", "sample_arg_log", "expectation")
            for n in range(1, 7)
        )
    )
)
"""Goals that do."""

_OTHERS = _table("""
    true: false: fail: otherwise: nl: write:_ writeln:_ print:_ format:_ format:__ dif:__ op:___
    sc: lift: lemur: phil: pascal: fold:__ elif:_ else: ensure_loaded:_ include:_
""")
_BLOCK_EDGE = re.compile(r"(?:begin|end|if)/1|(?:endif|(?:begin|end)_(?:lpad|plp|in|bg))/0")

SUGGESTED_GOALS = provided_goals()
SUGGESTED_HEADS = list(_table("query:_ evidence:_ evidence:__ do:_ do:__"))


def is_provided(predicate: Predicate) -> bool:
    return (
        any(
            predicate in table
            for table in (BUILTINS, SUGGESTED_GOALS, HIGHER_ORDER, DECLARATIONS, _OTHERS)
        )
        or is_block_edge(predicate)
        or (predicate.arity <= 2 and is_set_up(Constant(predicate.name, 0, 0)))
        or bool(why_unsupported(predicate))
    )


def is_hook(predicate: Predicate) -> bool:
    """Whether ProbLog's aggregates call it by its name, where the program shows no call."""
    is_collector = predicate.name.startswith("collect_") and predicate.arity >= 3
    return is_collector or predicate == ("aggregate", 5)


def is_block_edge(predicate: Predicate) -> bool:
    return bool(_BLOCK_EDGE.fullmatch(f"{predicate.name}/{predicate.arity}"))
