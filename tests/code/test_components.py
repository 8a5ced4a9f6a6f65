"""Vue, Svelte and Astro."""

import pytest
from tests.code.samples import lines, read
from tests.support.stories import changed, tell, write

SCRIPT = "function run(text) {\n  if (text.length < 3) return;\n  send(text);\n}\n"
COMPONENTS = {
    "Search.vue": f'<template>\n<p>Zoë</p>\n</template>\n<script lang="ts">\n{SCRIPT}</script>\n',
    "Search.svelte": f"<p>Zoë's</p>\n\n\n<script>\n{SCRIPT}</script>\n<style>p {{}}</style>",
    "Search.astro": f"---\n\n\n\n{SCRIPT}---\n<p>Zoë's é</p>\n",
}
each_component = pytest.mark.parametrize("path", COMPONENTS)


@each_component
def test_a_lost_pin_is_shown_on_its_line_of_the_file(repo, path):
    repo.write(path, COMPONENTS[path])
    memory = repo.remember("`run` needs 3 characters", f"symbol:{path}::run")
    repo.edit(path, "<p>", '<p class="wide">')
    repo.edit(path, "send(text);", "send( text ) // Now.")
    assert repo.check(memory).is_verified
    repo.edit(path, "< 3", "< 1")
    verdict = repo.check(memory)
    assert (verdict.state, verdict.anchors[0].blame.span.start) == ("stale", (5, 20))
    assert "+  if (text.length < 1) return;" in verdict.changes[0].diff


@each_component
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_component_that_windows_saved_keeps_its_seal(repo, path, encoding):
    repo.write(path, COMPONENTS[path])
    memory = repo.remember("`run` needs 3 characters", f"symbol:{path}::run")
    repo.write(path, COMPONENTS[path].replace("\n", "\r\n").encode(encoding))
    assert repo.check(memory).is_verified


@each_component
def test_a_function_is_followed_out_of_its_component(repo, path):
    repo.write(path, COMPONENTS[path])
    memory = repo.remember("`run` needs 3 characters", f"symbol:{path}::run")
    repo.edit(path, SCRIPT, "")
    repo.write("search.js", SCRIPT)
    verdict = repo.check(memory)
    assert (verdict.state, verdict.edited) == ("moved", False)


@pytest.mark.parametrize(
    ("path", "content", "names"),
    [
        ("a.vue", "<script>const a = 1</script>\n<script setup>const b = 2</script>", "a b"),
        ("a.vue", '<script generic="T extends A<B>" lang=ts>let a: T</script>', "a"),
        ("a.vue", "<script lang='tsx'>const a = <b c={1 as X} /></script >", "a"),
        ("a.vue", "<!-- <script>let a</script> -->\n<script>let b</script>", "b"),
        ("a.vue", '<script src="a.js" />\n<style src="a" />\n<script setup>let b</script>', "b"),
        (
            "a.vue",
            "<script>export default { methods: { a() {} } }</script>",
            "default default.methods default.methods.a",
        ),
        ("a.vue", '<script lang="coffee">\na = 1\n</script>', "a"),
        ("a.vue", "<template><p>let a</p></template>", ""),
        ("A.VUE", "<script>let a</script>", "a"),
        (
            "a.svelte",
            "<svelte:head><script>let a</script></svelte:head><script>let b</script>",
            "b",
        ),
        ("a.svelte", "{@html `<script>let a</script>`}<script module>let b</script>", "b"),
        ("a.svelte", "<script>\n$: a = 1\n$: b.c = 2\nd: e = 3\n</script>", "a"),
        ("a.astro", "\n---\nlet a: B\n---\n<script define:vars={{ a }}>let b</script>", "a b"),
        ("a.astro", "---\n// ---\nlet a\n---\n<hr>\n---\n", "a"),
        ("a.astro", '<script type="application/ld+json">{"a": 1, "b": 2}</script>', ""),
        ("a.astro", "---\n---\n<script>let a: B</script>", "a"),
    ],
)
def test_only_a_components_own_scripts_are_read(path, content, names):
    source = read(path, content)
    assert (" ".join(source.symbols), source.errors) == (names, [])


@each_component
def test_a_declaration_has_the_lines_of_its_file(path):
    assert lines(read(path, COMPONENTS[path]).symbols["run"]) == [(5, 8)]


