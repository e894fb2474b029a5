import shutil
from contextlib import ExitStack, closing

import pytest
from pages import LAPTOP
from playwright.sync_api import expect, sync_playwright

from served import Served


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **settings: stack.enter_context(closing(Served(*arguments, **settings)))


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a page, and checks afterwards that no script failed and nothing came from elsewhere."""
    contexts, faults = {}, []

    def opened(served, size=LAPTOP, tab=None):
        if (is_phone := size != LAPTOP) not in contexts:
            permissions = ["clipboard-read", "clipboard-write"]
            contexts[is_phone] = browser.new_context(permissions=permissions, has_touch=is_phone, is_mobile=is_phone)
        page = contexts[is_phone].new_page()
        page.set_viewport_size(size)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith(f"http://127.0.0.1:{served.port}/") or faults.append(request.url),
        )
        page.goto(served.url, wait_until="domcontentloaded")
        expect(page.locator("#facts")).to_contain_text("fps")
        if tab:
            page.get_by_role("tab", name=tab).click()
        return page

    yield opened
    for context in contexts.values():
        context.close()
    assert not faults
