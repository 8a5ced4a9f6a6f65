"""Obvious credentials. Memories are committed and prompts are logged, so neither may hold one."""

import re

_KINDS = {
    "a private key": r"(?s:-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END[A-Z ]+-----|\Z))",
    "an AWS key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a forge's token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|(?:github_pat_|glpat-)[\w-]{20,})",
    "a Slack token": r"\bxox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/[A-Z0-9]+/[\w/]{20,}",
    "an API key": r"\b(?:sk-(?=[\w-]{0,99}[A-Z\d])[\w-]{20,}|[sr]k_live_\w{16,}|AIza[\w-]{35})",
    "a registry token": r"\b(?:npm_|hf_)[A-Za-z0-9]{30,}|\bpypi-AgE[\w-]{30,}",
    "a signed token": r"\beyJ(?:(?!-eyJ)[\w-]){8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
    "a bearer token": r"(?<=[Bb]earer )(?=[\w.~+/-]*\d)[\w.~+/-]{24,}",
    "a password": (
        r"(?i:(?<=password )|(?<=passwd )|(?<= -p))(?=\w*\d)(?=\w*[A-Za-z])[A-Za-z\d]{12,}\b"
    ),
    "a password in a URL": (
        r"(?<=://)[^\s:/@]+:(?![$<{*%]|(?i:pass(?:word)?|secret|pwd?)@)[^\s/@]{3,}(?=@)"
    ),
}
# Each pattern here needs one of these, and compiling them all takes longer than a search does.
_HINTS = (
    "key akia asia ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- xox slack sk- _live_ aiza npm_ hf_ pypi- "
    "eyj bearer pass pwd credential -p :// secret token"
)
_SECRET_NAME = r"(?i:passw(?:or)?d|secret|token|api[_ -]?key|access[_ -]?key|private[_ -]?key)"
_ASSIGNMENT = (
    rf"{_SECRET_NAME}(?i:[_ -]?key)?[\"'`]?\s*(?:[:=]+|\bis\b)\s*[\"'`]?(?P<value>[^\s\"'`,;]+)"
)
_SETTING = (
    rf"(?:{_SECRET_NAME}|(?i:passphrase|credential|_pass\b|_pwd\b|_key\b))\w{{0,20}}[\"'`\]]{{0,2}}"
    r"(?:[ \t]*:[ \t]*\w+(?=[ \t]*=))?[ \t]*(?:[:=]+>?|,)[ \t]*"
    r"(?:[bru]?(?P<quote>[\"'`])(?P<quoted>[^\n]{1,500}?)(?P=quote)|(?P<bare>[^\s\"'`,;]{1,500}))"
)
# Prose sets secrets to variables, calls and algorithms too, so only a jumble counts.
_JUMBLE = r"(?=.*\d)(?=.*[A-Za-z])(?![A-Z\d]*_[A-Z\d_]*\.?$)[^()<>{}\[\]$]{10,}"


def find_credential(text: str) -> str | None:
    """What kind of credential a text holds, without repeating it."""
    for kind, pattern in _KINDS.items():
        if re.search(pattern, text):
            return kind
    values = (match["value"] for match in re.finditer(_ASSIGNMENT, text))
    return "a password or key" if any(map(_is_jumble, values)) else None


def scrub(text: str) -> str:
    """Removes more than `find_credential` finds, since a lost word costs a log nothing."""
    if text.isascii() and not any(map(text.lower().__contains__, _HINTS.split())):
        return text
    for pattern in _KINDS.values():
        text = re.sub(pattern, "[secret]", text)
    return re.sub(_ASSIGNMENT, lambda m: m[0][: m.start("value") - m.start()] + "[secret]", text)


def _is_jumble(value: str) -> bool:
    is_name = re.fullmatch(r"[A-Za-z]+\d{0,3}(?:[._/-](?:[A-Za-z]+\d{0,3}|\d{1,3}))+\.?", value)
    return bool(re.fullmatch(_JUMBLE, value)) and not is_name


def credentials_in(code: str) -> set[str]:
    """Those that source code or settings spell out. Unlike `scrub`, it spares `token = read()`."""
    if code.isascii() and not any(map(code.lower().__contains__, _HINTS.split())):
        return set()
    found = {match[0] for pattern in _KINDS.values() for match in re.finditer(pattern, code)}
    for match in re.finditer(_SETTING, code):
        if _is_secret(match["quoted"] or match["bare"], is_quoted=bool(match["quoted"])):
            found.add(match["quoted"] or match["bare"])
    return found


def _is_secret(value: str, is_quoted: bool) -> bool:
    """Given that it is the value of something with a secret's name."""
    is_placeholder = re.search(r"^[$<{%/]|://|\s", value) or re.fullmatch(
        r"[A-Za-z_.-]{1,24}", value
    )
    return _is_jumble(value) or (is_quoted and len(value) >= 6 and not is_placeholder)