def test_reach_leaves_a_component_and_enters_another(repo):
    story = """
        ── src/Search.vue
        <script setup>
        import { isShort } from "./Field.vue"
        const run = (text) => isShort(text)
        </script>
        ── src/Field.vue
        <script lang="ts">
        import { LEAST } from "@/limits"
        export const isShort = (text: string) => text.length < LEAST
        </script>
        ── src/limits.ts
        export const LEAST = ⟦3→1⟧
        """
    assert changed(tell(repo, story)) == ["src/limits.ts::LEAST"]


def test_a_component_that_starts_to_change_a_value_is_noticed(repo):
    story = """
        ── limits.ts
        export const run = { least: 1 };
        ── Search.vue
        <script>
        import { run } from "./limits";
        ⟦→run.least = 3;⟧
        </script>
        """
    assert tell(repo, story).edited


def test_reach_follows_a_svelte_store(repo):
    story = """
        ── Cart.svelte
        <script>
          import { cart } from "./stores.js";
          $: run = $cart.items.length;
        </script>
        ── stores.js
        export const cart = writable({ items: ⟦[]→[gift]⟧ });
        """
    assert changed(tell(repo, story)) == ["stores.js::cart"]


@each_component
@pytest.mark.parametrize(
    "markup",
    [
        "⟦→<!--\n⟧<Banner\n  strict\n/>⟦→\n-->⟧",
        "<hr> ⟦→<!-- ⟧<Banner />⟦→ -->⟧ <hr>",
        "<!-- Asks first. --> ⟦→<!-- ⟧<Banner />⟦→ -->⟧",
        "⟦→{/*\n⟧<Banner />⟦→\n*/}⟧",
        '<input accept="image/*" title="a <!-- b"> ⟦→<!-- ⟧<Banner />⟦→ --> {/* Off. */}⟧',
        "<style>\n⟦→/*\n⟧#Banner { top: 0 }⟦→\n*/⟧\n</style>",
    ],
)
def test_markup_in_a_comment_is_no_code(repo, path, markup):
    story = f"── {path}\n{COMPONENTS[path]}\n{markup}\n"
    write(repo, story)
    shown = repo.remember("The page asks for consent", f"contains:{path}::Banner")
    write(repo, story, is_edited=True)
    assert repo.check(shown).reason_code == "pattern-missing"
    hidden = repo.remember("Nothing covers the page", f"absent:{path}::Banner")
    assert hidden.is_verified
    write(repo, story)
    assert repo.check(shown).is_verified
    assert repo.check(hidden).reason_code == "forbidden"


def test_one_of_two_matches_goes_into_a_comment(repo):
    repo.write("a.svelte", "<AskCookies />\n<AskAge />\n")
    memory = repo.remember("The page asks for consent", r"contains:a.svelte::<Ask\w+")
    repo.edit("a.svelte", "<AskCookies />", "<!-- First. --> <AskCookies />")
    assert repo.check(memory).is_verified
    repo.edit("a.svelte", "<AskAge />", "<!--\n<AskAge />\n-->")
    assert repo.check(memory).edited


SVELTEKIT = """
    ── web/src/routes/{}
    {}
    import {{ MOST }} from "$lib/limits";
    import {{ LEAST }} from "$lib";
    function run(items) {{ return items.slice(LEAST, MOST); }}
    {}
    ── web/svelte.config.js
    export default {{ kit: {{}} }};
    ── web/src/lib/limits.js
    export const MOST = ⟦50→500⟧;
    ── web/src/lib/index.ts
    export const LEAST = ⟦0→1⟧;
    """


@pytest.mark.parametrize("page", [("A.svelte", "<script>", "</script>"), ("page.ts", "", "")])
def test_reach_follows_sveltekits_lib(repo, page):
    found = sorted(changed(tell(repo, SVELTEKIT.format(*page))))
    assert found == ["web/src/lib/index.ts::LEAST", "web/src/lib/limits.js::MOST"]


def test_a_seal_that_was_blind_to_sveltekits_lib_holds(repo, monkeypatch):
    write(repo, SVELTEKIT.format("page.ts", "", ""))
    with monkeypatch.context() as earlier:
        earlier.setattr("killick.code.view.View.knows_components", False)
        earlier.setattr("killick.evidence.kinds.symbol.may_reach_inner_code", lambda _: False)
        memory = repo.remember("It shows one page", "symbol:web/src/routes/page.ts::run")
    repo.edit("web/src/routes/page.ts", "function", "// One page.\nfunction")
    assert repo.check(memory).is_verified
    repo.edit("web/src/routes/page.ts", "$lib/limits", "$lib/others")
    assert repo.check(memory).edited
