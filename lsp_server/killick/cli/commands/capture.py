from argparse import ArgumentParser, Namespace

from killick.cli.output import Exit, show
from killick.project import Project

_NOTES = """\
It goes by English cues, in your prompts and in the last 50 commit messages.
Nothing is a memory until you accept it in `killick review`. A short "that's
wrong" becomes the last recall's outcome."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    parser.add_argument("switch", nargs="?", choices=["on", "off"], help="default: say which it is")


def run(options: Namespace) -> Exit:
    is_on = Project(options.dir).capture(options.switch == "on" if options.switch else None)
    show(options, {"capture": is_on}, f"capture is {'on' if is_on else 'off'} for you, here")
    return Exit.FINE
