"""How much of a model's context a text takes."""


def tokens(content: str) -> int:
    """An estimate: four characters to the token in English, and one in Chinese."""
    others = len(content) - len(content.encode("ascii", errors="ignore"))
    return -(-(len(content) + 3 * others) // 4)
