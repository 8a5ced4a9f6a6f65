"""Instruction files and other Markdown: a note for each paragraph, list item and table row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from killick.base import globs
from killick.importing.blocks import Block, Document
from killick.importing.candidates import Candidate, File
from killick.importing.prose import claim_and_rest, flowed, paragraphs
from killick.lint import Checker, Finding
from killick.lint.files import home_of, is_instruction_file

_SHELLS = frozenset(("bash", "sh", "shell", "zsh", "fish", "console", "powershell", "pwsh"))
_EXPLAINED_COMMAND = re.compile(
    r"^(?:[ \t]*# +(?P<above>.+)\n)?[ \t]*(?:\$ )?(?P<command>[^#\s][^`\n]*?)"
    r"(?:(?<![ \t])[ \t]+# +(?P<beside>.+))?$",
    re.MULTILINE,
)
_SAYS_NOTHING = re.compile(
    r"(?:\[?!?\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?[^\w\[]*)++"  # Contents, or badges.
    r"|@\S+(?: @\S+)*|.*\?|This file provides guidance to [^.]*\.?(?:ai/code[^.]*\.)?"
)
_RULE = re.compile(
    r"\b(?:always|never|must|should|prefer|avoid|do not|don't|we (?:chose|decided))\b"
    r"|(?:^|: )(?:use|keep|follow|write|add|ensure|make sure)\b",
    re.IGNORECASE,
)
# Without support for links, as on Windows, git writes a link's target into a plain file.
_LINK_AS_TEXT = re.compile(r"[\w./-]+\.md")
_NUMBERING = re.compile(r"^(?:(?:Step|Phase|Part) \d+\W+|\d+(?:[.)]|(?:\.\d+)+\.?) +)")
_SEE_BODY = "(see the listing in the body)"
_SCOPE_KEYS = ("globs", "applyto", "paths")
_EVERYWHERE = ("", "*", "**", "**/*", "[]")


def read(file: File, checker: Checker) -> Iterator[Candidate]:
    text = file.text()
    document = Document("" if _LINK_AS_TEXT.fullmatch(text) else text)
    return notes_in(document, file, *_scope(file, document), dead_references(file, checker))


def dead_references(file: File, checker: Checker) -> list[Finding]:
    findings = checker.check(file.name) if file.is_in_project else []
    return [each for each in findings if each.level == "dead"]


def notes_in(
    document: Document,
    file: File,
    scope: str,
    applies_to: tuple[str, ...] = (),
    dead: Sequence[Finding] = (),
) -> Iterator[Candidate]:
    title = next((block.text for block in document.blocks[:1] if block.level == 1), None)
    for _, group in groupby(document.blocks, key=lambda block: block.heading):
        for block, details in _statements(list(group)):
            # A title such as "AGENTS.md" adds nothing, unlike "What never to do".
            is_idle = block.heading == title and not _RULE.search(block.heading)
            context = [scope, "" if is_idle else _NUMBERING.sub("", block.heading), *block.lead_ins]
            bare_claim, rest = claim_and_rest(block.text)
            claim = ": ".join([*(each.rstrip(":. ") for each in context if each), bare_claim])
            yield Candidate(
                claim,
                file.at(block.lines.start),
                body=paragraphs(rest, *(_fenced(each) for each in details)),
                is_lasting=_RULE.search(claim) is not None,
                bare_claim=bare_claim,
                applies_to=applies_to,
                objection=_objection([block, *details], dead),
            )


def _statements(section: Sequence[Block]) -> list[tuple[Block, list[Block]]]:
    """Each with the code that is too long to be a claim, and so goes into its body."""
    found: list[tuple[Block, list[Block]]] = []
    for before, block in zip([None, *section], section, strict=False):
        if block.kind == "text" and _says_something(block):
            found.append((block, []))
        elif block.kind != "code" or not block.text.strip():
            continue
        elif commands := _commands(block):
            found += [(each, []) for each in commands]
        elif before and before.kind == "lead-in":
            found.append((replace(before, text=f"{before.text.rstrip(':')} {_SEE_BODY}"), [block]))
        elif found:
            found[-1][1].append(block)
        elif block.heading:
            found.append((replace(block, text=f"{block.heading} {_SEE_BODY}", heading=""), [block]))
    return found


def _says_something(block: Block) -> bool:
    has_substance = block.heading or block.lead_ins or len(block.text) > 10
    is_words = re.search(r"\w", block.text) and not _SAYS_NOTHING.fullmatch(block.text)
    return bool(has_substance and is_words)


def _commands(code: Block) -> list[Block]:
    """A lone line of code, or a list of commands that each have a comment."""
    if "\n" not in code.text and "`" not in code.text and not _is_commented(code):
        return [replace(code, text=f"`{code.text.strip()}`")]
    matches = list(_EXPLAINED_COMMAND.finditer(code.text)) if _is_commented(code) else []
    if not all(each["above"] or each["beside"] for each in matches):
        return []
    commands, line, counted = [], code.lines.start + 1, 0
    for match in matches:
        line += code.text.count("\n", counted, counted := match.start("command"))
        comment = flowed(": ".join(filter(None, (match["above"], match["beside"]))))
        text = f"`{match['command'].strip()}` ({comment})"
        commands.append(replace(code, text=text, lines=range(line, line + 1)))
    return commands


def _is_commented(code: Block) -> bool:
    return code.language in _SHELLS and "# " in code.text


def _fenced(code: Block) -> str:
    fence = "````" if "```" in code.text else "```"
    return f"{fence}{code.language}\n{code.text}\n{fence}"


def _scope(file: File, document: Document) -> tuple[str, tuple[str, ...]]:
    """In words, and as patterns. A rule for some files would mislead as a rule for all."""
    is_scoped = file.is_in_project and is_instruction_file(file.name)
    home = home_of(file.name) if is_scoped else ""
    home = "" if home.startswith(".") else home
    folder = re.sub(r"[][{}*?]", r"\\\g<0>", home)
    # Cursor and Windsurf keep a rule's patterns after it was switched to all files.
    settings = document.settings
    is_for_all = settings.get("alwaysapply") == "true" or settings.get("trigger") == "always_on"
    for key in () if is_for_all else _SCOPE_KEYS:
        given = settings.get(key, "")
        if (patterns := re.sub(r"[\"']|^\[|\]$|(?:^|(?<= ))- ", "", given)) not in _EVERYWHERE:
            listed = globs.listed_in(re.sub(r"(?:^| )- ", ",", given.strip("[]")))
            return f"For {patterns}", tuple(_below(folder, each) for each in listed)
    return (f"In {home}/", (f"/{folder}/",)) if home else ("", ())


def _below(folder: str, glob: str) -> str:
    """A rule file in a folder means the files below that folder."""
    if not folder or glob.startswith(f"{folder}/"):
        return glob
    return f"{folder}/{glob.removeprefix('/')}" if "/" in glob else f"{folder}/**/{glob}"


def _objection(blocks: Sequence[Block], dead: Sequence[Finding]) -> str:
    if blocks[0].text.startswith("[ ] "):
        return "it is an open item of a checklist"
    named = (each for each in dead if any(each.reference.line in b.lines for b in blocks))
    return next((each.message for each in named), "")
