"""The prompt hook as a host runs it: a new process for each prompt, alone or beside a server."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import peer, projects, server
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
            run([*KILLICK, "recall", "URL"], root, codes=(0, 1))  # Builds the index.
            races = {"alone, none checked before": _side_by_side(root, home, "first")}
            run([*KILLICK, "verify"], root)
            races["alone"] = _side_by_side(root, home, "alone")
            with server.ready(root):
                races["beside a server"] = _side_by_side(root, home, "beside")
                races["beside a server, files just changed"] = _side_by_side(
                    root, home, "changed", is_editing=True
                )
        for name, (ours, theirs) in races.items():
            work = f"Prompt hook, {size:,} memories, {name}"
            yield _race(work, ours, theirs)
            firsts = slice(None, None, _PROMPTS_PER_SESSION)
            yield _race(f"{work}: a conversation's first", ours[firsts], theirs[firsts])
            sizes_told = [len(_context(each).encode()) for each in ours]
            told = f"{sum(map(bool, sizes_told))} of {len(ours)}, {max(sizes_told):,} B at most"
            yield Figure(f"{work}: answered; memory", f"{told}; {typical(ours).megabytes:.0f} MB")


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
    if not theirs:
        return Figure(work, f"{duration(typical(ours).seconds)}; aelfrice is not installed")
    return Figure(f"{work}; aelfrice against it", run_ratio(typical(theirs), typical(ours)))


@contextmanager
def _peer_home(root: Path, size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as home:
        if peer.programs():
            peer.load(root, size, Path(home))
        yield Path(home)


def _side_by_side(
    root: Path, home: Path, sessions: str, is_editing: bool = False
) -> tuple[list[Run], list[Run]]:
    ours, theirs = [], []
    for event in events(root, sessions):
        for note in projects.notes(100)[: len(_ABOUT_CODE) * 3] if is_editing else ():
            if note.name in event:
                with (root / note.path).open("a") as file:
                    file.write("# A remark.\n")
        ours.append(answer(root, event))
        theirs += [peer.hook(root, event, home)] if peer.programs() else []
    if theirs and not any(each.output for each in theirs):
        raise SystemExit("aelfrice answered no prompt, so its time means nothing")
    return ours[1:], theirs[1:]


def _context(result: Run) -> str:
    reply = json.loads(result.output or "{}")
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")
