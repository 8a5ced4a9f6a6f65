"""What each ecosystem's files say. To add one, write its `propose` and list it here."""

from collections.abc import Callable, Iterator

from killick.onboarding.ecosystems import (
    dotnet,
    go,
    jvm,
    native,
    node,
    php,
    python,
    ruby,
    runners,
    rust,
    versions,
)
from killick.onboarding.folder import Folder
from killick.onboarding.proposals import Proposal

Ecosystem = Callable[[Folder], Iterator[Proposal]]

LANGUAGES: list[Ecosystem] = [
    each.propose for each in (python, go, rust, node, jvm, dotnet, ruby, php)
]
ROOT_ONLY: list[Ecosystem] = [each.propose for each in (versions, runners, native)]
"""Below the root, these files mostly belong to documentation and to other people's code."""
