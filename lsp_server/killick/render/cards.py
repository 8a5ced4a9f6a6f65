"""The one wording of a card, for terminals, agents, editors and pull requests."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from killick.base.tokens import tokens
from killick.code.names import split_address
from killick.evidence.cards.card import Section, names_of
from killick.evidence.verdicts import Verdict
from killick.render import text
from killick.render.markup import Plain

CHECK = (
    "Check each claim against what changed. If its card is not enough, open the code; "
    "never reseal what you have not checked. For a [violated] rule, mend the code."
)
BY_TOOL = (
    "Still true: verify(id=[IDS], reseal=true), once for all. No longer true: "
    "remember(supersedes=[ID], claim=WHAT IS TRUE NOW), which keeps the anchors. "
    "Of no more use: retract(id=ID)."
)
BY_COMMAND = (
    "Still true: killick verify ID... --reseal. No longer true: "
    "killick remember --supersedes ID 'what is true now'. Of no more use: killick retract ID."
)
_MOST_IDS, _MOST_BREACHES = 30, 10
_LABELS = {"edited": "changed", "present": "changed", "new": "newly used"}


class _Quoting(Plain):
    def block(self, lines: list[str], language: str) -> str:
        """The bar keeps code from passing for lines of killick's own."""
        return "\n".join(f"| {text.printable(line)}".rstrip() for line in lines)


def card(verdict: Verdict) -> str:
    """As plain text: the memory's line, with its evidence below."""
    lines = (f"  {text.one_line(each)}" for each in text.breaches(verdict, _MOST_BREACHES))
    advice = [f"  {text.MEND}"] * verdict.violated
    return "\n".join([text.entry(verdict, with_body=True), *lines, *_indented(verdict), *advice])


def deck(verdicts: Sequence[Verdict], room: int) -> str:
    """As many cards as fit into `room` tokens, and the ids of the others."""
    shown = list[str]()
    for each in takewhile(lambda verdict: verdict.card, verdicts):
        if shown and tokens("\n\n".join([*shown, card(each)])) > room:
            break
        shown.append(card(each))
    if rest := [each.id for each in verdicts[len(shown) :]]:
        ids = text.first_few(rest, _MOST_IDS)
        shown.append(f"These need a look too, and `get` has their cards: {ids}")
    return "\n\n".join(shown)


def details(verdict: Verdict, ways_out: str) -> str:
    """What `get` shows: all about a memory, and its card if it has one."""
    advice = [f"  {ways_out}"] if verdict.card and verdict.memory.is_active else []
    advice = [f"  {text.MEND}"] if verdict.violated else advice
    return "\n".join([text.details(verdict), *_indented(verdict), *advice])


def _indented(verdict: Verdict) -> Iterator[str]:
    return (f"  {line}" for part in evidence(verdict, _Quoting()) for line in part.split("\n"))


def evidence(verdict: Verdict, markup: Plain) -> Iterator[str]:
    """The paragraphs that go below the claim."""
    if (found := verdict.card) is None:
        return
    if verdict.changes and not found.has_own_change:
        way = f" through {' → '.join(found.way)}" if found.way else ""
        yield markup.text(f"Its own code is unchanged; code that it uses{way} is not.")
    for section in (
        each for each in found.sections if each.shown or not each.left_out or each.shared
    ):
        yield markup.text(_heading(section))
        if section.shown:
            yield markup.block(list(_lines(section)), "diff")
    if left_out := [each for each in found.sections if each.left_out]:
        in_part = (f"more of {each.name}" for each in left_out if each.shown)
        names = ", ".join([*in_part, *names_of([each for each in left_out if not each.shown])])
        yield markup.text(f"Changes not shown: {names}. `get {verdict.id} --full` has them.")


def _heading(section: Section) -> str:
    label = _LABELS.get(section.fate, section.fate) + " itself" * (
        section.is_own and section.fate in ("edited", "present") and bool(section.symbol)
    )
    where = f"{section.path}:{section.line}" if section.line else section.path
    notes = [f"{label}: {section.symbol} ({where})" if section.symbol else f"{label}: {where}"]
    if section.successor:
        path, name = split_address(section.successor.removesuffix("{}"))
        is_same = section.rows and not section.changed_rows
        notes.append(
            f"its likely successor is {name} ({path})" + ", which reads the same" * bool(is_same)
        )
    if section.reads_the_same:
        notes.append("its lines are as they were, but not what they name or hold")
    elif section.fate == "present":
        notes.append("as it is now, since its earlier text is not to be had")
    if section.shared:
        notes.append(f"{'the rest is ' * bool(section.shown)}as shown for {section.shared_with}")
    return "; ".join(notes)


def _lines(section: Section) -> Iterator[str]:
    """Lines that were passed over are marked."""
    for is_shown, run in groupby(range(len(section.rows)), section.shown.__contains__):
        rows = [section.rows[index] for index in run]
        if is_shown:
            yield from map(str, rows)
        else:
            changed = sum(each.is_change for each in rows)
            yield f"@@ {text.counted(changed, 'changed line')} left out" if changed else "@@"
