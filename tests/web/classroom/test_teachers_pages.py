"""Two teachers on one server, in a real browser."""

from playwright.sync_api import expect

from accessibility import assert_accessible
from classroom_pages import FEW_FRAMES, LAPTOP, PHONE, button
from teachers import teachers


def test_a_teacher_shares_a_scenario_takes_it_back_and_has_their_page_closed_when_withdrawn(served, open_page):
    links = [teachers(served, "add", name).stdout.strip() for name in ("Ms <b>Okafor", "Mr Lindqvist")]
    (folder := served.data / "teachers" / "2" / "scenarios").mkdir(parents=True)
    (folder / "the_lost_phone.toml").write_text("[cast.Amina]\n[cast.Kenji]\n")
    owner, other = (
        open_page(link.replace("#", "?quality=flat#"), size, FEW_FRAMES)
        for link, size in zip(links, (LAPTOP, PHONE), strict=True)
    )
    expect(other.get_by_role("banner")).to_contain_text("Mr Lindqvist")
    shared = other.get_by_role("radio", name="The lost phone Shared by Ms <b>Okafor")
    owner.get_by_role("radio", name="The lost phone").check()
    button(owner, "Share…").click()
    expect(shared).to_have_count(0)
    button(owner, "Share it").click()
    shared.check()
    expect(button(other, "Edit The lost phone")).to_have_count(0)
    assert_accessible(owner, other)
    button(owner, "Stop sharing").click()
    expect(shared).to_have_count(0)

    owner.get_by_label("Number of pupils").fill("2")
    button(owner, "Start the class").click()
    code = owner.get_by_role("dialog").locator(".code").inner_text()
    teachers(served, "withdraw", "Ms <b>Okafor")
    expect(owner.get_by_text("it was replaced or withdrawn")).to_be_visible()
    assert [each for each in (code, "Amina") if each in owner.content()] == []
    assert_accessible(owner)
