"""The claim names a call that the reach never makes."""

import re
import sys

from killick.code.languages.table import Role
from killick.code.names import last_part
from killick.code.resolving.resolve import RECEIVERS
from killick.evidence.claims import usage
from killick.evidence.claims.english import words
from killick.evidence.claims.mentions import Mention
from killick.evidence.contradictions.check import MOST_NAMED, Check, Contradiction
from killick.evidence.verdicts import Place

_CALLING = words("calls invokes")
_DRAWING_ON = re.compile(
    r"\b(?:uses|relies on|delegates to|(?:comes?|taken|drawn) from"
    r"|(?:generated|made|built|created|computed|hashed|encoded|parsed) (?:by|with|using|via))$"
)


class Sources(Check):
    def against(self, mention: Mention) -> Contradiction | None:
        if not (mention.kind == "name" and mention.is_code and mention.before.isalpha()):
            return None
        code, lead = self._code, usage.words_before(self._claim, mention)
        is_called = mention.before in _CALLING
        is_drawn_on = lead[-1:] == [mention.before] and _DRAWING_ON.search(" ".join(lead))
        if not (is_called or (is_drawn_on and self._is_a_function(mention))):
            return None
        if not (self._is_stated(mention) and code.is_subject_of(self._claim, mention)):
            return None
        if any(symbol.kind not in ("function", "method", "class") for symbol in code.symbols):
            return None
        if code.has_word(mention.leaf) or not code.is_known_whole or self._is_elsewhere(mention):
            return None
        calls = [h.place for h in code.near if h.fact.role is Role.CALL and not h.hops]
        names = " or ".join(symbol.name for symbol in code.symbols)
        return Contradiction(
            f"the claim names {mention.text}, which is nowhere in {names} or the code it uses",
            tuple(calls[:MOST_NAMED] or [Place(s.path, s.name_spans[0]) for s in code.symbols]),
        )

    def _is_a_function(self, mention: Mention) -> bool:
        """`uuid.uuid4` and `now()` are. `config.yaml` and `example.com` are not."""
        if self._claim.text[mention.end : mention.end + 1] == "(":
            return True
        root, leaf = mention.parts[0], mention.leaf
        imported = (each.local for s in self._code.symbols for each in s.source.imports)
        is_library = root in (*sys.stdlib_module_names, "Math", "Date", "JSON", "crypto", *imported)
        is_file = any(path.endswith(mention.text) for path in self._code.view.paths())
        return len(mention.parts) > 1 and is_library and not (leaf.isupper() or is_file)

    def _is_elsewhere(self, mention: Mention) -> bool:
        """Whether the project declares it, or uses it where an unresolved call may lead."""
        code, leaf = self._code, mention.leaf
        sources = code.view.holding(leaf, like=code.symbols[0].path)
        users = [symbol for source in sources for symbol in source.symbols_holding(leaf.encode())]
        # What a parameter brings in may come from anywhere.
        has_input = any(symbol.parameters - RECEIVERS for symbol in code.symbols)
        if users and has_input and mention.before not in _CALLING:
            return True
        names = {last_part(held.fact.name) for held in code.facts}
        return any(each.leaf == leaf or each.leaf in names for each in users)
