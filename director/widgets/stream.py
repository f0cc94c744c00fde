"""The take pane, which streams the model's output and then shows the finished take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from textual.content import Content
from textual.geometry import Size

from core.models.messages.requests import Tinted, Token, Verdict
from core.models.personas.push import Push
from core.scene.record import events
from core.scene.record.take import Take
from director.config.settings import Settings
from director.text import labels
from director.text.cast_colours import CastColours
from director.text.markup import fitted, joined, one_line
from director.widgets.key_bar import key_hint
from director.widgets.rows import Rows

FULL_TINT_NATS = 3.0
LEAST_TINT_NATS = 0.3
STRONG_NATS = 1.5
"""From here a word is underlined too, so that the push shows without colour."""
FILTERED = "filtered"
"""The fault of a draft that the word filter stopped, whose words are not shown."""
LINES_KEPT = 200
LABEL_CELLS = 6
LEAST_LINE_ROWS = 2
"""What the spoken line keeps where the pane is full."""
READING = Content.styled("  Reading the scene so far…", "$faint")
LEGEND = Content.assemble(
    ("the push made it ", "$faint"),
    ("likelier", "$text on $primary 35%"),
    (" or ", "$faint"),
    ("rarer", "$text on $secondary 35%"),
)
Tints = dict[tuple[str, Push], Content]
"""Lines as they were tinted when they streamed. The scene's file does not keep this."""


@dataclass
class Writing:
    """A move while it is being made."""

    who: str
    drafts: dict[int, list[Token]] = field(default_factory=dict)
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    moods: Mapping[str, float] = field(default_factory=dict)
    plan: str = ""

    @property
    def chosen(self) -> list[Token]:
        return next((self.drafts.get(n, []) for n, verdict in self.verdicts.items() if verdict.chosen), [])


def tinted(tokens: Sequence[Token]) -> Content:
    """Each word over a colour as strong as the push's change to its probability."""
    return Content.assemble(*(_tint(token) for token in tokens))


def _tint(token: Token) -> Content:
    text, shift = one_line(token.text), token.shift or 0.0
    if abs(shift) < LEAST_TINT_NATS:
        return text
    strength = round(10 + 40 * min(abs(shift) / FULL_TINT_NATS, 1))
    style = f"{'underline' if shift >= STRONG_NATS else ''} on {'$primary' if shift > 0 else '$secondary'}"
    return text.stylize(f"{style} {strength}%".strip(), len(token.text) - len(token.text.lstrip()))


