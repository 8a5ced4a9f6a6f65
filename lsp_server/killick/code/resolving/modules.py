"""Which files an import means. What git ignores is not listed, and so is never found."""

import posixpath
import re
from collections.abc import Iterator

from killick.base.paths import is_outside
from killick.code.languages import family_of, language_of
from killick.code.languages.table import Language
from killick.code.purposes import is_test_only
from killick.code.source import Source, Symbol
from killick.code.syntax import literals
from killick.code.view import View, shared

_MOST_EXTENDED_CONFIGS = 4
_SVELTE_CONFIG = re.compile(r"(^|/)svelte\.config\.[cm]?[jt]s$")


def module_files(view: View, importer: Source, module: str) -> tuple[str, ...]:
    """One file, or all those of a package whose files share their names."""
    folder = posixpath.dirname(importer.path)
    files = _module_files(view, folder, like := any_file_like(importer.code_path), module)
    if not (importer.language and importer.language.package_clause):
        return files
    declaring = _files_declaring(view, like, module or importer.once(_package))
    return (
        *files,
        *(p for p in declaring if p not in files and not is_test_only(p, importer.path)),
    )


@shared
def _files_declaring(view: View, like: str, package: str) -> tuple[str, ...]:
    """An import may leave out the start of a package's name."""
    word = package.rpartition("/")[2]
    sources = map(view.source, view.reachable_holders([word], like)[word] if word else ())
    return tuple(s.path for s in sources if s and f"/{s.once(_package)}".endswith(f"/{package}"))


def _package(source: Source) -> str:
    clause = source.language.package_clause if source.language else b""
    parts = re.findall(clause, source.code.data) if clause else []
    return b".".join(parts).decode().replace(".", "/")


def any_file_like(path: str) -> str:
    """A stand-in for all paths with this suffix, so that they share one answer."""
    return f"_{posixpath.splitext(path)[1]}"


@shared
def files_in(view: View, folder: str, family: str) -> tuple[str, ...]:
    return tuple(path for path in _folder(view, folder) if family_of(path) == family)


def _folder(view: View, path: str) -> list[str]:
    return view.reachable().by_folder.get(path, [])


@shared
def _module_files(view: View, folder: str, like: str, module: str) -> tuple[str, ...]:
    if (language := language_of(like)) is None:
        return ()
    for stem in map(view.around.normal, _stems(view, language, folder, module)):
        # Git goes on listing a file that was deleted.
        if file := next(filter(view.source, _files_named(view, like, language, stem)), None):
            return (file,)
        package = files_in(view, stem, family_of(like)) if language.shares_folder else ()
        if any(map(view.source, package)):
            return package
    return ()


def _files_named(view: View, like: str, language: Language, stem: str) -> Iterator[str]:
    if language.packaging == "go":
        return
    if view.reachable().has(stem) and language_of(stem):  # As in `#include "caps.h"`.
        yield stem
    stems = [stem, *(posixpath.join(stem, index) for index in language.index_files)]
    # TypeScript imports `./cart.js` to mean `./cart.ts`.
    stems += [posixpath.splitext(stem)[0]] if family_of(stem) == family_of(like) else []
    for each in stems:
        neighbours = files_in(view, posixpath.dirname(each), family_of(like))
        yield from (path for path in neighbours if posixpath.splitext(path)[0] == each)


def _stems(view: View, language: Language, folder: str, module: str) -> Iterator[str]:
    """Where a module could be, without a suffix: the likeliest place first."""
    if module.startswith("."):
        yield posixpath.join(folder, module)
        return
    if language.packaging == "go" and (go_modules := _go_modules(view)):
        inside = ((name, home) for name, home in go_modules if f"{module}/".startswith(f"{name}/"))
        yield from (posixpath.join(home, module[len(name) + 1 :]) for name, home in inside)
        return
    if language.packaging == "pub":
        package, _, inside_lib = module.removeprefix("package:").partition("/")
        homes = [home for name, home in _pub_packages(view) if name == package]
        yield from (posixpath.join(home, "lib", inside_lib) for home in homes)
        return
    if language.packaging == "npm":
        yield from _aliased(view, folder, module)
        yield from _in_workspace(view, module)
    parts = module.removeprefix("@/").removeprefix("~/").strip("/").split("/")
    # A store's root is a project's too: its own `utils` goes before another service's.
    tops = dict.fromkeys([view.around.top] if is_outside(folder) else ["", view.around.top])
    for top in tops:
        yield from _by_custom(view, language, top, folder, parts)
    if language.packaging == "cargo":  # Another crate of the workspace.
        for name in {parts[0], parts[0].replace("_", "-")}:
            named = (posixpath.join(home, "src") for each, home in _crates(view) if each == name)
            crates = (*named, *view.reachable().folders_ending(f"{name}/src"))
            yield from (posixpath.join(each, *parts[1:]) for each in crates)
    if language.shares_folder:  # A package's name often starts with parts that are no folders.
        yield from (posixpath.join(top, *parts[n:]) for top in tops for n in range(1, len(parts)))


def _by_custom(
    view: View, language: Language, top: str, folder: str, parts: list[str]
) -> Iterator[str]:
    """Where a module could be below `top`, if no manifest says so."""
    listing = view.reachable() if top else view.listing()
    homes = listing.folders_ending("/".join(parts[:-1] or parts))
    if len(homes) > 1:  # A workspace may keep the package `money` in `libs/money/src/money`.
        homes = [each for each in homes if _is_package(view, each, language)]
    # Another source root, as when tests import the package.
    others = [homes[0].removesuffix("/".join(parts[:-1] or parts))] if len(homes) == 1 else []
    above = list(_upwards(view, folder, top))
    above = above if language.packaging == "cargo" else above[::-1]
    for root in (*above, *(posixpath.join(top, each) for each in language.source_roots), *others):
        if language.packaging != "python" or not _is_package(view, root, language):
            yield posixpath.join(root, *parts)


