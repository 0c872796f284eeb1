"""The page in headless Chromium, opened from a file."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import nmftopics as nt

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Keep the browser itself off the network.
FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS.split())


@pytest.fixture
def visit(browser, tmp_path):
    """Open a report. Afterwards, check that it raised no error and asked for nothing else."""
    path, page = tmp_path / "report.html", browser.new_page(offline=True)
    errors, requests = [], set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))  # blocked requests, too
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))

    def visit(model, corpus, **options):
        nt.write_report(model, corpus, path, **options)
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert not errors
    assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}


def shown(page, selector):
    return page.locator(selector).all_inner_texts()


def numbers(page):
    return [int(number) for number in shown(page, ".row b")]


def test_choosing_and_ordering(three, visit):
    page = visit(*three)
    assert numbers(page) == [1, 2, 0]
    assert shown(page, "#name, #frequent .bar") == ["Topic 1", "the", "mango", "apple"]
    page.click(".row:has-text('zebra')")
    assert shown(page, "#name, #distinctive .bar") == ["Topic 0", "zebra", "the"]
    assert shown(page, "#documents b") == ["stripes"]
    page.select_option("#order", "number")
    assert numbers(page) == [0, 1, 2]
    page.select_option("#order", "coherence")
    assert numbers(page) == np.argsort(-nt.coherence(*three).per_topic).tolist()
    page.reload()  # the address keeps the choice
    assert shown(page, "#name") == ["Topic 0"]


def test_searching(three, visit):
    page = visit(*three)
    for query, topics in [
        ("ZEB", [0]),
        ("the", [1, 2, 0]),
        ("the mango", [1]),
        ("mango zebra", []),
        (".*", []),
        ("cafe\u0301", [2]),
    ]:
        page.fill("#search", query)
        assert numbers(page) == topics, query
    assert shown(page, "#name, #status") == ["1 of 3 topics, best first", "Topic 2"]
    assert shown(page, "#frequent .found") == ["café"]


def test_the_keyboard_alone(three, visit):
    page = visit(*three)
    for key in ["Tab"] * 5 + ["ArrowDown"]:  # two links, the search, the order, the list
        page.keyboard.press(key)
    assert shown(page, "#name") == ["Topic 2"]
    page.keyboard.type("/zebra")
    assert (numbers(page), shown(page, "#name")) == ([0], ["Topic 0"])
    for key in ["Escape", "ArrowDown", "ArrowUp"]:
        page.keyboard.press(key)
    assert (numbers(page), shown(page, "#name")) == ([1, 2, 0], ["Topic 2"])


def test_text_stays_text_and_fits_a_phone(given_model, visit):
    odd = ["</script><i>a</i>", "<!--<script>", "\"b\" 'c' &amp;", "${d} $e$ {{ 1 }}", "猫" * 90]
    corpus = nt.Corpus(np.ones((5, 5), int), odd, odd, odd)
    model = given_model(corpus, np.full((5, 1), 0.2), np.ones((1, 5)))
    title = "</title>" + " ".join(odd)
    page = visit(model, corpus, texts=odd, title=title)
    assert [page.title()] == shown(page, "h1") == [title]
    for place in ["#frequent .bar", "#distinctive .bar", "#documents b", ".label", "#documents p"]:
        assert shown(page, place) == odd
    page.fill("#search", odd[0])
    assert shown(page, ".row small") == [f"100.0% of “{odd[0]}”"]
    assert page.locator("i").count() == 0
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_true_against_recovered(given_model, visit):
    data = nt.generate("idealized", d=60, r=3, n=200, m=30, seed=0)
    B = np.c_[data.B[:, [2, 0, 1]], np.full(60, 1 / 60)]
    page = visit(given_model(data.corpus, B, np.r_[data.C[[2, 0, 1]], np.zeros((1, 200))]), data)
    assert page.evaluate("document.querySelector('#truth img').naturalWidth") > 0
    page.check("[name=topic][value='0']")
    assert "matches true topic 2, error 0.000" in page.inner_text("#summary")
    assert page.inner_text("#true-words li").startswith(f"term {data.B[:, 2].argmax()}\n")
    page.select_option("#order", "error")
    page.click(".row >> nth=0")
    assert "spurious" in page.inner_text("#summary")
    assert page.is_hidden("#partner")
