"""VS Code's window, in the words of someone who uses it."""

import json
import re
from contextlib import suppress

from tests.editors.browser import expect
from tests.editors.needs import PATIENCE_SECONDS, eventually

_ATTEMPT_MS = 3000
_DOUBLE_CLICK_MS = 500


class Workbench:
    def __init__(self, page, server):
        self.page, self.server = page, server
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.editor = page.locator(".editor-instance .monaco-editor")
        self.warnings = self.editor.locator(".squiggly-warning")
        self.lenses = self.editor.locator(".codelens-decoration a")
        self.status = page.locator("[id='killick.killick.memories']")
        self.view_icon = page.get_by_role("tab", name="Memories")
        self.rows = page.locator(".sidebar .customview-tree .monaco-list-row")
        self.box = page.locator(".quick-input-widget")
        self.input = self.box.locator(".quick-input-box input")
        self.message = self.box.locator(".quick-input-message")
        self.choices = self.box.locator(".quick-input-list .monaco-list-row")
        self.notifications = page.locator(".notification-toast")
        self.graph = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.diff = page.locator(".editor-instance .monaco-diff-editor")
        self.claims = self.graph.locator("body")
        self.signs_of_killick = self.view_icon.or_(self.status).or_(self.notification("killick"))

    def run(self, title):
        """A command, from the palette. That lists only what was there when it opened."""

        def find():
            self.page.keyboard.press("Escape")
            self.page.keyboard.press("F1")
            expect(self.input).to_be_focused(timeout=_ATTEMPT_MS)
            self.input.fill(f">{title}")
            expect(self._choice(title)).to_be_visible(timeout=_ATTEMPT_MS)

        _retry(find)
        self._choice(title).click()

    def configure(self, settings):
        self.run("Probe: Configure")
        expect(self.box).to_contain_text("Settings, as JSON")
        self.answer(json.dumps(settings))

    def choose(self, text):
        self.choices.filter(has_text=text).first.click()

    def answer(self, text):
        self.input.fill(text)
        self.input.press("Enter")

    def word(self, text, line):
        """A token on the line that holds `line`. There is none until the code is coloured."""
        lines = self.editor.locator(".view-line")
        return lines.filter(has_text=line).get_by_text(re.compile(rf"^\s*{text}\s*$")).last

    def replace(self, old, new, line):
        self.word(old, line).dblclick()
        self.page.keyboard.type(new)

    def hover(self, text, line, showing):
        """The card over a word. It is computed once, so one that came too early is asked again."""
        card = self.page.locator(".monaco-hover:visible").filter(has_text=showing)

        def point():
            self.page.mouse.move(0, 0)
            self.page.keyboard.press("Escape")
            self.word(text, line).hover()
            expect(card).to_be_visible(timeout=_ATTEMPT_MS)

        _retry(point)
        return card

    def offer(self, title):
        """The quick fix menu's row, with the keyboard on it."""
        rows = self.page.locator(".action-widget .monaco-list-row")
        row = rows.filter(has_text=title).first

        def open_menu():
            self.page.keyboard.press("Escape")
            self.page.keyboard.press("Control+.")
            expect(row).to_be_visible(timeout=_ATTEMPT_MS)

        _retry(open_menu)
        for _ in range(rows.count()):
            if "focused" not in row.get_attribute("class"):
                self.page.keyboard.press("ArrowDown")
        return row

    def quick_fix(self, title):
        self.offer(title)
        self.page.keyboard.press("Enter")

    def gutter(self, tone):
        """How many marks of this tone there are."""
        images = self.editor.locator(".glyph-margin-widgets > div").evaluate_all(
            "marks => marks.map(mark => getComputedStyle(mark).backgroundImage)"
        )
        return sum(f"gutter-{tone}.svg" in each for each in images)

    def inline(self, row, button):
        """A button of the view, which shows while the pointer is on its row."""
        self.rows.filter(has_text=row).hover()
        return self.rows.filter(has_text=row).get_by_role("button", name=button)

    def press_inline(self, row, button):
        self.page.wait_for_timeout(_DOUBLE_CLICK_MS)
        self.inline(row, button).click()

    def notification(self, text):
        return self.notifications.filter(has_text=text)

    def reply(self, text, button):
        self.notification(text).get_by_role("button", name=button, exact=True).click()

    def _choice(self, title):
        return self.choices.filter(has=self.page.get_by_text(title, exact=True)).first


def _retry(attempt):
    def succeeds():
        with suppress(AssertionError):
            attempt()
            return True

    eventually(succeeds)
