"""The editor on a blank page. A function stands in for the model, and errands run in the test's own process."""

import json
from pathlib import Path

from playwright.sync_api import expect

from translab.engine import InputError
from translab.engine.languages import named_languages, text_attributes
from translab.engine.words import browser_word
from translab.pages.routes import modules
from translab.pages.widgets.editor import STRINGS, limits
from translab.workflows.editor import errands
from translab.workflows.editor.messages import MESSAGE

SCRIPT = Path(__file__).with_name("scripted_editor.js").read_text(encoding="utf-8").partition("\n")[2].rstrip(";\n")
POINT = """(ghost, offset) => {
    const range = document.createRange();
    range.setStart(ghost.firstChild, offset);
    range.setEnd(ghost.firstChild, offset + 1);
    const { left, right, top, height } = range.getBoundingClientRect();
    return [getComputedStyle(ghost).direction === "rtl" ? right - 1 : left + 1, top + height / 2];
}"""


def by_table(answers):
    """Whole suggestions by what is fixed, with | between segments. Otherwise the model adds nothing."""

    def parts(prefix, segments=(), finish=False, **_):
        scripted = not finish and answers.get("|".join([prefix, *segments]))
        return (
            [prefix, scripted[len(prefix) :]]
            if scripted
            else [prefix, *(one for text in segments for one in (" ", text)), ""]
        )

    return parts


class Editor:
    def __init__(self, page, model=None):
        self.page, self.model, self.asked, self.is_online, self.options = page, model or by_table({}), [], True, []
        self.input = page.get_by_label("Translation", exact=True)
        page.expose_function("scriptedModel", self._answer)
        page.expose_function("scriptedErrand", self._errand)

    def _answer(self, request):
        if request["action"] == "alternatives":
            return {
                "alternatives": [
                    {"word": word, "prefix": f"{request['prefix'].rstrip()} {word}"} for word in self.options
                ]
            }
        if request["action"] != "suggest":
            return {}
        self.asked.append(request)
        return {"parts": self.model(**request)}

    def _errand(self, request):
        if request["action"] == "ahead":
            return {"parts": self.model(**request, prefix="")}
        try:
            return (
                errands.run(MESSAGE.validate_json(json.dumps(request | {"id": 1})), False) | {"done": True}
                if self.is_online
                else None
            )
        except InputError as error:
            return {"error": str(error)}

    def mount(self, **what):
        release = modules.release()
        css = release.files["pages/components/base.css"] + release.files["pages/components/editor/style.css"]
        self.page.reload()
        self.page.evaluate(
            SCRIPT,
            {"base": f"/modules/{release.version}", "css": css, "word": browser_word(), "strings": STRINGS, **what},
        )

    def open(self, stored=None, **changed):
        """The whole playground, after these records were put into the browser's storage."""
        for key, value in (stored or {}).items():
            self.page.evaluate(
                "([key, value]) => localStorage.setItem(key, value)", [f"translab:editor:{key}", json.dumps(value)]
            )
        settings = {
            "opened": ["en", "de", None],
            "choice": {"model": "scripted", "source_lang": "en", "target_lang": "de"},
            "guest_key": None,
            "example": ["An example."],
            "watched": ["", ""],
            "languages": named_languages(),
            "corpora": [],
            "limits": limits(is_guest=False),
        }
        self.mount(settings=settings | text_attributes("en", "de") | changed)
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def word(self, text):
        return self.page.locator(".words").get_by_role("button", name=text, exact=True)

    def settled(self):
        expect(self.page.locator(".slot [aria-busy]")).to_have_attribute("aria-busy", "false")

    def act(self, action, *arguments):
        self.settled()
        match action, *arguments:
            case "point", offset:
                self.page.mouse.click(*self.page.locator(".ghost").evaluate(POINT, offset))
            case ("point at the end",):
                box = self.page.locator(".ghost").bounding_box()
                self.page.mouse.click(box["x"] + box["width"] - 1, box["y"] + box["height"] / 2)
            case "type", text:
                for key in text:
                    self.settled()
                    self.input.press_sequentially(key)
            case "key", key:
                self.input.press(key)
            case "press", name:
                self.page.get_by_role("button", name=name).click()
            case ("accept",):
                self.press("Accept")
            case "keep", only:
                self.word(only).click()
            case "keep", first, last:
                self.word(first).drag_to(self.word(last))
            case "extend", last:
                self.word(last).click(modifiers=["Shift"])
            case "correct", wrong, typed:
                self.word(wrong).click()
                self.page.keyboard.type(typed)

    def translate(self, text):
        self.input.fill(text)
        self.input.press("Control+Enter")

    def rows(self):
        return [row.locator(".text").all_inner_texts() for row in self.page.locator(".row").all()]

    def exported(self, label="Text"):
        with self.page.expect_download() as started:
            self.press(f"Export as {label}")
        return started.value.path().read_bytes()
