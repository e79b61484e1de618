"""Each row of docs/reference/limits.md names its constants in a comment, in the order of its numbers."""

import re

import pytest

from greenroom.base import limits
from places import ROOT, manual_page

ROWS = re.findall(r"^(?!\| What \| Limit \|$)\| (.*?) \| (.*) \|$", manual_page("limits.md"), re.MULTILINE)
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "million": 10**6}


def names_in(cell):
    return cell.partition("<!--")[2].removesuffix("-->").split()


def test_each_row_states_the_values_of_its_constants():
    for what, cell in ROWS:
        stated = re.findall(r"\b(\d[\d,]*(?:\.\d+)?)(?: ([KMG]iB|million))?", cell.partition("<!--")[0])
        values = [getattr(limits, name) for name in names_in(cell)]
        values = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
        assert [float(number.replace(",", "")) * UNITS[unit] for number, unit in stated] == pytest.approx(values), what


def test_every_constant_is_on_the_page_and_in_use():
    constants = set(filter(str.isupper, vars(limits)))
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "runtime").rglob("*.py"))
    assert constants == {name for _, cell in ROWS for name in names_in(cell)}
    assert constants == set(re.findall(r"\blimits\.([A-Z_]+)\b", sources))
