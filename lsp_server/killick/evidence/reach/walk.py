"""Finding a declaration's reach, nearest first, up to a bound."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import count

from killick.code.languages.scoping import EVERY_MEMBER
from killick.code.meaning.extents import WITH_FIELDS, is_class, is_variable, narrowed
from killick.code.names import path_of, split_address
from killick.code.purposes import is_test_code
from killick.code.resolving.classes import Receiver, members_meant
from killick.code.resolving.guesses import members_named
from killick.code.resolving.names import is_private, symbol_at
from killick.code.resolving.uses import Lookup, reading_at, results_of, uses_of
from killick.code.source import Symbol
from killick.code.view import View
from killick.evidence import privacy
from killick.evidence.claims.claim import Claim
from killick.evidence.reach.fingerprints import (
    DECLARATION,
    IMPORT,
    code_digest,
    fingerprint,
    mentioned,
)
from killick.memory.record import Dependency, Reach

MOST_DEPENDENCIES = 60
"""Declarations, besides the anchored one and its own members."""


class Walk:
    """What is certainly used is one hop away, and an override or a guess two."""

    def __init__(
        self,
        view: View,
        symbol: Symbol,
        guesses: bool = True,
        patterns: Sequence[str] = (),
        keeps_to_tests: bool = False,
    ) -> None:
        """With `patterns`, it starts from the statements that they narrow a function to."""
        self._view, self.symbol, self._guesses = view, symbol, guesses
        self._patterns, self._keeps_to_tests = patterns, keeps_to_tests
        self.hops: dict[str, int] = {}
        """By address, nearest first."""
        self.lookups: dict[Lookup, None] = {}
        self.imports: dict[str, None] = {}
        self.is_cut = False
        self._waiting: list[tuple[int, int, str]] = []
        self._turns = count()
        self._start()
        taken = 0
        while self._waiting and not self.is_cut:
            hops, _, address = heapq.heappop(self._waiting)
            if address not in self.hops and (not self.hops or self._is_wanted(address)):
                self.is_cut = (taken := taken + (hops > 0)) > MOST_DEPENDENCIES
                if not self.is_cut:
                    self._take(address, hops)

    def _start(self) -> None:
        view, symbol = self._view, self.symbol
        if is_class(symbol):
            self._queue([symbol.address + WITH_FIELDS], 0)
            self._queue_members(symbol.address, 0)
        elif self._patterns:
            self._queue([narrowed(symbol.address, self._patterns)], 0)
        else:
            self._queue([symbol.address], 0)
            # A caller may use any member of an object that it returns, so those count too.
            own_class = symbol.owner.address if symbol.owner else None
            for value in (v for v in results_of(view, symbol.address) if v.address != own_class):
                if value.receiver is Receiver.EXACT or (
                    is_class(symbol_at(view, value.address)) and not value.receiver
                ):
                    self._queue_members(value.address, 2)
        if symbol.owner and is_class(symbol.owner) and symbol.owner.kind != "module":
            self._queue([symbol.owner.address], 1)

    def _queue_members(self, address: str, hops: int) -> None:
        self.lookups[lookup := Lookup(address, Receiver.EXACT, EVERY_MEMBER)] = None
        for member in members_meant(self._view, *lookup):
            symbol = symbol_at(self._view, member)
            is_own = symbol is not None and symbol.parts[:-1] == self.symbol.parts
            if symbol and is_class(symbol):
                self._queue([member + WITH_FIELDS], hops + 1)
                if is_own:
                    self._queue_members(member, hops + 1)
            # The anchored class's own fields are part of its code already.
            elif not (is_own and hops == 0 and is_variable(symbol)):
                self._queue([member], hops + (not is_own))

    def _take(self, address: str, hops: int) -> None:
        self.hops[address] = hops
        uses = uses_of(self._view, address)
        self._queue(uses.certain, hops + 1)
        self._queue(uses.possible, hops + 2)
        for name in uses.unknown if self._guesses else ():
            self._queue(members_named(self._view, address, name), hops + 2)
        self.lookups.update(dict.fromkeys(uses.lookups))
        self.imports.update(dict.fromkeys(uses.imports))

    def _queue(self, addresses: Iterable[str], hops: int) -> None:
        for address in addresses:
            if address not in self.hops:
                heapq.heappush(self._waiting, (hops, next(self._turns), address))

    def _is_wanted(self, address: str) -> bool:
        """Whether to take it: not if git ignores it, or it is there already with its fields."""
        if address + WITH_FIELDS in self.hops or privacy.is_private(self._view, path_of(address)):
            return False
        if self._keeps_to_tests and not is_test_code(address):
            return False
        return reading_at(self._view, address) is not None


def reach_of(view: View, walk: Walk, claim: Claim) -> Reach:
    readings = {each: reading for each in walk.hops if (reading := reading_at(view, each))}
    labels = {label for reading in readings.values() for label in reading.labels}
    dependencies: list[Dependency] = []
    for address, reading in readings.items():
        is_subject = not dependencies
        passed = {*labels, *(_parameters_by_name(walk.symbol) if is_subject else ())}
        sealed = _dependency(view, DECLARATION, address)
        hashes = mentioned(reading, claim, passed, is_subject)
        dependencies.append(sealed._replace(mentioned=hashes))
    others = [
        *(_dependency(view, each.receiver.value, each.address, each.name) for each in walk.lookups),
        *(_dependency(view, IMPORT, each) for each in walk.imports),
    ]
    public = (each for each in others if not privacy.is_private(view, path_of(each.address)))
    return Reach((*dependencies, *(each for each in public if each.digest)), walk.is_cut)


def _dependency(view: View, sort: str, address: str, member: str = "") -> Dependency:
    path, name = split_address(address)
    source = view.source(path) if not member else None
    code = code_digest(source, sort, name) if source else ""
    return Dependency(sort, address, fingerprint(view, sort, address, member), code, member)


def _parameters_by_name(symbol: Symbol) -> frozenset[str]:
    """Those that a caller anywhere may pass by name."""
    has_keywords = symbol.source.scoping.has_keyword_arguments
    return symbol.parameters if has_keywords and not is_private(symbol) else frozenset()
