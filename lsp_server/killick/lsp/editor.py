"""What the worker knows of the editor, and the core's places in the editor's terms."""

from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from killick.code.text import Text
from killick.evidence.verdicts import Place
from killick.live.board import Board
from killick.lsp.positions import Positions
from killick.lsp.projects import Projects
from killick.lsp.settings import Settings
from killick.lsp.uris import Spellings, file_in
from killick.render.markup import Markdown, Plain


@dataclass
class Editor:
    projects: Projects
    positions: Positions = field(default_factory=Positions)
    spellings: Spellings = field(default_factory=Spellings)
    settings: Settings = field(default_factory=Settings)
    markup: Plain = field(default_factory=Markdown)
    runs_links: bool = False
    """Whether a `command:` link in a hover runs that command."""

    def uri(self, board: Board, path: str) -> str:
        return self.spellings.uri(file_in(board.project.root, path))

    def location(self, board: Board, place: Place) -> types.Location:
        source = board.last_seen(place.path)
        range_ = self.positions.range(source.text if source else Text(b""), place.span)
        return types.Location(uri=self.uri(board, place.path), range=range_)

    def text_of(self, file: Path | None) -> Text:
        return (self.projects.text_of(file) if file else None) or Text(b"")

    def target(self, board: Board, arguments: dict[str, object]) -> dict[str, object]:
        """A command's arguments. Two checkouts of a project have the same ids, hence the root."""
        if len(self.projects.boards) == 1:
            return arguments
        return {**arguments, "root": self.spellings.uri(board.project.root)}
