"""The nodes that steer a function. The grammars name them so alike that one table serves all."""

from killick.code.languages.table import types

SEQUENCES = types(
    "block statement_block compound_statement statement_list statements constructor_body "
    "body_statement block_body then do"
)
"""Their children run one after the other."""
BRANCHES = types(
    "elif_clause else_if_clause else_clause elsif else when when_entry match_arm case_clause "
    "switch_case switch_default case_statement default_statement switch_section switch_entry "
    "switch_rule switch_block_statement_group expression_case type_case communication_case "
    "default_case"
)
CHOICES = types(
    "if_statement if_expression if elsif unless case when_expression match_statement "
    "match_expression expression_switch_statement type_switch_statement select_statement"
)
"""At most one of their branches runs. C's `switch` is not among them, since it falls through."""
SWITCHES = types(
    "switch_statement switch_expression expression_switch_statement type_switch_statement "
    "select_statement"
)
LOOPS = types(
    "for_statement for_in_statement enhanced_for_statement foreach_statement for_range_loop "
    "while_statement do_statement do_while_statement repeat_while_statement for_expression "
    "while_expression loop_expression for while until while_modifier until_modifier "
    "repeat_statement do_while_expression"
)
HANDLERS = types(
    "except_clause except_group_clause catch_clause catch_block rescue "
    "finally_clause finally_block ensure"
)
RETURNS = types(
    "return_statement return_expression return co_return_statement raise_statement "
    "throw_statement throw_expression control_transfer_statement"
)
EXITS = RETURNS | types("assert_statement try_expression goto_statement exit_statement")
"""They leave the function, or may. Rust's `?` is a `try_expression`."""
JUMPS = types(
    "break_statement break_expression break continue_statement continue_expression next redo retry "
    "fallthrough_statement"
)
CAPTURES = types("case_pattern unset_statement")
"""What one names may get a value or lose it, as in `case [first]:` and `unset($first)`."""
