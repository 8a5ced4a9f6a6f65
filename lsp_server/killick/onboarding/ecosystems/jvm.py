"""Java and Kotlin: Maven and Gradle."""

from collections.abc import Iterator
from itertools import chain, islice

from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal, Topic

_POM = "pom.xml"
_MAVEN_VERSIONS = (r"maven\.compiler\.release", r"java\.version", r"maven\.compiler\.target")
_GRADLE_VERSIONS = (
    (r"JavaLanguageVersion\.of\(\s*(\d+)\s*\)", "The build uses a Java `{}` toolchain"),
    (r"jvmToolchain\(\s*(\d+)\s*\)", "The build uses a Java `{}` toolchain"),
    (r"""sourceCompatibility\s*=\s*["']?([\w.]+)["'\s]""", "The Java source level is `{}`"),
)


def propose(folder: Folder) -> Iterator[Proposal]:
    if folder.text(_POM):
        yield from _maven(folder)
    for script in folder.files("build.gradle.kts", "build.gradle", "settings.gradle*")[:1]:
        yield from _gradle(folder, script)


def _maven(folder: Folder) -> Iterator[Proposal]:
    claim = "The code is compiled for Java `{}`"
    versions = (
        folder.line(Topic.TOOLCHAIN, _POM, rf"<{tag}>\s*([\d.]+)\s*<", claim)
        for tag in _MAVEN_VERSIONS
    )
    yield from islice(chain(*versions), 1)
    yield from _commands(folder, _POM, "mvnw", "mvn", test="test", build="package")
    claim = "The application starts in `{}`"
    yield from folder.line(Topic.ENTRY, _POM, r"<mainClass>\s*([\w.]+)\s*<", claim)


def _gradle(folder: Folder, script: str) -> Iterator[Proposal]:
    versions = (folder.line(Topic.TOOLCHAIN, script, *each) for each in _GRADLE_VERSIONS)
    yield from islice(chain(*versions), 1)
    wrapper, claim = "gradle/wrapper/gradle-wrapper.properties", "The wrapper runs Gradle `{}`"
    yield from folder.line(Topic.TOOLCHAIN, wrapper, r"/gradle-([\w.-]+)-(?:bin|all)\.zip", claim)
    # Not every kind of project has a `test` task, but each has `check`.
    yield from _commands(folder, script, "gradlew", "gradle", test="check", build="assemble")
    pattern = r"""mainClass(?:Name|\.set)?\W+["']([\w.]+)["']"""
    yield from folder.line(Topic.ENTRY, script, pattern, "The application starts in `{}`")


def _commands(
    folder: Folder, script: str, wrapper: str, tool: str, test: str, build: str
) -> Iterator[Proposal]:
    wrappers = folder.files(wrapper)
    command, anchors = f"./{wrapper}" if wrappers else tool, [script, *wrappers]
    for topic, claim in (
        (Topic.TEST, f"Run the tests with `{command} {test}`"),
        (Topic.BUILD, f"Build with `{command} {build}`"),
    ):
        yield folder.proposal(topic, claim, script, topic.tag, *map(folder.exists, anchors))
