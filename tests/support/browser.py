"""The system's Chromium, driven by Playwright."""

import shutil

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
# Reaches loopback under a name that the browser does not count as a secure context.
INSECURE_HOST = "highcard.test"
PATIENCE_MS = 30_000

_WINDOW = {"width": 1000, "height": 640}
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    # This replaces Playwright's own list, so it repeats those features that use the network. The
    # WebUI ones draw the address bar, which costs each new window more than our page does.
    "--disable-features=HttpsUpgrades,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,"
    "PreconnectToSearch,AimEnabled,LensOverlay,PaintHolding,DestroyProfileOnBrowserClose,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
]

expect.set_options(timeout=PATIENCE_MS)


async def launch(playwright):
    return await playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


class Visitors:
    """Opens pages that share nothing, and collects what they log as errors."""

    def __init__(self, browser):
        self.errors = []
        self._browser = browser
        self._contexts = []

    async def __call__(self, url, **options):
        options = {"reduced_motion": "reduce", "locale": "en-GB", "viewport": _WINDOW, **options}
        context = await self._browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._note)
        context.on("weberror", lambda thrown: self.errors.append(str(thrown.error)))
        self._contexts.append(context)
        page = await context.new_page()
        await page.goto(url)
        return page

    def excuse_outage(self):
        """Chromium itself logs each failed reconnection, and a page cannot stop that."""
        self._excuse("WebSocket connection to", "Failed to load resource: net::")

    def excuse_refusals(self):
        """It also logs each response that has an error's status."""
        self._excuse("Failed to load resource: the server responded")

    async def close(self):
        for context in self._contexts:
            await context.close()

    def _excuse(self, *openings):
        self.errors[:] = [error for error in self.errors if not error.startswith(openings)]

    def _note(self, message):
        if message.type == "error":
            self.errors.append(message.text)


async def assert_usable(page):
    """No axe-core finding of any weight, and nothing wider than the window."""
    results = await Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