def _is_package(view: View, folder: str, language: Language) -> bool:
    """Beside `utils/html.py`, `import html` still means the library's."""
    files = _folder(view, folder.rstrip("/")) if folder not in ("", view.around.top) else ()
    stems = (posixpath.splitext(posixpath.basename(each))[0] for each in files)
    return any(stem in language.index_files for stem in stems)


def _upwards(view: View, folder: str, top: str) -> Iterator[str]:
    """Counted, since a seal may name a folder that is not below `top`."""
    for _ in range(folder.count("/") + len(view.around.way) + 2):
        yield folder
        if folder == top:
            return
        folder = view.around.normal(posixpath.join(folder, ".."))


@shared
def _go_modules(view: View) -> tuple[tuple[str, str], ...]:
    """Each one's name and folder, the longest name first."""
    sources = filter(None, map(view.source, view.reachable().files_ending("go.mod")))
    named = ((re.search(r'(?m)^module\s+"?([^\s"]+)', str(s.text)), s.path) for s in sources)
    found = [(name[1], posixpath.dirname(path)) for name, path in named if name]
    return tuple(sorted(found, key=lambda each: -len(each[0])))


def _aliased(view: View, folder: str, module: str) -> Iterator[str]:
    homes = _upwards(view, folder, view.around.top)
    for pattern, target in (each for home in homes for each in _aliases(view, home)):
        before, star, after = pattern.partition("*")
        if module == pattern or (star and module.startswith(before) and module.endswith(after)):
            yield target.replace("*", module.removeprefix(before).removesuffix(after))


@shared
def _aliases(view: View, folder: str) -> tuple[tuple[str, str], ...]:
    """From a folder's `tsconfig.json` and its like, its `package.json`, and SvelteKit."""
    found: list[tuple[str, str]] = []
    configs = [p for p in _folder(view, folder) if re.search(r"(^|/)[tj]sconfig[\w.-]*\.json$", p)]
    for path in configs:
        if not (config := view.source(path) if view.reachable().has(path) else None):
            continue
        home = posixpath.dirname(path)
        bases = _strings(config.symbols.get("compilerOptions.baseUrl"))
        root = posixpath.join(home, *bases[:1])
        for alias in config.by_owner.get(("compilerOptions", "paths"), ()):
            found += ((alias.leaf, posixpath.join(root, each)) for each in _strings(alias))
        found += [("*", posixpath.join(root, "*"))] if bases else []
        for extended in _strings(config.symbols.get("extends"))[:_MOST_EXTENDED_CONFIGS]:
            file = extended.removesuffix(".json") + ".json"
            other = view.around.normal(posixpath.join(home, file))
            configs += [other] if other not in configs else []
    manifest = posixpath.join(folder, "package.json")
    package = view.source(manifest) if view.reachable().has(manifest) else None
    for alias in package.by_owner.get(("imports",), ()) if package else ():
        found += ((alias.leaf, posixpath.join(folder, each)) for each in _strings(alias))
    # SvelteKit declares this one in a generated file, which git ignores.
    if view.knows_components and any(map(_SVELTE_CONFIG.search, _folder(view, folder))):
        lib = posixpath.join(folder, "src/lib")
        found += [("$lib", lib), ("$lib/*", f"{lib}/*")]
    return tuple(found)


def _in_workspace(view: View, module: str) -> Iterator[str]:
    for name, manifest in _packages(view):
        if f"{module}/".startswith(f"{name}/") and (package := view.source(manifest)):
            home, rest = posixpath.dirname(manifest), module[len(name) + 1 :]
            exported = (s for s in package.by_owner.get(("exports",), ()) if s.leaf == f"./{rest}")
            keys = () if rest else ("source", "module", "main", "exports")
            entries = (*exported, *map(package.symbols.get, keys))
            # Its sources go first, since its entry points tend to be built from them.
            for each in (f"src/{rest}", *(s for entry in entries for s in _strings(entry)), rest):
                yield posixpath.join(home, each)


@shared
def _packages(view: View) -> tuple[tuple[str, str], ...]:
    """The name of each npm package in the project, with its manifest."""
    manifests = filter(None, map(view.source, view.reachable().files_ending("package.json")))
    return tuple((n, each.path) for each in manifests for n in _strings(each.symbols.get("name")))


@shared
def _crates(view: View) -> tuple[tuple[str, str], ...]:
    """The name of each Cargo package in the project, with its folder."""
    manifests = filter(None, map(view.source, view.reachable().files_ending("Cargo.toml")))
    named = ((each, _strings(each.symbols.get("package.name"))) for each in manifests)
    return tuple((name, posixpath.dirname(each.path)) for each, names in named for name in names)


@shared
def _pub_packages(view: View) -> tuple[tuple[str, str], ...]:
    """The name of each Dart package in the project, with its folder."""
    manifests = filter(None, map(view.source, view.reachable().files_ending("pubspec.yaml")))
    named = ((_strings(each.symbols.get("name")), each.path) for each in manifests)
    return tuple((name, posixpath.dirname(path)) for names, path in named for name in names)


def _strings(key: Symbol | None) -> list[str]:
    values = (literals.unquote(fact.value) for fact in key.facts) if key else ()
    return list(dict.fromkeys(filter(None, values)))
