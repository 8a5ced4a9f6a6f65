"""Markdown and plain text from the same calls, so that a card is worded once."""

import re

from killick.render.text import one_line, printable

_CODE_SPAN = re.compile(r"(?<![`\\])`([^`]+)`(?!`)")
# What could open a link, an image, HTML, emphasis, maths, an icon or an automatic link.
_ACTIVE = re.compile(
    r"[\\`*\[\]~$|]|(?<=\])[(:]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=//)|(?<=www)\.|(?<=\w)@"
    r"|(?<=mailto):|(?<=xmpp):|(?<=command):",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(?=[\w/!?])")


class Plain:
    is_plain = True
    paragraph_break = "\n"
    rule = "\n\n"

    def text(self, content: str) -> str:
        return one_line(content)

    def strong(self, content: str) -> str:
        return self.text(content)

    def link(self, label: str, uri: str) -> str:
        return self.text(label)

    def block(self, lines: list[str], language: str) -> str:
        return "\n".join(f"  {printable(line)}" for line in lines)


class Markdown(Plain):
    is_plain = False
    paragraph_break = "\n\n"
    rule = "\n\n---\n\n"

    def text(self, content: str) -> str:
        """Code spans stay code, and everything else stays text. It must not open a line."""
        pieces = _CODE_SPAN.split(one_line(content))
        return "".join(
            f"`{piece}`" if index % 2 else self.prose(piece) for index, piece in enumerate(pieces)
        )

    def prose(self, content: str) -> str:
        """What lies between code spans."""
        return _TAG.sub("&lt;", _ACTIVE.sub(r"\\\g<0>", content))

    def strong(self, content: str) -> str:
        return f"**{self.text(content)}**"

    def link(self, label: str, uri: str) -> str:
        return f"[{self.text(label)}]({uri.replace('(', '%28').replace(')', '%29')})"

    def block(self, lines: list[str], language: str) -> str:
        content = "\n".join(map(printable, lines))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
        return f"{fence}{language}\n{content}\n{fence}"
