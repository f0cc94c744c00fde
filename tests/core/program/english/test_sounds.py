"""Reading how a line is delivered, and what is heard. The wordings are model-written."""

import pytest

from core.program.english.delivery import delivery_in, without_delivery
from core.program.english.parse import parse_sentence
from core.program.english.sounds import sound_in
from core.program.planning.planner import plan
from core.program.sketch import write_sketch
from grammars.vocabulary import DELIVERIES, SOUNDS

DELIVERED = {
    "whisper": "whispering|Whispers.|under her breath|sotto|sotto voce|hisses|in a whisper|barely a whisper"
    "|a fierce whisper|leans in to whisper|angry, whispering|whispers to Maya|hushed",
    "shout": "shouting|yelling|calling out|screams|shouting over the music|raising his voice|calling off"
    "|at the top of her lungs|louder|stands and yells at him",
    "tearful": "fighting tears|voice breaking|her voice cracks|through tears|sobbing|crying|choking up"
    "|trying not to cry|on the verge of tears|quietly, holding back tears",
    "soft": "quietly|gently|very softly|quietly, to Ann|softly to Ann|mutters|to himself|lowering her voice",
    "angry": "furious|snaps|through gritted teeth|sharply",
    "bright": "too lightly|cheerful|too bright",
    "flat": "flat|deadpan|cold|without emotion",
    None: "not shouting|doesn't whisper|without raising her voice|trying not to shout|no longer crying|beat"
    "|closes the door quietly|walks quietly|the kettle hisses|snaps his fingers|calling a lawyer|not angry"
    "|lies flat|lights a cigarette|pulls the cup to himself|roars with laughter|steps aside|to Dennis|",
}
HEARD = {
    "phone": "The phone rings.|Her cell phone starts to ring."
    "|SFX: PHONE RINGING|The phone on the desk RINGS again."
    "|She is about to speak when Nora's phone rings.",
    "buzz": "His phone buzzes.|The phone vibrates on the table.",
    "doorbell": "The doorbell rings.|DOORBELL.|The bell over the door jingles.",
    "knock": "A KNOCK at the door.|Someone knocks.|There is a sharp knock.|Three loud knocks.|KNOCKING.",
    "door": "Upstairs, a door opens.|We hear the front door close.|A door creaks.",
    "slam": "A door SLAMS.|In the hall, the front door bangs shut.",
    "footsteps": "Footsteps on the stairs.|Heavy FOOTSTEPS approach.",
    "crash": "A CRASH from the kitchen.|Something smashes downstairs.",
    "glass": "Glass shatters.|The sound of breaking glass.",
    "thud": "A dull thud overhead.",
    "thunder": "Thunder.|A clap of thunder shakes the house.|Distant thunder rumbles.",
    "gunshot": "A GUNSHOT.|A shot rings out.|BANG!",
    "siren": "Sirens in the distance.|A police siren wails.",
    "car": "Outside, a car pulls up.|They hear a car.",
    "horn": "A car horn.|A taxi honks outside.",
    "dog": "Somewhere, a dog barks.|The neighbor's dog is barking.",
    "clock": "The clock strikes nine.|A clock ticks.",
    "alarm": "The smoke alarm goes off.|An alarm clock beeps.",
    "kettle": "The kettle whistles.",
    "music": "Soft music plays.|A radio plays next door.",
    None: "Her phone lies face down.|She knocks.|Nora knocks on the door.|Knocks on the door."
    "|She slams the door.|The back door opens.|The phone doesn't ring.|The phone stops ringing."
    "|The music stops.|A shot of whiskey."
    "|He sets the glass down.|Dennis crashes onto the couch.|A crash helmet sits on the table.|A dog sleeps."
    "|A clock hangs on the wall.|She rings the bell.|He waits for a knock.|A car is parked outside.|",
}


def misread(reader, cases):
    return {
        text: reader(text)
        for name, texts in cases.items()
        for text in texts.split("|")
        if reader(text) != name
    }


def test_the_ways_to_say_how_a_line_is_spoken():
    assert set(DELIVERED) == {*DELIVERIES, None}
    assert misread(delivery_in, DELIVERED) == {}
    assert all(delivery_in(each.english) == name for name, each in DELIVERIES.items())


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("whispering", ""),
        ("whispers and waves", "waves"),
        ("waves, shouting over the music", "waves"),
        ("sits, then whispers", "sits, then speaks"),
        ("whispers to Maya", "looks at Maya"),
        ("yells into the phone", "speaks into the phone"),
        ("sobbing", "sobbing"),
        ("walks quietly.", "walks quietly."),
    ],
)
def test_what_is_left_to_act_beside_a_delivery(text, left):
    assert without_delivery(text, ["Maya"])[0] == left


def test_the_ways_to_call_for_a_sound():
    assert set(HEARD) == {*SOUNDS, None}
    assert misread(sound_in, HEARD) == {}


def test_each_sound_is_read_from_its_own_english():
    for name in SOUNDS:
        sentence = parse_sentence(f"hears the {name}")
        assert [(each.verb, each.args) for each in sentence.steps] == [("sound", {"name": name})]
        assert not sentence.unsupported and sentence.english == f"hears the {name}"
    assert not parse_sentence("doesn't hear the phone").steps


def test_a_sound_takes_no_time_beside_another_action_and_is_never_sketched():
    alone, beside = (parse_sentence(f"waves{link} hears the phone") for link in (", then", " and meanwhile"))
    assert [plan(each).beats[1].dur for each in (alone, beside)] == [None, 1]
    assert write_sketch(alone) is None
