"""A claude.ai export: what the user said of themselves and their ways, and nothing of the rest."""

import re
from collections.abc import Iterator
from typing import Any

from killick.base.errors import KillickError
from killick.importing.candidates import Candidate, Entry, Fault, File, date_of
from killick.importing.prose import flowed, sentences

_LONGEST_TYPED_PARAGRAPH, _LONGEST_STATEMENT = 1000, 300
_OPENING = re.compile(r"```|<(\w+)>")
_CLOSING_TAG = re.compile(r"</(\w+)>")
_QUOTED = re.compile(r'"(?=[^"]*?[.!?]\s)[^"]*+"|“(?=[^“”]*?[.!?]\s)[^“”]*+”')
_NOT_TYPED = re.compile(r"^(?: {4}|\t| *>).*", re.MULTILINE)
_BULLET = re.compile(r"^ *(?:[-*•]|\d+[.)]) +", re.MULTILINE)
# What follows these is somebody else's text, or the user's in another role.
_HANDS_OVER = re.compile(
    r"\b(?:translate|rewrite|proofread|summari[sz]e|pretend|role-?play|imagine|act as)\b"
    r"|\b(?:wrote|writes|said|says|sent|this|these|following|below|here|draft|email|letter)\b"
    r"[^:\n]{0,60}:\s",
    re.IGNORECASE,
)
_OPENER = r"(?:(?:also|btw|by the way|fyi|note|for context|actually|no|well|and|but|so)\b[,:]? )*"
_PREFERENCE = re.compile(
    rf"{_OPENER}(?:(?:I|we) (?:really |generally |usually |strongly |much )?"
    r"(?:prefer|like|love|hate|dislike|always|never|avoid|decided|chose"
    r"|do(?:n't| not) (?:like|use))"
    r"|(?:please )?(?:always|never(?! mind)|remember(?: that|:))|from now on)(?!\w)",
    re.IGNORECASE,
)
_CIRCUMSTANCE = re.compile(
    rf"{_OPENER}(?:(?:I|we) (?:mostly |mainly |usually |only )?"
    r"(?:use|work|live|maintain|deploy|develop|write|speak|teach|run(?! into)|switched to)"
    r"|I(?:'m| am) (?:an?(?! (?:bit|little))|based in|allergic|using)"
    r"|(?:my|our) (?!(?:question|problem|issue|error|guess|point|code|bad)\b)"
    r"(?:[\w-]+ ){1,3}(?:is|are|uses?|runs?)(?! (?:\w+ing|not|broken)\b))\b",
    re.IGNORECASE,
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:this|these|those|here|above|below|today|right now|your)\b|\b(?:it|that)\W*$|[?:]$",
    re.IGNORECASE,
)


def read(file: File) -> Iterator[Entry]:
    found: list[Candidate] = []
    for number, conversation in enumerate(_conversations(file), start=1):
        messages = conversation.get("chat_messages") if isinstance(conversation, dict) else None
        if not isinstance(messages, list):
            yield Fault(f"{file.name}#{number}", "this conversation has no `chat_messages`")
            continue
        origin = f"{file.name}#{conversation.get('uuid') or number}"
        for message in messages:
            try:
                found += _said(message, origin, conversation.get("created_at"))
            except KillickError as error:
                yield Fault(origin, str(error))
    # People change their minds, and of two statements that disagree the first is kept.
    yield from sorted(found, key=lambda each: -each.created.timestamp() if each.created else 0)


def _conversations(file: File) -> list[Any]:
    export = file.json()
    conversations = export if isinstance(export, list) else [export]
    has_form = (isinstance(each, dict) and "chat_messages" in each for each in conversations)
    if conversations and not any(has_form):
        raise KillickError("this is not an export from claude.ai: it has no `chat_messages`")
    return conversations


def _said(message: object, origin: str, started: object) -> Iterator[Candidate]:
    if not isinstance(message, dict) or message.get("sender") not in ("human", "assistant"):
        raise KillickError('a message\'s `sender` is neither "human" nor "assistant"')
    if message["sender"] == "assistant":
        return
    created = date_of("created_at", message.get("created_at") or started)
    for sentence in _own_sentences(_text(message)):
        plain = sentence.replace("\u2019", "'")
        is_preference = _PREFERENCE.match(plain) is not None
        is_whole = len(plain.split()) > 2 and len(plain) <= _LONGEST_STATEMENT
        is_standing = is_whole and not _OF_THE_MOMENT.search(plain)
        if is_standing and (is_preference or _CIRCUMSTANCE.match(plain)):
            yield Candidate(
                sentence,
                origin,
                created=created,
                kind="preference" if is_preference else "fact",
                is_lasting=is_preference,
                is_personal=True,
            )


def _text(message: dict[str, Any]) -> str:
    if isinstance(text := message.get("text"), str) and text.strip():
        return text
    parts = content if isinstance(content := message.get("content"), list) else []
    texts = (p.get("text") for p in parts if isinstance(p, dict) and p.get("type") == "text")
    return "\n\n".join(each for each in texts if isinstance(each, str))


def _own_sentences(text: str) -> Iterator[str]:
    text = _QUOTED.sub('""', _NOT_TYPED.sub("", "\n".join(_unfenced(text))))
    for line in _BULLET.sub("", text).splitlines(keepends=True):
        for sentence in sentences(line) if len(line) <= _LONGEST_TYPED_PARAGRAPH else ():
            if _HANDS_OVER.search(sentence):
                return
            yield flowed(sentence)


def _unfenced(text: str) -> Iterator[str]:
    """The parts outside code fences and pairs of tags."""
    last_closed = {tag[1]: tag.start() for tag in _CLOSING_TAG.finditer(text)}
    position = 0
    for opening in _OPENING.finditer(text):
        is_fence = not opening[1] or last_closed.get(opening[1], 0) > opening.start()
        if is_fence and opening.start() >= position:
            yield text[position : opening.start()]
            closing = f"</{opening[1]}>" if opening[1] else "```"
            end = text.find(closing, opening.end())
            position = end + len(closing) if end >= 0 else len(text)
    yield text[position:]
