"""CSS that the oldest supported browsers lack, and that `npm run check` does not look for."""

import re

import pytest

from greenroom.web.common.static_files import STATIC

NEWER_SYNTAX = {
    "a nested rule": r"^[^@\s}][^{}@]*\{[^{}]*\{",
    "a container's or dynamic unit": r"\d(cq\w+|[dsl]v[hw])\b",
    "a comparison in a media query": r"@media[^{]*[<>]",
}


@pytest.mark.parametrize("syntax", NEWER_SYNTAX)
def test_no_style_sheet_needs(syntax):
    def unguarded(path):
        return re.sub(r"/\*.*?\*/|^@supports.*?^\}", "", path.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)

    pattern = re.compile(NEWER_SYNTAX[syntax], re.MULTILINE)
    assert [path.name for path in STATIC.rglob("*.css") if pattern.search(unguarded(path))] == []
