"""Whether each language's grammar loads and parses."""

from collections.abc import Iterator

from killick.code.languages import TABLES, load
from killick.code.syntax.parsing import parse
from killick.hosts.doctor.findings import Finding, fault, ok


def check() -> Iterator[Finding]:
    faults = list(filter(None, map(_fault, TABLES)))
    yield from faults or [ok("grammars", f"all {len(TABLES)} load")]


def _fault(table: str) -> Finding | None:
    language = load(table)
    try:
        parse(b"", language)
    # A grammar built for another tree-sitter raises ValueError.
    except (ImportError, AttributeError, ValueError) as error:
        package = language.grammar.partition(":")[0].replace("_", "-")
        message = f"the {language.name} grammar does not load ({error})"
        return fault("grammars", message, f"reinstall killick, which pins the right {package}")
    return None
