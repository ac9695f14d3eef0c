"""The app on a screen of 80 by 24, as its user sees it."""

from contextlib import asynccontextmanager

from tests.support.clients import eventually


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.press = pilot.press

    @property
    def screen(self):
        strips = self.pilot.app.screen._compositor.render_strips()
        return "\n".join(strip.text for strip in strips)

    @property
    def lines(self):
        return self.screen.splitlines()

    async def reads(self, sentence):
        """Like `sees`, for a sentence that may wrap."""
        await eventually(lambda: sentence in " ".join(self.screen.split()), lambda: self.screen)

    async def sees(self, *texts):
        def is_shown():
            assert self.pilot.app.failure is None, repr(self.pilot.app.failure)
            screen = self.screen
            return all(text in screen for text in texts)

        await eventually(is_shown, lambda: f"{texts} on\n{self.screen}")


@asynccontextmanager
async def using(app, size=(80, 24)):
    async with app.run_test(size=size, notifications=True) as pilot:
        yield User(pilot)
    assert app.failure is None, repr(app.failure)
