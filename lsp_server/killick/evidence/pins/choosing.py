"""Choosing pins: what a claim mentions and its declaration's reach holds, each with its role."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from killick.code.languages.table import Role
from killick.code.names import grouped, last_part
from killick.code.resolving.resolve import RECEIVERS
from killick.code.syntax import literals
from killick.code.syntax.facts import Fact
from killick.evidence.claims import english, usage
from killick.evidence.claims.claim import Claim
from killick.evidence.claims.mentions import Mention
from killick.evidence.pins.denials import absent_words
from killick.evidence.pins.holdings import Held, Holdings, distinct, tally
from killick.evidence.pins.roles import ABSENT, ACTION, VERSION
from killick.memory.record import Pin

# Of the roles that one name plays, a claim most likely means the first.
_STRONG_ROLES = (Role.RAISE, Role.BASE, Role.DECORATOR, Role.PARAMETER, Role.CALL)
_WEAK_ROLES = (Role.KEY, Role.NAME)
_ROLES_OF_THE_SIGNATURE = (Role.PARAMETER, Role.DEFAULT, Role.DECORATOR, Role.BASE, Role.VALUE)
_BEFORE_A_NOUN = english.DETERMINERS | english.PREPOSITIONS
_MOST_SITES = 3
MOST_PEERS = 8
_LONGEST_VALUE = 200


def choose_pins(claim: Claim, holdings: Holdings) -> tuple[Pin, ...]:
    return _Pinning(claim, holdings).pins()


def count_names(facts: Iterable[Held], role: Role) -> int:
    return len({h.fact.name for h in facts if h.fact.role is role and not h.fact.value})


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


def is_occurrence(pin: Pin, held: Held) -> bool:
    """Whether a fact is what the pin stands for, wherever it is."""
    fact = held.fact
    if pin.role == VERSION:
        return has_version(fact, pin.value)
    if pin.value:
        return bool(fact.value) and _same_value(pin.value, fact.value)
    if pin.role in _WEAK_ROLES:
        return holds_text(fact, pin.name)
    # A function may now be passed on, and an error built first and raised later.
    other_role = {Role.CALL.value: Role.NAME, Role.RAISE.value: Role.CALL}.get(pin.role)
    return fact.role in (pin.role, other_role) and last_part(fact.name) == pin.name


def occurrences_beyond(pin: Pin, holdings: Holdings) -> list[Held]:
    needle = "" if pin.value else last_part(pin.name)
    found = (held for held in holdings.beyond(needle) if is_occurrence(pin, held))
    # Far away, a word that is merely spelled like a call is something else.
    return distinct(h for h in found if pin.role != Role.CALL or h.fact.role is Role.CALL)


def peers_of(pin: Pin, facts: Iterable[Held]) -> list[Held]:
    """The other values of its sort, or the other names in its role."""
    if pin.value:
        alike = (h for h in facts if sort_of(h.fact.value) == sort_of(pin.value))
    else:
        alike = (h for h in facts if h.fact.role == pin.role and not h.fact.value)
    return [held for held in alike if not is_occurrence(pin, held)]


def text_of(held: Held) -> str:
    """What tells one peer from another."""
    return held.fact.value or last_part(held.fact.name)


def sort_of(value: str) -> str | None:
    """Only a value of the same sort can stand in for another. An expression has none."""
    if constant := literals.CONSTANTS.get(value.lower()):
        return "null" if constant == "null" else "truth"
    if literals.number(value) is not None:
        return "number"
    return None if literals.unquote(value) is None else "string"


def _same_value(old: str, new: str) -> bool:
    return (
        literals.meaning(old) == literals.meaning(new)
        or _as_octal(old) == literals.number(new)
        or _as_octal(new) == literals.number(old)
    )


def _as_octal(value: str) -> int | str:
    """`0644` may be a file mode, which `0o644` spells too."""
    return int(value, 8) if value.startswith("0") and set(value) <= set("01234567") else value


class _Pinning:
    def __init__(self, claim: Claim, holdings: Holdings) -> None:
        self._claim, self._holdings = claim, holdings
        # The mention that names the declaration says nothing about what is in it.
        self._subject = claim.naming(holdings.symbol.parts)[:1]
        self._used = list(self._subject)
        self._values = _values_among(holdings.near())

    def pins(self) -> tuple[Pin, ...]:
        # Each step uses up the mentions that it explains, so the most exact goes first.
        steps = (
            self._bound_values,
            self._loose_values,
            self._versions,
            self._names,
            self._names_in_prose,
            self._actions,
            self._absences,
        )
        return tuple(dict.fromkeys(pin for step in steps for pin in step()))

    def _bound_values(self) -> list[Pin]:
        """Values that the claim gives together with what they are the value of."""
        bindings: dict[tuple[Role, str, str], list[Held]] = {}
        explained = []
        for held in self._values:
            fact = held.fact
            values = self._unused(self._claim.giving(fact.value))
            if fact.role is Role.LITERAL or not values:
                continue
            names = [
                name
                for name in self._unused(self._naming(fact.name))
                if (fact.role is Role.DEFAULT or name.is_code) and values != [name]
            ]
            if names or fact.role is Role.VALUE:
                bindings.setdefault((fact.role, fact.name, fact.value), []).append(held)
                # In "timeout is 30, and it pauses 30 seconds", the second 30 is another value.
                clauses = [self._claim.clause_of(name) for name in names]
                beside = [value for value in values if self._claim.clause_of(value) in clauses]
                explained += [*names, *(beside or values)]
        self._used += explained
        return [self._pin(*binding, places) for binding, places in bindings.items()]

    def _loose_values(self) -> Iterator[Pin]:
        """Each value that the claim gives, in the place that its words point to."""
        candidates: dict[Mention, list[Held]] = {}
        texts = [m.text for m in self._unused(self._claim.mentions) if self._is_a_value(m)]
        if not texts:
            return
        # A number has too many spellings to search for.
        far = self._holdings.beyond(*([] if self._unused(self._claim.numbers) else texts))
        reach = [*self._values, *_values_among(far)]
        for value, group in grouped(reach, lambda held: held.fact.value).items():
            if sort_of(value) in ("number", "string", "truth"):
                for mention in filter(self._is_a_value, self._unused(self._claim.giving(value))):
                    fitting = (held for held in group if self._may_mean(mention, held))
                    candidates.setdefault(mention, []).extend(fitting)
        for mention, group in candidates.items():
            if group and self._unused([mention]):
                places = self._likeliest(mention, self._holdings.in_focus(group) or group)
                self._used.append(mention)
                yield self._pin(Role.LITERAL, "", places[0].fact.value, places)

    def _versions(self) -> Iterator[Pin]:
        for mention in self._unused(self._claim.mentions):
            fitting = [h for h in self._values if has_version(h.fact, mention.text)]
            if fitting and not usage.is_contrasted(self._claim, mention):
                self._used.append(mention)
                yield self._pin(VERSION, "", mention.text, fitting)

    def _names(self) -> Iterator[Pin]:
        for mention in self._unused(self._claim.mentions):
            if mention.kind not in ("name", "string") or usage.is_contrasted(self._claim, mention):
                continue
            name = mention.leaf if mention.kind == "name" else mention.text
            if not name.strip() or name in RECEIVERS or name.lower() in literals.CONSTANTS:
                continue
            if pin := self._name_pin(mention, name):
                self._used += [mention] if mention.is_code else []
                yield pin

    def _name_pin(self, mention: Mention, name: str) -> Pin | None:
        matches = self._named.get(name, [])
        if role := self._role_meant(mention, {held.fact.role for held in matches}):
            return self._pin(role, name, "", [held for held in matches if held.fact.role is role])
        if matches or not mention.is_code or len(name) <= 2:
            return None
        text = ".".join(mention.parts) if mention.kind == "name" else name
        if places := [held for held in self._holdings.own if holds_text(held.fact, text)]:
            return self._pin(Role.NAME, text, "", places)
        if places := self._in_dependencies(mention):
            return self._pin(places[0].fact.role, name, "", places)
        return None

    def _in_dependencies(self, mention: Mention) -> list[Held]:
        """Where a helper raises or calls what the claim names, or an ancestor extends it."""
        if not usage.is_asserted(self._claim, mention):
            return []
        clause, holdings = self._claim.clause_of(mention), self._holdings
        found = [h for h in holdings.beyond(mention.leaf) if last_part(h.fact.name) == mention.leaf]
        raises = [held for held in found if held.fact.role is Role.RAISE]
        bases = [held for held in holdings.inherited() if last_part(held.fact.name) == mention.leaf]
        calls = [
            held
            for held in found
            if held.fact.role is Role.CALL
            and (
                (len(mention.parts) > 1 and held.fact.name == ".".join(mention.parts))
                or (usage.has_cue(clause, Role.CALL) and not held.is_commonplace)
            )
        ]
        return raises or bases or calls

    def _names_in_prose(self) -> Iterator[Pin]:
        for name, matches in self._named.items():
            calls = [held for held in matches if held.fact.role is Role.CALL]
            mentions = self._unused(self._claim.spelling_out(name)) if calls else ()
            if any(usage.is_asserted(self._claim, mention) for mention in mentions):
                yield self._pin(Role.CALL, name, "", calls)

    def _actions(self) -> Iterator[Pin]:
        """Pins `warnings.warn` for "it only warns". Only methods count, not `sum` or `round`."""
        calls = (held.fact.name for held in self._holdings.own if held.fact.role is Role.CALL)
        methods = {last_part(name) for name in calls if "." in name} - english.ALL_PURPOSE_WORDS
        for mention in self._unused(self._claim.names):
            is_noun = mention.is_code or mention.before in _BEFORE_A_NOUN
            verbs = {mention.text.removesuffix(end) for end in ("s", "es")} - {mention.text}
            if not is_noun and usage.is_asserted(self._claim, mention):
                meant = verbs & methods - {self._holdings.symbol.leaf}
                yield from (Pin(ACTION, each) for each in sorted(meant))

    def _absences(self) -> Iterator[Pin]:
        if words := absent_words(self._claim, self._holdings):
            yield Pin(ABSENT, " ".join(words))

    @cached_property
    def _named(self) -> dict[str, list[Held]]:
        names = (held for held in self._holdings.own if not held.fact.value)
        return grouped(names, lambda held: last_part(held.fact.name))

    def _role_meant(self, mention: Mention, roles: set[Role]) -> Role | None:
        candidates = [role for role in (*_STRONG_ROLES, *_WEAK_ROLES) if role in roles]
        if mention.leaf in self._holdings.symbol.parts:
            candidates = [role for role in candidates if role not in _WEAK_ROLES]
        labelled = [role for role in candidates if usage.is_labelled(mention, role)]
        if not (mention.is_code or usage.is_proper(mention)):
            strong = [role for role in candidates if role not in _WEAK_ROLES]
            # A declaration calls so many things that an ordinary word may match one by chance.
            is_word = mention.text.lower() in english.FUNCTION_WORDS
            by_chance = (Role.CALL, Role.PARAMETER) if is_word else (Role.CALL,)
            rare: list[Role] = [role for role in strong if role not in by_chance]
            candidates = labelled or (strong if usage.stands_as_a_name(mention) else rare)
        cued = [role for role in candidates if usage.has_cue(self._claim.names, role)]
        return next(iter(labelled or cued or candidates), None)

    def _may_mean(self, mention: Mention, held: Held) -> bool:
        """The further away or the more common a value is, the more the claim must say of it."""
        is_related = held.affinity(self._stems(self._claim.clause_of(mention))) > 0
        if sort_of(held.fact.value) == "truth":
            return held.hops == 0 and (is_related or self._is_cued(mention, held))
        if held.hops == 0:
            return True
        is_exact = mention.is_code or self._claim.amount(mention) is not None
        is_telling = is_related or (is_exact and not held.is_commonplace)
        return is_telling and usage.is_asserted(self._claim, mention)

    def _likeliest(self, mention: Mention, group: list[Held]) -> list[Held]:
        """Of the places that hold a value, those that the claim may mean. Several are a tie."""
        clause, whole = self._stems(self._claim.clause_of(mention)), self._stems(self._claim.names)

        def rank(held: Held) -> tuple[int, ...]:
            is_cued = held.hops == 0 and self._is_cued(mention, held)
            # A shared word counts for less in a helper than in the declaration itself.
            score = held.affinity(clause) + 2 * is_cued - (held.hops > 0)
            return score, -held.hops, held.affinity(whole)

        highest = max(map(rank, group))
        best = [held for held in group if rank(held) == highest]
        # Of the 5 and the 300 in `5 * 60`, the whole is what "5 minutes" means.
        value = max(best, key=lambda held: held.fact.end - held.fact.start).fact.value
        return [held for held in best if _same_value(value, held.fact.value)]

    def _is_cued(self, mention: Mention, held: Held) -> bool:
        """Whether the clause points to its place, as "by default" and "returns" do."""
        clause = self._claim.clause_of(mention)
        if held.fact.role is Role.DEFAULT:
            return usage.has_cue(clause, Role.DEFAULT)
        is_returned = held.fact.site.rpartition(" ")[2] == "return"
        return is_returned and "return" in map(english.stem, usage.plain_words(clause))

    def _stems(self, mentions: Iterable[Mention]) -> set[str]:
        said = english.telling_stems(m.text for m in mentions if m not in self._subject)
        return said - english.telling_stems(self._holdings.symbol.parts[-1:])

    def _pin(self, role: str, name: str, value: str, places: list[Held]) -> Pin:
        """`places` are those that the claim may mean, the likeliest first."""
        holdings, holder = self._holdings, places[0].holder
        pin = Pin(str(role), name, value, lead=places[0].lead)
        if holder is not holdings.symbol:
            pin = replace(pin, via=holder.address, via_shape=holder.shape)
        near = holdings.near(pin.via)
        if role in (Role.VALUE, Role.DEFAULT):
            peers = []  # There is one such place, so whatever comes to stand there succeeds it.
        else:
            # If the claim means a constant, each use of that constant is one of its places.
            origins = {held.origin for held in places}
            uses = (h for h in near if h.origin in origins and bool(h.fact.value) == bool(value))
            sites = tuple(dict.fromkeys(held.site for held in (*places, *(uses if value else ()))))
            is_one_place = len(origins) == 1 or not value
            if is_one_place or len(sites) <= _MOST_SITES:
                pin = replace(pin, sites=_some_of(sites))
            peers = _nearest_peers(pin, near, places[0])
            # A library's constant in a like place must not pass for its new spelling later.
            peers += holdings.foreign(pin.via, lambda h: h.stands_at(pin.sites)) if value else ()
        if value:
            count = len(distinct(held for held in near if is_occurrence(pin, held)))
        else:
            count = count_names(near, Role(role))
        meant = {holdings.symbol.address, *(held.holder.address for held in places)}
        far = [] if role in _ROLES_OF_THE_SIGNATURE else occurrences_beyond(pin, holdings)
        bystanders = [held for held in far if held.holder.address not in meant]
        return replace(
            pin,
            count=count,
            peers=tally(map(text_of, peers)),
            bystanders=tally(held.holder.leaf for held in bystanders),
        )

    def _naming(self, name: str) -> list[Mention]:
        if not name:
            return []
        named = [mention for mention in self._claim.names if mention.leaf == last_part(name)]
        return named or self._claim.giving(literals.quote(name))

    def _is_a_value(self, mention: Mention) -> bool:
        if usage.is_contrasted(self._claim, mention):
            return False
        if self._claim.amount(mention) is not None:
            return True
        if self._claim.constant(mention):
            return usage.is_asserted(self._claim, mention)
        if mention.kind != "name":
            return mention.is_code
        if mention.leaf in self._holdings.symbol.parts[:-1]:
            return False
        # A class may be named in a string too, but the claim means the class.
        if any(h.fact.role in _STRONG_ROLES for h in self._named.get(mention.leaf, ())):
            return False
        follows_a_noun = mention.before.isalpha() and not (
            mention.before in english.FUNCTION_WORDS or mention.before.endswith("s")
        )
        return (
            mention.is_code
            or usage.is_proper(mention)
            or (usage.stands_as_a_name(mention) and not follows_a_noun)
        )

    def _unused(self, mentions: Iterable[Mention]) -> list[Mention]:
        return [each for each in mentions if not any(map(each.overlaps, self._used))]


def _values_among(facts: Iterable[Held]) -> list[Held]:
    return [held for held in facts if 0 < len(held.fact.value) <= _LONGEST_VALUE]


def _some_of(sites: tuple[str, ...]) -> tuple[str, ...]:
    """The first few and the last, which for a constant is its own declaration."""
    return sites if len(sites) <= _MOST_SITES else (*sites[: _MOST_SITES - 1], sites[-1])


def _nearest_peers(pin: Pin, near: list[Held], place: Held) -> list[Held]:
    """Every occurrence of the few peers that could slide into its place if it were deleted."""

    def distance(held: Held) -> tuple[bool, bool, int]:
        is_apart = held.holder is not place.holder
        return not held.stands_at(pin.sites), is_apart, abs(held.fact.start - place.fact.start)

    peers = distinct(sorted(peers_of(pin, near), key=distance))
    nearest = list(dict.fromkeys(map(text_of, peers)))[:MOST_PEERS]
    return [held for held in peers if text_of(held) in nearest]
