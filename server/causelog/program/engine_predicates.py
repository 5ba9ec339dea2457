"""Predicates that an engine or its libraries define and Causelog does not evaluate.

Reading one as an empty relation would change the graph in silence, so a call to one that the
program does not define itself is unsupported.
"""

from causelog.prose import Prose, code
from causelog.values import Predicate

# A name that users may well choose for their own facts comes with its arity.
_NAMES_BY_REASON = {
    "depends on the order of proofs": "once/1 ignore/1 *-> repeat/0 call_nth cut/1 cut/2",
    "changes the program while it runs": """
        assert asserta assertz retract retractall abolish recorda recordz recorded/2 recorded/3
        flag/3 nb_setval nb_getval b_setval b_getval setarg nb_setarg consult/1 use_module
        seq/1 set_state/1 check_state/1 reset_state/0""",
    "calls a goal that is only known at run time": """
        call db/1 call_nc call_in_scope try_call maplist foldl include/3 exclude/3 partition/4
        convlist predsort phrase/2 phrase/3 catch/3 call_cleanup setup_call_cleanup freeze/2
        findall findnsols aggregate/3 aggregate_all all/3 all_or_none collect_list groupby >>
        scanl""",
    "inspects the program or its variables": """
        clause/2 clause/3 current_predicate current_op predicate_property term_variables numbervars
        subsumes_term subsumes_chk unify_with_occurs_check =@= \\=@= ?= dbreference find_scope
        create_scope varnumbers primitive/1 rational/1 simple/1""",
    "runs inference inside the program": """
        subquery subquery_in_scope prob/2 prob/3 prob_meta mc_sample mc_prob mc_sample_arg
        mc_expectation mc_sample_arg_first mc_sample_arg_one mc_sample_arg_raw
        mc_rejection_sample probabilityX possible/1""",
    "draws a random value": """
        random/1 random/3 random_between random_member random_permutation maybe/0 maybe/1 msw ~=
        previous/2 sample_uniform1 select_uniform select_weighted""",
    "is a constraint over unknown numbers": "{} #= #\\= #< #> #=< #>= ins/2 labeling/2",
    "reads or stops the engine": "read/1 read_term get_char get_time halt throw/1 cmd_args",
    "is a library predicate that Causelog does not evaluate": """
        atom_codes atom_string atom_to_term atomic_list_concat atomic_concat char_code
        char_type number_codes number_chars number_string sub_atom sub_string term_to_atom
        term_string upcase_atom downcase_atom split_string string_concat string_chars string_codes
        string_length string_to_atom string/1 format/3 sort/4 nth/3 selectchk/4 select/4
        transpose/2 transpose_pairs list_to_ord_set ord_union ord_subtract ord_memberchk
        ord_add_element ord_del_element ord_subset subseq clumped list_to_assoc get_assoc put_assoc
        empty_assoc get_dict put_dict compound_name_arguments compound_name_arity divmod
        concat_atom list0/2 listN/3 make_list unzip/3 zip/3 str2lst lst2str enum_groups sub_list""",
}
_REASONS = {name: reason for reason, names in _NAMES_BY_REASON.items() for name in names.split()}


def why_unsupported(predicate: Predicate) -> Prose | None:
    reason = _REASONS.get(predicate.name) or _REASONS.get(f"{predicate.name}/{predicate.arity}")
    if not reason and ":" in predicate.name[1:-1]:
        reason = "is in a module or scope that this program does not define"
    return reason and f"{code(predicate)} {reason}"
