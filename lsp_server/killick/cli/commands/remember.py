import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import get_args

from killick.base.errors import KillickError
from killick.cli.batch import read_batch
from killick.cli.opening import project_for
from killick.cli.output import Exit, exit_for, read_input, show
from killick.cli.parsers import add_words
from killick.cli.progress import progress_bar
from killick.mcp.tools import as_items
from killick.memory.format.values import as_typed
from killick.memory.note import MoreFields
from killick.memory.record import LINK_TYPES, STATED_KINDS, SUBJECT_LINK_TYPES, Enforce, Voice
from killick.render import payloads, text

_ANCHORS = """anchors:
  symbol:PATH::Qualified.Name  the declaration exists, and holds what the claim says of it
  contains:PATH::REGEX         the RE2 pattern matches
  absent:GLOB::REGEX           no code in those files matches it
  exists:PATH                  the path exists
  file:PATH                    the content is unchanged
  memory:ID                    that memory is active and not stale"""
_ANCHOR = re.compile(r"(?:symbol|contains|absent|exists|file|memory):[^\s/]")
_NOTE_KEYS = (
    "anchors",
    "body",
    "tags",
    "ttl",
    "confidence",
    "supersedes",
    *MoreFields.__annotations__,
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _ANCHORS
    add = parser.add_argument
    add_words(parser, "claim", "CLAIM", "one fact, or - to read JSON Lines")
    add("--anchor", dest="anchors", action="append", metavar="SPEC", help="evidence; repeatable")
    add("--body", metavar="TEXT", help="details, or - to read them")
    add("--tag", dest="tags", action="append", metavar="TAG", help="repeatable")
    add("--ttl", help="expire after this long, such as 30d, or never")
    add("--confidence", type=float, help="from 0 to 1 (default: 0.8)")
    add("--supersedes", action="append", metavar="ID", help="retire this memory; repeatable")
    add("--reason", metavar="TEXT", help="why it replaces the earlier memory or value")
    _add_standing(parser.add_argument_group("standing").add_argument)
    _add_subject(parser.add_argument_group("subjects and keyed facts").add_argument)
    source = os.environ.get("ALETHEIA_SOURCE") or "cli"
    add("--source", default=source, metavar="NAME", help="the agent that saves it, if one does")
    add("--personal", action="store_true", help="keep it for you alone, in every project")
    add("--force", action="store_true", help="save it though a memory or the code says otherwise")


def _add_standing(add: Callable[..., object]) -> None:
    add("--kind", choices=STATED_KINDS, help="default: fact")
    add(
        "--voice",
        choices=get_args(Voice),
        help="default: said, or observed for an agent's --source",
    )
    add("--falsifier", metavar="TEXT", help="what would prove an inference wrong")
    add(
        "--trigger",
        dest="triggers",
        action="append",
        metavar="WORDS",
        help="offer it only when these come up; repeatable",
    )
    add("--applies-to", action="append", metavar="GLOB", help="give it on these files; repeatable")
    add(
        "--enforce",
        choices=get_args(Enforce),
        help="a hard rule stops what calls it up (default: soft)",
    )
    add("--group", metavar="NAME", help="the rules of one group share their triggers")
    to_memories, to_subjects = ", ".join(LINK_TYPES), ", ".join(SUBJECT_LINK_TYPES)
    about = f"to a memory's id: {to_memories}; to a subject: {to_subjects}"
    add("--link", dest="links", action="append", metavar="TYPE:TO", help=about)


def _add_subject(add: Callable[..., object]) -> None:
    add("--subject", metavar="NAME", help="what it is about")
    add("--subject-kind", metavar="KIND", help="such as service, feature or person")
    add("--alias", dest="aliases", action="append", metavar="NAME", help="of the subject")
    add("--key", help="of the subject, for `get --subject --key`")
    add("--value", metavar="JSON", help="of the key; CLAIM may then be left out")


def run(options: Namespace) -> Exit:
    note = {key: value for key in _NOTE_KEYS if (value := getattr(options, key)) is not None}
    claim = _claim(options)
    is_batch = claim == "-"
    if is_batch and note:
        options.usage_error(
            "with -, only --source, --personal and --force apply; put the rest in the lines"
        )
    if claim is None and options.value is None:
        options.usage_error("give a CLAIM, or --subject, --key and --value")
    project = project_for(options).as_source(options.source)
    if options.value is not None:
        note["value"] = as_typed(options.value)
        if note["value"] is None:
            raise KillickError("a key cannot have the value null; retract it instead")
    if options.body == "-":
        note["body"] = read_input()
    notes = as_items(read_batch(read_input())) if is_batch else [{"claim": claim, **note}]
    with progress_bar("saving") as progress:
        outcomes = project.remember_many(
            notes,
            source=options.source,
            force=options.force,
            personal=options.personal,
            progress=progress,
        )
    refusals = [each for each in outcomes if isinstance(each, KillickError)]
    if refusals and not is_batch:
        raise refusals[0]
    for outcome in outcomes:
        show(options, payloads.receipt(outcome), text.receipt(outcome, is_brief=is_batch))
    return exit_for(*refusals)


def _claim(options: Namespace) -> str | None:
    """Its words need no quotes. But a second value of a flag must not pass for one of them."""
    first, *others = options.claim or [None]
    is_whole = first is not None and (first == "-" or " " in first)
    if strays := [each for each in others if is_whole or _ANCHOR.match(each)]:
        options.usage_error(
            f"{strays[0]!r} is left over; put the whole claim in quotes, "
            "and each anchor or tag after a flag of its own"
        )
    return " ".join(options.claim) if options.claim else None
