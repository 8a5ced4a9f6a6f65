"""Each story in `stories/` is source with edits marked in it, and what they change for a claim."""

from pathlib import Path

import pytest
from tests.support.stories import changed, read, tell

STORIES = {
    f"{file.stem}: {title}": story
    for file in sorted((Path(__file__).parent / "stories").iterdir())
    for title, story in read(file).items()
}


@pytest.mark.parametrize("title", STORIES)
def test_story(repo, title):
    story, name, expected, *claim = STORIES[title]
    verdict = tell(repo, story, *claim, name=name)
    assert verdict.state != "stale"
    assert sorted(changed(verdict)) == ([] if expected == "nothing" else expected.split())
    assert verdict.edited == (expected != "nothing")
    assert all(each.diff for each in verdict.changes)
