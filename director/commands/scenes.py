"""Making, running and showing a scene."""

import shlex
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from core.base.errors import BadInput
from director.commands.common.options import (
    AnySet,
    Debug,
    Json,
    Model,
    Profile,
    SceneFile,
    Scenes,
    Seed,
    Style,
    Time,
)
from director.commands.common.terminal import print_json, say, tell, watch

_CAST = (
    "NAME[=LOOK][:PERSONA[@DOSE]], once for each character. LOOK may be a file, such as hero.vrm. "
    "PERSONA may be a neuron, as L24N1825+. "
    "Join two with a plus sign: upbeat+poetic@0.3."
)
_SECRET = "What a character wants or hides. Only that character's model reads it."
_ENERGY = "How much a character moves, from 0 (nearly still) to 1 (broad). The default is 0.5."
_DIRECTION = "A stage direction, before the first turn of this run. Whoever it names acts it out."
_NOTE = "A private note for a character's next move, such as Sam=confess."
_CUT = "Cut to this set before the first turn of this run. Name the present set for another time in it."
_CUT_TIME = "With --cut, light the set by day or by night. Alone, it cuts to the same set at that time."
_TRANSITION = "How the cut comes in: cut, dissolve, or fade, which goes through black."
_CUT_CAST = "Who is in the scene after the cut, once for each. By default, those who are in it now."
_FILTER = "Keep slurs and profanity out of the model's lines."


