"""Goes through a script scene by scene, and reads each of its directions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

from core.models.messages.requests import Answer
from core.scene.breakdown.company import Company
from core.scene.breakdown.locations import OUTDOORS, location_of
from core.scene.breakdown.mentions import NOUNS, stripped
from core.scene.breakdown.page import Page
from core.scene.breakdown.people import Names, people_of
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.reader import Reader
from core.scene.breakdown.sheet import (
    Breakdown,
    Corrections,
    Location,
    Passage,
    Question,
    Reading,
    SceneSheet,
    Speech,
    key_of,
)
from core.scene.breakdown.weighing import weighed
from core.scene.script.elements import Direction, Transition
from core.scene.script.script import Said, Script, ScriptScene
from core.scene.script.sentences import sentences
from core.world.set_files import set_files
from core.world.time_of_day import TIMES


def break_down(
    script: Script,
    answers: Mapping[str, Answer] | None = None,
    corrections: Corrections | None = None,
    everywhere: str = "",
) -> Breakdown:
    """By rules, and by the model's `answers` to the `questions` of an earlier breakdown. It loads no model.

    `everywhere` is a set or a time for every scene, written as a correction's is.
    """
    answers, corrections = answers or {}, corrections or Corrections()
    found = (by_rules := _Breaking(script, answers, corrections, {})).whole(everywhere)
    given = {number: answers[each.key] for number, each in by_rules.asked.items() if each.key in answers}
    if not any(each.words for each in given.values()):
        return found
    return replace(
        _Breaking(script, answers, corrections, given).whole(everywhere), questions=found.questions
    )


def people_in(script: Script | None) -> list[str]:
    """The names of all whom it casts, whether or not they speak."""
    return [each.name for each in break_down(script).people] if script else []


class _Breaking:
    def __init__(
        self,
        script: Script,
        answers: Mapping[str, Answer],
        corrections: Corrections,
        given: Mapping[int, Answer],
    ) -> None:
        """Of `answers`, it uses those about people. `given` are those about directions, by number."""
        self._given = given
        self._script, self._answers, self._corrections = script, answers, corrections
        items = [item for scene in script.every_scene for item in scene.items]
        self._people = people_of(items, answers, corrections.people)
        self._names, self._numbers = (
            Names(self._people),
            {each.name: n for n, each in enumerate(self._people)},
        )
        self.asked: dict[int, Question] = {}
        self._keys: dict[int, str] = {}
        self._seen = Counter[str]()

    def whole(self, everywhere: str) -> Breakdown:
        sheets, sets, chosen = list[SceneSheet](), set_files(), self._script.scenes
        headings, heading_keys, location = Counter[str](), dict[int, str](), None
        for scene in self._script.every_scene:
            opening = takewhile(lambda each: not isinstance(each, Said), scene.items)
            described = " ".join(each.text for each in opening if isinstance(each, Direction))
            location = location_of(scene.heading, described, sets, location)
            heading_keys[scene.number] = key = key_of(scene.heading, headings[scene.heading])
            headings[scene.heading] += 1
            if scene.number in (each.number for each in chosen):
                corrected = _corrected(location, f"{everywhere},{self._corrections.sets.get(key, '')}")
                sheets.append(self._sheet(scene, corrected, sheets[-1] if sheets else None))
        cast = {name for sheet in sheets for name in sheet.cast}
        speakers = [*self._script.cast, *(each.name for each in self._people if each.name in cast)]
        people = tuple(self._people[self._numbers[name]] for name in dict.fromkeys(speakers))
        # Who is a man and who a woman comes first, since it changes what is left to ask.
        sexes = [each.question for each in people if each.question and each.question.key not in self._answers]
        questions = tuple(sexes or (each for each in self.asked.values() if each.key not in self._answers))
        return Breakdown(self._script.title, people, tuple(sheets), questions, self._keys, heading_keys)

    def _sheet(self, scene: ScriptScene, location: Location, before: SceneSheet | None) -> SceneSheet:
        named = [self._numbers[each.who] for each in scene.lines if each.unseen != "over"]
        for each in scene.items:
            named += (
                (number for number, _ in self._names.found_in(each.text))
                if isinstance(each, Direction)
                else ()
            )
        speakers = [self._numbers[each.who] for each in scene.lines if not each.unseen]
        earlier = [self._numbers[each] for each in before.cast] if before else []
        company, properties = (
            Company(self._people, list(dict.fromkeys(named)), speakers, earlier),
            Properties(),
        )
        reader = Reader(self._names, company, properties, location.is_outdoors)
        page = Page(scene.heading, [self._people[each] for each in company.known])
        items = tuple(self._items(scene, reader, page))
        reader.presence.ends()
        voices = [self._numbers[each.who] for each in scene.lines]
        cast = [self._people[each] for each in dict.fromkeys([*company.at_start, *voices])]
        for person in cast:
            for carried in stripped(
                person.about.lower().replace(",", " with").split(), has_verb=False
            ).mentions:
                if carried.kind in ("bag", "umbrella") and any(
                    person.about in each.text for each in items if isinstance(each, Passage)
                ):
                    properties.carries(properties.named(carried, person.name, person.name), person.name)
        outside = tuple(each.name for each in cast if not company.at_start.get(self._numbers[each.name]))
        names = tuple(each.name for each in cast)
        return SceneSheet(
            scene.number, scene.heading, location, items, names, outside, (*properties.props.values(),)
        )

    def _items(
        self, scene: ScriptScene, reader: Reader, page: Page
    ) -> Iterator[Passage | Speech | Transition]:
        for item in scene.items:
            if isinstance(item, Direction):
                reader.new_paragraph()
                readings = (self._read(reader, page, item.row, each) for each in sentences(item.text))
                yield Passage(item.text, tuple(readings))
            elif isinstance(item, Said):
                reader.hears(self._numbers[(line := item.line).who], line)
                # What an unseen speaker does is not acted, so the model is not asked.
                shown = None if line.unseen else page
                asides = (self._read(reader, shown, item.row, text, line.who) for _, text in line.asides)
                yield Speech(line, tuple(asides))
                page.hears(line)
            else:
                yield item

    def _read(
        self, reader: Reader, page: Page | None, row: int, text: str, name: str | None = None
    ) -> Reading:
        words = f"{name}: {text}" if name else text
        blank = Reading(number := len(self._keys) + 1, row, text, name)
        self._keys[number] = key = key_of(words, self._seen[words])
        self._seen[words] += 1
        if (correction := self._corrections.readings.get(key)) is None:
            reading = weighed(reader, blank, self._given.get(number))
        else:
            reading = reader.as_corrected(blank, correction)
        # The questions come from the pass that the rules make alone.
        if page and not self._given and (question := page.asks(reading, key)):
            self.asked[number] = question
        return reading


def _corrected(location: Location, words: str) -> Location:
    """`words` are a set's name, a time, `rain` or `dry`, with commas between them."""
    for word in filter(None, words.split(",")):
        if word in TIMES:
            location = replace(location, time=word)
        elif word in ("rain", "dry"):
            location = replace(location, weather=word if word == "rain" else None)
        else:
            location = replace(
                location,
                set=word,
                is_outdoors=word in OUTDOORS or (location.is_outdoors and word not in NOUNS["sets"]),
                doubt="",
            )
    return location
