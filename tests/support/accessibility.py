"""Checking a screen with axe-core."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import expect

from needs import lacking

_AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_FINDINGS = """async () => {
  // Contrast would otherwise be measured part of the way through a fade.
  const hosts = [...document.querySelectorAll("*")].filter((each) => each.shadowRoot);
  const animations = [document, ...hosts.map((each) => each.shadowRoot)].flatMap((root) => root.getAnimations());
  for (const each of animations) if (each.effect.getComputedTiming().endTime < Infinity) each.finish();
  const { violations } = await axe.run({
    preload: false,
    iframes: false,
    resultTypes: ["violations"],
    rules: { "target-size": { enabled: true } },
  });
  return violations.flatMap(({ id, nodes }) =>
    nodes
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary.replaceAll(/\\s+/g, " ")}`),
  );
}"""


@cache
def _source():
    if not _AXE.is_file():
        lacking("axe-core, which `npm install` provides")
    return _AXE.read_text("utf-8")


def serious_findings(page):
    """What axe-core finds serious or critical on a page or frame as it stands, under WCAG 2.2 AA."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_source()}\n}}")  # A script element would break the pages' Content-Security-Policy.
    return page.evaluate(_FINDINGS)


def assert_accessible(*pages):
    """Wait for the screen's content first. While a modal dialog is open, only the dialog is checked."""
    for page in pages:
        findings = serious_findings(page)
        assert not findings, "\n".join([page.url, *findings])


@contextmanager
def audit():
    """For a tour of many screens. Gives `check(page, shown)`, which waits for `shown`, and fails only at the end."""
    findings = {}

    def check(page, shown):
        expect(shown.first).to_be_visible()
        for each in serious_findings(page):
            findings.setdefault(each, shown)

    try:
        yield check
    finally:
        assert not findings, "\n".join(f"{each}\n    beside {shown}" for each, shown in findings.items())
