"""Opening the web page in a browser."""

import pytest


@pytest.fixture
def visit(browser):
    """Open an address in a new tab, which must make no other request and raise no error."""
    pages, troubles = [], []

    def open_tab(url, script=True, width=1280):
        own = url.partition("#")[0]
        pages.append(page := browser.new_page())
        page.set_viewport_size({"width": width, "height": 720})
        page.route(lambda each: each.partition("#")[0] == own, lambda route: route.continue_())
        page.on("request", lambda each: each.url.startswith(own) or troubles.append(each.url))
        page.on("pageerror", lambda error: troubles.append(error))
        if not script:
            session = browser.new_cdp_session(page)
            session.send("Emulation.setScriptExecutionDisabled", {"value": True})
        page.goto(url)
        return page

    yield open_tab
    for page in pages:
        page.close()
    assert troubles == []


@pytest.fixture
def publish(visit, tmp_path):
    """Write a result's page to a file, and open that."""

    def show(result, view="", **settings):
        file = tmp_path / "board.html"
        file.write_text(result.render("html"), "utf-8")
        return visit(file.as_uri() + view, **settings)

    return show
