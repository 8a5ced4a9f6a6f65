"""The grammar lays `a.b(c)` out flat, and puts a function's body beside it. This nests them."""

from killick.code.languages.table import types
from killick.code.languages.twigs import Twig

_BODIES = types("program class_body extension_body enum_body")
_WHOLE = types(
    "{ } , ERROR class_definition mixin_declaration enum_declaration extension_declaration "
    "extension_type_declaration type_alias enum_constant import_or_export library_name "
    "part_directive part_of_directive script_tag"
)
"""What is complete as the grammar gives it."""
_SELECTORS = types(
    "selector unconditional_assignable_selector conditional_assignable_selector argument_part"
)
_QUOTES = types("' \" ''' \"\"\"")


def reshape(node: Twig) -> Twig:
    if node.type == "string_literal":
        node.children = _strings(node.children)
    elif node.type in _BODIES:
        node.children = _definitions(node.children)
    elif node.type == "lambda_expression":
        return _definition(node.children)
    elif node.type != "cascade_section":
        node.children = _chained(node.children)
    if node.type == "optional_formal_parameters":
        node.children = _with_defaults(node.children)
    elif node.type == "formal_parameter":
        node.children = _spread(node.children, "constructor_param")
    elif node.type == "prefix_operator" and node.text == b"-":
        return node.part("-", *node.byte_range, is_named=False)
    elif node.type == "assignable_expression" and len(node.children) == 1:
        return node.children[0]
    return node


def _chained(children: list[Twig]) -> list[Twig]:
    found: list[Twig] = []
    for child in children:
        if not (found and found[-1].is_named):
            found.append(child)
        elif child.type in _SELECTORS:
            found[-1] = _link(found[-1], [child])
        elif child.type == "cascade_section" and len(child.children) > 1:
            field, first = found[-1].field, _link(found[-1], child.children[:2])
            found[-1] = Twig.over("cascade", _chained([first, *child.children[2:]])).as_field(field)
        else:
            found.append(child)
    return found


def _link(base: Twig, parts: list[Twig]) -> Twig:
    while any(each.type in _SELECTORS or each.type == "cascade_selector" for each in parts):
        parts = _spread(parts, *_SELECTORS, "cascade_selector")
    kinds = {"identifier": "member", "arguments": "call", "index_selector": "item", "]": "item"}
    kind = kinds.get(parts[-1].type, "asserted") if parts else "asserted"
    return Twig.over(kind, [base, *parts]).as_field(base.field)


def _definitions(children: list[Twig]) -> list[Twig]:
    found, loose = list[Twig](), list[Twig]()
    for child in children:
        if child.type in _WHOLE or (child.type == ";" and not loose):
            found += [*loose, child]
            loose = []
            continue
        loose.append(child)
        if child.type in (";", "function_body"):
            found.append(_definition(loose))
            loose = []
    return found + loose


def _definition(parts: list[Twig]) -> Twig:
    parts = _spread(parts, "declaration", "method_signature")
    signature = next((each for each in parts if each.type.endswith("_signature")), None)
    if signature is None:
        lists = "static_final_declaration_list", "initialized_identifier_list"
        return Twig.over("variables", _spread(parts, *lists))
    parts = _spread(parts, signature.type)
    for each in parts:
        each.field = "body" if each.type == "function_body" else None
    head = signature.children
    end = next((i for i, each in enumerate(head) if each.type == "formal_parameter_list"), None)
    is_operator = signature.type == "operator_signature"
    names = [each for each in head[:end] if is_operator or each.type == "identifier"]
    for name in names[-1:]:
        name.field = "operator" if is_operator else "name"
    return Twig.over("function", parts)


def _with_defaults(children: list[Twig]) -> list[Twig]:
    found: list[Twig] = []
    for child in children:
        if len(found) > 1 and found[-1].type == "=" and found[-2].type == "formal_parameter":
            sign = found.pop()
            found[-1] = Twig.over("formal_parameter", [*found[-1].children, sign, child])
        else:
            found.append(child)
    return found


def _strings(children: list[Twig]) -> list[Twig]:
    """Each of the adjacent strings that make one literal."""
    found, parts = list[Twig](), list[Twig]()
    for child in children:
        parts.append(child)
        if len(parts) > 1 and child.type in _QUOTES and child.type == parts[0].type.lstrip("r"):
            found.append(Twig.over("string", parts))
            parts = []
    return found + parts


def _spread(twigs: list[Twig], *kinds: str) -> list[Twig]:
    """With their children in the place of those of some types."""
    return [each for twig in twigs for each in (twig.children if twig.type in kinds else [twig])]
