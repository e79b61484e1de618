"""A MkDocs hook for the manual's links to files outside docs/, such as examples and content files.

Those links are relative, so that they work in the repository. A site holds only docs/, so this hook adds a page under
repository/ that shows each linked file or lists each linked folder, and points the link there.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
UPWARD_LINK = re.compile(r"(?<=\]\()(\.\./[^)#\s]*)(?:#[^)\s]*)?(?=\))")
FENCE = "`" * 8  # Longer than any fence inside a file that is shown.


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add a page for every file and folder outside docs/ that the manual links to."""
    linked = {
        _outside_docs(page, link[1])
        for page in files.documentation_pages()
        for link in UPWARD_LINK.finditer(page.content_string)
    }
    for path in sorted(filter(None, linked)):
        files.append(File.generated(config, _page_for(path), content=_contents(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Point the links that leave docs/ at the added pages."""

    def redirect(link: re.Match[str]) -> str:
        path = _outside_docs(page.file, link[1])
        return "../" * page.file.src_uri.count("/") + _page_for(path) if path else link[0]

    return markdown if page.file.generated_by else UPWARD_LINK.sub(redirect, markdown)


def _outside_docs(page: File, link: str) -> str | None:
    """The link's path from the repository's root. None for one within docs/, or a dead one, which MkDocs reports."""
    path = posixpath.normpath(posixpath.join("docs", posixpath.dirname(page.src_uri), link))
    return path if not path.startswith(("docs/", "..")) and (ROOT / path).exists() else None


def _page_for(path: str) -> str:
    return f"repository/{path}.md"


def _contents(path: str) -> str:
    target = ROOT / path
    if target.is_dir():
        inside = sorted(each for each in target.rglob("*") if each.is_file() and each.suffix != ".pyc")
        kind, language, text = "folder", "text", "\n".join(each.relative_to(target).as_posix() for each in inside)
    else:
        kind, language, text = "file", target.suffix[1:] or "text", target.read_text("utf-8").rstrip()
    return (
        "---\nsearch:\n  exclude: true\n---\n"
        f"# {target.name}\n\nThe {kind} `{path}` in Greenroom's repository holds this:\n\n"
        f"{FENCE}{language}\n{text}\n{FENCE}\n"
    )
