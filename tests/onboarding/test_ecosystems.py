"""Each fact is verified when it is saved, and goes stale when `«old→new»` is applied."""

import re

import pytest

CHANGE = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)
WRAPPER = "gradle/wrapper/gradle-wrapper.properties"
BESIDE = {WRAPPER: "build.gradle", "shop.gemspec": "Gemfile", "Rakefile": "Gemfile"}
FACTS = [
    ("package.json", '{"engines": {"node": ">=2«0→2»"}}', "needs Node.js `>=20`"),
    ("package.json", '{"packageManager": "pnpm@9.1.1«→0»+sha512.ab"}', "is `pnpm@9.1.1`"),
    ("package.json", '{"scripts": {"test": "vitest«→ run»"}}', "runs `vitest`"),
    ("package.json", '{"scripts": {"«build→make»": "echo `date`"}}', "`npm run build`"),
    ("package.json", '{"scripts": {"lint": "eslint \\"«src→lib»\\""}}', 'runs `eslint "src"`'),
    ("package.json", '{"bin": {"shop.js": "bin/«a→b».js"}}', "starts in `bin/a.js`"),
    ("package.json", '{"type": "«module→commonjs»"}', "ES modules"),
    ("package.json", '{"dependencies": {"@angular/core": "^1«8→9».0.0"}}', "Angular `^18.0.0`"),
    ("pyproject.toml", '[project]\nrequires-python = ">=3.1«→1»"', "Python `>=3.1`"),
    ("pyproject.toml", '[project.scripts]\nshop = "shop.cli:«main→run»"', "in `shop.cli:main`"),
    ("pyproject.toml", "[tool.«pytest→other».ini_options]\n", "tests with `pytest`"),
    ("pyproject.toml", "[tool.black]\nline-length = «100→88»", "line length is 100"),
    ("pyproject.toml", '[tool.poe.tasks]\n«test→try» = "tox"', "`poe test`"),
    ("setup.py", 'setup(python_requires=">=3.«9→12»")', "Python `>=3.9`"),
    ("setup.cfg", "[options]\npython_requires = >=3.9«→, <4»\n", "Python `>=3.9`"),
    ("manage.py", 'setdefault("DJANGO_SETTINGS_MODULE", "«a→b».settings")', "`a.settings`"),
    ("go.mod", "module example.com/shop\r\n\r\ngo 1.2«→3»\r\n", "Go `1.2`"),
    ("go.mod", "module example.com/shop«→/v2»\n", "`example.com/shop`"),
    ("Cargo.toml", '[package]\nedition = "«2021→2024»"', "edition is `2021`"),
    ("Cargo.toml", "[«workspace→package»]\n", "`cargo test --workspace`"),
    ("Cargo.toml", '[[bin]]\npath = "«a→b».rs"\nname = "shop"', "starts in `a.rs`"),
    ("rust-toolchain.toml", '[toolchain]\nchannel = "1.8«0→1»"', "pinned to `1.80`"),
    ("pom.xml", "<!-- <java.version>8<\n --><java.version>«17→21»</java.version>", "Java `17`"),
    ("build.gradle.kts", "kotlin { jvmToolchain(«17→21») }", "Java `17`"),
    (WRAPPER, "distributionUrl=../gradle-8.«5→6»-bin.zip", "Gradle `8.5`"),
    ("global.json", '{"sdk": {"version": "«8→9».0.100"}}', "SDK `8.0.100`"),
    ("Shop.csproj", "<TargetFramework>net«8→9».0</TargetFramework>", "targets `net8.0`"),
    ("Shop.csproj", "<OutputType>«Exe→MemoryIndex»</OutputType>", "`dotnet run --project"),
    ("shop.gemspec", "s.required_ruby_version = '>= 3.«1→2»'", "Ruby `>= 3.1`"),
    ("Rakefile", "Rake::TestTask.new(:«test→specs»)\n", "`bundle exec rake test`"),
    ("composer.json", '{"require": {"php": "^8.«1→3»"}}', "PHP `^8.1`"),
    ("composer.json", '{"autoload": {"psr-4": {"Shop\\\\": "«src→lib»/"}}}', "from `src/`"),
    ("CMakeLists.txt", "set(CMAKE_CXX_STANDARD «17→20»)", "standard is `17`"),
    ("Package.swift", "// swift-tools-version:5.«9→10»\n", "Swift `5.9`"),
    (".nvmrc", "20«→.1»\n", "Node.js to `20`"),
    (".tool-versions", "golang 1.22\nnodejs «20→22»\n", "nodejs to `20`"),
    ("mise.toml", '[tools]\nnode = "«20→22»"', "node `20`"),
    ("Makefile", "test: build\n\t@go test«→ -race»\n\nall:\n", "which runs `go test`"),
    ("Makefile", "lint:\n\truff check\n«→\tmypy\n»", "which runs `ruff check`"),
    ("Makefile", "«build→all»:\n\t$(CC) a.c\n", "`make build`"),
    ("justfile", "«test→try» *args:\n  pytest {{args}}\n", "`just test`"),
]


@pytest.mark.parametrize(("path", "content", "words"), FACTS, ids=[each[2] for each in FACTS])
def test_a_fact_is_verified_until_it_changes(repo, onboard, path, content, words):
    project = repo.project
    repo.write(BESIDE.get(path, "README"), b"\n")
    repo.write(path, CHANGE.sub(r"\1", content).encode())
    onboard("--apply")
    verdicts = project.verify().memories
    assert all(each.is_verified for each in verdicts)
    [fact] = [each for each in verdicts if words in each.claim]
    repo.write(path, CHANGE.sub(r"\2", content).encode())
    assert repo.check(fact).state == "stale"
