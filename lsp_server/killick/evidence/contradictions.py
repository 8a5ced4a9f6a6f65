"""Where the code plainly says otherwise than a claim.

A finding is grounds for refusing the claim, so whatever has an innocent reading is let through.
"""

import builtins
import re
import sys
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, permutations
from typing import NamedTuple

from killick.code import literals
from killick.code.languages.table import Role
from killick.code.names import grouped, last_part
from killick.code.resolve import RECEIVERS, ancestors
from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence import english, usage
from killick.evidence.claims import UNITS, Claim
from killick.evidence.denials import denied_words
from killick.evidence.english import words
from killick.evidence.holdings import MOST_DEPENDENCIES, Held, Holdings, distinct
from killick.evidence.mentions import Mention
from killick.evidence.pin_roles import ABSENT, ACTION, VERSION
from killick.evidence.pins import sort_of
from killick.evidence.verdicts import Place
from killick.memory.record import Pin

_MOST_NAMED = 3
_MOST_FACTORS = 12
_LINKS = words("is are has a the to of for by value set currently now still equals = : ( )")
_LEAD_INS = (
    _LINKS
    | usage.ROLE_VERBS[Role.DEFAULT]
    | words("and but in its parameter argument option constant field")
)
_SETTINGS = words("during for in on per under with")
_MEASURES = frozenset((*UNITS, "times", "bytes"))
_ARTICLES = words("a an the")
_RAISING = words("raises raise throws throw")
_CALLING = words("calls invokes")
_DRAWING_ON = re.compile(
    r"\b(?:uses|relies on|delegates to|(?:comes?|taken|drawn) from"
    r"|(?:generated|made|built|created|computed|hashed|encoded|parsed) (?:by|with|using|via))$"
)
# What the language itself raises, without a `raise` to show for it.
_AMBIENT_ERRORS = words(
    "TypeError AttributeError NameError RecursionError MemoryError ReferenceError NoMethodError "
    "NullPointerException NullReferenceException ClassCastException"
)
_CATCH_ALLS = words("Error Exception BaseException Throwable RuntimeException StandardError")
_STANDARD_ERRORS = _CATCH_ALLS | words(
    "RangeError ArgumentError IllegalArgumentException IllegalStateException ArgumentException "
    "InvalidOperationException UnsupportedOperationException"
)
# Calls that raise nothing worth a claim, and those that raise only what they are listed for.
_HARMLESS_CALLS = words(
    "abs all any append bool endsWith endswith enumerate includes isArray isdigit isEmpty "
    "isFinite isinstance isInteger isNaN items join keys len list lower Number parseFloat parseInt "
    "push repr set sorted split startsWith startswith str String strip sum toLowerCase toUpperCase "
    "trim tuple upper values"
)
_CONVERSIONS = words("int float min max round range")
_CONVERSION_ERRORS = words("ValueError OverflowError ArithmeticError")
_OPERATOR_ERRORS = {
    r"Key|Index|Lookup": rb"[\w)\]]\[",
    r"Division|Arithmetic|Overflow": rb"[/%]|\*\*",
    r"Assertion": rb"\bassert\b",
    r"Import|Module": rb"\bimport\b",
    r"Value": rb",\s*\w+\s*(?:=|in\b)",
}


class Contradiction(NamedTuple):
    message: str
    places: tuple[Place, ...]
    """The code that says otherwise."""


def contradictions(view: View, claim: Claim, symbols: Sequence[Symbol]) -> list[Contradiction]:
    """`symbols` are all the declarations that the claim is anchored on."""
    if not symbols or any(symbol.is_guessed for symbol in symbols):
        return []
    code = _Code(view, symbols)
    checks = (_Values(claim, code), _Errors(claim, code), _Sources(claim, code))
    found = (check.against(mention) for mention in claim.mentions for check in checks)
    return list(dict.fromkeys(filter(None, found)))


def restates(claim: Claim, pin: Pin) -> bool:
    """Whether a claim still asserts what a pin stands for."""
    if pin.role == ABSENT:
        return english.telling_stems([pin.name]) <= english.telling_stems(denied_words(claim))
    if pin.role == ACTION:
        mentions = [m for m in claim.names if english.stem(m.text) == english.stem(pin.name)]
    elif pin.role == VERSION:
        mentions = [m for m in claim.mentions if m.text == pin.value]
    elif pin.value:
        mentions = claim.giving(pin.value)
        # "timeout is 50, and it tries 30 times" has moved on from `timeout=30`.
        if pin.name and (given := [m for m in claim.mentions if _is_given_to(claim, m, pin.name)]):
            mentions = [each for each in mentions if each in given]
    else:
        mentions = [m for m in claim.mentions if pin.name and m.leaf == last_part(pin.name)]
        mentions += claim.spelling_out(pin.name)
    return any(usage.is_asserted(claim, mention) for mention in mentions)


