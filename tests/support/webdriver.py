"""As much of W3C WebDriver as a drill needs, for browsers that Playwright cannot drive."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.support.browser import program
from tests.support.redis import free_port, wait_until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# Nothing leaves the machine: no telemetry, no updates, and no look-up of a name.
QUIET_FIREFOX = {
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}


class Browser:
    def __init__(self, http, session):
        self._http, self._session = http, session

    def _call(self, path, **values):
        """Gives None for an element that is missing, stale or covered."""
        response = self._http.post(f"/session/{self._session}/{path}", json=values)
        return (response.json()["value"] or True) if response.is_success else None

    def _use(self, xpath, action, **values):
        def attempt():
            found = self._call("element", using="xpath", value=xpath)
            if not found:
                return None
            self.run("arguments[0].scrollIntoView({block: 'center'})", found)
            return self._call(f"element/{found[ELEMENT]}/{action}", **values)

        wait_until(attempt, xpath, 20)

    def open(self, url):
        assert self._call("url", url=url)

    def reload(self):
        assert self._call("refresh")

    def run(self, script, *arguments):
        return self._call("execute/sync", script=script, args=arguments)

    def press(self, text):
        time.sleep(0.5)  # The page ignores the second click of a double click.
        self._use(f'//*[self::button or self::a][starts-with(., "{text}")]', "click")

    def type(self, label, text):
        self._use(f'//input[@id = //label[. = "{label}"]/@for]', "value", text=text)

    def expect(self, selector, text):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        wait_until(lambda: text in str(self.run(script, selector)), f"{text} in {selector}", 20)


@contextmanager
def _driven(command, capabilities):
    port = free_port()
    driver = subprocess.Popen(
        [*command, f"--port={port}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False) as http:
            wait_until(lambda: _answers(http), "the driver to start", 30)
            opened = http.post("/session", json={"capabilities": {"alwaysMatch": capabilities}})
            assert opened.is_success, opened.text
            session = opened.json()["value"]
            try:
                yield Browser(http, session["sessionId"]), session["capabilities"]["browserVersion"]
            finally:
                http.delete(f"/session/{session['sessionId']}")
    finally:
        os.killpg(driver.pid, signal.SIGTERM)
        driver.wait()


def _answers(http):
    try:
        return http.get("/status").is_success
    except httpx.TransportError:
        return False


def firefox():
    options = {"binary": program("firefox-esr"), "args": ["-headless"], "prefs": QUIET_FIREFOX}
    driver = [program("geckodriver"), "--websocket-port", str(free_port())]
    return _driven(driver, {"moz:firefoxOptions": options})


def webkit():
    return _driven([program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver")], {})
