"""Reading what a user says to an agent: a correction, a standing instruction, or plain feedback."""

import re
from typing import Literal

from killick.evidence.claims.english import stem, words
from killick.memory.record import Kind, Memory
from killick.recall.terms import terms
from killick.recall.vocabulary import CHATTER, is_routine

_OBJECTION = words(
    "applicable applied applies apply ask asked asking bring context irrelevant mention offer "
    "offered place question related relevant task topic unrelated working"
)
_PRAISE = re.compile(
    r"(?:perfect|exactly|correct|spot on|that(?:'s| is) (?:right|correct|it)|that worked)\b"
)
_COMPLAINT = re.compile(
    r"(?:wrong|incorrect|that(?:'s| is) (?:wrong|incorrect|not (?:right|true)))\b"
)
_FILLERS = words("ah great no nope oh ok sorry thank thanks yes you")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_SIGNS: dict[Kind, re.Pattern[str]] = {
    "rule": re.compile(
        r"(?:please )?(?:always|never|from now on|going forward|in future|remember (?:that|to))\b"
        r"(?! mind)|(?:do not|don't) ever\b"
    ),
    "preference": re.compile(r"(?:i|we) (?:prefer|always|never)\b"),
    "correction": re.compile(r"(?:no|nope|actually|wrong|that(?:'s| is) (?:wrong|not \w+))[,:;]"),
}
_DECISION = re.compile(
    r"\bdecision:|\b(?:decided|chose|opted)\b"
    r"|\b(?:instead of|rather than|in favou?r of)\b.*\b(?:because|since)\b",
    re.IGNORECASE,
)
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 4, 300


def says_something_new(note: str, memory: Memory, query: str) -> bool:
    """Whether a correction disputes a claim, rather than its being offered here."""
    said = [each for each in terms(note) if each not in CHATTER]
    known = {stem(each) for each in terms(f"{memory.claim} {query}")}
    new = [w for w in said if stem(w) not in known and (w.isdigit() or not is_routine(w))]
    objections = _OBJECTION.intersection(said) or re.search(r"\bnot here\b|\bto do with\b", note)
    # An objection may name what the user is doing instead, but then it gives no value.
    return any(map(str.isdigit, new)) or not objections


def feedback(prompt: str) -> Literal["held", "corrected"] | None:
    """A short "perfect" or "that's wrong"."""
    said = prompt.strip().lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    said = " ".join(word for word in re.findall(r"[\w'?]+", said) if word not in _FILLERS)
    return (
        "held" if _PRAISE.fullmatch(said) else "corrected" if _COMPLAINT.fullmatch(said) else None
    )


def statements(prompt: str) -> list[tuple[Kind, str]]:
    """The sentences of a prompt that are meant to outlast it. Pasted text is not the user's."""
    own = re.sub(r"(?s)```.*?(?:```|\Z)|<(\w[\w-]*)>.*?</\1>|(?m:^\s*>[^\n]*)", "", prompt[:20_000])
    return [
        (kind, sentence)
        for sentence in _sentences(own)
        for kind, sign in _SIGNS.items()
        if sign.match(sentence.lower()) and not sentence.endswith("?")
    ]


def decisions(commit_message: str) -> list[str]:
    paragraphs = (" ".join(each.split()) for each in commit_message.split("\n\n"))
    return [each for text in paragraphs for each in _sentences(text) if _DECISION.search(each)]


def _sentences(text: str) -> list[str]:
    found = map(str.strip, _SENTENCE_END.split(text))
    return [
        s for s in found if len(s.split()) >= _SHORTEST_STATEMENT and len(s) <= _LONGEST_STATEMENT
    ]
