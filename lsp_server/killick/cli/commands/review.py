from argparse import ArgumentParser, Namespace

from killick.cli.keyboard import open_keyboard
from killick.cli.opening import project_for
from killick.cli.output import Exit, show
from killick.cli.progress import progress_bar
from killick.cli.review import KEYS, Review
from killick.live.project import LiveProject
from killick.render import payloads

_HELP = """keys, each offered only where it applies:
  r  reseal: the claim is still true
  s  supersede it, starting from the suggested claim
  x  retract it
  b  bring back the older claim that fits the code again
  f  reseal it despite a lost pin
  a  accept what is in the inbox, or d to dismiss it
  c  confirm an open question
  1  keep the first of two memories, or 2 for the second
  n  skip it
  q  quit

Keys may be piped in. The line after an s is the new claim; an empty one takes the suggestion.

With --json it asks nothing, and prints the cards. `killick consolidate -` takes the decisions."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _HELP


def run(options: Namespace) -> Exit:
    project = project_for(options)
    if options.json:
        with progress_bar("checking") as progress:
            cards = project.cards(progress=progress)
        show(options, {"memories": [payloads.card(each) for each in cards]}, "")
    else:
        keyboard, parts = open_keyboard(KEYS), {"": project, **project.below()}
        for folder, part in parts.items():
            if part.store.is_dir() and not Review(LiveProject(part.root), keyboard, folder).walk():
                break
    return Exit.FINE
