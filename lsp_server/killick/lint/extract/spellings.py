"""Telling paths, names and tasks from other text, by their spelling alone."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from killick.lint.extract.references import RawReference, Setting, is_spelled_as_code

_FILE = re.compile(
    r"""(?:^|/)(?:\.[a-z][\w.-]*|[A-Z][a-z]+file|justfile|LICENSE)$
    | [\w\])]\.(?:pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|go|mod|rs|rb|erb|rake|php|java|kts?|scala
      |gradle|swift|c|h|[ch]pp|cc|cs|csproj|sln|fs|dart|exs?|lua|zig|nix|hs|sh|bash|zsh|ps1|bat|sql
      |proto|graphql|prisma|tf|json[c5l]?|ya?ml|toml|ini|cfg|conf|xml|plist|properties|lock|pkl|csv
      |md[cx]?|rst|txt|html?|s?css|less|svg|png|jpe?g|gif|pdf|tm?pl|j2|jinja2?|example|cmake|mk
      |mm|cxx|cu|jl|clj[cs]?|erl|mli|heex|elm|sol|qml|xaml|razor|cshtml|[gh]lsl|wgsl|tscn|sass|hbs
      |ejs|njk|twig|haml|hcl|bzl|bazel|psm1|jsonnet|adoc|webp|ico|xcodeproj|podspec|gemspec)$
    """,
    re.VERBOSE,
)
_PROGRAM = re.compile(
    r"\w\.(?:py|[cm]?[jt]sx?|vue|svelte|go|rs|rb|php|java|kt|scala|swift|c|h|[ch]pp|cc|cs|dart|ex)$"
)
_SEGMENT = re.compile(r"[\w.@+-]+|\(\w[\w-]*\)|\[\w+\](?:\.\w+)?")
_PLACEHOLDER = re.compile(
    r"\.\.\.|(?<![^\W_])(?:foo|bar|baz|xxx+|yyy+|nnn+|your|my)(?![^\W_])"
    r"|(?-i:(?<![A-Za-z])(?:My|Your|Foo|Xxx|my|your)[A-Z])|path/to\b",
    re.IGNORECASE,
)
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|sh|land|in)/")
_FROM_ROOT = re.compile(r"/(?:src|lib|apps?|packages|components|docs|tests?|scripts|internal)/\w")
_PLACE_IN_FILE = re.compile(r"(?::\d[\d:,-]*|#L\d[\w-]*|(?:::?|#)(?P<name>.+))$")
_NAME = re.compile(
    r"(?:@|new |await )?(?P<name>[^\W\d]\w*(?:(?:\.|::|#|->)[^\W\d]\w*)*)"
    r"(?:<[^()]*>)?(?P<call>!?\(.*\))?(?:;|\.\*)?"
)
_NAMING_STYLE = re.compile(
    r"(?:_?(?:upper|lower|screaming|pascal|camel|snake|kebab|title|constant|mixed))+_?(?:case|caps)?"
    r"|all_?caps",
    re.IGNORECASE,
)
_IMPORT_FOLLOWS = re.compile(r"""\b(?:from |import[ (]|require[ (])["']$""")
_SPACED_PATH = re.compile(r"(?!\./)\S*/[\w-]+ (?:[A-Z\d][\w-]* )*[A-Z\d][\w-]*[./]")
"""As `notes/Price List.md`, which is no command."""
_SEPARATOR = re.compile(r"::|#|->")
_TASK = re.compile(
    r"(?:^|(?<=[;&|] )|(?<=\$ ))\s*"
    r"(?:(?P<runner>make|just)(?: -C \S+)?|(?:npm|pnpm|yarn|bun) run|yarn|npm(?= test(?!\S))"
    r"|pnpm(?: (?:--filter|-F|-C) \S+(?: run)?)?|bun(?= \w+:)) +"
    r"(?!(?:run|install|add|remove|exec|dlx|update|publish)\b(?![:-]))(?P<task>[a-z][\w:-]*\w)(?!\S)"
)
_MODULE_TO_RUN = re.compile(r"\bpython3? -m (\w+(?:\.\w+)+)")
_ARGUMENT = re.compile(r"""[^\s"'`=,;|&]+""")
_OUTPUT_FOLLOWS = re.compile(
    r"(?:>|\s-o|--out[\w-]*|\b(?:mkdir(?: -p)?|touch|rm(?: -\w+)?|cp \S+))[ =]*$"
)
_SHELL_COMMENT = re.compile(r"(?:^|\s)#.*")
_IN_PROSE = re.compile(r"(?<![^\s(])@?([\w.][\w./-]*\w/?)(?=[.,:;)]*(?:\s|$))", re.ASCII)
_WORD = re.compile(r"(?<![\w./$@<{-])[A-Za-z_]\w+(?![\w/*-]|\.\w)", re.ASCII)
_PRODUCT = re.compile(r"(?:\w+/)?[A-Z][a-z\d]*\.js|\w+\.j[sl]|\.\w+|[A-Z][a-z]+file")
_HEADING_COMMENT = re.compile(r"\s*(?://|#|--|/\*|<!--) *(?:(?:[Ff]ile:|[Ii]n|[Ss]ee) +)?(\S+/\S+)")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_HYPHENATED = re.compile(r"[a-z][a-z\d]*(?:-[a-z\d]+)+")
_PRODUCT_WORD = re.compile(r"^.?[A-Z]{2}|[A-Z\d]$|^_|(?:Script|Hub|Lab|Case|_case)$")
"""As "ESLint", "macOS" and "GitHub" are. Each word that the code lacks costs a search in git."""
_WILDCARD_NAME = re.compile(r"(?:^|/)(?=[^/]*\*)[^/]*\.\w+$")


def is_file_name(text: str) -> bool:
    return _FILE.search(text) is not None


def is_program_name(text: str) -> bool:
    return _PROGRAM.search(text) is not None


def is_plain_path(text: str) -> bool:
    segments = text.removesuffix("/").split("/")
    return all(map(_SEGMENT.fullmatch, segments)) and not _PLACEHOLDER.search(text)


def in_code_span(text: str) -> Iterator[RawReference]:
    if paths := list(_path(text, "code")):
        yield from paths
    elif name := _name(text):
        yield name
    elif " " in text and not _SPACED_PATH.match(text):
        yield from in_command(text)


def in_command(line: str) -> Iterator[RawReference]:
    command = _SHELL_COMMENT.sub("", line)
    for match in _TASK.finditer(command):
        meaning = f"{match['runner'] or 'npm'} {match['task']}"
        yield RawReference("task", "command", match.start("task"), match["task"], meaning)
    for match in _MODULE_TO_RUN.finditer(command):
        if name := _name(match[1]):
            yield name._replace(setting="command").shifted(match.start(1))
    for word in _ARGUMENT.finditer(command):
        lead = command[max(0, word.start() - 30) : word.start()]
        if not (_OUTPUT_FOLLOWS.search(lead) or _IMPORT_FOLLOWS.search(lead)):
            yield from (each.shifted(word.start()) for each in _path(word[0], "command"))


def in_prose(text: str) -> Iterator[RawReference]:
    """Unmarked files and folders, but not products like "Node.js" or nouns like "Dockerfile"."""
    for match in _IN_PROSE.finditer(text):
        is_file = is_file_name(match[1]) and not _PRODUCT.fullmatch(match[1])
        if is_file or match[1].endswith("/"):
            yield from (each.shifted(match.start(1)) for each in _path(match[1], "prose"))


def in_bold(text: str) -> Iterator[RawReference]:
    """Lists of a project's parts often have them in bold in place of backticks."""
    if paths := list(in_prose(text)):
        yield from paths
    elif (name := _name(text.removesuffix(":"))) and _is_plainly_code(name):
        yield name._replace(setting="prose")


def in_drawing(text: str) -> Iterator[RawReference]:
    """A diagram cannot mark its names, so only those spelled as code are read."""
    for match in _WORD.finditer(text):
        if is_spelled_as_code(match[0]) and (name := _name(match[0])):
            yield name._replace(setting="tree").shifted(match.start())


def in_sample(line: str) -> Iterator[RawReference]:
    """Of sample code, only a comment that says which file it is from."""
    if (match := _HEADING_COMMENT.match(line)) and is_file_name(match[1]):
        yield from (each.shifted(match.start(1)) for each in _path(match[1], "command"))


def in_link(destination: str) -> Iterator[RawReference]:
    # Cursor writes its links as `mdc:PATH`.
    address = destination.removeprefix("mdc:")
    path = re.split("[#?]", address)[0]
    meaning = unquote(path)
    is_path = is_file_name(meaning) or ("/" in meaning and not meaning.startswith("/"))
    is_pattern = _PLACEHOLDER.search(meaning) or re.search(r"[{<*$~\\\x00]", meaning)
    if is_path and not is_pattern and not _SCHEME.match(address):
        yield RawReference("path", "link", len(destination) - len(address), path, meaning)


def _path(text: str, setting: Setting) -> Iterator[RawReference]:
    place = _PLACE_IN_FILE.search(text)
    path = text[: place.start()] if place else text
    if _FROM_ROOT.match(path) and (is_file_name(path) or path.endswith("/")) and setting == "code":
        yield from (each.shifted(1) for each in _path(text[1:], setting))
        return
    if path.startswith(("-", "/", "~")) or _HOST.match(path) or re.search(r"\s", path):
        return
    if path.startswith("@"):  # An import in CLAUDE.md, unless it is a package.
        if is_file_name(path) or path.startswith("@/"):
            start = 2 if path.startswith("@/") else 1
            yield from (each.shifted(start) for each in _path(text[start:], setting))
        return
    path = _fixed_start(path)
    meaning = path.replace("\\", "/")
    if not ("/" in meaning or is_file_name(meaning)) or not meaning.strip("./"):
        return
    is_suffix = meaning.startswith(".") and "/" not in meaning and is_file_name(f"a{meaning}")
    if is_suffix or (place and not is_file_name(meaning)):
        return
    yield RawReference("path", setting, 0, path, meaning)
    if place and place["name"] and "#" not in place[0] and (name := _name(place["name"])):
        yield name.shifted(place.start("name"))


def _fixed_start(path: str) -> str:
    """A path up to its first placeholder: `src/tools/` of `src/tools/<name>.py`."""
    segments = re.findall(r"[^/\\]*[/\\]|[^/\\]+", path)
    is_fixed = [is_plain_path(each.replace("\\", "/")) for each in segments]
    if "path/to/" in path or ("\\" in path and not is_file_name(path)):
        return ""
    return "".join(segments[: [*is_fixed, False].index(False)])


def _is_plainly_code(name: RawReference) -> bool:
    return name.is_call or is_spelled_as_code(name.text)


def _name(text: str) -> RawReference | None:
    if not (match := _NAME.fullmatch(text)) or _PLACEHOLDER.search(match["name"]):
        return None
    if is_spelled_as_code(text) and _NAMING_STYLE.fullmatch(text):
        return None
    meaning = _SEPARATOR.sub(".", match["name"])
    return RawReference("name", "code", match.start(1), match["name"], meaning, bool(match["call"]))


def with_words_in_code(text: str, seen: list[RawReference]) -> Iterator[RawReference]:
    """What was `seen`, then a key like `gift-wrap`, `rules/*.py`, or the names in an expression."""
    yield from seen
    if _HYPHENATED.fullmatch(text):
        yield RawReference("word", "code", 0, text, text)
    elif "/" in text and _WILDCARD_NAME.search(text) and is_plain_path(text.replace("*", "a")):
        yield RawReference("pattern", "code", 0, text, text)
    else:
        yield from _words(text, seen, "code")


def with_words_in_prose(text: str, seen: list[RawReference]) -> Iterator[RawReference]:
    """What was `seen`, then the names that stand unmarked."""
    yield from seen
    yield from (each for each in _words(text, seen, "prose") if not _PRODUCT_WORD.search(each.text))


def _words(text: str, seen: list[RawReference], setting: Setting) -> Iterator[RawReference]:
    for word in in_drawing(text):
        if not any(0 <= word.start - each.start < len(each.text) for each in seen):
            yield word._replace(kind="word", setting=setting)
