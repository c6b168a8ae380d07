"""Reports as a browser shows them. All tests take turns with one Chromium."""

import atexit
import contextlib
import functools
import sys
import threading

from harness import ROOT

sys.path.append(str(ROOT / "tools"))
from benchmarks.report_browser import Browser

TURN = threading.Lock()
# From Chart.js itself, so this is what was drawn.
CHARTS = """[...document.querySelectorAll(`#${arguments[0]} canvas`)].map(canvas => ({
  title: canvas.closest('figure').querySelector('figcaption span').textContent,
  basis: canvas.closest('figure').querySelector('.tag').textContent,
  series: Chart.getChart(canvas).data.datasets.map(set => ({
    name: set.label,
    points: set.data.map(({source}) => [source.x, source.y, source.label ?? '']),
    looks_modelled: set.borderDash?.length > 0 || set.backgroundColor instanceof CanvasPattern,
  })),
}))"""
BLANK_CANVASES = """[...document.querySelectorAll('canvas')].filter(canvas => canvas.width === 0 ||
  new Set(new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size < 3
).length"""


class Page(Browser):
    def each(self, selector, expression="each.textContent"):
        return self.evaluate(f"[...document.querySelectorAll(arguments[0])].map(each => {expression})", selector)

    def text(self, selector):
        return "\n".join(self.each(selector)).replace("\u00a0", " ")

    def sections(self):
        return self.each("main > section", "each.id")

    def rows(self, section):
        return self.each(f"#{section} tbody tr", "[...each.cells].map(cell => cell.textContent.replace('\u00a0', ' '))")

    def charts(self, section):
        return self.evaluate(CHARTS, section)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def press(self, section, label):
        self.driver.find_element("xpath", f"//*[@id='{section}']//button[contains(., '{label}')]").click()


@functools.cache
def browser():
    page = Page().__enter__()
    atexit.register(page.__exit__)
    return page


@contextlib.contextmanager
def opened(test, name):
    """Whatever the test does with it, the page must draw every chart, log nothing and fetch nothing."""
    path = test.folder / name
    with TURN:
        page = browser()
        page.open(path)
        test.assertEqual(page.complaints(), [])
        yield page
        test.assertEqual(page.complaints(), [])
        test.assertEqual(page.requests(), [path.as_uri()])
        test.assertNotRegex(page.text("header, main"), r"\b(NaN|undefined|null|Infinity)\b|\[object")
        test.assertEqual(page.evaluate(BLANK_CANVASES), 0)


def reported(test, *inputs):
    test.vm("report", *inputs)
    return opened(test, "report.html")
