import pytest

from tests.support.deployment import THIS_MACHINE, sam_build


@pytest.fixture(scope="session")
def runnable_build(tmp_path_factory):
    """`sam build` for this machine's processor, so that the layers can be run."""
    return sam_build(tmp_path_factory.mktemp("runnable"), THIS_MACHINE)
