import pytest

from tests.support.archives import add_to_archive, item
from tests.support.cli import records, run_buzz

ITEMS = [
    item(1, "It crashes", channel="own", labels={"App Version": "5.2.1", "City": "Austin, TX"}),
    item(2, "It crashes", channel="own", version="5.2.10", city="Köln"),
    item(3, "It crashes", labels={"版本": 5.3}),
    item(4, "It crashes", version="5.2.1"),  # only in own data is an unknown field a label
]


@pytest.mark.parametrize(
    ("labels", "found"),
    [
        (["VERSION=5.2.1"], [1]),
        (["version=5.2.*"], [1, 2]),
        (["version=5.2.1", "version=5.3"], [1, 3]),
        (["version=5.2.1,5.2.10,city=koln"], [2]),
        (["city=austin, tx"], [1]),
        (["colour=red"], []),
    ],
)
def test_a_search_is_narrowed_by_labels(tmp_path, labels, found):
    data, options = add_to_archive(tmp_path, ITEMS), [f"--label={label}" for label in labels]
    for query in (["crashes"], []):
        lines = records(run_buzz("search", *query, *options, "--json", "--data", data).stdout)
        assert sorted(line["message_id"] for line in lines) == [f"item-{number}" for number in found]


@pytest.mark.parametrize("label", ["5.2.1", "version=", "=5"])
def test_a_label_needs_a_name_and_a_value(tmp_path, label):
    assert "like version=5.2.1" in run_buzz("search", "--label", label, "--data", tmp_path, expect=2).stderr
