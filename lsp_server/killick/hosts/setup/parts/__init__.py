"""The things that setup puts into files: the MCP server, the hooks and the usage notes."""

from typing import Protocol


class Part(Protocol):
    """Each method takes the text of the file at `path`, which is empty if there is no file."""

    @property
    def path(self) -> str: ...

    @property
    def title(self) -> str: ...

    def is_in(self, text: str) -> bool: ...

    def add(self, text: str) -> str: ...

    def remove(self, text: str) -> str:
        """Take out what `add` writes. What the user wrote differently stays."""

    def programs(self, text: str) -> list[str]:
        """What the host would start in order to run killick."""

    def remarks(self, text: str) -> list[str]:
        """What the user should know about `add` and the rest of the file."""
