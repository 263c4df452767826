"""The maps of weak squares on the page."""

from playwright.sync_api import expect

from boardctl.health.history import save
from tests.health.made_up import played, weak_e4
from tests.web.served import PHONE as OTHER_MACHINE
from tests.web.visitor import PHONE


def test_the_page_shows_the_cause_and_its_square(served, visit):
    assert served.get("/api/health").json["summary"] == "No game has been counted yet"
    assert served.get("/api/health", machine=OTHER_MACHINE).status == 401
    save(served.data_dir, played([weak_e4()] * 3)[0])
    page = visit(served, "settings", **PHONE).page
    page.get_by_role("link", name="Weak squares").click()
    expect(page.get_by_role("heading", name="Weak switch under e4")).to_be_visible()
    blamed = page.get_by_role("table", name="Missed landings").locator("[data-blamed]")
    expect(blamed).to_have_text("6")
    expect(blamed).to_have_attribute("title", "e4: 6 in 9 landings")
