from argparse import ArgumentParser, Namespace

import shtab

from killick.cli.output import Exit
from killick.cli.parsers import whole_parser

_HOW = """to load it in every shell:
  bash  in ~/.bashrc:                   eval "$(killick completion bash)"
  zsh   in ~/.zshrc, after compinit:    eval "$(killick completion zsh)"
  fish  in ~/.config/fish/config.fish:  killick completion fish | source"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _HOW
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(options: Namespace) -> Exit:
    print(shtab.complete(whole_parser(), options.shell))
    return Exit.FINE
