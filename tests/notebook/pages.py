"""What a designer does on a page in a browser."""

import os
import shutil

import pytest

BROWSER = [
    pytest.mark.slow,
    pytest.mark.xdist_group("browser"),
    # A busy browser can lose a click. A wait that runs out gets one more try, and a wrong answer gets none.
    pytest.mark.flaky(reruns=1, only_rerun="TimeoutError"),
    pytest.mark.skipif(
        not shutil.which("chromium") and os.environ.get("CI") != "true",
        reason="the browser tests need `chromium` on the PATH",
    ),
]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").click()


def choose(page, label, option):
    page.locator(f".widget-dropdown:has(> label:text-is('{label}')) select:visible").first.select_option(label=option)


def type_in(page, name, text):
    box = page.locator(f"input[title='{name}']:visible, .widget-text:has(> label:text-is('{name}')) input:visible")
    box.fill(text)
    box.press("Enter")


def open_tab(page, title):
    page.locator(".tb-tabs .lm-TabBar-tab").get_by_text(title, exact=True).click()


def final_verdict(page, call):
    """The verdict and the chart, once they are the last for the settings that `call` ends with."""
    page.wait_for_function(
        """call => document.querySelector('.tb-call')?.textContent.endsWith(call)
            && document.querySelector('.tb-finding') && document.querySelector('.tb-chart')?.offsetParent
            && document.querySelector('.tb-chart').alt === document.querySelector('.tb-finding').innerText
            && ![...document.querySelectorAll('.tb-provisional, .tb-outdated')].some(each => each.offsetParent)""",
        arg=call,
    )
    chart = page.locator(".tb-chart").first
    return chart.get_attribute("alt"), chart.get_attribute("src")


def drag(page, name, *stops):
    """Drag a slider through these parts of its length, without a pause."""
    handle = page.locator(f".tb-control:has(.tb-name:text-is('{name}')) .noUi-handle")
    handle.hover()
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    page.mouse.down()
    for stop in stops:
        page.mouse.move(track["x"] + stop * track["width"], track["y"] + track["height"] / 2, steps=8)
    page.mouse.up()


def move_the_komi(page, games):
    before = final_verdict(page, f"games={games})")
    assert before[0].startswith("Seat 1 is favoured")
    drag(page, "komi", 1)
    after = final_verdict(page, f"{{'komi': 10.0}}, games={games})")
    assert after[0].startswith("Seat 2 is favoured") and after[1] != before[1]
    drag(page, "komi", 0, 0.9, 0.1, 0.8, 0.25)
    assert final_verdict(page, f"{{'komi': -5.0}}, games={games})")[0].startswith("Seat 1 is favoured")
    assert page.locator(".tb-explorer").evaluate("box => box.scrollWidth <= box.clientWidth")