class _Code:
    """Some declarations and their reach, taken together."""

    def __init__(self, view: View, symbols: Sequence[Symbol]) -> None:
        self.view, self.symbols = view, symbols
        self._holdings = [Holdings(view, symbol) for symbol in symbols]

    @cached_property
    def near(self) -> list[Held]:
        return [held for each in self._holdings for held in each.near()]

    @cached_property
    def facts(self) -> list[Held]:
        return [*self.near, *(held for each in self._holdings for held in each.beyond())]

    @cached_property
    def reach(self) -> list[Symbol]:
        return [*self.symbols, *(s for each in self._holdings for _, s in each.dependencies)]

    @cached_property
    def is_known_whole(self) -> bool:
        """Only then does it mean anything that something is not there."""
        is_cut = any(len(each.dependencies) >= MOST_DEPENDENCIES for each in self._holdings)
        return not (is_cut or any(symbol.has_errors for symbol in self.symbols))

    def has_word(self, word: str) -> bool:
        """In code, in a comment, or behind the alias of an import."""
        aliases = (
            each.local
            for source in {symbol.source for symbol in self.reach}
            for each in source.imports
            if word in re.split(r"\W", f"{each.module} {each.name}")
        )
        spellings = {word, *filter(None, aliases)}
        return any(symbol.holds(each.encode()) for symbol in self.reach for each in spellings)

    def is_named_by(self, mention: Mention) -> bool:
        return mention.kind == "name" and any(mention.leaf in s.parts for s in self.symbols)

    def is_subject_of(self, claim: Claim, mention: Mention) -> bool:
        """Whether the clause is about this code, rather than its callers or another system."""
        clause = claim.clause_of(mention)
        lead = [each for each in clause if each.end <= mention.start and each.kind == "name"]
        opening = [m for m in lead if m.text.lower() not in english.FUNCTION_WORDS - {"it"}][:1]
        if any(self.is_named_by(m) or m.text.lower() == "it" for m in opening):
            return True
        if any(m.is_code or usage.is_proper(m) for m in lead if not self.is_named_by(m)):
            return False
        if clause[0].text.lower() == "and" and lead[1:] and lead[1].text.endswith("s"):
            earlier = claim.clauses[claim.clauses.index(clause) - 1]
            return earlier[0].start < clause[0].start and self.is_subject_of(claim, earlier[-1])
        if clause is not claim.clauses[0] or any(map(self.is_named_by, claim.names)):
            return False
        if len(lead) == 1 and lead[0].text.endswith("s"):  # "Raises `Gone`" leaves it out.
            return True
        # "Files are hashed with `hashlib.sha256`" is about the code that uses `hashlib`.
        if len(mention.parts) > 1 and self.has_word(f"{mention.parts[0]}."):
            return True
        is_a_constant = all(each.kind in ("constant", "field", "key") for each in self.symbols)
        if is_a_constant and mention.after in _MEASURES:
            return True
        # "Request ids ..." is about `request_id`.
        texts = (text for symbol in self.symbols for text in (*symbol.parts, *symbol.parameters))
        subject = english.telling_stems(each.text for each in (clause if is_a_constant else lead))
        return not subject.isdisjoint(english.telling_stems(texts))


class _Check:
    def __init__(self, claim: Claim, code: _Code) -> None:
        self._claim, self._code = claim, code

    def _is_stated(self, mention: Mention) -> bool:
        return usage.is_stated_flatly(self._claim, mention)

    def _lead(self, mention: Mention) -> list[str]:
        return [word for word in usage.words_before(self._claim, mention) if word not in _ARTICLES]


