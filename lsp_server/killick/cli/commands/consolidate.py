from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from killick.base.errors import KillickError
from killick.cli.batch import read_batch
from killick.cli.opening import project_for
from killick.cli.output import Exit, read_input, show
from killick.render import reports

_NOTES = """\
kinds of item:
  doubt, violation  the code has changed, or breaks a rule
  inbox             a captured statement, or an agent's proposal
  open-question     an inference that nobody has confirmed
  tension           two memories that contradict each other
  near-duplicate    two that say much the same
  low-confidence    one that was often corrected
  no-trigger        a hard rule that never fires
  cold              one that was not used for 90 days
  gap               a topic that found nothing twice

A batch applies whole or not at all. Each line has an `action`, and its keys:
  remember, supersede, merge        those of `remember`, with `id` to supersede,
                                    `ids` to merge
  retract                           id, reason, evidence
  narrow, link, ttl                 id, with triggers, link or ttl
  reseal, restore, accept, dismiss  id"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _NOTES
    parser.add_argument("revisions", nargs="?", choices=["-"], help="read revisions as JSON Lines")
    parser.add_argument("--source", default="cli", metavar="NAME", help="the agent that wrote them")


def run(options: Namespace) -> Exit:
    project = project_for(options).as_source(options.source)
    if not options.revisions:
        chores = project.worklist()
        show(options, {"worklist": [asdict(each) for each in chores]}, reports.worklist(chores))
        return Exit.FINE
    revisions = read_batch(read_input())
    if unreadable := [each for each in revisions if isinstance(each, KillickError)]:
        raise unreadable[0]
    changed = project.consolidate(revisions, source=options.source)
    show(options, {"changed": [each.id for each in changed]}, reports.revised(changed))
    return Exit.FINE
