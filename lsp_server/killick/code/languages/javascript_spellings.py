"""The choices that prettier makes in JavaScript and TypeScript, undone."""

import re

from tree_sitter import Node

from killick.code.languages.picks import chain, pick, pick_text, text_of
from killick.code.languages.spellings import flattened, group
from killick.code.languages.table import Respelling, Sort, Spelling, Token, for_types, types
from killick.code.syntax import literals

_PLAIN_KEY = re.compile(r"(?!\d)[\w$]+|0|[1-9]\d{0,14}")
_CHAINS = types("member_expression subscript_expression call_expression non_null_expression")
_JSX_LINE_BREAK = re.compile(r"[ \t]*\n[ \t\n]*")
_EMBEDDING_TAG = re.compile(r"(css|keyframes|createGlobalStyle|gql|graphql|html)$|styled[.(]")
_JSX_TEXT = types("jsx_text html_character_reference")


def number(node: Node) -> str:
    """There is one type of number, so `5.` and `5.0` are `5`."""
    return literals.normal_number(text_of(node)).removesuffix(".0")


def _unquoted_key(member: Node) -> Spelling | None:
    if member.type == "enum_body":
        keys = pick(member, ":string")
    else:
        keys = [key for key in pick(member, "key|name|property") if key.type == "string"]
    words = {
        key.id: Token(Sort.WORD, name, *key.byte_range)
        for key in keys
        if _PLAIN_KEY.fullmatch(name := text_of(key)[1:-1])
    }
    kind = "field_definition" if member.type == "public_field_definition" else member.type
    return group(kind, [words.get(child.id, child) for child in member.children]) if words else None


def _lone_parameter(parameters: Node) -> Spelling | None:
    """`(x) => x` is `x => x`."""
    items = pick(parameters, "*")
    return items if len(items) == 1 and text_of(items[0]).replace("$", "_").isidentifier() else None


def _parameter(parameter: Node) -> Spelling | None:
    """As JavaScript's grammar has it, so that a function can move between the two."""
    return parameter.children if len(pick(parameter, "*")) == 1 == parameter.child_count else None


def _construction(node: Node) -> Spelling | None:
    """`new A` is `new A()`."""
    if pick(node, "arguments"):
        return None
    return group(node.type, [*node.children, *group("arguments", [])])


def _empty_statement(node: Node) -> Spelling | None:
    return None if pick(node, "../:for") else ()


def _cut_short(node: Node) -> Spelling | None:
    """A line break ends `return`, which the grammar misses if a bracket or a backtick follows."""
    is_cut = any(value.start_point[0] > node.start_point[0] for value in pick(node, "0"))
    return group(node.type, [*node.children, "cut"]) if is_cut else None


def _is_optional(node: Node) -> bool:
    return bool(pick(node, ":optional_chain|:?."))


def _next_link(node: Node) -> list[Node]:
    return list(pick(node, "0")) if node.type in _CHAINS else []


def _parentheses(node: Node) -> Spelling | None:
    """They end an optional chain: `(a?.b).c` throws where `a?.b.c` does not."""
    if not any(
        _is_optional(link) for inner in pick(node, "0") for link in chain(inner, _next_link)
    ):
        return None
    for outer in chain(node, ".."):
        if outer.type not in ("parenthesized_expression", "non_null_expression"):
            goes_on = _next_link(outer) and outer.start_byte == node.start_byte
            return [*node.children, "chain"] if goes_on and not _is_optional(outer) else None
    return None


def _logical(node: Node) -> Spelling | None:
    operator = pick_text(node, "operator!")
    if operator not in ("&&", "||", "??"):
        return None
    return flattened(node, operator, lambda link: pick_text(link, "operator!") == operator)


def _same_type_list(node: Node) -> Spelling:
    return flattened(node, node.type, lambda link: link.type == node.type)


def _embedded_code(template: Node) -> Spelling | None:
    """prettier indents and wraps the text of css`...` and the like."""
    if not _EMBEDDING_TAG.match(pick_text(template, "../function")):
        return None
    items: list[Node | Token] = []
    for part in pick(template, "*"):
        if part.type != "string_fragment":
            items.append(part)
        elif words := " ".join(text_of(part).split()):
            items.append(Token(Sort.LITERAL, literals.quote(words), *part.byte_range))
    return group("embedded", items)


def _jsx_element(element: Node) -> Spelling:
    """Text as React reads it, so that wrapping and `{" "}` make no difference."""
    source, base = element.text or b"", element.start_byte
    items: list[Node | Token | str] = []
    text, start, position = "", base, base
    for child in element.children:
        if child.type in _JSX_TEXT or child.is_extra:
            continue
        written = source[position - base : child.start_byte - base].decode(errors="replace")
        text += " ".join(filter(None, _JSX_LINE_BREAK.split(written)))
        position = child.end_byte
        if child.type == "jsx_expression" and pick_text(child, "0") in ('" "', "' '"):
            text += " "
            continue
        if text:
            spelled = literals.quote(re.sub(" +", " ", text))
            items.append(Token(Sort.LITERAL, spelled, start, child.start_byte))
        if child.type != "jsx_expression" or pick(child, "*"):
            items.append(child)
        text, start = "", position
    return group(element.type, items)


def jsx_string(node: Node) -> str | None:
    """An attribute's string has entities in the place of escapes."""
    text = text_of(node)
    if ("\\" not in text and "&" not in text) or pick(node, "..")[0].type != "jsx_attribute":
        return None
    return literals.quote(text[1:-1].replace("&quot;", '"').replace("&apos;", "'"))


RESPELLINGS: dict[str, Respelling] = {
    **for_types(
        "pair pair_pattern method_definition field_definition public_field_definition enum_body "
        "property_signature method_signature abstract_method_signature enum_assignment",
        _unquoted_key,
    ),
    "formal_parameters": _lone_parameter,
    "required_parameter": _parameter,
    "new_expression": _construction,
    "empty_statement": _empty_statement,
    **for_types("return_statement yield_expression", _cut_short),
    "parenthesized_expression": _parentheses,
    "binary_expression": _logical,
    **for_types("union_type intersection_type sequence_expression", _same_type_list),
    "regex_flags": lambda flags: sorted(text_of(flags)),
    "template_string": _embedded_code,
    "jsx_element": _jsx_element,
}
