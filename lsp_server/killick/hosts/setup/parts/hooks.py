"""The entries that have a host run `killick hook` at each event."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from killick.hosts.setup.formats.jsonc import JsonDocument, Keys

COMMAND = "killick hook"
_PROGRAM = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|(\S+))""")
# No flag, wrapper or pipe, whose meaning a replacement would lose.
_PLAIN_ALETHEIA = re.compile(r"""(?:"[^"]*[/\\]|[^\s"=]*[/\\]|")?aletheia(?:\.exe)?"? hook""")


class _Handler(NamedTuple):
    event: str
    keys: Keys
    program: str
    command: str
    """The whole command line."""

    def runs(self, tool: str) -> bool:
        return bool(re.search(rf"""\b{tool}(?:\.exe)?["']?\s+hook\b""", self.command))


@dataclass(frozen=True)
class Hooks:
    path: str
    events: dict[str, dict[str, Any]]
    """The entry to add to each event's list."""
    header: dict[str, Any] = field(default_factory=dict)
    """Members that the host demands beside `hooks`."""
    replaces_aletheia: bool = False
    title = "the hooks"

    def is_in(self, text: str) -> bool:
        return bool(self.programs(text))

    def missing_events(self, text: str) -> list[str]:
        served = {each.event for each in _handlers(JsonDocument(text)) if each.runs("killick")}
        return [event for event in self.events if event not in served]

    def add(self, text: str) -> str:
        document = JsonDocument(text)
        for key, value in self.header.items():
            if key not in document.members():
                document.put((key,), value)
        for event in self.missing_events(text):
            document.append(("hooks", event), self.events[event])
        _drop(document, self._replaces)
        return document.text

    def remove(self, text: str) -> str:
        document = JsonDocument(text)
        if not _drop(document, lambda each: each.command == COMMAND):
            return text
        return "" if document.holds_only(self.header) else document.text

    def programs(self, text: str) -> list[str]:
        return [each.program for each in _handlers(JsonDocument(text)) if each.runs("killick")]

    def remarks(self, text: str) -> list[str]:
        document, remarks = JsonDocument(text), []
        if document.members().get("disableAllHooks") is True:
            remarks.append("disableAllHooks keeps every hook from running; remove it")
        rivals = [each for each in _handlers(document) if each.runs("aletheia")]
        if any(map(self._replaces, rivals)):
            remarks.append("`killick hook` replaces `aletheia hook`, and uses the same store")
        if not all(map(self._replaces, rivals)):
            remarks.append(
                "`aletheia hook` runs too, so agents may get memories twice; "
                "remove it if killick takes its place"
            )
        return remarks

    def _replaces(self, handler: _Handler) -> bool:
        return self.replaces_aletheia and bool(_PLAIN_ALETHEIA.fullmatch(handler.command))


def _handlers(document: JsonDocument) -> Iterator[_Handler]:
    """Some hosts list an event's handlers directly, and some in groups with a matcher."""
    for event, entries in document.members("hooks").items():
        # A key such as "//" may hold a remark.
        if isinstance(entries, str) and not event.isalpha():
            continue
        for index, entry in enumerate(document.items("hooks", event)):
            keys = ("hooks", event, index)
            yield from _handler(event, keys, entry)
            if isinstance(entry, dict):
                for position, member in enumerate(document.items(*keys, "hooks")):
                    yield from _handler(event, (*keys, "hooks", position), member)


def _handler(event: str, keys: Keys, entry: object) -> Iterator[_Handler]:
    if not isinstance(entry, dict) or not isinstance(command := entry.get("command"), str):
        return
    if isinstance(arguments := entry.get("args"), list):
        yield _Handler(event, keys, command, " ".join(map(str, [command, *arguments])))
    elif first := _PROGRAM.match(command):
        yield _Handler(event, keys, first[1] or first[2] or first[3], command.strip())


def _drop(document: JsonDocument, is_unwanted: Callable[[_Handler], bool]) -> bool:
    """Remove handlers, and the groups and lists that they leave empty."""
    unwanted = [each.keys for each in _handlers(document) if is_unwanted(each)]
    # From the end, so that the indexes of the others hold.
    for keys in reversed(unwanted):
        is_alone_in_group = len(keys) > 3 and len(document.items(*keys[:-1])) == 1
        document.remove(keys[:3] if is_alone_in_group else keys)
        document.prune(keys[:2])
    return bool(unwanted)
