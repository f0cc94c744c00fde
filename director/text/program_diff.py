"""What differs between two programs, word by word."""

from difflib import SequenceMatcher

from textual.content import Content

from director.text.sanitize import harmless

CHANGED = "$primary"


def differences(text: str, other: str) -> Content:
    """`text`, with a sign before each line that `other` lacks, and the words that differ picked out."""
    lines, others = harmless(text).splitlines(), harmless(other).splitlines()
    rows = []
    for kind, start, end, other_start, other_end in SequenceMatcher(None, lines, others).get_opcodes():
        known = {word for line in others[other_start:other_end] for word in line.split()}
        for line in lines[start:end]:
            if kind == "equal":
                rows.append(Content.styled(f"  {line}", "$faint"))
            else:
                words = (
                    Content.styled(word, "$muted" if word in known else CHANGED) for word in line.split(" ")
                )
                rows.append(Content.styled("≠ ", "bold $primary") + Content(" ").join(words))
    return Content("\n").join(rows)
