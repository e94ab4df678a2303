"""Running SAM, cfn-lint and ministack. `make tools` installs them under .tools/."""

import os
import platform
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.cli import ROOT

TOOLS = ROOT / ".tools"
SAM = TOOLS / "sam" / "bin"
LAMBDA_PYTHON = TOOLS / "ministack" / "bin" / "python3.13"
THIS_MACHINE = platform.machine()
REGION = "eu-west-1"


def run(*command, env=None, cwd=ROOT, stdin=""):
    """Standard output, with the whole output shown on a failure."""
    __tracebackhide__ = True  # or pytest would print `env`
    if not shutil.which(command[0]):
        pytest.fail(f"{command[0]} is missing; run `make tools`")
    done = subprocess.run(list(map(str, command)), env=env, cwd=cwd, input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout


def sam_build(folder, machine):
    path = os.pathsep.join([str(Path(sys.executable).parent), str(LAMBDA_PYTHON.parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "BUZZ_LAYER_MACHINE": machine}
    run(SAM / "sam", "build", "--build-dir", folder, env=env)
    return folder


def layer_folders(build, function):
    return [build / f"{layer.capitalize()}Layer" / "python" for layer in function.layers]


def wait_for(what, find, seconds):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.5)
    return found


@contextmanager
def ministack(scratch):
    """Gives the variables that point an AWS client at it. It listens on loopback only, and judges IAM."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": REGION,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "SAM_CLI_TELEMETRY": "0",
        "SAM_CLI_POLL_DELAY": "0.2",
    }
    server = {
        "PATH": f"{LAMBDA_PYTHON.parent}{os.pathsep}{os.defpath}",
        "AUTH": "true",
        "BIND_HOST": "127.0.0.1",
        "MINISTACK_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "LAMBDA_EXECUTOR": "local",
        "DOCKER_HOST": f"unix://{scratch}/no-docker",  # it would stop containers that it takes for its own
        "STATE_DIR": str(scratch / "state"),
        "S3_DATA_DIR": str(scratch / "s3"),
        "TMPDIR": str(scratch),
    }
    with (scratch / "ministack.log").open("w") as log:
        command = [LAMBDA_PYTHON.parent / "ministack"]
        process = subprocess.Popen(command, env=client | server, stdout=log, stderr=log, start_new_session=True)
        try:
            wait_for("ministack to listen", lambda: _listens(port), 120)
            yield client
        finally:
            os.killpg(process.pid, 9)  # its functions run as child processes
            process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
