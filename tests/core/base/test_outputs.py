"""Which files an output may replace, and what a killed writer leaves behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from core.base.errors import BadInput
from core.base.outputs import WouldOverwrite, protect_inputs, writing


def write(*files, text="ours", force=False):
    with writing(files, force) as drafts:
        for draft in drafts:
            draft.write_text(text)


def test_a_file_is_replaced_until_someone_else_changes_it(tmp_path):
    write(file := tmp_path / "a.glb", text="first")
    write(file, text="again")
    was = file.stat()
    file.write_text("Again")
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    with pytest.raises(WouldOverwrite, match=r"a\.glb already exists.*--force"):
        write(file)
    assert file.read_text() == "Again"
    write(file, force=True)
    write(file, text="last")
    assert file.read_text() == "last"


def test_a_copy_of_our_file_and_a_link_are_the_users(tmp_path):
    write(ours := tmp_path / "a.glb")
    (copy := tmp_path / "copy.glb").write_bytes(ours.read_bytes())
    (link := tmp_path / "link.glb").symlink_to(ours)
    (broken := tmp_path / "broken.glb").symlink_to("nowhere")
    with pytest.raises(WouldOverwrite) as refusal:
        write(ours, copy, link, broken, text="new")
    assert refusal.value.files == [copy, link, broken] and ours.read_text() == "ours"


def test_a_file_that_appears_during_the_work_is_kept_and_none_is_written(tmp_path):
    first, second = tmp_path / "a.bvh", tmp_path / "b.bvh"
    with pytest.raises(WouldOverwrite), writing([first, second]) as drafts:
        for each in (*drafts, second):
            each.write_text(each.name)
    assert list(tmp_path.iterdir()) == [second] and second.read_text() == "b.bvh"


def test_an_output_is_written_though_no_record_of_it_can_be_kept(tmp_path, monkeypatch):
    (tmp_path / "data").touch()
    monkeypatch.setenv("DIRECTOR_DATA", str(tmp_path / "data"))
    write(file := tmp_path / "a.glb")
    assert file.read_text() == "ours"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(tmp_path, link):
    write(source := tmp_path / "a.bvh", other := tmp_path / "other.bvh")
    link(source, tmp_path / "b.bvh")
    protect_inputs([other, tmp_path / "new.bvh"], [source, tmp_path / "absent.map"])
    with pytest.raises(BadInput, match=r"same file as .*a\.bvh, an input"):
        protect_inputs([tmp_path / "b.bvh"], [source])


HALF_WRITTEN = """
import pathlib, sys, time
from core.base.files import scratch_folder
from core.base.outputs import writing
with writing([pathlib.Path(sys.argv[1])]) as (draft,), scratch_folder() as folder:
    draft.write_text("half")
    (folder / "sound").touch()
    print(flush=True)
    time.sleep(600)
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_a_killed_writer_leaves_the_earlier_file_and_nothing_else(tmp_path, ending):
    write(file := tmp_path / "it's $a film.mp4")
    with subprocess.Popen(
        [sys.executable, "-c", HALF_WRITTEN, file],
        stdout=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        start_new_session=True,
    ) as writer:
        writer.stdout.readline()
        during = list(tmp_path.iterdir())
        os.killpg(writer.pid, ending)
    assert len(during) == 3
    deadline = time.monotonic() + 60
    while list(tmp_path.iterdir()) != [file]:
        assert time.monotonic() < deadline, "the draft or the scratch folder is still there"
        time.sleep(0.02)
    assert file.read_text() == "ours"
