"""Where the repository keeps what tests read."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
TABLEAUX = ROOT / "tests" / "references" / "tableau"  # the built-in scenes as they were first released
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def manual_page(name):
    """The text of the page with that file name, in whichever folder of the manual it is."""
    (page,) = (each for each in PAGES if each.name == name)
    return page.read_text("utf-8")
