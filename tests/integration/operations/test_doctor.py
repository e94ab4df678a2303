import yaml

from tests.integration.operations.test_clock import feed
from tests.support.cli import records, run_buzz, write_config
from tests.support.sites import Site


def configured(folder, site, paths, more=""):
    sources = [{"name": path, "url": f"{site.url}/{path}"} for path in paths]
    chats = [{"kind": "slack", "secret": "team"}]
    return write_config(
        folder,
        sources_yaml=yaml.dump(sources),
        event_sources_yaml="[]",
        subscribers_yaml=yaml.dump([{"name": "desk", "channels": chats}]),
        buzz_yaml=f"fetch: {{allow_private: true{more}}}",
    )


def findings(*args, expect):
    return {
        (one["check"], one["name"]): one for one in records(run_buzz("doctor", "--json", *args, expect=expect).stdout)
    }


def test_each_failure_has_its_fix_and_no_secret_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Site() as site:
        site.pages |= {"/good": feed("Glacier walk"), "/wall": (403, {}, ""), "/hidden-token": (404, {}, "no_service")}
        config = configured(tmp_path / "config", site, ["good", "wall", "gone"], ", host_requests_per_hour: 2")
        found = findings("--config", config, expect=1)
        assert "BUZZ_SECRET_TEAM" in found["secret", "team"]["fix"]
        monkeypatch.setenv("BUZZ_SECRET_TEAM", f"{site.url}/hidden-token")
        found = findings("--config", config, expect=1)
    assert (found["source", "good"]["state"], found["source", "good"]["detail"]) == ("ok", "1 item")
    assert "feed or an API" in found["source", "wall"]["fix"] and "new address" in found["source", "gone"]["fix"]
    assert "secret team" in found["channel", "desk, slack:team"]["fix"]
    assert found["quota", "127.0.0.1"]["state"] == "warning"
    assert all(one["fix"] for one in found.values() if one["state"] in ("failed", "warning"))
    assert "hidden-token" not in str(found) and not (tmp_path / "buzz-data").exists()


def test_a_sound_setup_passes_and_no_send_sends_nothing(data, tmp_path, monkeypatch):
    with Site() as site:
        site.pages |= {"/good": feed("Glacier walk"), "/hook": "ok"}
        monkeypatch.setenv("BUZZ_SECRET_TEAM", f"{site.url}/hook")
        args = "--config", configured(tmp_path / "config", site, ["good"]), "--data", data
        assert "Nothing failed" in run_buzz("doctor", "--no-send", *args).stdout and not site.asked("/hook")
        assert findings(*args, expect=0)["channel", "desk, slack:team"]["state"] == "ok" and site.asked("/hook")
        max(data.glob("archive/*/*")).write_bytes(b"")
        assert "restore it" in findings(*args, expect=1)["data", str(data)]["fix"]