class _Values(_Check):
    """Another value than the claim gives."""

    def against(self, mention: Mention) -> Contradiction | None:
        sort = _sort_of_mention(self._claim, mention)
        if sort is None or not self._is_stated(mention) or self._is_qualified(mention):
            return None
        rivals = self._named_rivals(mention, sort)
        if not rivals and sort == "number":
            rivals = self._likely_rivals(mention)
        if not rivals:
            return None
        shown = list(grouped(distinct(rivals), _spell).items())[:_MOST_NAMED]
        has = ", ".join(text for text, _ in shown)
        places = tuple([group[0].place for _, group in shown])
        return Contradiction(f"the claim says {mention.text}, but the code has {has}", places)

    def _is_qualified(self, mention: Mention) -> bool:
        """Whether it is said to hold in some case only: "in production", "for uploads"."""
        clauses, clause = self._claim.clauses, self._claim.clause_of(mention)
        index = clauses.index(clause)
        rest = [each for each in clause if each.start >= mention.end]
        before, after = clauses[max(index - 1, 0) : index], clauses[index + 1 : index + 2]
        if any(map(usage.is_condition, before)) or any(
            usage.is_condition(each) and each[0].text != "unless" for each in after
        ):
            return True
        settings = [rest, *(c for c in (*before, clause) if c[0].text.lower() in _SETTINGS)]
        return any(
            word.text.lower() in _SETTINGS and not self._code.is_named_by(following)
            for each in settings
            for word, following in pairwise(each)
        ) or "times the" in " ".join(usage.plain_words(rest))

    def _named_rivals(self, mention: Mention, sort: str) -> list[Held]:
        """For "timeout defaults to 60": what `timeout` is set to."""
        near = [held for held in self._code.near if held.fact.value]
        names = {name for held in near for name in (held.label, held.constant) if name}
        named = {name for name in names if self._is_set_to(name, mention)}
        bindings = [held for held in near if named & {held.label, held.constant}]
        defaults = [held for held in bindings if held.fact.role is Role.DEFAULT]
        # Any default refutes "defaults to None", though None is a marker that refutes no value.
        sorts = ("number", "string", "truth") if sort == "null" and defaults else (sort,)
        bindings = defaults or bindings
        rivals = [held for held in bindings if sort_of(held.fact.value) in sorts]
        # What is also set to an expression may come to any value.
        if {held.label for held in bindings if held not in rivals} - {h.label for h in defaults}:
            return []
        if any(self._gives(mention, held) for held in bindings):
            return []
        if self._claim.constant(mention):
            return rivals
        # A default may be a mere marker, with the real value given further on.
        others = (held for held in self._code.facts if held.fact.role is not Role.DEFAULT)
        is_held = bool(rivals) and any(self._gives(mention, held) for held in others)
        return [] if is_held or self._is_rescaled(mention, rivals) else rivals

    def _is_set_to(self, name: str, mention: Mention) -> bool:
        claim, code = self._claim, self._code
        if not _is_given_to(claim, mention, name, code.symbols):
            return False
        # "The server's timeout" is another timeout.
        lead = (m for m in claim.clause_of(mention) if m.end <= mention.start and m.leaf != name)
        if not all(m.text.lower() in _LEAD_INS or code.is_named_by(m) for m in lead):
            return False
        # `fetch(timeout=5)` is an example of a call, unless it is said to be the default.
        is_declared = any(name == symbol.leaf for symbol in code.symbols) or name.isupper()
        is_default = usage.has_cue(claim.clause_of(mention), Role.DEFAULT)
        return is_declared or is_default or mention.before != "="

    def _likely_rivals(self, mention: Mention) -> list[Held]:
        """For "waits 60 seconds": the numbers that it could be about, if the code has no 60."""
        claim, code = self._claim, self._code
        if not (self._is_a_setting(mention) and code.is_subject_of(claim, mention)):
            return []
        unheld = [m for m in claim.numbers if not any(self._gives(m, h) for h in code.facts)]
        # Several numbers that the code lacks make a worked example.
        is_alone = [m for m in unheld if usage.is_asserted(claim, m)] == [mention]
        numbers = distinct(held for held in code.facts if sort_of(held.fact.value) == "number")
        if not (is_alone and code.is_known_whole) or self._is_rescaled(mention, numbers):
            return []
        clause = claim.clause_of(mention)
        stems = english.telling_stems(m.text for m in clause if not code.is_named_by(m))
        rivals = [held for held in numbers if self._could_be_meant(mention, held, numbers)]
        related = [held for held in rivals if held.affinity(stems)]
        if mention.before == "is":  # "The page size is 50" must name its subject.
            owners = english.telling_stems(s.leaf for s in code.symbols if s.kind == "class")
            subject = (english.telling_stems(self._lead(mention)) & stems) - owners
            related = [
                h for h in related if subject and subject <= english.telling_stems([h.label])
            ]
        elif not related and len(unheld) == len(claim.numbers):
            is_lone = len({held.fact.value for held in rivals}) == 1
            related = [held for held in rivals if is_lone and not held.hops]
        defaults = [held for held in related if held.fact.role is Role.DEFAULT]
        if defaults and usage.has_cue(clause, Role.DEFAULT):
            return defaults  # A parameter's default is written down, not worked out.
        holders = {held.holder for held in related} | {held.holder for held in code.near}
        factors = [held for held in numbers if held.holder in holders and _is_a_quantity(held)]
        return [] if self._is_derived(mention, factors) else related

    def _could_be_meant(self, mention: Mention, held: Held, numbers: list[Held]) -> bool:
        claim, fact = self._claim, held.fact
        if claim.giving(fact.value) or literals.number(fact.value) in (0, -1):
            return False
        if held.label:
            return usage.could_measure(mention, held.label)
        is_factor = any(
            h.holder is held.holder and h.label and h.fact.start <= fact.start < h.fact.end
            for h in numbers
        )
        is_default = usage.has_cue(claim.clause_of(mention), Role.DEFAULT)
        return not (is_factor or is_default or held.is_commonplace or _is_a_scale(held, mention))

    def _is_a_setting(self, mention: Mention) -> bool:
        """Whether a number is given as a limit, a default, or a measure of what the code does."""
        lead, clause = self._lead(mention), self._claim.clause_of(mention)
        previous = [each for each in clause if each.end <= mention.start][-1:]
        is_year = re.fullmatch(r"(?:19|20)\d\d", mention.text) and mention.after not in UNITS
        if is_year or any(usage.is_proper(each) or each.kind == "mark" for each in previous):
            return False
        if usage.has_cue(clause, Role.DEFAULT) or not english.BOUNDS.isdisjoint(lead[-3:]):
            return True
        follows_a_verb = mention.before in ("after", "every", "for") or (
            mention.before.endswith("s") and mention.before not in ("has", "takes")
        )
        is_had = lead[-1:] == ["of"] and lead[-3:-2] in (["has"], ["uses"])
        is_a_measure = (follows_a_verb or is_had) and mention.after in _MEASURES
        return is_a_measure or mention.before == "is" or mention.after == "times"

    def _gives(self, mention: Mention, held: Held) -> bool:
        value = held.fact.value
        if not literals.is_literal(value):
            return False
        if (text := literals.unquote(value)) is not None:
            return mention.text.lower() in text.lower()
        return mention in self._claim.giving(value)

    def _is_rescaled(self, mention: Mention, numbers: list[Held]) -> bool:
        """Whether the code has the same quantity in a larger or a smaller unit."""
        amount = self._claim.amount(mention)
        if not amount or mention.after not in (*UNITS, "bytes"):
            return False
        ratios = {60, 1000, 1024, 3600, 10**6, 2**20, 86400, 10**9}
        values = filter(None, (literals.number(held.fact.value) for held in numbers))
        return any(max(amount / value, value / amount) in ratios for value in values)

    def _is_derived(self, mention: Mention, numbers: list[Held]) -> bool:
        """Whether it is a neighbour of one of these numbers, or a sum, product or power of two."""
        amounts = [literals.number(held.fact.value) or Decimal(0) for held in distinct(numbers)]
        if len(set(amounts)) > _MOST_FACTORS:  # So many can come to anything.
            return True
        amounts = [each for each in set(amounts) for _ in range(min(amounts.count(each), 2))]
        results = {each + step for each in amounts for step in (-1, 1)}
        for one, other in permutations((each for each in amounts if 0 < each < 2**64), 2):
            results |= {one + other, one - other, one * other, one / other}
            results |= {one * other * third for third in amounts}
            if other in range(65):
                results |= {one**other, one * 2**other}
        return any(self._claim.scale(mention, format(each, "f")) for each in results)


