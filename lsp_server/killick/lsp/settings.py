"""The user's settings. A value that makes no sense keeps its default."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from lsprotocol.types import DiagnosticSeverity

_SEVERITIES = {each.name.lower(): each for each in DiagnosticSeverity} | {"off": None}
_DEFAULT_SEVERITIES: dict[str, DiagnosticSeverity | None] = {
    "problem": DiagnosticSeverity.Error,
    "stale": DiagnosticSeverity.Warning,
    "dead": DiagnosticSeverity.Warning,
    "moved": DiagnosticSeverity.Information,
    "tension": DiagnosticSeverity.Information,
    "edited": DiagnosticSeverity.Hint,
}


@dataclass(frozen=True)
class Settings:
    severities: Mapping[str, DiagnosticSeverity | None] = field(
        default_factory=_DEFAULT_SEVERITIES.copy
    )
    code_lens: bool = True
    inlay_hints: bool = False

    def updated(self, values: object) -> Self:
        """`values` may be the `killick` section, or hold it."""
        section = _mapping(_mapping(values).get("killick", values))
        severities = {
            level: _SEVERITIES.get(str(_mapping(section.get("severity")).get(level)).lower(), old)
            for level, old in self.severities.items()
        }
        code_lens, inlay_hints = section.get("codeLens"), section.get("inlayHints")
        return type(self)(
            severities,
            code_lens if isinstance(code_lens, bool) else self.code_lens,
            inlay_hints if isinstance(inlay_hints, bool) else self.inlay_hints,
        )


def _mapping(value: object) -> Mapping[str, object]:
    return value if isinstance(value, Mapping) else {}
