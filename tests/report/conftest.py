"""Opening the web page in a browser."""

import pytest


def without_fragment(url):
    return url.partition("#")[0]


@pytest.fixture
def visit(browser):
    """Open an address in a new tab, which must make no other request and raise no error."""
    pages = []
    problems = []

    def open_tab(url, script=True, width=1280):
        page_url = without_fragment(url)

        def note_other_request(request):
            if not request.url.startswith(page_url):
                problems.append(request.url)

        page = browser.new_page()
        pages.append(page)
        page.set_viewport_size({"width": width, "height": 720})
        page.route(
            lambda requested: without_fragment(requested) == page_url,
            lambda route: route.continue_(),
        )
        page.on("request", note_other_request)
        page.on("pageerror", lambda error: problems.append(error))
        if not script:
            session = browser.new_cdp_session(page)
            session.send("Emulation.setScriptExecutionDisabled", {"value": True})
        page.goto(url)
        return page

    yield open_tab
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture
def publish(visit, tmp_path):
    """Write a result's page to a file, and open that file at a view such as `#word=cat`."""

    def show(result, view="", **settings):
        file = tmp_path / "board.html"
        file.write_text(result.render("html"), "utf-8")
        return visit(file.as_uri() + view, **settings)

    return show
