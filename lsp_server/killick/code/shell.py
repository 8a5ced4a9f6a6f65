"""What a command line would run, told apart from the prose that it carries."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from killick.code.languages.bash import BASH
from killick.code.languages.picks import text_of
from killick.code.syntax.parsing import parse

_LONGEST, _MOST_RUNNER_WORDS = 2**17, 8
_WRAPPER = re.compile(r"sudo|env|time|timeout|nice|command|nohup|exec|\w+=.*|[\d.]+[smh]?")
_RUNNER = re.compile(
    r"(?:uvx|npx|(?:uv|poetry|pipx|pipenv|pdm|hatch|pixi) run|(?:bundle|p?npm|mise) exec)(?: -\S+)*"
)
"""All that stands before the program in `uv run --frozen git commit`."""
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")
_SCRIPT_OPTION = re.compile(r"-[a-z]{0,3}c|-command", re.IGNORECASE)
_GIT_OPTIONS_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree")
_PROSE_OPTIONS = {
    "git": re.compile(r"-[a-zA-Z]*m|--message|--grep"),
    "gh": re.compile(r"-[tbn]|--title|--body|--notes"),
    "glab": re.compile(r"-[tdm]|--title|--description|--message"),
}
"""After these, a program takes words that it only records."""
_PRINTERS = ("echo", "printf")
_SEARCHERS = ("rg", "grep", "egrep", "fgrep", "ag", "ack", "findstr", "select-string", "sls")
_SHOWERS = (*_SEARCHERS, "cat", "cd", "get-content", "git", "head", "ls", "nl", "sed", "tail", "wc")
_PATTERN_OPTIONS = ("-e", "--regexp", "-Pattern")
_OPTION_WITH_A_VALUE = re.compile(r"-[ABCgtTmf]|--(?:glob|type|include|exclude(?:-dir)?)|-Path")
_NO_FILE = re.compile(r"\d?>&\d|\d?> ?/dev/null")
_FETCHING = ("merge", "pull", "rebase", "cherry-pick", "am")
_STASH_AND_POP = re.compile(r"stash(?: push)?(?: -[\w-]+)*;stash pop(?: -[\w-]+)*")


class Command(NamedTuple):
    """One program's call, without its messages."""

    words: tuple[str, ...]
    """Without their quotes. The first is the program's name, without its folder."""

    @property
    def git_action(self) -> tuple[str, ...]:
        """`("stash", "pop")` for `git -C shop stash pop`. Empty for any other program."""
        rest = self.words[1:] if self.words[0] == "git" else ()
        while rest and rest[0].startswith("-"):
            rest = rest[2 if rest[0] in _GIT_OPTIONS_WITH_A_VALUE else 1 :]
        return rest

    @property
    def patterns(self) -> list[str]:
        """What a search looks for: the values of `-e`, or else its first plain argument."""
        words = self.git_action or self.words
        if words[0] not in _SEARCHERS:
            return []
        named = [word for before, word in pairwise(words) if before in _PATTERN_OPTIONS]
        plain = [
            word
            for before, word in pairwise(words)
            if not (word.startswith("-") or _OPTION_WITH_A_VALUE.fullmatch(before))
        ]
        return named or plain[:1]

    @property
    def brings_others_work(self) -> bool:
        """Git can do that without moving HEAD, as `git stash pop` does."""
        action, *rest = self.git_action or ("",)
        if action == "stash":
            return {"list", "show", "drop", "clear"}.isdisjoint(rest)
        if action == "restore":
            return {"--staged", "-S"}.isdisjoint(rest) or not {"--worktree", "-W"}.isdisjoint(rest)
        if action == "reset":
            return not {"--hard", "--merge", "--keep"}.isdisjoint(rest)
        return action in _FETCHING or (action == "checkout" and "--" in rest)


class CommandLine(NamedTuple):
    commands: tuple[Command, ...]
    text: str
    """As it was typed, with blanks for its comments and messages."""

    @property
    def only_shows_files(self) -> bool:
        return all(each.words[0] in _SHOWERS for each in self.commands)

    @property
    def brings_others_work(self) -> bool:
        """To stash, and then take that back, brings nothing."""
        actions = [each.git_action for each in self.commands if each.brings_others_work]
        return bool(actions) and not _STASH_AND_POP.fullmatch(";".join(map(" ".join, actions)))