def new(
    scene: SceneFile,
    situation: Annotated[str, Option(metavar="TEXT", help="Where we are, and what is going on.")] = "",
    cast: Annotated[list[str] | None, Option(metavar="NAME", help=_CAST)] = None,
    about: Annotated[list[str] | None, Option(metavar="NAME=TEXT", help="A line about a character.")] = None,
    secret: Annotated[list[str] | None, Option(metavar="NAME=TEXT", help=_SECRET)] = None,
    energy: Annotated[list[str] | None, Option(metavar="NAME=NUMBER", help=_ENERGY)] = None,
    script: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A .fountain or .fdx file, or a play as text, to follow.", readable=False
        ),
    ] = None,
    scenes: Scenes = None,
    set_name: AnySet = None,
    time: Time = None,
    style: Style = None,
    seed: Seed = None,
    word_filter: Annotated[bool, Option("--filter/--no-filter", help=_FILTER)] = True,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Make a scene. Loads no model, and never overwrites."""
    from core.body.lookbook import look_name, look_or_file
    from core.production import Production
    from core.scene.breakdown.break_down import people_in
    from core.scene.record.cast import Casting, personas_named, with_script_cast
    from core.scene.script import read_script_file
    from core.world.set_files import set_or_file
    from director.commands.common.choosing import settle_model
    from director.commands.common.directing import with_words
    from director.commands.common.looks import introduced
    from director.commands.common.views import cast_text, scene_json
    from director.text.breakdown import summary

    written = read_script_file(script).only(scenes) if script else None
    if scenes and not script:
        raise BadInput("--scenes chooses from a --script FILE, and there is none.")
    if not written and not (situation and cast):
        raise BadInput("A new scene needs --situation TEXT and at least one --cast NAME, or a --script FILE.")
    castings = with_script_cast([Casting.parse(each) for each in cast or ()], people_in(written))
    castings = [
        replace(each, look=look_or_file(each.look) if isinstance(each.look, str) else None, style=style)
        for each in castings
    ]
    for name in (each.name for each in castings if "," in each.name):
        if not (written and written.line_count(name)):
            tell(f"warning: {name[:60]!r} is one character. For several, write --cast Sam --cast Maya.")
    for warning in written.warnings if written else ():
        tell(f"warning: {script}: {warning}.")
    castings, stage = (
        with_words(castings, about, secret, energy, "--"),
        set_or_file(set_name) if set_name else None,
    )
    with Production.create(
        scene,
        situation,
        castings,
        profile=settle_model(profile, model, personas_named(castings)).name,
        model=model,
        seed=seed,
        set_name=stage,
        time=time,
        script=written,
        word_filter=word_filter,
    ) as production:
        for each in production.scene.cast:
            introduced(each.look, style)
        if as_json:
            print_json(scene_json(production))
            return
        lines, name = production.scene.script_left, shlex.quote(str(scene))
        say(f"Made {scene}" + (f", with a script of {lines} move{'s' * (lines > 1)}." if lines else "."))
        say(cast_text(production.scene.company, written))
        if found := production.breakdown():
            say(f"{summary(found)} `director breakdown {name}` shows how each is read.")
        if any(
            not each.look and look_name(each.name) != who.look.name
            for each, who in zip(castings, production.scene.company, strict=True)
        ):
            say("To choose a look yourself, write --cast NAME=LOOK; `director looks` lists them.")
        say(f"`director {name}` directs it, and `director run {name}` runs it unattended.")


def run(
    scene: SceneFile,
    turns: Annotated[
        int | None,
        Option(metavar="N", min=1, help="How many to add. By default one, or the rest of the script."),
    ] = None,
    cut: Annotated[str | None, Option(metavar="SET", help=_CUT)] = None,
    cut_time: Annotated[str | None, Option("--time", metavar="TIME", help=_CUT_TIME)] = None,
    transition: Annotated[str | None, Option(metavar="KIND", help=_TRANSITION)] = None,
    cast: Annotated[list[str] | None, Option(metavar="NAME", help=_CUT_CAST)] = None,
    fade_out: Annotated[bool, Option("--fade-out", help="End this run in a fade to black.")] = False,
    direction: Annotated[list[str] | None, Option(metavar="TEXT", help=_DIRECTION)] = None,
    note: Annotated[list[str] | None, Option(metavar="NAME=TEXT", help=_NOTE)] = None,
    word_filter: Annotated[
        bool | None, Option("--filter/--no-filter", help=f"{_FILTER} The scene keeps it.")
    ] = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Direct unattended: accept the first take that passes."""
    from core.production import Production
    from core.scene.record.events import Accepted, Event, Kept
    from core.world.set_files import set_or_file
    from director.commands.common.choosing import ask_before_download
    from director.commands.common.directing import briefing, cut_asked
    from director.commands.common.views import move_text, scene_json
    from director.text.breakdown import marks_text

    turns_told: set[int] = set()
    narrate = tell if as_json else say

    def on_event(event: Event) -> None:
        if isinstance(event, Kept) and event.take.status == "rejected":
            tell(f"  (take {event.take.id} is rejected: {'; '.join(event.take.reasons)})")
        if isinstance(event, Accepted):
            if event.take.turn not in turns_told:
                turns_told.add(event.take.turn)
                narrate(f"Turn {event.take.turn}")
            narrate(move_text(event.take, production.scene.names))

    with Production.open(scene, profile=profile, model=model) as production:
        place = set_or_file(cut) if cut and cut.lower().endswith(".toml") else cut
        asked = cut_asked(place, cut_time, transition, cast, "--")
        brief = briefing(production, direction or (), note, "--", asked)
        ask_before_download(production, is_named=bool(profile or model))
        if word_filter is not None:
            production.set_word_filter(word_filter)
        before, earlier = production.scene.committed, {take.id for take in production.scene.turn.moves}
        began = time.perf_counter()
        watch(production.warm_up())
        loaded = time.perf_counter()
        for directed in watch(brief):
            for take in directed.takes:
                on_event(Accepted(take))
            for problem in directed.unsupported:
                if not any(
                    problem.endswith(each) for take in directed.takes for each in take.sentence.unsupported
                ):
                    tell(f"warning: {problem}.")
        follows_a_script = bool(production.scene.script_left)
        watch(production.run(turns), on_event)
        if follows_a_script and (found := production.breakdown()) and (marked := marks_text(found)):
            tell(f"warning: {marked} `director breakdown {shlex.quote(str(scene))}` shows which, and why.")
        if fade_out:
            production.fade_out()
        load_s, make_s = loaded - began, time.perf_counter() - loaded
        added = production.turns(last=production.scene.committed - before)
        made = [take for turn in added for take in turn.moves if take.id not in earlier]
        play_s = made[-1].end_s - made[0].start_s if made else 0.0
        if as_json:
            timings = {"load_s": round(load_s, 3), "make_s": round(make_s, 3), "play_s": round(play_s, 3)}
            print_json({**scene_json(production), "timings": timings})
        else:
            tell(f"Made {play_s:.1f} s of scene in {make_s:.1f} s, after {load_s:.1f} s of loading.")


def show(
    scene: SceneFile,
    takes: Annotated[bool, Option("--takes", help="Every attempt too.")] = False,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Print a scene's record."""
    from core.production import Production
    from director.commands.common.views import scene_json, scene_text

    with Production.open(scene, read_only=True) as production:
        if as_json:
            print_json(scene_json(production, takes=takes))
        else:
            say("\n".join(scene_text(production, takes=takes)))
