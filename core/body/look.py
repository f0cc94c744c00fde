"""A look is a character's appearance: proportions for `core`, and skin, hair and clothes for `render`."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from core.base.mesh_files.cache import DIGEST
from core.body.styles import REALISTIC, style_name

Share = Annotated[float, Field(ge=0, le=1)]
Lean = Annotated[float, Field(ge=-1, le=1)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]

SIZE_RANGES = {
    "height": (0.85, 1.15),
    "head": (0.85, 1.25),
    "neck": (0.6, 1.6),
    "legs": (0.85, 1.2),
    "arms": (0.9, 1.15),
    "shoulders": (0.9, 1.25),
    "hips": (0.85, 1.2),
    "thickness": (0.8, 1.25),
}
HEIGHTS_M = 0.5, 2.6
"""An avatar is from so short to so tall."""


def _size(name: str) -> Any:
    return Field(1.0, ge=SIZE_RANGES[name][0], le=SIZE_RANGES[name][1])


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Raises `ValidationError`."""
        return type(self)(**{**dict(self), **changes})


class Proportions(_Frozen):
    """Anny's own parameters. Gender runs from male at 0 to female at 1."""

    gender: Share
    age: Share
    height: Share
    weight: Share
    muscle: Share
    proportions: Share = 0.5
    cupsize: Share = 0.5
    firmness: Share = 0.5
    african: Share = 0.5
    asian: Share = 0.5
    caucasian: Share = 0.5


class Sizes(_Frozen):
    """Multiples of what the proportions and the style give: the sandbox's sliders."""

    height: float = _size("height")
    head: float = _size("head")
    neck: float = _size("neck")
    legs: float = _size("legs")
    arms: float = _size("arms")
    shoulders: float = _size("shoulders")
    hips: float = _size("hips")
    thickness: float = _size("thickness")


class Worn(_Frozen):
    """A garment or a hairstyle."""

    kind: str
    colour: Colour
    trim: Colour | None = None
    """A second colour, for a collar, soles or a hair band."""


class Face(_Frozen):
    """How a face differs from the one that its proportions give. Above 0 is more of each."""

    eyes: Lean = 0
    nose: Lean = 0
    lips: Lean = 0
    jaw: Lean = 0
    cheeks: Lean = 0
    brows: Lean = 0
    beard: Share = 0
    """Stubble at 0.4, a short beard at 1."""
    moustache: bool = False
    skull: bool = False
    lip_colour: Colour | None = None


class Avatar(_Frozen):
    """A user's own rigged character, and what their look file says of it."""

    digest: str = Field(pattern=f"^{DIGEST}$")
    """Of its model, which the cache of meshes and each scene that casts it keep."""
    height_m: float | None = Field(None, ge=HEIGHTS_M[0], le=HEIGHTS_M[1])
    """None leaves it to the model."""
    bones: tuple[tuple[str, str], ...] = ()
    """Each a role, and the bone that has it."""
    shapes: tuple[tuple[str, str, float], ...] = ()
    """Each one of the model's face shapes, an ARKit shape, and how much of the second goes to the first."""
    is_described: bool = False
    """Whether a sex and an age were chosen for it. If not, it takes those of the part that it is cast in."""


class Look(_Frozen):
    name: str
    age_years: int = Field(ge=0, le=10_000)
    proportions: Proportions
    skin: Colour
    eyes: Colour
    hair: Worn
    clothes: tuple[Worn, ...] = ()
    face: Face = Face()
    style: Annotated[str, AfterValidator(style_name)] = REALISTIC
    sizes: Sizes = Sizes()
    costume: bool = False
    """It is for one part, so nobody is given it unasked."""
    avatar: Avatar | None = None
    """If there is one, it is drawn in place of Anny's body. The proportions and age still choose a voice."""

    @model_validator(mode="before")
    @classmethod
    def _as_it_was_modelled(cls, fields: Any) -> Any:
        """No style, size or garment changes an avatar."""
        if isinstance(fields, dict) and fields.get("avatar"):
            style_name(str(fields.get("style", REALISTIC)))
            return {**fields, "style": REALISTIC, "sizes": Sizes(), "clothes": ()}
        return fields

    @property
    def frame(self) -> Avatar | tuple[Proportions, str, Sizes]:
        """All that decides where the joints are."""
        return self.avatar or (self.proportions, self.style, self.sizes)

    @property
    def needs_a_part(self) -> bool:
        """Whether it is an avatar whose sex and age are still to be chosen."""
        return self.avatar is not None and not self.avatar.is_described

    def playing(self, part: "Look") -> "Look":
        """With the sex and age of `part`, if it `needs_a_part`."""
        if not (self.avatar and self.needs_a_part):
            return self
        avatar = self.avatar.but(is_described=True)
        return self.but(avatar=avatar, proportions=part.proportions, age_years=part.age_years)

    @property
    def is_resized(self) -> bool:
        """Whether its joints are anywhere but where Anny puts them."""
        return self.style != REALISTIC or self.sizes != Sizes()
