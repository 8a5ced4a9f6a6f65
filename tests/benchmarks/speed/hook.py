"""The prompt hook as a host runs it: a new process for each prompt."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import peer, projects
from .measure import KILLICK, Figure, Run, duration, run, run_ratio, typical

_ABOUT_CODE = (
    "Why does `{name}` fail when I call it from the admin?",
    "Add a test for {name} in {path}",
    "What should I know before I change {name}?",
)
_OTHERS = (
    "Make the migration autodetector notice a renamed index",
    "How are passwords hashed, and where is the session cookie set?",
    "Thanks, that looks good. Please write a haiku about autumn.",
)
_PROMPTS_PER_SESSION = 4


def figures(sizes: Sequence[int]) -> Iterator[Figure]:
    for size in [each for each in sizes if each >= 1_000] or sizes:
        with projects.copy_of(projects.project(size)) as root, _peer_home(root, size) as home:
            ours, theirs = _side_by_side(root, home, "first")
            run([*KILLICK, "verify"], root)
            again = _side_by_side(root, home, "again")
        work, usual = f"Prompt hook, {size:,} memories", typical(ours)
        yield _race(f"{work}, none checked before", ours, theirs)
        yield _race(f"{work}, after a `verify`", *again)
        first = typical(ours[::_PROMPTS_PER_SESSION]).seconds
        slowest = max(each.seconds for each in ours)
        measured = f"{duration(first)}, {duration(slowest)}"
        yield Figure(f"{work}: a session's first prompt, the slowest", "", measured, None)
        megabytes, injected = usual.megabytes, [len(_context(each).encode()) for each in ours]
        yield Figure(f"{work}: peak memory", "< 80 MB", f"{megabytes:.0f} MB", megabytes < 80)
        measured = f"{max(injected):,} B at most; {sum(map(bool, injected))} of {len(ours)} got any"
        yield Figure(f"{work}: injected", "< 2 KB", measured, 0 < max(injected) < 2_000)


def events(root: Path, sessions: str = "s") -> list[str]:
    """The first is for warming up."""
    notes = zip(projects.notes(100), _ABOUT_CODE * 3, strict=False)
    about_code = [template.format(**note._asdict()) for note, template in notes]
    prompts = ["Where is the URL resolver?", *about_code, *_OTHERS]
    common = {"hook_event_name": "UserPromptSubmit", "cwd": str(root)}
    return [
        json.dumps(
            common | {"session_id": f"{sessions}{index // _PROMPTS_PER_SESSION}", "prompt": prompt}
        )
        for index, prompt in enumerate(prompts, start=-1)
    ]


def answer(root: Path, event: str) -> Run:
    return run([*KILLICK, "hook"], root, event)


def _race(work: str, ours: list[Run], theirs: list[Run]) -> Figure:
    bar, usual = f"≥ 8x faster than aelfrice {peer.VERSION}", typical(ours)
    if not theirs:
        return Figure(work, bar, f"{duration(usual.seconds)}; aelfrice is not installed", None)
    is_met = typical(theirs).seconds >= 8 * usual.seconds
    return Figure(work, bar, run_ratio(typical(theirs), usual), is_met)


@contextmanager
def _peer_home(root: Path, size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as home:
        if peer.programs():
            peer.load(root, size, Path(home))
        yield Path(home)


def _side_by_side(root: Path, home: Path, sessions: str) -> tuple[list[Run], list[Run]]:
    ours, theirs = [], []
    for event in events(root, sessions):
        ours.append(answer(root, event))
        theirs += [peer.hook(root, event, home)] if peer.programs() else []
    if theirs and not any(each.output for each in theirs):
        raise SystemExit("aelfrice answered no prompt, so its time means nothing")
    return ours[1:], theirs[1:]


def _context(result: Run) -> str:
    reply = json.loads(result.output or "{}")
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")
