"""The code has another value than the claim gives."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, permutations

from killick.code.languages.table import Role
from killick.code.names import grouped, last_part
from killick.code.source import Symbol
from killick.code.syntax import literals
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import UNITS, Claim
from killick.evidence.claims.english import words
from killick.evidence.claims.mentions import Mention
from killick.evidence.contradictions.check import MEASURES, MOST_NAMED, Check, Contradiction
from killick.evidence.pins.choosing import sort_of
from killick.evidence.pins.holdings import Held, distinct

_MOST_FACTORS = 12
_LINKS = words("is are has a the to of for by value set currently now still equals = : ( )")
_LEAD_INS = (
    _LINKS
    | usage.ROLE_VERBS[Role.DEFAULT]
    | words("and but in its parameter argument option constant field")
)
_SETTINGS = words("during for in on per under with")


class Values(Check):
    def against(self, mention: Mention) -> Contradiction | None:
        sort = _sort_of_mention(self._claim, mention)
        if sort is None or not self._is_stated(mention) or self._is_qualified(mention):
            return None
        rivals = self._named_rivals(mention, sort)
        if not rivals and sort == "number":
            rivals = self._likely_rivals(mention)
        if not rivals:
            return None
        shown = list(grouped(distinct(rivals), _spell).items())[:MOST_NAMED]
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
        # Any default refutes "defaults to None". A default of None refutes no other value.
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
        if not is_given_to(claim, mention, name, code.symbols):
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
            related = [h for h in related if set() < subject <= english.telling_stems([h.label])]
        elif not related and len(unheld) == len(claim.numbers):
            is_lone = len({held.fact.value for held in rivals}) == 1
            related = [held for held in rivals if is_lone and not held.hops]
        defaults = [held for held in related if held.fact.role is Role.DEFAULT]
        is_as_written = bool(defaults) and not any(map(_is_reckoned_with, defaults))
        if is_as_written and usage.has_cue(clause, Role.DEFAULT):
            # A count of something else may be off by one: 3 retries make 4 tries.
            is_named = any(stems & english.telling_stems([held.label]) for held in defaults)
            is_a_count = mention.after not in UNITS and not is_named
            is_next = any(self._is_derived(mention, [held]) for held in defaults)
            return [] if is_a_count and is_next else defaults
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
        is_a_measure = (follows_a_verb or is_had) and mention.after in MEASURES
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
        if len(set(amounts)) > _MOST_FACTORS:  # These combine to almost any number.
            return True
        amounts = [each for each in set(amounts) for _ in range(min(amounts.count(each), 2))]
        results = {each + step for each in amounts for step in (-1, 1)}
        for one, other in permutations((each for each in amounts if 0 < each < 2**64), 2):
            results |= {one + other, one - other, one * other, one / other}
            results |= {one * other * third for third in amounts}
            if other in range(65):
                results |= {one**other, one * 2**other}
        return any(self._claim.scale(mention, format(each, "f")) for each in results)


def is_given_to(claim: Claim, value: Mention, name: str, owners: Sequence[Symbol] = ()) -> bool:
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
    data, fact = held.holder.source.code.data, held.fact
    beside = data[max(fact.start - 2, 0) : fact.end + 2]
    return bool(held.label or not held.is_commonplace or re.search(rb"[-+*/<]", beside))


def _is_reckoned_with(default: Held) -> bool:
    """Whether its parameter is a term or a factor, so that what comes of it is another number."""
    data, uses = default.holder.source.code.data, default.holder.references
    return any(
        re.match(rb"\s*[-+*/]", data[use.end : use.end + 2]) or use.site.endswith(tuple("-+*/"))
        for use in uses
        if use.value == default.label
    )


def _is_a_scale(held: Held, mention: Mention) -> bool:
    """The 100 of a percentage, or the 1000 that turns seconds into milliseconds."""
    amount, scales = literals.number(held.fact.value), UNITS.get(mention.after, ())
    return any(amount in (scale, 1 / scale) for scale in scales)


def _spell(held: Held) -> str:
    return f"{held.label} = {held.spelling}" if held.label else held.spelling
