"""The two colour themes: a dark one like a theatre, and a light one like a script on paper."""

from textual.theme import Theme


def _variables(text: str, muted: str, faint: str, rule: str, cursor: str, cast: str) -> dict[str, str]:
    return {
        "muted": muted,
        "faint": faint,
        "rule": rule,
        "text": text,
        "text-muted": muted,
        "border-blurred": rule,
        "block-cursor-background": cursor,
        "block-cursor-foreground": text,
        "block-cursor-text-style": "none",
        "block-cursor-blurred-background": cursor,
        "block-cursor-blurred-foreground": text,
        "scrollbar": rule,
        "scrollbar-hover": faint,
        "scrollbar-active": muted,
        "scrollbar-background": "transparent",
        "scrollbar-background-hover": "transparent",
        "scrollbar-background-active": "transparent",
        "button-focus-text-style": "bold reverse",
        **{f"cast-{index}": colour for index, colour in enumerate(cast.split())},
    }


DARK = Theme(
    name="dark",
    primary="#f0b45c",
    secondary="#86b4e0",
    accent="#f0b45c",
    success="#8ccf9a",
    warning="#f0b45c",
    error="#f28585",
    foreground="#dedfe3",
    background="#16171c",
    surface="#1d1f26",
    panel="#282b34",
    variables=_variables(
        *("#dedfe3", "#9a9eab", "#6c7180", "#3a3e4a", "#2f3340"),
        cast="#7fb8ec #ee9bb4 #8fd3b0 #c3a6f0 #e6cf7a #6fd0d6 #f59680 #b5c77c",
    ),
)
LIGHT = Theme(
    name="light",
    dark=False,
    primary="#a85c00",
    secondary="#2563a0",
    accent="#a85c00",
    success="#22793a",
    warning="#a85c00",
    error="#cc1f24",
    foreground="#25262b",
    background="#fafafa",
    surface="#eeeeee",
    panel="#e2e2e2",
    variables=_variables(
        *("#25262b", "#5d606b", "#868993", "#c4c4c6", "#dcdcde"),
        cast="#1f66ad #b03468 #177a54 #7147b8 #856a00 #0b7880 #b8432a #5b7012",
    ),
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}
