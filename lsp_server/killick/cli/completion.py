"""Completion scripts for shells, made from the same parsers as `--help`."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, _SubParsersAction
from collections.abc import Callable, Iterator
from shlex import quote
from typing import Literal, NamedTuple

from killick.cli.commands import COMMANDS
from killick.cli.parsers import parser_of

_PATHS: dict[str, Literal["file", "folder"]] = {
    "DIR": "folder",
    "FILE": "file",
    "PATH": "file",
    "SOURCE": "file",
}


class Argument(NamedTuple):
    flag: str
    """Empty for a positional one."""
    help: str
    takes_value: bool
    choices: str
    path: Literal["file", "folder"] | None


Grammar = dict[str, list[Argument]]


def grammar() -> Grammar:
    return {name: _arguments(parser_of(name)) for name in COMMANDS}


def _arguments(parser: ArgumentParser) -> list[Argument]:
    """Its own, then those that its actions add, as `keys create` does."""
    # argparse has no public way to list a parser's arguments.
    actions = [each for each in parser._actions if each.help != SUPPRESS]
    inner = [p for a in actions if isinstance(a, _SubParsersAction) for p in a.choices.values()]
    added = {each.flag: each for p in inner for each in _arguments(p)}
    own = [_argument(each) for each in actions]
    flags = {each.flag for each in own if each.flag}
    return [*own, *(each for flag, each in added.items() if flag not in flags)]


def _argument(action: Action) -> Argument:
    return Argument(
        flag=max(action.option_strings, key=len, default=""),
        help=action.help or "",
        takes_value=action.nargs != 0,
        choices=" ".join(action.choices or ()),
        path=_PATHS.get(str(action.metavar or action.dest).upper()),
    )


def _bash(commands: Grammar) -> Iterator[str]:
    yield "_killick() {"
    yield "  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} from=()"
    yield "  # Bash splits --flag=value in three."
    yield "  if [[ $word == = ]]; then word=''"
    yield "  elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi"
    yield '  case "${COMP_WORDS[1]} $previous $word" in'
    for name, arguments in commands.items():
        for each in arguments:
            if each.flag and each.takes_value:
                yield f"    '{name} {each.flag} '*) from=({_bash_source(each)}) ;;"
        flags = " ".join(each.flag for each in arguments if each.flag)
        yield f"    '{name} '*' -'*) from=(-W '{flags}') ;;"
        if sources := " ".join(filter(None, (_bash_source(a) for a in arguments if not a.flag))):
            yield f"    '{name} '*) from=({sources}) ;;"
    yield "  esac"
    yield f"  if ((COMP_CWORD == 1)); then from=(-W '{' '.join(commands)} --help --version'); fi"
    yield "  COMPREPLY=()"
    yield "  ((${#from[@]})) || return 0"
    yield '  while IFS= read -r word; do COMPREPLY+=("$word"); done \\'
    yield '    <<<"$(compgen "${from[@]}" -- "$word")"'
    yield "  [[ ${COMPREPLY[0]} ]] || COMPREPLY=()"
    yield "  [[ ${from[0]} == -W ]] || compopt -o filenames 2>/dev/null"
    yield "}"
    yield "complete -F _killick killick"


def _bash_source(argument: Argument) -> str:
    if argument.choices:
        return f"-W {quote(argument.choices)}"
    return {"file": "-f", "folder": "-d", None: ""}[argument.path]


def _zsh(commands: Grammar) -> Iterator[str]:
    yield "_killick() {"
    yield "  if ((CURRENT == 2)); then"
    yield "    local -a names=("
    yield from (f"      {quote(f'{name}:{COMMANDS[name].summary}')}" for name in commands)
    yield "    )"
    yield "    _describe -V command names"
    yield "    return"
    yield "  fi"
    yield "  shift words"
    yield "  ((CURRENT--))"
    yield "  case $words[1] in"
    for name, arguments in commands.items():
        yield f"    {name}) _arguments {' '.join(quote(_zsh_spec(a)) for a in arguments)} ;;"
    yield "  esac"
    yield "}"
    yield "compdef _killick killick"


def _zsh_spec(argument: Argument) -> str:
    paths = {"file": "_files", "folder": "_files -/", None: "false"}
    value = ":value:" + (f"({argument.choices})" if argument.choices else paths[argument.path])
    if not argument.flag:
        return value if argument.choices else f"*{value}"
    described = "[" + re.sub(r"[\[\]\\:]", r"\\\g<0>", argument.help) + "]"
    if argument.takes_value:
        return f"*{argument.flag}={described}{value}"
    return argument.flag + described


def _fish(commands: Grammar) -> Iterator[str]:
    yield "function __killick_is"
    yield "  set -l words (commandline -opc)"
    yield '  test "$words[2]" = "$argv[1]"'
    yield "end"
    yield "complete -c killick -f"
    for name, arguments in commands.items():
        yield f"complete -c killick -n __killick_is -a {name} -d {quote(COMMANDS[name].summary)}"
        for each in arguments:
            if options := " ".join(_fish_options(each)):
                yield f"complete -c killick -n '__killick_is {name}' {options}"


def _fish_options(argument: Argument) -> Iterator[str]:
    if argument.flag:
        yield f"-l {argument.flag.removeprefix('--')} -d {quote(argument.help)}"
        if argument.takes_value:
            yield "-r" if argument.path == "file" else "-x"
    if argument.choices:
        yield f"-a {quote(argument.choices)}"
    elif argument.path:
        yield "-F" if argument.path == "file" else "-a '(__fish_complete_directories)'"


SCRIPTS: dict[str, Callable[[Grammar], Iterator[str]]] = {
    "bash": _bash,
    "zsh": _zsh,
    "fish": _fish,
}
