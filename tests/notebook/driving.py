"""Works an explorer through its widgets, as a browser would."""

import html
import re
import threading
import time

import ipywidgets as widgets

PATIENCE = 120
DASH = '''"""<i>Dash</i>: the first to the goal wins $5 & <script>fame</script>."""

import sims

PLAYERS = range(2, 4)
CAVEAT = "Nobody pays $5 or <b>$6</b>."
MOVE_LIMIT = 60


class Rules(sims.Rules):
    goal: int = sims.printed(20, low=1, high=500, doc="Steps to the <u>goal</u>, at $1 or $2 each")
    boost: int = sims.variant(0, low=0, high=9, doc="Extra steps")


class State(sims.State):
    place: sims.PerSeat[int]
    seat: int


def turn(state, rules):
    return sims.OVER if max(state.place) >= rules.goal else state.seat


def play(state, rules, move, rng):
    state.place[state.seat] += 1 + rules.boost + rng.below(6)
    state.seat = (state.seat + 1) % rules.players


def score(state, rules, seat):
    return state.place[seat]
'''


def explorer_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("balance")]


def wait_until_idle():
    for thread in explorer_threads():
        thread.join(PATIENCE)
    assert not explorer_threads()


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def visible(widget):
    if widget.layout.display != "none":
        yield widget
        children = getattr(widget, "children", ())
        for child in [children[widget.selected_index]] if isinstance(widget, widgets.Tab) else children:
            yield from visible(child)


class Driver:
    def __init__(self, explorer):
        self.explorer = explorer

    def all(self, name):
        """The widgets on show that have this label, tooltip or style."""
        shown = list(visible(self.explorer))
        labelled = [
            each for each in shown if name in (getattr(each, "description", None), getattr(each, "tooltip", None))
        ]
        return labelled or [each for each in shown if f"tb-{name}" in each._dom_classes]

    def __getitem__(self, name):
        return self.all(name)[0]

    def __setitem__(self, name, value):
        self[name].value = str(value) if isinstance(self[name], widgets.Text) else value

    def text(self, name):
        return " ".join(plain(each.value) for each in visible(self[name]) if isinstance(each, widgets.HTML))

    def charts(self, name="drawing"):
        """The finding of each chart on show."""
        return [html.unescape(alt) for alt in re.findall(r'<img class="tb-chart" alt="([^"]*)"', self[name].value)]

    def open_tab(self, title):
        self["tabs"].selected_index = self.titles.index(title)

    @property
    def titles(self):
        """As the browser is told them, by ipywidgets 7 or 8."""
        state = self["tabs"].get_state()
        return list(state.get("titles") or state["_titles"].values())

    def label(self, key):
        """The words beside a parameter's input."""
        (control,) = [box for box in self.all("control") if self[key] in visible(box)]
        return plain(control.children[0].children[0].value)


class Player(Driver):
    """For `play`, or the explorer's tab."""

    @property
    def options(self):
        return [each.description for each in self.all("option")]

    def choose(self, *words):
        for each in words:
            next(button for button in self.all("option") if each in button.description).click()

    def click(self, title):
        """The spot in the picture whose title has these words, as the page reports a click."""
        picture = self["picture"].value
        moves = re.search(rf'data-play="([^"]*)" aria-label="[^"]*{re.escape(title)}', picture)[1]
        self["clicks"] = f"{re.search('data-turn=.([0-9]+)', picture)[1]} {moves} {time.time()}"

    def finish(self):
        while self.options:
            self["option"].click()