class Stream(Rows):
    def __init__(self, settings: Settings, id: str | None = None, tints: Tints | None = None) -> None:
        super().__init__(id=id)
        self._more = Content.styled("… ", "$warning") + key_hint(settings, "notices", "shows the rest")
        self.auto_links = False
        self.writing: Writing | None = None
        self._take: Take | None = None
        self._cast_colours = CastColours()
        self._idle = Content()
        self._labels = Content(), Content()
        self.tints = {} if tints is None else tints

    def show(self, take: Take | None, cast_colours: CastColours, idle: Content | None = None) -> None:
        """`idle` stands in while there is no take."""
        before = self.notices()
        self._take, self._cast_colours, self._idle = take, cast_colours, idle or Content()
        self.refresh(layout=bool(before or self.notices()))

    def notices(self) -> list[str]:
        """Why the take on show fails, and what it leaves undone."""
        return [*self._take.reasons, *self._take.sentence.unsupported] if self._take else []

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """The rows that show the notices whole. The stylesheet gives the least and the most."""
        if not (self._take and self.notices()):
            return 1
        line_rows = min(len(labels.spoken(self._take).wrap(max(width, 2))), LEAST_LINE_ROWS)
        return line_rows + len(self._outcome(self._take, width))

    def label(self, title: Content, subtitle: Content) -> None:
        if not (title.is_same(self._labels[0]) and subtitle.is_same(self._labels[1])):
            self.border_title, self.border_subtitle = self._labels = title, subtitle

    def hear(self, event: events.Event | None) -> None:
        """Follow a job. None says that it has ended."""
        writing = self.writing
        if event is None or isinstance(event, events.Began):
            self.writing = Writing(event.who) if event else None
        elif writing is None:
            return
        elif isinstance(event, Token) and event.field == "program":
            writing.plan += event.text.replace("\n", "; ")
        elif isinstance(event, Token):
            writing.drafts.setdefault(event.draft, []).append(event)
        elif isinstance(event, Tinted):
            writing.drafts[event.draft] = list(event.tokens)
        elif isinstance(event, Verdict):
            writing.verdicts[event.draft] = event
        elif isinstance(event, events.Moods):
            writing.moods = event.probabilities
        elif isinstance(event, events.Planned):
            writing.plan = event.program.plan
        elif isinstance(event, events.Kept):
            self._keep_tint(event.take, tinted(writing.chosen))
        self.refresh()

    def _keep_tint(self, take: Take, written: Content) -> None:
        start = written.plain.find(take.move.line)
        line = written[start : start + len(take.move.line)] if start >= 0 else Content()
        if line.spans:
            self.tints[take.move.line, take.push] = line
            while len(self.tints) > LINES_KEPT:
                del self.tints[next(iter(self.tints))]

    @property
    def is_tinted(self) -> bool:
        if self.writing:
            return any(token.shift for draft in self.writing.drafts.values() for token in draft)
        return self._take is not None and (self._take.move.line, self._take.push) in self.tints

    def rows(self, width: int) -> list[Content]:
        if self.writing and (self.writing.drafts or not self._take):
            return self._live(self.writing, width)
        return self._settled(self._take, width) if self._take else [self._idle]

    def _live(self, writing: Writing, width: int) -> list[Content]:
        after = _labelled(
            width, mood=labels.moods(writing.moods, width - LABEL_CELLS), body=one_line(writing.plan)
        )
        if not after and len(writing.drafts) > 1 and all(len(each) == 1 for each in writing.drafts.values()):
            # The opening that all drafts share comes at once, and says nothing.
            return [READING]
        drafts = {n: _draft(tokens, writing.verdicts.get(n), width) for n, tokens in writing.drafts.items()}
        # The chosen draft stays in sight, and after it the newest, as earlier rounds have failed.
        kept, room = [], max(self.size.height - len(after), 1)
        for number in sorted(drafts, key=lambda n: (writing.drafts[n] is not writing.chosen, -n)):
            if room > 0:
                drafts[number] = drafts[number][-room:]
                kept.append(number)
                room -= len(drafts[number])
        rows = [row for number in sorted(kept) for row in drafts[number]]
        return rows + after or [READING]

    def _settled(self, take: Take, width: int) -> list[Content]:
        tint = self.tints.get((take.move.line, take.push))
        line = (Content.assemble("“", tint, "”") if tint else labels.spoken(take)).stylize_before("bold")
        plan = (self.writing and self.writing.plan) or (take.program.plan if take.program else "")
        outcome, height = self._outcome(take, width), self.size.height
        rest = outcome + _labelled(
            width, mood=labels.moods(take.moods, width - LABEL_CELLS), body=one_line(plan)
        )
        wrapped, room = line.wrap(max(width, 2)), max(height - len(rest), min(height, LEAST_LINE_ROWS), 1)
        if len(wrapped) > room:
            wrapped[room - 1] = fitted(wrapped[room - 1] + Content(" ") + wrapped[room], width)
        wrapped = wrapped[:room]
        if self.notices() and len(wrapped) + len(outcome) > height:
            return [*(wrapped + outcome)[: height - 1], self._more.pad_left(LABEL_CELLS)]
        gap = [Content()] if len(wrapped) + len(rest) < height else []
        return wrapped + gap + rest

    def _outcome(self, take: Take, width: int) -> list[Content]:
        """What the take does, between why it fails and what it leaves undone. Those two are never cut."""
        return [
            *_wrapped("fails", one_line("; ".join(take.reasons), "$error"), width),
            *_labelled(width, does=one_line(labels.actions(take, self._cast_colours))),
            *_wrapped("skips", one_line("; ".join(take.sentence.unsupported), "$warning"), width),
        ]


def _wrapped(label: str, value: Content, width: int) -> list[Content]:
    rows = value.wrap(max(width - LABEL_CELLS, 2)) if value else []
    return [
        Content.styled(("" if n else label).ljust(LABEL_CELLS), "$faint") + row.rstrip()
        for n, row in enumerate(rows)
    ]


def _labelled(width: int, **values: Content) -> list[Content]:
    return [
        fitted(Content.styled(label.ljust(LABEL_CELLS), "$faint") + value, width)
        for label, value in values.items()
        if value
    ]


def _draft(tokens: list[Token], verdict: Verdict | None, width: int) -> list[Content]:
    """One row, or for the chosen draft as many as it needs."""
    room = max(width - 2, 2)
    if verdict and not verdict.chosen:
        words = "" if verdict.fault == FILTERED else "".join(token.text for token in tokens).strip()
        fault = one_line(verdict.fault, "italic $faint")
        text = one_line(words, "$faint").truncate(max(room - fault.cell_length - 3, 1), ellipsis=True)
        return [joined(text, fault).pad_left(2)]
    text = tinted(tokens) + Content.styled("▌", "$primary")
    text = text[len(text) - len(text.plain.lstrip()) :]
    if verdict:
        first, *rest = text.stylize_before("bold").wrap(room)
        return [Content.styled("▸ ", "$primary") + first, *(each.pad_left(2) for each in rest)]
    # The newest words are the ones to see.
    while text.cell_length > room:
        text = Content("…") + text[max(text.cell_length - room, 1) // 2 + 2 :]
    return [text.pad_left(2)]
