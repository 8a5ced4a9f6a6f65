"""How much of an earlier export's map of subjects the present graph has."""

from collections.abc import Mapping
from typing import Any

from killick.base.errors import KillickError
from killick.memory.record import LINK_TYPES, fold_name
from killick.render import payloads, text

_Parts = dict[str, dict[str, str]]
"""By sort, each part as it is written, by a form in which spelling makes no difference."""


def compare(earlier: object, present: payloads.Payload) -> payloads.Payload:
    try:
        then = _parts(earlier)
    except (KeyError, TypeError, AttributeError):
        raise KillickError("it is not what `killick graph --json` prints") from None
    return {
        sort: {
            "had": len(then[sort]),
            "kept": len(then[sort].keys() & now.keys()),
            "lost": sorted(name for key, name in then[sort].items() if key not in now),
            "gained": sorted(name for key, name in now.items() if key not in then[sort]),
        }
        for sort, now in _parts(present).items()
    }


def as_text(comparison: Mapping[str, Any]) -> str:
    lines = []
    for sort, each in comparison.items():
        lines.append(f"{sort}: {each['kept']} of {each['had']} kept")
        lines += (
            f"  {fate}: {text.one_line(n)}" for fate in ("lost", "gained") for n in each[fate]
        )
    return "\n".join(lines)


def _parts(export: Any) -> _Parts:
    places = export["places"]
    names = {
        p["node"]: p["node"].partition(":")[2] if p["type"] != "subject" else p["name"]
        for p in places
    }
    named = {edge["target"] for edge in export["edges"] if edge["type"] == "subject"}
    links = (e for e in export["edges"] if e["type"] == "link" and e["label"] not in LINK_TYPES)
    found = {
        "subjects": [
            names[p["node"]] for p in places if p["type"] == "subject" or p["node"] in named
        ],
        "links": [f"{names[e['source']]} → {e['label']} → {names[e['target']]}" for e in links],
        "aliases": [f"{names[p['node']]} = {alias}" for p in places for alias in p["aliases"]],
        "kinds": [f"{names[p['node']]}: {p['kind']}" for p in places if p["kind"]],
    }
    return {sort: {fold_name(each): each for each in parts} for sort, parts in found.items()}
