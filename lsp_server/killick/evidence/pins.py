"""Choosing pins: what a claim mentions and its declaration holds, each with its role."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from killick.code import literals
from killick.code.facts import Fact
from killick.code.languages.table import Role
from killick.code.names import grouped, last_part, split_words
from killick.code.resolve import RECEIVERS
from killick.evidence import english, usage
from killick.evidence.claims import Claim
from killick.evidence.denials import denied_words
from killick.evidence.holdings import Held, Holdings
from killick.evidence.mentions import Mention
from killick.evidence.pin_roles import ABSENT, ACTION, USES, VERSION
from killick.evidence.sketch import short_hash
from killick.frozen import replace
from killick.memory.record import Pin

# Of the roles that one name plays, a claim most likely means the first.
_STRONG_ROLES = (Role.RAISE, Role.BASE, Role.DECORATOR, Role.PARAMETER, Role.CALL)
_WEAK_ROLES = (Role.KEY, Role.NAME)
_MOST_SITES = _MOST_CONSTANTS = 3
_LONGEST_VALUE = 200


def choose_pins(claim: Claim, holdings: Holdings) -> tuple[Pin, ...]:
    return _Pinning(claim, holdings).pins()


def site_of(fact: Fact) -> str:
    return short_hash(fact.site)


def count_names(holdings: Holdings, role: Role) -> int:
    return len({h.fact.name for h in holdings.own if h.fact.role is role and not h.fact.value})


def holds_text(fact: Fact, text: str) -> bool:
    """Whether a fact is this name, or a string with this text in it."""
    string = literals.unquote(fact.value)
    if string is not None and text in string:
        return bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", string))
    return bool(fact.name) and last_part(fact.name) == last_part(text)


def version_in(fact: Fact) -> str | None:
    match = re.match(r"[\w-]*?[\s^~<>=v@:]*(\d+(?:\.\d+)+)\S*$", literals.unquote(fact.value) or "")
    return match[1] if match else None


def has_version(fact: Fact, version: str) -> bool:
    return version[:1].isdigit() and f"{version_in(fact) or ''}.".startswith(f"{version}.")


class _Pinning:
    def __init__(self, claim: Claim, holdings: Holdings) -> None:
        self._claim, self._holdings = claim, holdings
        # The mention that names the declaration says nothing about what is in it.
        self._spent: list[Mention] = claim.naming(holdings.symbol.parts)[:1]
        values = (held for held in (*holdings.own, *holdings.constants) if held.fact.value)
        self._values = [held for held in values if len(held.fact.value) <= _LONGEST_VALUE]

    def pins(self) -> tuple[Pin, ...]:
        # Each step spends the mentions that it explains, so the most exact goes first.
        steps = (
            self._bound_values,
            self._loose_values,
            self._versions,
            self._names,
            self._spelled_out,
            self._sources,
            self._absences,
        )
        return tuple(dict.fromkeys(pin for step in steps for pin in step()))

    def _bound_values(self) -> list[Pin]:
        """Values that the claim gives together with what they are the value of."""
        pins, explained = [], []
        for held in self._values:
            fact = held.fact
            if fact.role is Role.LITERAL or not (
                values := self._fresh(self._claim.giving(fact.value))
            ):
                continue
            names = [
                name
                for name in self._fresh(self._naming(fact.name))
                if (fact.role is Role.DEFAULT or name.is_code) and values != [name]
            ]
            if names or fact.role is Role.VALUE:
                pins.append(self._pin(fact.role, fact.name, fact.value, [held]))
                explained += [*names, *values]
        self._spent += explained
        return pins

    def _loose_values(self) -> Iterator[Pin]:
        groups = defaultdict(list)
        for held in self._values:
            value = held.fact.value
            if literals.is_literal(value) and value.lower() not in literals.CONSTANTS:
                groups[literals.meaning(value)].append(held)
        for group in groups.values():
            value = group[0].fact.value
            mentions = [m for m in self._fresh(self._claim.giving(value)) if self._is_a_value(m)]
            if mentions:
                self._spent += mentions
                yield self._pin(Role.LITERAL, "", value, self._likeliest(group), len(group))

    def _versions(self) -> Iterator[Pin]:
        for mention in self._fresh(self._claim.mentions):
            fitting = [h for h in self._values if has_version(h.fact, mention.text)]
            if fitting and not usage.is_denied(mention):
                self._spent.append(mention)
                pin = self._pin(Role.LITERAL, "", mention.text, fitting)
                yield replace(pin, role=VERSION)

    def _spelled_out(self) -> Iterator[Pin]:
        """ "Legacy specifiers" is about the call of `LegacySpecifier`."""
        said = " ".join(each.text.lower().removesuffix("s") for each in self._claim.mentions)
        for held in self._holdings.own:
            name = last_part(held.fact.name)
            if name[:1].isupper() and held.fact.role in (Role.CALL, Role.RAISE):
                words = [word.removesuffix("s") for word in split_words(name)]
                if len(words) > 1 and f" {' '.join(words)} " in f" {said} ":
                    yield Pin(Role.NAME.value, name)

    def _absences(self) -> Iterator[Pin]:
        if words := denied_words(self._claim, self._holdings.symbol):
            yield Pin(ABSENT, " ".join(words))

    def _sources(self) -> Iterator[Pin]:
        if self._fresh(each for each in self._claim.numbers if not usage.is_denied(each)):
            numeric = (h.holder for h in self._holdings.constants if literals.number(h.fact.value))
            for constant in list(dict.fromkeys(numeric))[:_MOST_CONSTANTS]:
                yield Pin(USES, via=constant.address, via_shape=constant.shape)

    def _names(self) -> Iterator[Pin]:
        for mention in self._fresh(self._claim.mentions):
            if mention.kind not in ("name", "string") or usage.is_denied(mention):
                continue
            name = mention.leaf if mention.kind == "name" else mention.text
            if not name.strip() or name in RECEIVERS or name.lower() in literals.CONSTANTS:
                continue
            name = self._as_spelled_in_code(mention) or name
            matches = self._named.get(name, [])
            role = self._role_meant(mention, {held.fact.role for held in matches})
            if role is Role.PARAMETER and (default := self._default_meant(name)):
                yield self._pin(Role.DEFAULT, name, default.fact.value, [default])
            elif role is not None:
                places = [held for held in matches if held.fact.role is role]
                yield self._pin(role, name, "", places, count_names(self._holdings, role))
            elif action := self._action_meant(mention):
                yield Pin(ACTION, action)
            elif mention.is_code and not matches and len(name) > 2:
                text = ".".join(mention.parts) if mention.kind == "name" else name
                if any(holds_text(held.fact, text) for held in self._holdings.own):
                    yield Pin(Role.NAME, text)

    @cached_property
    def _named(self) -> dict[str, list[Held]]:
        names = (held for held in self._holdings.own if not held.fact.value)
        return grouped(names, lambda held: last_part(held.fact.name))

    @cached_property
    def _methods_called(self) -> set[str]:
        calls = (h.fact.name for h in self._holdings.own if h.fact.role is Role.CALL)
        return {last_part(name) for name in calls if "." in name}

    def _as_spelled_in_code(self, mention: Mention) -> str | None:
        """Prose writes MD5 and SHA-1 where code calls `md5` and `sha1`."""
        version = re.match(r"(?:-\d+)?", self._claim.text[mention.end :])
        name = (mention.text + (version[0][1:] if version else "")).lower()
        is_algorithm = mention.text.isupper() and name[-1:].isdigit()
        return name if is_algorithm and name in self._holdings.symbol.words else None

    def _role_meant(self, mention: Mention, roles: set[Role]) -> Role | None:
        candidates = [role for role in (*_STRONG_ROLES, *_WEAK_ROLES) if role in roles]
        if mention.leaf in self._holdings.symbol.parts:
            candidates = [role for role in candidates if role not in _WEAK_ROLES]
        labelled = [role for role in candidates if usage.is_labelled(mention, role)]
        if not (mention.is_code or usage.is_proper(mention)):
            strong = [role for role in candidates if role not in _WEAK_ROLES]
            # "It is a property": a declaration has too few of these for a chance match.
            rare: list[Role] = [role for role in strong if role not in (Role.PARAMETER, Role.CALL)]
            candidates = labelled or (strong if usage.stands_as_a_name(mention) else rare)
        cued = [
            r for r in candidates if not self._claim.words.isdisjoint(usage.ROLE_VERBS.get(r, ()))
        ]
        return next(iter(labelled or cued or candidates), None)

    def _action_meant(self, mention: Mention) -> str | None:
        """ "It only warns" is about `warnings.warn`. A bare `sum` or `round` is a mere means."""
        if mention.is_code or mention.before in english.DETERMINERS | english.PREPOSITIONS:
            return None
        stems = {mention.text.removesuffix("s"), mention.text.removesuffix("es")} - {mention.text}
        telling = stems - english.ALL_PURPOSE_WORDS - {self._holdings.symbol.leaf}
        return min((each for each in telling if each in self._methods_called), default=None)

    def _default_meant(self, name: str) -> Held | None:
        """ "`verify` is on by default" is about the default, though it spells no value."""
        pattern = rf"{re.escape(name)}\W+(?:\w+\W+){{0,2}}(?:by default|defaults|defaulting)\b"
        defaults = (h for h in self._values if h.fact.role is Role.DEFAULT and h.fact.name == name)
        literal = (held for held in defaults if literals.is_literal(held.fact.value))
        return next(literal, None) if re.search(pattern, self._claim.text) else None

    def _likeliest(self, group: list[Held]) -> list[Held]:
        """Of the places that hold one value, those whose surroundings the claim talks about."""
        said = {word for mention in self._claim.names for word in split_words(mention.text)}
        scores = [
            len(said.intersection(split_words(f"{h.fact.site} {h.holder.leaf}"))) for h in group
        ]
        highest = max(scores, default=0)
        best = [held for held, score in zip(group, scores, strict=True) if score == highest]
        return best if len(best) <= _MOST_SITES else []

    def _pin(self, role: Role, name: str, value: str, places: list[Held], count: int = 1) -> Pin:
        is_tied = role in (Role.VALUE, Role.DEFAULT) or (role is Role.KEY and value)
        sites = () if is_tied else tuple(dict.fromkeys(site_of(held.fact) for held in places))
        via = next(
            (held.holder for held in places if held.holder is not self._holdings.symbol), None
        )
        address, shape = (via.address, via.shape) if via else ("", "")
        return Pin(role.value, name, value, sites[:_MOST_SITES], count, address, shape)

    def _naming(self, name: str) -> list[Mention]:
        if not name:
            return []
        named = [mention for mention in self._claim.names if mention.leaf == last_part(name)]
        return named or self._claim.giving(literals.quote(name))

    def _is_a_value(self, mention: Mention) -> bool:
        if usage.is_denied(mention):
            return False
        if self._claim.amount(mention) is not None:
            return True
        if mention.kind != "name":
            return mention.is_code
        if mention.leaf in self._holdings.symbol.parts[:-1]:
            return False
        # A class may be named in a string too, but the claim means the class.
        if any(
            h.fact.name == mention.leaf and h.fact.role in _STRONG_ROLES for h in self._holdings.own
        ):
            return False
        follows_a_noun = mention.before.isalpha() and not (
            mention.before in english.FUNCTION_WORDS or mention.before.endswith("s")
        )
        return (
            mention.is_code
            or usage.is_proper(mention)
            or (usage.stands_as_a_name(mention) and not follows_a_noun)
        )

    def _fresh(self, mentions: Iterable[Mention]) -> list[Mention]:
        return [each for each in mentions if not any(map(each.overlaps, self._spent))]