def read_command_line(line: str) -> CommandLine:
    """PowerShell reads much like a POSIX shell. What does not parse is left in the text."""
    data = line.encode(errors="replace")
    nodes = _descendants(parse(data[:_LONGEST], BASH).tree.root_node)
    text, commands, scripts = bytearray(data), [], []
    for node in nodes:
        words = _words_of(node) if node.type == "command" else []
        prose = set(_prose(node, _run(words)) if words else [node] * (node.type == "comment"))
        for word, script in _scripts([each for each in words if each not in prose]):
            scripts.append(read_command_line(script))
            prose.update([] if _is_passed_on(node) else [word])
        for each in (*prose, *_sought_phrases(node, words)):
            text[each.start_byte : each.end_byte] = b" " * (each.end_byte - each.start_byte)
        if words:
            name, *rest = (
                _unquoted(each) for each in words if each not in prose or each == words[0]
            )
            commands.append(Command((_program(name), *rest)))
    commands += (command for each in scripts for command in each.commands)
    texts = (text.decode(errors="replace"), *(each.text for each in scripts))
    return CommandLine(tuple(commands), ";".join(texts))


def _words_of(command: Node) -> list[Node]:
    words = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    while len(words) > 1 and _WRAPPER.fullmatch(text_of(words[0])):
        del words[0]
    return words


def _run(words: list[Node]) -> list[Node]:
    """The call that a project's runner makes, or else all the words."""
    texts = list(map(text_of, words[:_MOST_RUNNER_WORDS]))
    starts = (n for n in range(len(texts)) if _RUNNER.fullmatch(" ".join(texts[:n])))
    return words[max(starts, default=0) :]


def _scripts(words: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    """The line that `bash -c` is given, also inside `docker exec db bash -c`."""
    after_shell = dropwhile(lambda word: _program(_unquoted(word)) not in _SHELLS, words)
    for option, word in pairwise(after_shell):
        if _SCRIPT_OPTION.fullmatch(text_of(option)) and " " in text_of(word):
            with suppress(ValueError):  # An unclosed quote.
                yield word, " ".join(shlex.split(text_of(word)))


def _prose(command: Node, words: Sequence[Node]) -> Iterator[Node]:
    """A command that is substituted into a message is still found, as a command of its own."""
    program = _program(_unquoted(words[0]))
    if program == "killick" or (program in _PRINTERS and not _is_passed_on(command)):
        yield from words[1:]
    if option := _PROSE_OPTIONS.get(program):
        for word, following in zip(words, [*words[1:], None], strict=True):
            if following and option.fullmatch(text_of(word)):
                yield following
            elif word.type == "concatenation" and option.fullmatch(
                text_of(word.children[0]).rstrip("=")
            ):
                yield word
        yield from _here_documents(command)


def _sought_phrases(command: Node, words: Sequence[Node]) -> list[Node]:
    is_search = words and _program(_unquoted(words[0])) in _SEARCHERS and not _is_passed_on(command)
    return [each for each in words[1:] if " " in text_of(each)] if is_search else []


def _is_passed_on(command: Node) -> bool:
    """Whether what it prints goes to a file, or to a program that may run it."""
    node = command
    while parent := node.parent:
        later = (each for each in parent.named_children if each.start_byte >= node.end_byte)
        if parent.type == "pipeline":
            is_used = any(text_of(each).partition(" ")[0] not in _SHOWERS for each in later)
        elif parent.type == "redirected_statement":
            is_used = not all(_NO_FILE.fullmatch(text_of(each)) for each in later)
        else:
            is_used = parent.type in ("command_substitution", "process_substitution", "ERROR")
        if is_used:
            return True
        node = parent
    return False


def _here_documents(command: Node) -> Iterator[Node]:
    """The grammar hangs one on the whole list that ends in its command."""
    node = command
    while (parent := node.parent) and parent.type == "list" and parent.end_byte == node.end_byte:
        node = parent
    for redirect in parent.children_by_field_name("redirect") if parent else ():
        yield from (each for each in redirect.children if each.type == "heredoc_body")


def _descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def _unquoted(word: Node) -> str:
    return re.sub(r"""["']""", "", text_of(word))


def _program(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.lower().removesuffix(".exe")
