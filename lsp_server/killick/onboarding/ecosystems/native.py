"""C, C++ and Swift: CMake, Meson and Swift's package manager."""

from collections.abc import Iterator

from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal, Topic

_CMAKE, _MESON, _SWIFT = "CMakeLists.txt", "meson.build", "Package.swift"
_VERSIONS = (
    (_CMAKE, r"cmake_minimum_required\s*\(VERSION\s+(\d+\.\d+)\D", "The build needs CMake `{}`"),
    (_CMAKE, r"set\s*\(CMAKE_CXX_STANDARD\s+(\d+)\D", "The C++ standard is `{}`"),
    (_CMAKE, r"set\s*\(CMAKE_C_STANDARD\s+(\d+)\D", "The C standard is `{}`"),
)
_COMMANDS = (
    (
        Topic.BUILD,
        _CMAKE,
        r"^\s*project\s*\(",
        "Build with `cmake -B build && cmake --build build`",
    ),
    (
        Topic.TEST,
        _CMAKE,
        r"^\s*(?:enable_testing\s*\(|include\s*\(CTest\))",
        "Tests that are enabled in the build run with `ctest --test-dir build`",
    ),
    (Topic.BUILD, _MESON, r"^project\s*\(", "Build with `meson setup build && ninja -C build`"),
    (Topic.BUILD, _SWIFT, "", "Build with `swift build`"),
)


def propose(folder: Folder) -> Iterator[Proposal]:
    for name, pattern, claim in _VERSIONS:
        yield from folder.line(Topic.TOOLCHAIN, name, pattern, claim)
    for topic, name, pattern, claim in _COMMANDS:
        if anchor := folder.sign(name, pattern):
            yield folder.proposal(topic, claim, name, topic.tag, anchor)
    if ".testTarget(" in folder.text(_SWIFT):
        claim = "Run the tests with `swift test`"
        yield folder.proposal(Topic.TEST, claim, _SWIFT, "test", folder.exists(_SWIFT))
    pattern, claim = r"swift-tools-version:\s*([\d.]+)(?:[^\d.]|$)", "The package needs Swift `{}`"
    yield from folder.line(Topic.TOOLCHAIN, _SWIFT, pattern, claim, is_comment=True)
