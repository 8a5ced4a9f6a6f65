"""A walk through the memories that need a look, with the same offers as the editor makes."""

from collections.abc import Iterator

from killick.base.errors import KillickError
from killick.base.progress import tracked
from killick.cli import worklist
from killick.cli.keyboard import Keyboard
from killick.cli.output import say
from killick.cli.progress import progress_bar
from killick.evidence.cards.making import Seen, in_order_of_settling, with_card
from killick.evidence.verdicts import Verdict
from killick.live import receipts
from killick.live.board import Board
from killick.live.offers import Offer, offers_for
from killick.live.project import LiveProject
from killick.project import Project
from killick.render import cards, reports, text
from killick.results.nesting import seen_from_above
from killick.results.upkeep import Stats

KEYS = {
    "r": "reseal",
    "s": "supersede",
    "x": "retract",
    "b": "restore",
    "f": "reseal anyway",
    **worklist.KEYS,
    "n": "skip",
    "q": "quit",
}
_KEY_OF = {action: key for key, action in KEYS.items()}
_MENDS = ("reseal", "supersede", "retract", "restore")
_ALWAYS = ("n", "q")
_SOURCE = "cli"


class Review:
    def __init__(self, project: LiveProject, keyboard: Keyboard, folder: str) -> None:
        """`folder` is where the store lies, if that is below the user."""
        self._project, self._keyboard, self._folder = project, keyboard, folder
        self._board, self._seen = Board(project), Seen()

    def walk(self) -> bool:
        """False if the user has left."""
        if self._folder:
            say(text.one_line(f"══ {self._folder}"))
        agenda, project = self._agenda(), Project(self._project.root)
        if not (agenda or worklist.chores_of(project)):
            say("nothing to review")
        turns = enumerate(agenda, start=1)
        goes_on = all(self._settle(each, f"── {number} of {len(agenda)}") for number, each in turns)
        goes_on = goes_on and worklist.walk_worklist(project, self._keyboard, KEYS)
        self._board.store_changed()
        say(reports.totals(Stats.of(self._board.verdicts(), self._board.memory_set.problems)))
        return goes_on

    def _agenda(self) -> list[str]:
        memories = sorted(self._project.memory_set().active(), key=lambda each: each.age_order)
        with progress_bar("checking") as progress:
            verdicts = [self._board.verdict(each.id) for each in tracked(memories, progress)]
        due = [each for each in verdicts if each and each.needs_a_look]
        return [each.id for each in in_order_of_settling(due)]

    def _settle(self, memory_id: str, heading: str) -> bool:
        """Ask about one memory until it is dealt with. False when the user leaves."""
        while (verdict := self._current(memory_id)) and verdict.needs_a_look:
            offers = self._offers(verdict)
            say("\n".join([heading, *self._case(verdict, offers), ""]))
            keys = [key for key in KEYS if key in offers or key in _ALWAYS]
            key = self._keyboard.key("  ".join(f"[{k}] {KEYS[k]}" for k in keys), keys)
            if key not in offers:
                say("")
                return key == "n"
            try:
                say(f"{self._take(offers[key], verdict)}\n")
                break
            except KillickError as refusal:
                if not self._keyboard.can_retry:
                    raise
                say(f"{text.receipt(refusal)}\n")
        return True

    def _current(self, memory_id: str) -> Verdict | None:
        """Code and memories may have changed while the user was reading."""
        self._board.store_changed()
        self._board.disk_changed([], has_listing_changed=True)
        return self._board.verdict(memory_id)

    def _offers(self, verdict: Verdict) -> dict[str, Offer]:
        """Where the editor has two ways to supersede, the first carries the suggestion."""
        offers: dict[str, Offer] = {}
        for offer in offers_for(self._board, verdict):
            if offer.action in _MENDS:
                offers.setdefault("f" if offer.is_last_resort else _KEY_OF[offer.action], offer)
        return offers

    def _case(self, verdict: Verdict, offers: dict[str, Offer]) -> Iterator[str]:
        board = self._board
        dealt = with_card(board.view, board.history, verdict, seen=self._seen)
        yield cards.card(seen_from_above(dealt, self._folder))
        if "b" in offers:
            older = self._board.memory_set.find(str(offers["b"].arguments["id"]))
            yield text.one_line(f"note: it replaced {older.id}, which fits again: {older.claim}")

    def _take(self, offer: Offer, verdict: Verdict) -> str:
        """Do what was offered, and say what came of it."""
        project, memory_id = self._project, str(offer.arguments["id"])
        if offer.action == "supersede":
            return self._supersede(verdict, str(offer.arguments.get("claim", verdict.claim)))
        if offer.action == "reseal":
            if self._current(memory_id) != verdict:
                raise KillickError("it has changed meanwhile; look again")
            resealed = project.reseal(memory_id, force=offer.is_last_resort, source=_SOURCE)
            return f"resealed {text.line(resealed)}"
        if offer.action == "retract":
            return text.line(project.retract(memory_id))
        restored, notes = receipts.restore(project, memory_id)
        return "\n  ".join([text.line(restored), *notes])

    def _supersede(self, verdict: Verdict, draft: str) -> str:
        claim = self._keyboard.line("new claim: ", text.one_line(draft)).strip()
        if claim in ("", text.one_line(verdict.claim)):
            raise KillickError(f"no new claim was given, so {verdict.id} stays as it is")
        return text.receipt(self._project.supersede(verdict.id, claim, source=_SOURCE))
