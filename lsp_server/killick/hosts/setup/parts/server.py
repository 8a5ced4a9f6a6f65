"""The entry that has a host start `killick serve`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from killick.hosts.setup.formats import toml
from killick.hosts.setup.formats.jsonc import JsonDocument

_NAME = "killick"


@dataclass(frozen=True)
class _Server(ABC):
    path: str
    key: str
    """Where the host keeps its servers."""
    entry: dict[str, Any]
    title = "the MCP server"

    def is_in(self, text: str) -> bool:
        return _NAME in self._servers(text)

    def add(self, text: str) -> str:
        return text if self.is_in(text) else self._put(text)

    def remove(self, text: str) -> str:
        return self._cut(text) if self._servers(text).get(_NAME) == self.entry else text

    def programs(self, text: str) -> list[str]:
        entry = self._servers(text).get(_NAME)
        command = entry.get("command") if isinstance(entry, dict) else None
        return [command] if isinstance(command, str) else []

    def remarks(self, text: str) -> list[str]:
        if "aletheia" not in self._servers(text):
            return []
        return ["Aletheia's server offers the same tools; remove it if killick takes its place"]

    @abstractmethod
    def _servers(self, text: str) -> dict[str, Any]: ...

    @abstractmethod
    def _put(self, text: str) -> str: ...

    @abstractmethod
    def _cut(self, text: str) -> str: ...


class JsonServer(_Server):
    def _servers(self, text: str) -> dict[str, Any]:
        return JsonDocument(text).members(self.key)

    def _put(self, text: str) -> str:
        document = JsonDocument(text)
        document.put((self.key, _NAME), self.entry)
        return document.text

    def _cut(self, text: str) -> str:
        document = JsonDocument(text)
        document.remove((self.key, _NAME))
        document.prune((self.key,))
        return "" if document.holds_only({}) else document.text


class TomlServer(_Server):
    def _servers(self, text: str) -> dict[str, Any]:
        return toml.members(text, self.key)

    def _put(self, text: str) -> str:
        return toml.put(text, self.key, _NAME, self.entry)

    def _cut(self, text: str) -> str:
        return toml.remove(text, self.key, _NAME)
