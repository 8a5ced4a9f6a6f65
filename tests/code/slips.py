"""Random edits to a file in any language. Many of them break it, as typing does."""

import random
import re

_TOKEN = re.compile(r"\w+| +|.", re.DOTALL)
_KEYS = [*"\n\t (){}[]<>,;:=.\"'`#-*?/@x1é", "    ", "\n\n", "\\\n", "# c\n", "// c\n", "/* c */"]


def slipped(text: str, chance: random.Random) -> str:
    return (_in_lines if chance.random() < 0.45 else _in_tokens)(text, chance)


def _in_lines(text: str, chance: random.Random) -> str:
    lines = text.splitlines(keepends=True) or [""]
    start, other = chance.randrange(len(lines)), chance.randrange(len(lines))
    some = lines[start : (end := start + chance.randint(1, 3))]
    lines[start:end] = chance.choice(
        [
            [],
            [*lines[other : other + chance.randint(1, 4)], *some],
            [f"    {each}" for each in some],
            [each.removeprefix("  ").removeprefix("  ") for each in some],
            [" " * chance.choice([0, 2, 4, 8]) + chance.choice(["# c\n", "// c\n", "\n"]), *some],
        ]
    )
    return "".join(lines)


def _in_tokens(text: str, chance: random.Random) -> str:
    tokens = _TOKEN.findall(text) or [""]
    old = tokens[index := chance.randrange(len(tokens))]
    other, key = chance.choice(tokens), chance.choice(_KEYS)
    tokens[index] = chance.choice(["", other, other + old, key + old, f"{old}x"])
    return "".join(tokens)
