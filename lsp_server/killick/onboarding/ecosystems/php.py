"""PHP: composer.json."""

from collections.abc import Iterator

from killick.onboarding.folder import Folder, inside
from killick.onboarding.proposals import Proposal, Topic, everyday

_MANIFEST = "composer.json"
_TOOLS = (
    (Topic.TEST, "phpunit.xml*", "Run the PHP tests with `vendor/bin/phpunit`"),
    (Topic.LINT, "phpstan.*neon*", "PHP is analysed with PHPStan"),
    (Topic.ENTRY, "artisan", "Start the application with `php artisan serve`"),
)


def propose(folder: Folder) -> Iterator[Proposal]:
    if not folder.text(_MANIFEST):
        return
    yield from folder.setting(Topic.TOOLCHAIN, _MANIFEST, "require.php", "The code needs PHP `{}`")
    for task, name in everyday(folder.keys(_MANIFEST, "scripts")):
        key, claim = inside("scripts", name), f"{task.purpose} with `composer {name}`"
        yield folder.proposal(task.topic, claim, _MANIFEST, key, folder.symbol(_MANIFEST, key))
    for topic, pattern, claim in _TOOLS:
        for name in folder.files(pattern)[:1]:
            yield folder.proposal(topic, claim, _MANIFEST, topic.tag, folder.exists(name))
    for namespace in folder.keys(_MANIFEST, "autoload.psr-4")[:1]:
        key, claim = inside("autoload.psr-4", namespace), f"`{namespace}` is loaded from `{{}}`"
        yield from folder.setting(Topic.LAYOUT, _MANIFEST, key, claim)
