"""What decides a game, and how it unfolds."""

from balance import plot
from balance.experiments.turns.arc import forced_sentence, runaway_sentence, settled_sentence
from balance.experiments.turns.causes import causes_sentence, skill_sentence
from balance.experiments.turns.chances import check_sentence
from balance.experiments.turns.ways import ways_sentence
from balance.findings.inside import Course
from balance.studies.phrases import among
from balance.studies.sections import Section
from balance.text.wording import sentences


def course_sentences(course: Course) -> dict[str, str]:
    """By topic."""
    arc, causes, ways = course.unfolding.arc, course.unfolding.causes, course.unfolding.ways
    said = {
        "decided_by": causes and causes_sentence(causes.parts),
        "ways_to_win": ways and ways_sentence(ways),
        "settled_by_chance": arc and settled_sentence(arc),
        "runaway_leader": arc and runaway_sentence(arc),
        "forced_turns": arc and forced_sentence(arc),
    }
    return {topic: text for topic, text in said.items() if text and topic in course.findings}


def unfolding_section(course: Course, is_brief: bool) -> Section:
    section, found = Section("unfolding", "What decides a game, and how it unfolds"), course.unfolding
    for topic, text in course_sentences(course).items():
        section.say(course.findings[topic], text)
    if not section.statements:
        return section
    frame, has_decisions = found.frame, found.run.game.has_decisions
    frame.attrs["bots"] = list(found.run.bots[:1] * has_decisions)
    views = {"causes": found.causes, "chance": "chance_1" in frame}
    views |= dict.fromkeys(("moves", "options"), has_decisions and not is_brief)
    section.charts += [plot.turns(frame, show=view) for view, is_shown in views.items() if is_shown]
    section.notes.append(
        sentences(
            f"These games were played {among(found.run)}.",
            found.causes and skill_sentence(found.causes),
            found.check and found.check.is_off and check_sentence(found.check),
        )
    )
    return section
