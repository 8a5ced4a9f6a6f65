import pytest
from tests.graph.projects import fill_the_shop


@pytest.fixture
def known(shop):
    """The shop's memories, by name."""
    return fill_the_shop(shop)
