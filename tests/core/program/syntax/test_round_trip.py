import contextlib
import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.program.problems import BadProgram
from core.program.schema import Beat, ClipSettings, Key, PoseKey, Primitive, Program
from core.program.syntax.completion import hints_at
from core.program.syntax.parse import (
    program_from_json,
    program_to_json,
    program_to_json_text,
    program_to_text,
    read_program,
)
from grammars import vocabulary as v

quick = settings(derandomize=True, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck))
AWKWARD = [
    "",
    " ",
    "24 48",
    "style",
    "# x",
    "{",
    "[{",
    "```",
    'plan "x"',
    "walk distance=1",
    "a\nb",
    "B0",
    "1",
]
texts = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=12)
json_values = st.recursive(
    st.booleans() | st.integers(-9, 9) | texts,
    lambda inner: st.lists(inner) | st.dictionaries(texts, inner),
    max_leaves=4,
)


def some(options, min_size=0):
    """A few of the names in `options`, each with a value from its own strategy."""
    names = st.lists(st.sampled_from(list(options)), min_size=min_size, max_size=3, unique=True)
    return names.flatmap(lambda chosen: st.fixed_dictionaries({name: options[name] for name in chosen}))


def channel(name):
    low, high = v.CHANNELS[name]
    return st.tuples(*[st.floats(-70, 70)] * 3) if name in ("rot", "loc") else st.floats(low, high)


styles = some({name: st.floats(span.low, span.high) for name, span in v.STYLE.items()})
controls = some(
    {name: some({each: channel(each) for each in valid}, 1) for name, valid in v.CONTROLS.items()}
)
body_words = some(
    {part: some({n: st.sampled_from(w) for n, w in said.items()}, 1) for part, said in v.BODY_WORDS.items()}
    | {part: st.sampled_from(said) for part, said in v.PLAIN_BODY_WORDS.items()}
)
poses = st.lists(
    st.builds(PoseKey, st.integers(0, 99), controls, body_words),
    min_size=1,
    max_size=3,
    unique_by=lambda key: key.at,
).map(lambda keys: tuple(sorted(keys, key=lambda key: key.at)))


def argument(arg):
    number = st.floats(arg.low, arg.high)
    return {
        "number": lambda: number,
        "integer": lambda: st.integers(arg.low, arg.high),
        "choice": lambda: st.sampled_from(arg.choices),
        "flag": st.booleans,
        "floor": lambda: st.tuples(number, number),
        "point": lambda: st.tuples(number, number, number),
        "face": lambda: some(dict.fromkeys(arg.choices, number), 1),
        "poses": lambda: poses,
        "name": lambda: st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=12),
    }[arg.kind]()


ARGS = {
    name: st.fixed_dictionaries(
        {each: argument(arg) for each, arg in verb.args.items() if arg.required},
        optional={each: argument(arg) for each, arg in verb.args.items() if not arg.required},
    )
    for name, verb in v.VERBS.items()
}


@st.composite
def keys(draw):
    control = draw(st.sampled_from(list(v.CONTROLS)))
    name = draw(st.sampled_from(v.CONTROLS[control]))
    options = (
        st.sampled_from(v.KEY_MODES),
        st.sampled_from(v.KEY_EASES),
        st.integers(0, 48),
        *[st.booleans()] * 2,
    )
    return Key(control, name, draw(st.integers(0, 99)), draw(channel(name)), *map(draw, options))


@st.composite
def programs(draw):
    ids = draw(
        st.lists(
            st.sampled_from(["b0", "b1", "b2"]) | texts.filter(bool), min_size=1, max_size=4, unique=True
        )
    )
    beats = []
    for place, name in enumerate(ids):
        verb = draw(st.sampled_from([*v.VERBS, "pose", "pose"]))
        after = draw(st.sampled_from([None, *ids[:place]]))
        start = None if after else draw(st.integers(0, 99))
        beats.append(Beat(name, verb, draw(ARGS[verb]), start, after, draw(st.none() | st.integers(1, 99))))
    frames = st.none() | st.integers(100, 1440)
    clip = st.builds(
        ClipSettings, st.sampled_from(v.FRAME_RATES), frames, st.integers(0, 2**64 - 1), st.floats(0, 1)
    )
    primitives = st.builds(Primitive, st.sampled_from(ids), st.sampled_from(["gait", "style"]), styles)
    return Program(
        *(draw(texts), draw(clip), draw(st.none() | styles), tuple(draw(st.permutations(beats)))),
        tuple(draw(st.lists(keys(), max_size=3, unique_by=lambda key: key.f))),
        tuple(draw(st.lists(primitives, max_size=2))),
        draw(st.none() | json_values),
    )


@quick
@given(programs())
def test_both_forms_give_back_the_same_program(program):
    assert read_program(program_to_text(program)) == program
    assert read_program(program_to_json_text(program)) == program
    assert program_from_json(json.loads(json.dumps(program_to_json(program)))) == program


@quick
@given(programs(), st.randoms(use_true_random=True), st.integers())
def test_a_damaged_program_is_read_or_refused_and_still_gets_hints(program, chance, seed):
    chance.seed(seed)
    for text in (program_to_text(program), program_to_json_text(program)) * 3:
        start = chance.randrange(len(text))
        junk = chance.choice(
            ["", "null", "[]", "{}", "true", "-1", '"', "=", ",", "\n", " at ", ";", "@", "()"]
        )
        damaged = text[:start] + junk + text[start + chance.randrange(8) :]
        with contextlib.suppress(BadProgram):
            read = read_program(damaged)
            assert read_program(program_to_text(read)) == read
        before = damaged[:start].split("\n")
        assert hints_at(damaged, len(before) - 1, len(before[-1])).start <= len(before[-1])


def places(data):
    for name in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, name
        if isinstance(data[name], dict | list):
            yield from places(data[name])


@settings(quick, max_examples=25)
@given(programs())
def test_a_value_of_the_wrong_type_anywhere_is_read_or_refused(program):
    data = program_to_json(program)
    for holder, name in places(data):
        right = holder[name]
        for holder[name] in (None, [], [[]], {}, {"x": {}}, "x", True, -1.5):
            with contextlib.suppress(BadProgram):
                read = program_from_json(data)
                assert read_program(program_to_text(read)) == read
        holder[name] = right
