import pytest

from tests.support.sites import Site


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def other_site():
    with Site() as running:
        yield running
