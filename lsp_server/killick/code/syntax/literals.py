"""Numbers and strings by their value, whatever their spelling."""

import json
import re
from decimal import Decimal, InvalidOperation

CONSTANTS = {"true": "true", "false": "false"} | dict.fromkeys(
    ("none", "null", "nil", "nullptr", "undefined"), "null"
)

_NUMBER = re.compile(
    r"(?P<based>-?0(?:x[0-9a-f]+|o[0-7]+|b[01]+))(?P<size>[g-oq-z]\w*)?$"
    r"|(?P<digits>-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,4})?)(?P<suffix>[a-z]\w*)?$"
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", **{each: each for each in "\\'\"`/"}}
_LONGEST_NUMBER = 100


def number(spelling: str) -> Decimal | None:
    """The value of `1_000`, `0x3e8`, `1e3` or `1000L`."""
    match = _number_match(spelling)
    if match is None:
        return None
    try:
        return Decimal(int(match["based"], 0) if match["based"] else match["digits"])
    except InvalidOperation:
        return None


def computed(expression: str) -> str | None:
    """The value of a product of numbers, such as `5 * 60`, `2 ** 10` or `4 << 20`."""
    if len(expression) > _LONGEST_NUMBER or not expression[:1].isdigit():
        return None
    product = Decimal(1)
    for factor in re.split(r"(?<!\*)\*(?!\*)", expression):
        base, operator, power = factor.partition("<<" if "<<" in factor else "**")
        amount, exponent = number(base.strip()), number(power.strip() or "1")
        if not (amount and exponent and abs(amount) < 2**64 and exponent in range(1, 65)):
            return None
        product *= amount * 2 ** int(exponent) if operator == "<<" else amount ** int(exponent)
    return format(product.normalize(), "f") if product < 2**64 else None


def normal_number(spelling: str) -> str:
    """One spelling per number. `1`, `1.0`, `01` and `1L` stay apart: they can differ in meaning."""
    match, value = _number_match(spelling), number(spelling)
    if match is None or value is None:
        return spelling.lower()
    digits, suffix = match["digits"] or "", match["size"] or match["suffix"] or ""
    if "." in digits or "e" in digits:
        shortest = repr(float(value))
        return f"{shortest if Decimal(shortest) == value else value}{suffix}"
    return f"{digits or value}{suffix}"


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def unquote(value: str) -> str | None:
    """The text of a value made by `quote`; None for any other."""
    try:
        return str(json.loads(value)) if value.startswith('"') else None
    except ValueError:
        return None


def is_literal(value: str) -> bool:
    return unquote(value) is not None or value.lower() in CONSTANTS or number(value) is not None


def meaning(value: str) -> Decimal | str:
    """Equal for two values that a claim would not tell apart, such as 30 and 30.0."""
    amount = number(value)
    return CONSTANTS.get(value.lower(), value) if amount is None else amount


def unescape(body: str, keeps_unknown: bool = False) -> str:
    """The text that a string's body stands for. In some languages `\\d` keeps its backslash."""

    def resolve(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1:
            point = int(code[1:], 16)
            return f"\0{point:x}" if 0xD800 <= point <= 0xDFFF else chr(point)
        if keeps_unknown and code not in "\n\\'\"abfnrtv01234567uN":
            return escape[0]
        # An escape that is not listed stays apart from a backslash followed by its letter.
        return _ESCAPES.get(code, f"\0{code}")

    return _ESCAPE.sub(resolve, body)


def _number_match(spelling: str) -> re.Match[str] | None:
    if len(spelling) > _LONGEST_NUMBER or not spelling.lstrip("-.")[:1].isdigit():
        return None
    return _NUMBER.match(spelling.lower().replace("_", "").replace("'", ""))
