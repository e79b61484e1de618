"""The system's Firefox, driven by Mozilla's Marionette. Playwright drives only a Firefox of its own making."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress

from marionette_driver import By, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from needs import lacking, require_mark
from waiting import PATIENCE, wait_for

_PREFERENCES = {
    "marionette.port": 0,  # It picks a free one, and writes it in the profile.
    "network.dns.disabled": True,  # It would otherwise call on Mozilla's services.
    "webgl.force-enabled": True,
    "layout.frame_rate": 4,  # Drawing in software is slow.
    "dom.ipc.processPrelaunch.enabled": False,
}
_NOTE_FAULTS = """
const note = (fault) => { document.documentElement.dataset.faults += `\\n${fault}`; };
addEventListener("error", (event) => note(event.message));
addEventListener("unhandledrejection", (event) => note(event.reason));
addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
"""
_NOT_YET = errors.NoSuchElementException, errors.StaleElementException, errors.ElementNotInteractableException


class Window:
    """One page. Each method waits for its element, which is named by an XPath, and tries again if that is redrawn."""

    def __init__(self, driver, handle, url):
        self._driver, self._handle = driver, handle
        self.driver.navigate(url)
        self.run(_NOTE_FAULTS)

    @property
    def driver(self):
        self._driver.switch_to_window(self._handle, focus=False)
        return self._driver

    def run(self, script):
        return self.driver.execute_script(script, sandbox=None)

    def sees(self, words, within=""):
        self._on(f'{within}//*[text()[contains(., "{words}")]]', lambda element: None)

    def click(self, name, within=""):
        self._on(f'{within}//button[not(@disabled)][starts-with(., "{name}")]', lambda element: element.click())

    def enter(self, field, text):
        self._on(field, lambda element: element.send_keys(text, Keys.ENTER))

    def leave(self):
        """Fails if the page threw an error or broke its policy after it had loaded."""
        faults = self.run("return document.documentElement.dataset.faults")
        self.driver.navigate("about:blank")
        assert not faults, faults

    def _on(self, xpath, act):
        def done():
            with suppress(*_NOT_YET):
                act(self.driver.find_element(By.XPATH, xpath))
                return True
            return False

        try:
            wait_for(done, xpath)
        except AssertionError as failure:
            failure.add_note(self.run("return document.body.innerText"))
            raise


@contextmanager
def firefox(profile, display):
    """Gives a function that opens an address in a new `Window`. A headless Firefox would have no WebGL."""
    require_mark("browser")
    path = shutil.which("firefox-esr") or shutil.which("firefox") or lacking("Firefox")
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(each)[1:-1]});\n" for each in _PREFERENCES.items())
    )
    port = profile / "MarionetteActivePort"
    command = [path, "--marionette", "--no-remote", "--profile", profile, "--width", "820", "--height", "600"]
    with subprocess.Popen(command, env=display.environment | {"MOZ_ENABLE_WAYLAND": "0"}) as process:
        try:
            number = wait_for(lambda: port.exists() and port.read_text(), "Firefox to start")
            driver = Marionette(port=int(number), socket_timeout=PATIENCE)
            driver.start_session()
            spare = driver.window_handles
            yield lambda url: Window(driver, spare.pop() if spare else driver.open(type="window")["handle"], url)
            driver.delete_session()
        finally:
            process.terminate()
