"""The prompts that a user can hand to their agent. Needs no SDK."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from killick.render.text import one_line

_ONBOARD = """\
Write the first memories about {subject} with killick's tools: what a capable newcomer would \
otherwise spend an hour finding out. Ten to twenty good ones beat two hundred.

1. Call recall with no query to see what is known, then with map=true and a topic to find the \
files that matter. Leave out toolchain versions, test commands and entry points, which \
`killick onboard` proposes without you.
2. Read the code. Follow one request or command from its entry point to its effect, and look for:
   - limits, defaults and timeouts that callers depend on
   - invariants, and the one place that enforces each
   - where to make the usual changes, and what must change with them
   - what raises, retries or fails silently
   - traps: code that does not do what its name suggests
3. Call remember for each, and only for what you saw in the code yourself, not in a README.
   - One fact in one sentence, clear without the others. Backtick the symbols.
   - Name the value, call, parameter or error that makes it true. Those are pinned, so the memory \
goes stale when they change: "`Cart.total` caps `discount` at 30", not "the cart handles discounts".
   - Anchor it with symbol:PATH::Qualified.Name, or with contains:PATH::REGEX for one line of \
configuration. Put the reason in the body, if the code or its history gives one.
   - Save nothing that a signature tells at a glance, no guess and no secret.
4. Read each answer. If nothing could be pinned, or the code has another value, look again and \
save a sharper claim with supersedes.
5. Call verify, mend what it lists, and tell me what you saved and what you could not confirm."""

_REVIEW = """\
Settle the memories that killick has in doubt, with its tools.

1. Call verify with cards=true. Each card has a claim, what changed since somebody last vouched \
for it, and the code that bears on it now.
2. Check each claim against the change, part by part. If a card is not enough, call get with \
full=true, or open the code. Never reseal what you have not checked.
3. Send your decisions in one call of consolidate, as revisions:
   - still true: {"action": "reseal", "id": ID}
   - no longer true: {"action": "supersede", "id": ID, "claim": WHAT IS TRUE NOW}. It keeps the \
anchors that still hold; give "anchors" if the code has gone elsewhere.
   - of no more use: {"action": "retract", "id": ID, "reason": WHY}
4. Go on with the ids that are left, through verify with id and cards=true. Change no code. Then \
tell me what you resealed, superseded and retracted, and what you could not decide."""


class Prompt(NamedTuple):
    title: str
    description: str
    arguments: dict[str, str]
    """Each is optional, and has a description."""
    write: Callable[[Mapping[str, str]], str]


def _onboard(arguments: Mapping[str, str]) -> str:
    focus = one_line(arguments.get("focus", ""))
    return _ONBOARD.format(subject=f'"{focus}" in this project' if focus else "this project")


PROMPTS = {
    "onboard": Prompt(
        "Write the first memories",
        "Explore the code, and save the facts that a newcomer needs, each with its evidence.",
        {"focus": "A folder or a topic (default: the whole project)"},
        _onboard,
    ),
    "review": Prompt(
        "Settle the doubts",
        "Check each doubted memory against what changed, and reseal, supersede or retract it.",
        {},
        lambda _arguments: _REVIEW,
    ),
}