class _Errors(_Check):
    """Another error than the claim says is raised."""

    def against(self, mention: Mention) -> Contradiction | None:
        if mention.kind != "name" or _RAISING.isdisjoint(self._lead(mention)[-1:]):
            return None
        code, error = self._code, mention.leaf
        is_a_class = error[:1].isupper() and mention.before in _RAISING | _ARTICLES
        if not (is_a_class and self._is_stated(mention)) or error in _CATCH_ALLS | _AMBIENT_ERRORS:
            return None
        if not code.is_subject_of(self._claim, mention) and not self._is_about_an_input(mention):
            return None
        raised = distinct(held for held in code.facts if held.fact.role is Role.RAISE)
        said = {each.leaf for each in self._claim.names if usage.is_asserted(self._claim, each)}
        rivals = [held for held in raised if last_part(held.fact.name) not in said]
        if not rivals or code.has_word(error) or not code.is_known_whole:
            return None
        if any(self._may_be(held, error) for held in raised) or self._may_come_unseen(
            error, raised
        ):
            return None
        names = list(dict.fromkeys(last_part(held.fact.name) for held in rivals))[:_MOST_NAMED]
        return Contradiction(
            f"the claim says that {error} is raised, but the code raises {', '.join(names)}",
            tuple([held.place for held in rivals[:_MOST_NAMED]]),
        )

    def _is_about_an_input(self, mention: Mention) -> bool:
        """As in "An empty url raises Gone"."""
        lead = [each for each in self._claim.names if each.end <= mention.start]
        is_an_input = lead[0].text.lower() in ("a", "an", "any") or lead[0].text.endswith("ing")
        return is_an_input and not any(each.is_code or usage.is_proper(each) for each in lead)

    def _may_be(self, raised: Held, error: str) -> bool:
        """Whether what is raised is a kind of that error, or has ancestors that are unknown."""
        name, code = last_part(raised.fact.name), self._code
        lineage = [name]
        if declared := next((s for s in code.reach if s.leaf == name and s.kind == "class"), None):
            family = [declared, *ancestors(code.view, declared)]
            own = {each.leaf for each in family}
            if error in own:
                return True
            lineage = [
                last_part(b) for each in family for b in each.bases if last_part(b) not in own
            ]
        claimed = getattr(builtins, error, None)
        for each in lineage:
            known = getattr(builtins, each, None)
            if not isinstance(known, type):
                if each == error or each not in _STANDARD_ERRORS:
                    return True
            elif isinstance(claimed, type) and issubclass(known, claimed):
                return True
        return False

    def _may_come_unseen(self, error: str, raised: list[Held]) -> bool:
        """Whether a library, a builtin or an operator could raise it."""
        code = self._code
        known = {last_part(held.fact.name) for held in raised} | _HARMLESS_CALLS
        known |= {symbol.leaf for symbol in code.reach if symbol.kind in ("function", "class")}
        known |= _CONVERSIONS if error not in _CONVERSION_ERRORS else set()
        methods = {symbol.leaf for symbol in code.reach if symbol.kind == "method"}
        for fact, *_ in code.facts:
            owner, _dot, name = fact.name.rpartition(".")
            is_seen = name in known or (name in methods and owner in ("", *RECEIVERS))
            if fact.role in (Role.CALL, Role.DECORATOR) and not is_seen:
                return True
        texts = [symbol.source.text.data[symbol.start : symbol.end] for symbol in code.reach]
        operators = (use for kind, use in _OPERATOR_ERRORS.items() if re.search(kind, error))
        return any(re.search(use, text) for use in operators for text in texts)


