"""Hooks: the members that a class has for a library to call or read, and not for the project."""

import re
from collections.abc import Iterator

from killick.code.languages.table import Role, types
from killick.code.meaning.extents import is_class, is_function
from killick.code.names import fold, split_words
from killick.code.purposes import is_test_only
from killick.code.resolving.names import is_private, targets_of
from killick.code.source import Symbol
from killick.code.view import View

_PLAIN_BASE = re.compile(
    r"object|ABC|Generic|Protocol|NamedTuple|TypedDict|EventEmitter|Serializable|Codable|Sendable"
    r"|str|int|dict|list|\w*(?:Enum|Error|Exception)"
)
"""Bases that call none of the methods that a subclass adds."""
_PLAIN_DECORATORS = types(
    "abstractmethod asynccontextmanager cache cachedproperty classmethod contextmanager deleter "
    "deprecated final jvmoverloads jvmstatic lrucache nonnull notnull nullable obsolete overload "
    "override property setter staticmethod suppress suppresswarnings throws visiblefortesting"
)
"""Those that hand a method to no one, folded."""


def is_library_base(name: str) -> bool:
    """For a base from outside the project: whether it may call what a subclass declares."""
    return not _PLAIN_BASE.fullmatch(name.rpartition(".")[2])


def is_marked_hook(view: View, member: Symbol, has_library_base: bool) -> bool:
    """An override or the options for a library's base, or a method that a library decorates."""
    scoping = member.source.scoping
    if not is_function(member):
        return has_library_base and is_class(member) and member.leaf in scoping.options_classes
    heads = " ".join(member.source.code.slice(d.start, d.name_start) for d in member.declarations)
    if has_library_base and scoping.overriding and re.search(scoping.overriding, heads):
        return True
    decorators = _decorators(member) if "@" in heads or "[" in heads else ()
    return any(_is_a_library_s(view, member, d) for d in decorators) and _is_uncalled(view, member)


def is_unmarked_hook(view: View, member: Symbol) -> bool:
    """Where nothing marks an override, a method that the project never calls is taken for one."""
    scoping = member.source.scoping
    if scoping.overriding or not is_function(member):
        return False
    if scoping.has_implicit_interfaces and is_private(member):
        return False
    return _is_uncalled(view, member) and "property" not in " ".join(_decorators(member))


def _decorators(member: Symbol) -> Iterator[str]:
    return (each.name for each in member.facts if each.role is Role.DECORATOR)


def _is_a_library_s(view: View, member: Symbol, decorator: str) -> bool:
    parts = tuple(decorator.split("."))
    if fold(parts[-1]) in _PLAIN_DECORATORS:
        return False
    return not any(each.address for each in targets_of(view, member.path, parts, ()))


def _is_uncalled(view: View, member: Symbol) -> bool:
    """In a file that does not name its class, one word such as `run` is too often another's."""
    needle = member.leaf if len(split_words(member.leaf)) > 1 else member.parts[-2]
    paths = view.reachable_holders([needle], like=member.path)[needle]
    texts = view.skim([each for each in paths if not is_test_only(each, member.path)])
    return not any(_calls(member, path, text.data) for path, text in texts)


def _calls(member: Symbol, path: str, data: bytes) -> bool:
    """A hook may pass its call on to its base, or to what it wraps."""
    is_home = path == member.path
    lead = rb"\b" if is_home and member.source.scoping.sees_members == "always" else rb"[.>:]"
    calls = re.finditer(rb"%b%b\b" % (lead, re.escape(member.leaf.encode())), data)
    start, end = member.source.in_text(member.start, member.end)
    return any(not (is_home and start <= each.start() < end) for each in calls)
