from argparse import ArgumentParser, Namespace

from killick.cli.completion import SCRIPTS, grammar
from killick.cli.output import Exit

_HOW = """to load it in every shell:
  bash  in ~/.bashrc:                   eval "$(killick completion bash)"
  zsh   in ~/.zshrc, after compinit:    eval "$(killick completion zsh)"
  fish  in ~/.config/fish/config.fish:  killick completion fish | source"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _HOW
    parser.add_argument("shell", choices=SCRIPTS)


def run(options: Namespace) -> Exit:
    print("\n".join(SCRIPTS[options.shell](grammar())))
    return Exit.FINE
