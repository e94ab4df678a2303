"""Headless Chromium, driven over its debugging pipe, so that no port is opened."""

import json
import os
import shutil
import socket
import subprocess
from itertools import count

FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--disable-lcd-text", "--remote-debugging-pipe"),
)


class Browser:
    def __init__(self, profile):
        program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        assert program, "this needs Chromium on the PATH"
        self._pipe, theirs = socket.socketpair()
        self._pipe.settimeout(120)
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads commands from descriptor 3 and answers on 4.
        wired = ["sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh", program, *flags]
        with theirs:
            self._process = subprocess.Popen(wired, stdin=theirs, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._ids, self._buffer, self._session = count(1), b"", {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        self._pipe.close()  # which ends Chromium
        self._process.wait(60)

    def call(self, method, **params):
        number = next(self._ids)
        self._pipe.sendall(
            json.dumps({"id": number, "method": method, "params": params, **self._session}).encode() + b"\0"
        )
        while (message := self._receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, url, width=1280, height=900):
        self.call("Page.navigate", url="about:blank")
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=width < 600
        )
        self.events.clear()
        loader = self.call("Page.navigate", url=url)["loaderId"]
        while not any(event["frame"]["loaderId"] == loader for event in self.seen("Page.frameNavigated")):
            self._receive()
        self.value("document.readyState === 'complete' || new Promise(done => addEventListener('load', () => done()))")
        self.settle()

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(one => one.textContent.trim())")

    def mouse(self, selector, *steps):
        """Each step is an event's name, and where it happens as a share of the element's width."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.value(f"{element}.scrollIntoView({{block: 'center'}})")
        self.settle()
        box = self.value(f"{element}.getBoundingClientRect().toJSON()")
        for name, share in steps:
            where = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
            self.call("Input.dispatchMouseEvent", type=f"mouse{name}", button="left", clickCount=1, **where)
        self.settle()

    def click(self, selector):
        self.mouse(selector, ("Pressed", 0.5), ("Released", 0.5))

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def _receive(self):
        while b"\0" not in self._buffer:
            chunk = self._pipe.recv(1 << 20)
            assert chunk, "Chromium ended"
            self._buffer += chunk
        text, _, self._buffer = self._buffer.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message
