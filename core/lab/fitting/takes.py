"""A capture as the fitting sees it."""

from dataclasses import dataclass
from functools import cached_property

from core.body.build import build_body
from core.body.lookbook import DEFAULT_LOOK, find_look
from core.motion.capture.motion import Motion
from core.motion.compiler import compile_program
from core.motion.verbs.clip import bare_program
from core.world.clip import Clip
from core.world.curves import TICKS_PER_S
from core.world.world import LONE, World


@dataclass(frozen=True, eq=False)
class Take:
    name: str
    """Its file's name and any description, in lower case."""
    motion: Motion

    @cached_property
    def clip(self) -> Clip:
        """On the default body, a frame to a tick. This is slow, and `motion` is often enough."""
        program = bare_program(self.motion, self.name, TICKS_PER_S)
        return compile_program(program, LONE, World.of_one(build_body(find_look(DEFAULT_LOOK)))).clips[LONE]
