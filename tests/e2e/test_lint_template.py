"""cfn-lint sees some mistakes only in the template that SAM's transform makes."""

import os

import pytest

from tests.support.deployment import SAM, run

pytestmark = pytest.mark.slow

TRANSLATE = """
import json, sys
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse

template = yaml_parse(open("template.yaml", encoding="utf-8").read())
for resource in template["Resources"].values():
    for key in {"CodeUri", "ContentUri"} & resource["Properties"].keys():
        resource["Properties"][key] = "s3://uploads/code.zip"
json.dump(transform(template, {}, None), sys.stdout)
"""


@pytest.mark.parametrize("region", ["us-east-1", "cn-north-1", "us-gov-west-1"])
def test_the_templates_are_valid_in_each_partition(tmp_path, region):
    translated = tmp_path / "translated.json"
    translated.write_text(run(SAM / "python", "-c", TRANSLATE, env=os.environ | {"AWS_DEFAULT_REGION": region}))
    assert "AWS::Lambda::EventSourceMapping" in translated.read_text()
    # GovCloud has no function URLs. That resource is optional, and off by default.
    allowed = ["--ignore-checks", "E3006"] if "-gov-" in region else []
    run(
        SAM / "cfn-lint",
        *allowed,
        "--regions",
        region,
        "--template",
        "template.yaml",
        translated,
        "infra/policies.yaml",
    )
