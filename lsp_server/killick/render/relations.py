"""A memory's versions and its grounds, as text."""

from killick.base.times import format_time
from killick.render import text
from killick.results.relations import Chronicle, Grounds, Version


def chronicle(result: Chronicle) -> str:
    writers = (
        f"{each.author or 'somebody'}{f' via {each.source}' if each.source else ''}"
        f" ({each.statements})"
        for each in result.writers
    )
    lines = [line for each in result.versions for line in _version(each)]
    return "\n".join([*lines, text.one_line(f"writers: {', '.join(writers)}")])


def grounds(result: Grounds) -> str:
    sections = {
        "supports": result.supports,
        "dependants": result.dependants,
        "tensions": result.tensions,
    }
    lines = [text.details(result.verdict)]
    for title, verdicts in sections.items():
        lines += [f"{title}:" if verdicts else f"{title}: none"]
        lines += [f"  {text.line(each)}" for each in verdicts]
    return "\n".join(lines)


def _version(version: Version) -> list[str]:
    memory = version.verdict.memory
    facts = [text.provenance(memory)]
    facts += [f"reason: {memory.reason}"] if memory.reason else []
    facts += [f"{memory.status} {format_time(version.until)}"] if version.until else []
    facts += [memory.retracted_because] if memory.retracted_because else []
    return [text.line(version.verdict), f"  {text.one_line('; '.join(facts))}"]
