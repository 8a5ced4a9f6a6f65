"""A plan as text and as JSON."""

from typing import Any

from killick.hosts.setup.plan import Plan
from killick.render.text import printable

_PAST = {"create": "created", "edit": "edited", "delete": "deleted"}


def payload(plan: Plan) -> dict[str, Any]:
    changes = [{"path": c.new.path, "action": c.action, "diff": c.diff} for c in plan.changes]
    return {"changes": changes, "remarks": plan.remarks}


def lines(plan: Plan, is_dry_run: bool = False) -> list[str]:
    result = []
    for change in plan.changes:
        verb = f"would {change.action}" if is_dry_run else _PAST[change.action]
        result.append(f"{verb} {change.new.path}: {change.part.title}")
        result += change.diff.split("\n")[2:] if is_dry_run else []
    result = result or ["nothing to change"]
    return [printable(line) for line in (*result, *(f"note: {each}" for each in plan.remarks))]
