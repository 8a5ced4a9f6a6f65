"""JavaScript and TypeScript: package.json."""

from collections.abc import Iterator

from killick.onboarding.folder import Folder, inside
from killick.onboarding.proposals import Proposal, Topic, everyday

_MANIFEST = "package.json"
_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
_FRAMEWORKS = {
    "typescript": "TypeScript",
    "next": "Next.js",
    "react": "React",
    "vue": "Vue",
    "svelte": "Svelte",
    "@angular/core": "Angular",
}
_MOST_COMMANDS = 3


def propose(folder: Folder) -> Iterator[Proposal]:
    if not folder.text(_MANIFEST):
        return
    for key, claim in (
        ("engines.node", "The package needs Node.js `{}`"),
        ("engines.vscode", "The extension needs VS Code `{}`"),
    ):
        yield from folder.setting(Topic.TOOLCHAIN, _MANIFEST, key, claim)
    # A member of a workspace has no lock file of its own.
    manager, evidence = _manager(folder) or _manager(folder.root) or ("npm", [])
    yield from _installation(folder, manager, evidence)
    yield from _scripts(folder, manager, evidence)
    yield from _entry_points(folder)
    if folder.value(_MANIFEST, "type") == "module":
        claim = "JavaScript files are ES modules: the package's type is `{}`"
        yield from folder.setting(Topic.LAYOUT, _MANIFEST, "type", claim)
    for package, title in _FRAMEWORKS.items():
        claim = f"The package uses {title} `{{}}`"
        for table in ("dependencies", "devDependencies"):
            if any(map(str.isdigit, str(folder.value(_MANIFEST, key := inside(table, package))))):
                yield from folder.setting(Topic.LAYOUT, _MANIFEST, key, claim)


def _manager(folder: Folder) -> tuple[str, list[str]] | None:
    """Its name, and the anchors that show it."""
    declared = str(folder.value(_MANIFEST, "packageManager")).partition("@")[0]
    locks = folder.files(*_LOCKS)
    if declared in _LOCKS.values():
        return declared, [folder.exists(lock) for lock in locks if _LOCKS[lock] == declared]
    return (_LOCKS[locks[0]], [folder.exists(locks[0])]) if locks else None


def _installation(folder: Folder, manager: str, evidence: list[str]) -> Iterator[Proposal]:
    if folder.value(_MANIFEST, "packageManager"):
        pattern = r'"packageManager"\s*:\s*"([^"+]+)["+]'
        yield from folder.line(Topic.TOOLCHAIN, _MANIFEST, pattern, "The package manager is `{}`")
    elif len(folder.files(*_LOCKS)) == 1:
        claim = f"Install JavaScript dependencies with `{manager} install`"
        yield folder.proposal(Topic.TOOLCHAIN, claim, _MANIFEST, "lock", *evidence)


def _scripts(folder: Folder, manager: str, evidence: list[str]) -> Iterator[Proposal]:
    for task, name in everyday(folder.keys(_MANIFEST, "scripts")):
        key = inside("scripts", name)
        if "no test specified" in str(folder.value(_MANIFEST, key)):
            continue
        claim = f"{task.purpose} with `{manager} run {name}`"
        quoting = f"{claim}, which runs `{{}}`"
        yield next(
            folder.setting(task.topic, _MANIFEST, key, quoting, *evidence),
            folder.proposal(
                task.topic, claim, _MANIFEST, key, folder.symbol(_MANIFEST, key), *evidence
            ),
        )


def _entry_points(folder: Folder) -> Iterator[Proposal]:
    yield from folder.setting(Topic.ENTRY, _MANIFEST, "bin", "The package's command starts in `{}`")
    for command in folder.keys(_MANIFEST, "bin")[:_MOST_COMMANDS]:
        claim = f"The `{command}` command starts in `{{}}`"
        yield from folder.setting(Topic.ENTRY, _MANIFEST, inside("bin", command), claim)
    # `npm init` writes this one whether or not there is such a file.
    if folder.value(_MANIFEST, "main") != "index.js" or folder.files("index.js"):
        claim = "The package's entry point is `{}`"
        yield from folder.setting(Topic.ENTRY, _MANIFEST, "main", claim)