class _Sources(_Check):
    """A call that the claim names and the reach never makes."""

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
            tuple(calls[:_MOST_NAMED] or [Place(s.path, s.name_spans[0]) for s in code.symbols]),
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


def _is_given_to(claim: Claim, value: Mention, name: str, owners: Sequence[Symbol] = ()) -> bool:
    """Whether nothing but words such as "defaults to" lead from a name to a value."""
    if _sort_of_mention(claim, value) is None:
        return False
    links = _LINKS | usage.ROLE_VERBS[Role.DEFAULT]
    for each in reversed([m for m in claim.clause_of(value) if m.end <= value.start]):
        if each.kind == "name" and each.leaf == last_part(name):
            # "A timeout of 0 disables it" gives an example, not the value.
            return value.before not in ("of", "for", each.text.lower())
        if each.text.lower() not in links and not any(each.leaf in s.parts for s in owners):
            return False
    return False


def _sort_of_mention(claim: Claim, mention: Mention) -> str | None:
    if claim.amount(mention) is not None:
        return "number"
    if constant := claim.constant(mention):
        return sort_of(constant)
    return "string" if mention.kind == "string" else None


def _is_a_quantity(held: Held) -> bool:
    """The 2 of `2 ** attempt` is one. That of `round(price, 2)` is not."""
    data, fact = held.holder.source.text.data, held.fact
    beside = data[max(fact.start - 2, 0) : fact.end + 2]
    return bool(held.label or not held.is_commonplace or re.search(rb"[-+*/<]", beside))


def _is_a_scale(held: Held, mention: Mention) -> bool:
    """The 100 of a percentage, or the 1000 that turns seconds into milliseconds."""
    amount, scales = literals.number(held.fact.value), UNITS.get(mention.after, ())
    return any(amount in (scale, 1 / scale) for scale in scales)


def _spell(held: Held) -> str:
    return f"{held.label} = {held.spelling}" if held.label else held.spelling
