"""The check that the pages' tests rely on can itself fail."""

from accessibility import serious_findings

PAGE = """<!doctype html><html lang="en"><title>A page</title>
<meta http-equiv="Content-Security-Policy" content="script-src 'none'">
<style>@keyframes appear { from { opacity: 0.1 } } h1 { animation: appear 1000s }</style>
<main><h1>Fading in</h1><p style="color: #bbb">Too pale</p>
<div><template shadowrootmode="open"><button style="width: 40px; height: 40px"></button></template></div></main>"""


def test_axe_finds_pale_text_and_a_nameless_button_in_a_shadow_root_but_not_a_fade(open_page, tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    findings = serious_findings(open_page((tmp_path / "page.html").as_uri()))
    assert [each.partition(":")[0] for each in findings] == ["button-name", "color-contrast"]
