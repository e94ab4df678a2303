"""Builds one Lambda layer, on any machine with pip and without Docker: `build.py NAME FOLDER`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.13"
# Tests set BUZZ_LAYER_MACHINE, to run the layers on their own processor.
MACHINE = os.environ.get("BUZZ_LAYER_MACHINE", "aarch64")
GLIBC = range(17, 35)  # Lambda's is 2.34
SOURCE_ONLY = "jieba"  # pure Python, but published without a wheel

# A function and its layers may come to 250 MB.
UNUSED = (
    *("bin", "**/tests", "**/*.pyi", "**/*.pyx", "**/*.pxd", "**/*.c", "**/*.cpp", "**/*.h", "**/*.hpp", "**/*.a"),
    *("buzz/cli", "buzz/api/assistant", "buzz/local", "boto3/data", "opencc/clib/bin"),
    *("jieba/analyse", "jieba/lac_small", "jieba/posseg", "jieba/**/*.p"),
    *(f"scipy/{part}" for part in ("cluster", "datasets", "io", "ndimage", "odr", "signal", "stats")),
)
AWS_SERVICES = {"bedrock-runtime", "dynamodb", "lambda", "s3", "ses", "sns", "sqs", "ssm", "sts"}


def install(requirements: Path, target: Path) -> None:
    platforms = [f"manylinux_2_{minor}_{MACHINE}" for minor in reversed(GLIBC)] + [f"manylinux2014_{MACHINE}"]
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", str(target)]
    command += ["--python-version", PYTHON, *(f"--platform={platform}" for platform in platforms)]
    command += ["--only-binary", ":all:", "--no-binary", SOURCE_ONLY, "--requirement", str(requirements)]
    subprocess.run(command, check=True)


def add_buzz(target: Path) -> None:
    shutil.copytree(ROOT / "layers/core/buzz", target / "buzz", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "infra/config", target / "buzz/_bundled/infra/config")


def prune(target: Path) -> None:
    unused = [path for pattern in UNUSED for path in target.glob(pattern)]
    unused += [path for path in target.glob("botocore/data/*") if path.is_dir() and path.name not in AWS_SERVICES]
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def compile_bytecode(target: Path) -> None:
    """Lambda cannot write to a layer, so without this each cold start compiles what it imports."""
    python = shutil.which(f"python{PYTHON}")
    arguments = ["-m", "compileall", "-qq", "--invalidation-mode", "unchecked-hash", "-d", "/opt/python", str(target)]
    if not python or subprocess.run([python, *arguments], check=False, capture_output=True).returncode:
        print(f"python{PYTHON} did not compile the layer; it works, but cold starts are slower", file=sys.stderr)


def build(name: str, target: Path) -> None:
    install(ROOT / "layers" / name / "requirements.txt", target)
    if name == "core":
        add_buzz(target)
    prune(target)
    compile_bytecode(target)


if __name__ == "__main__":
    build(sys.argv[1].lower(), Path(sys.argv[2]))
