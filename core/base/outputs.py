"""Writes the files that a user names, without ever losing one of the user's own.

A file is replaced only if it is byte for byte what director last wrote at that path, or with `force`.
To know that, the SHA-256 digest of each output is kept in the user's data folder. A folder that is resumed
has a `ledger` of its own for them, so that it can be moved or copied.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from core.base.errors import BadInput
from core.base.files import data_dir, replacing


class WouldOverwrite(BadInput):
    """Writing would replace `files`, which director did not write or which have changed since."""

    def __init__(self, files: Sequence[Path]) -> None:
        super().__init__(files)
        self.files = files

    @property
    def cause(self) -> str:
        """The message without the advice, for a front end that has no `--force`."""
        names = ", ".join(map(str, self.files))
        if len(self.files) == 1:
            return f"{names} already exists, and director did not write it, or it has changed since."
        return f"{names} already exist, and director did not write them, or they have changed since."

    def __str__(self) -> str:
        return f"{self.cause} Choose another name, or overwrite with --force."


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise `BadInput` if an output is one of the inputs, under any name or link."""
    existing = [each for each in inputs if os.path.exists(each)]  # noqa: PTH110
    for output in filter(os.path.exists, outputs):
        if same := next(filter(output.samefile, existing), None):
            what = "is" if same == output else f"is the same file as {same},"
            raise BadInput(
                f"{output} {what} an input of this command. Not even --force replaces an input, "
                "so choose another name."
            )


def check_replaceable(files: Iterable[Path], force: bool = False, ledger: Path | None = None) -> None:
    """Unless `force` is set, raise `WouldOverwrite` for the files that exist and are not as we wrote them."""
    existing = () if force else filter(os.path.lexists, files)
    if theirs := [each for each in existing if not _is_ours(each, ledger)]:
        raise WouldOverwrite(theirs)


@contextmanager
def writing(files: Sequence[Path], force: bool = False, ledger: Path | None = None) -> Iterator[list[Path]]:
    """Yield a draft's path for each file. If the block succeeds, the drafts become the files.

    Raises `WouldOverwrite` before the block, and again after it, since a file may have been edited meanwhile.
    None of the files is touched then.
    """
    check_replaceable(files, force, ledger)
    with ExitStack() as renames:
        drafts = [renames.enter_context(replacing(each)) for each in files]
        yield drafts
        digests = list(map(_digest, drafts))
        check_replaceable(files, force, ledger)
    for file, digest in zip(files, digests, strict=True):
        # The output is whole by now. With no record of it, the next one only has to be forced.
        with suppress(OSError):
            _record(file, ledger).parent.mkdir(parents=True, exist_ok=True)
            _record(file, ledger).write_bytes(digest)


def _is_ours(file: Path, ledger: Path | None) -> bool:
    try:
        return (
            file.is_file() and not file.is_symlink() and _record(file, ledger).read_bytes() == _digest(file)
        )
    except OSError:
        return False


def _record(file: Path, ledger: Path | None) -> Path:
    """Where the digest of what was last written to `file` is kept."""
    if ledger:
        return ledger / f"{file.name}.sha256"
    path = os.fsencode(file.parent.resolve() / file.name)
    return data_dir("written", hashlib.sha256(path).hexdigest())


def _digest(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
