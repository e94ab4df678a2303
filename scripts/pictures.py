"""Redraws docs/images from a demo's output. It needs Chromium, and a font with Chinese characters.

buzz demo --out buzz-demo && python -m scripts.pictures buzz-demo
"""

import base64
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI

from buzz.render.report_json import read_report
from buzz.render.terminal.report import print_report
from tests.support.browser import Browser

IMAGES = Path(__file__).parents[1] / "docs" / "images"
# Each Chinese character gets two cells, as in a terminal.
TERMINAL_PAGE = """<meta charset="utf-8"><body style="margin:0;background:{background};color:{foreground}">
<pre style="margin:0;padding:14px;width:max-content;font:13px/1.3 'DejaVu Sans Mono',monospace">{code}</pre><script>
const pre = document.querySelector("pre"), cell = '<span style="display:inline-block;width:2ch">$&</span>';
pre.innerHTML = pre.innerHTML.replace(/[\\u2e80-\\uffef]/g, cell);
</script>"""


def save(browser: Browser, name: str, clip: dict[str, float]) -> None:
    picture = browser.call("Page.captureScreenshot", clip={"x": 0, "y": 0, "scale": 1, **clip})
    (IMAGES / name).write_bytes(base64.b64decode(picture["data"]))


def draw(demo: Path, scratch: Path, browser: Browser) -> None:
    console = Console(file=io.StringIO(), record=True, force_terminal=True, width=112, height=36)
    print_report(read_report(json.loads((demo / "reports" / "latest.json").read_bytes())), console, "en")
    page = scratch / "terminal.html"
    page.write_text(console.export_html(theme=MONOKAI, code_format=TERMINAL_PAGE, inline_styles=True), "utf-8")
    browser.open(page.as_uri())
    save(browser, "terminal.png", browser.value("({width: pre.offsetWidth, height: pre.offsetHeight})"))
    serve = [str(Path(sys.executable).with_name("buzz")), "serve", "--data", str(demo), "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            browser.open(server.stdout.readline().strip(), 1280, 800)
        finally:
            server.terminate()
    browser.value("document.documentElement.style.overflow = 'hidden'")
    save(browser, "dashboard.png", {"width": 1280, "height": 800})


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        chromium = Browser(Path(folder) / "profile")
        try:
            draw(Path(sys.argv[1]), Path(folder), chromium)
        finally:
            chromium.close()
