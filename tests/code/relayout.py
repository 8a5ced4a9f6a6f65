"""Changes to the layout of a file in any language, which must leave every seal as it is."""

import random
import re
from collections.abc import Iterator

from tree_sitter import Node

from killick.code.source import Source

BLOCK_COMMENTS = {"c", "cpp", "csharp", "go", "java", "javascript", "json", "kotlin", "php"}
BLOCK_COMMENTS |= {"rust", "swift", "tsx", "typescript", "dart", "scala", "sql"}
LINE_COMMENTS = {"lua": b"-- note", "sql": b"-- note", "dockerfile": b""}
OPAQUE = ("string", "heredoc", "nowdoc", "regex", "jsx", "preproc", "scalar", "comment", "text")
OPAQUE += ("quoted_template", "sigil", "charlist", "documentation")


def relayout(source: Source, chance: random.Random) -> str:
    """Wider gaps, comments, and line breaks after commas, wherever there is a gap already."""
    language, data = source.language.name, source.text.data
    if language == "markdown":
        return str(source.text)
    comment = b"// note" if language in BLOCK_COMMENTS else b"# note"
    comment = LINE_COMMENTS.get(language, comment)
    pieces, position, previous = [], 0, None
    for leaf in _leaves(source.syntax.tree.root_node):
        gap = data[position : leaf.start_byte]
        opens_heredoc = previous and previous.type == "word" and previous.text.startswith(b"<<")
        if previous and gap.isspace() and chance.random() < 0.5 and not opens_heredoc:
            if gap.startswith(b"\n") and not any(word in previous.type for word in OPAQUE):
                gap = b"  " + comment + (b"\n" if chance.random() < 0.2 else b"") + gap
            elif gap == b" " and language in BLOCK_COMMENTS:
                gap = (
                    b"\n    " if previous.type == "," else chance.choice([b"   ", b" /* note */ "])
                )
            elif gap == b" " and language != "yaml":
                gap = b"   "
        pieces += [gap, data[leaf.start_byte : leaf.end_byte]]
        position, previous = leaf.end_byte, leaf
    return b"".join([*pieces, data[position:]]).decode()


def with_crlf(text: str) -> bytes:
    return re.sub(r"\r?\n", "\r\n", text).encode()


def _leaves(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count and not any(word in node.type for word in OPAQUE):
            pending += reversed(node.children)
        elif node.end_byte > node.start_byte:
            yield node
