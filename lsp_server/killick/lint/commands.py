"""Where a shell command runs."""

import posixpath
import re

from killick.lint.files import home_of
from killick.lint.inquiry import Inquiry
from killick.lint.references import Reference

_CHANGE_OF_FOLDER = re.compile(r"""\bcd +["']?([^\s"'`;&]+)""")


def runs_elsewhere(inquiry: Inquiry, reference: Reference) -> bool:
    """Whether its command follows a `cd` out of the project, as `cd ../depot && make test` does."""
    if reference.setting != "command":
        return False
    earlier = inquiry.lines_up_to(reference, reference.block)[:-1]
    folders = _CHANGE_OF_FOLDER.findall("\n".join((*earlier, inquiry.lead_of(reference))))
    place = posixpath.normpath(posixpath.join(home_of(reference.file), *folders))
    return place.startswith("../") and not inquiry.resolver.index.ending_in(place.lstrip("./"))
