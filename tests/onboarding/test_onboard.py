import json

import pytest

NODE = "The package needs Node.js `>=20`"
TEST = "Run the tests with `pnpm run test`, which runs `vitest`"
INSTALL = "Install JavaScript dependencies with `pnpm install`"
PACKAGE = {"version": "1.0.0", "engines": {"node": ">=20"}, "scripts": {"test": "vitest"}}


@pytest.fixture
def package(repo):
    repo.write("package.json", json.dumps(PACKAGE))
    repo.write("pnpm-lock.yaml", "lockfileVersion: '9.0'\n")
    assert repo.project
    return repo


def memory_that_says(repo, claim):
    return next(each for each in repo.project.memories() if each.claim == claim)


def test_looking_writes_nothing_and_needs_no_store(repo):
    repo.write(".nvmrc", "20\n")
    before = repo.snapshot()
    assert repo.run("onboard").stdout.splitlines() == [
        "toolchain    .nvmrc pins Node.js to `20` (.nvmrc)",
        "1 verified memory to start with; save with `killick init && killick onboard --apply`",
    ]
    assert repo.snapshot() == before


def test_a_second_run_proposes_nothing_whatever_became_of_the_first(package, onboard):
    assert onboard("--apply") == [NODE, INSTALL, TEST]
    package.project.retract(memory_that_says(package, NODE).id)
    package.project.supersede(memory_that_says(package, TEST).id, "Tests run under `vitest`")
    assert onboard() == []


def test_what_somebody_has_saved_already_is_not_proposed(package, onboard):
    package.remember(NODE)
    assert onboard() == [INSTALL, TEST]


def test_a_changed_fact_is_proposed_in_place_of_the_stale_one(package, onboard):
    onboard("--apply")
    package.edit("package.json", ">=20", ">=22")
    assert onboard("--apply") == ["The package needs Node.js `>=22`"]
    assert memory_that_says(package, NODE).status == "superseded"
    assert onboard() == []


def test_a_release_and_a_new_layout_disturb_nothing(package, onboard):
    onboard("--apply")
    package.write("package.json", json.dumps(PACKAGE | {"version": "2.0.0"}, indent=2))
    package.write("pnpm-lock.yaml", "lockfileVersion: '9.1'\n")
    assert [each.is_verified for each in package.project.verify().memories] == [True] * 3


def test_commands_go_stale_with_their_package_manager(package, onboard):
    onboard("--apply")
    package.delete("pnpm-lock.yaml")
    package.write("yarn.lock", "# yarn lockfile v1\n")
    assert package.check(memory_that_says(package, TEST)).state == "stale"


def test_nothing_rests_on_a_file_that_a_clone_would_lack(package, onboard):
    package.write("package.json", '{"main": "dist/index.js"}')
    package.write(".gitignore", "dist/\n.nvmrc\n")
    package.write("dist/index.js", "run()\n")
    package.write(".nvmrc", "20\n")
    package.commit()
    onboard("--apply")
    package.git("clean", "-fdX")
    report = package.project.verify()
    assert report.memories
    assert report.is_sound


def test_a_command_that_a_task_wraps_is_proposed_only_as_that_task(repo, onboard):
    repo.write("pytest.ini", "[pytest]\n")
    repo.write("Makefile", b"test:\n\tpytest -x\n")
    assert onboard() == ["Run the tests with `make test`, which runs `pytest -x`"]


def test_the_list_stays_short_in_a_large_workspace(package, onboard):
    package.write("package.json", "{}")
    for folder in ("examples", *(f"packages/p{number:02}" for number in range(30))):
        package.write(f"{folder}/package.json", '{"scripts": {"test": "vitest"}}')
    claims = onboard("--apply")
    assert (len(claims), claims[:2]) == (20, [INSTALL, f"In packages/p00/: {TEST}"])
    assert onboard() == []


@pytest.mark.parametrize(
    "content", ["{oops", "[]", '{"scripts": 3, "bin": [1]}', '{"main": "index.js"}']
)
def test_a_manifest_that_says_nothing_costs_only_itself(repo, onboard, content):
    repo.write("package.json", content)
    repo.write(".nvmrc", "20\n")
    assert onboard() == [".nvmrc pins Node.js to `20`"]


def test_a_manifest_may_have_comments_and_trailing_commas(repo, onboard):
    repo.write(
        "package.json",
        '{\n// Ours.\n"homepage": "https://a.example/*",\n/* "main": "a.js", */\n'
        '"scripts": {"test": "vitest",},\n}',
    )
    assert onboard() == ["Run the tests with `npm run test`, which runs `vitest`"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("package.json", b'{\n"scripts": {oops}', "is not valid JSON: "),
        ("pyproject.toml", b"[project\n", "is not valid TOML: "),
        ("go.mod", "module shop\n\ngo 1.22\n".encode("utf-16-le"), "is binary: "),
    ],
    ids=["json", "toml", "wide"],
)
def test_a_manifest_that_was_not_read_is_named_with_the_cause(repo, name, content, cause):
    repo.write(name, content)
    result = repo.run("onboard")
    assert result.stderr.startswith(f"killick: not read: {name} {cause}")
    assert "found no manifest" not in result.stdout
