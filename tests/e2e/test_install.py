"""buzz installed outside the checkout, with none of the development tools."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.cli import ROOT
from tests.support.deployment import run

pytestmark = pytest.mark.slow

UV = Path(sys.executable).with_name("uv")


@pytest.fixture
def repository(tmp_path):
    """The working tree's files as a git repository of their own, so that uncommitted work is tested too."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "All", cwd=copy)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_demo_works(repository, tmp_path, source):
    if source == "wheel":
        run(UV, "build", "--quiet", "--python", sys.executable, "--out-dir", tmp_path, repository)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+{repository.as_uri()}"
    home = tmp_path / "home"
    run(UV, "venv", "--python", sys.executable, home)
    run(UV, "pip", "install", "--python", home, "--constraint", ROOT / "requirements.txt", package)
    shutil.rmtree(repository)

    env = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "PYTHON"))}
    assert "星澜" in run(home / "bin" / "buzz", "demo", cwd=home, env=env)
    assert (home / "buzz-demo" / "dashboard.html").is_file()
    run(home / "bin" / "buzz", "init", "mine", cwd=home, env=env)
    run(home / "bin" / "buzz", "config", "check", "mine", cwd=home, env=env)
