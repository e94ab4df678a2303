"""What `sam build` makes: layers for Lambda's processor, small enough, and complete for each function."""

import json

import pytest

from buzz.local.emulator.template import Template
from tests.support.deployment import LAMBDA_PYTHON, layer_folders, run, sam_build

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("sam")]

FUNCTIONS = Template(
    {"Email": "owner@example.com", "Web": "true", "Writer": "true", "Meaning": "true", "Shards": "2"}
).functions
LAMBDA_LIMIT = 250 * 1024 * 1024
ELF_ARM64 = (183).to_bytes(2, "little")
FORBIDDEN = {name: {"jieba", "datasketch"} for name in FUNCTIONS} | {
    "process": set(),
    "dispatch": {"jieba", "datasketch", "numpy"},
    "fetch": {"jieba", "datasketch", "numpy"},
}

# Besides the handler, what a function imports only when it first needs it.
LATER = {
    "meaning": "import buzz.adapters.encoder.bert",
    "fetch": "from buzz.sources.registry import find_kind, kind_names; list(map(find_kind, kind_names()))",
    "radar": (
        "import buzz.events.forecast.renewal, buzz.queries.forecast, holidays;"
        "assert holidays.country_holidays('CN', years=2025, language='zh_CN')"
    ),
    "process": (
        "from buzz.config.config import Config; from buzz.models.item import Item;"
        "from buzz.stages.arrivals import Preparer;"
        "item = Item(message_id='1', source='s', channel='media', produced_at=1, title='臺北 <b>launches</b> 新手机',"
        " content='张伟在北京说，这款手机的续航比上一代更长，售价也更高。' * 20);"
        "assert Preparer(Config({})).prepare_all([item])[0].entry.terms"
    ),
}


@pytest.fixture(scope="module")
def arm_build(tmp_path_factory):
    return sam_build(tmp_path_factory.mktemp("arm"), "aarch64")


def test_every_binary_is_for_arm64(arm_build):
    headers = {path: path.read_bytes()[:20] for path in arm_build.rglob("*.so*") if path.is_file()}
    assert len(headers) > 20
    assert [path for path, header in headers.items() if header[18:] != ELF_ARM64] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_and_its_layers_fit_lambda(arm_build, name):
    function = FUNCTIONS[name]
    folders = [function.code.parent, *layer_folders(arm_build, function)]
    size = sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())
    print(f"{name}: {size / 2**20:.0f} MiB")
    assert 10 * 2**20 < size < 0.95 * LAMBDA_LIMIT


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_handler_imports_with_only_its_own_layers(runnable_build, name):
    function = FUNCTIONS[name]
    path = [str(folder) for folder in (function.code.parent, *layer_folders(runnable_build, function))]
    script = (
        f"import json, sys, time; sys.path[:0] = {path}; started = time.process_time(); import app;"
        "seconds = time.process_time() - started;"
        "from buzz.adapters.stores.config_store import read_folder; from buzz.config.config import Config;"
        "assert Config(read_folder(None), 'Asia/Shanghai').sources;"
        "[app.services.client(name) for name in ('s3', 'dynamodb', 'sqs', 'sns', 'ssm', 'lambda')];"
        f"{LATER.get(name, 'pass')}; print(json.dumps([seconds, list(sys.modules)]))"
    )
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "eu-west-1"}
    # -I and -S leave only the standard library on the path.
    seconds, modules = json.loads(run(LAMBDA_PYTHON, "-ISB", "-c", script, env=function.environment | keys))
    print(f"{name}: imported in {seconds:.2f} CPU seconds")
    assert not FORBIDDEN[name].intersection(modules)
