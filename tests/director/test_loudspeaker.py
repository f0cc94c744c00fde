"""The desk's sound, on a device of the tests' own."""

import time
from contextlib import closing

import numpy as np
import pytest

from director.playback.clock import Clock
from director.playback.loudspeaker import Loudspeaker
from director.playback.playlist import Playlist
from render.sound.synthesis import layered, times
from render.voices import shelf
from render.voices.recording import Booth, Recording
from tests.director.driving import make_scene, seated
from tests.scenes import moves, reopen

RECORDING, NONE = (f"tests.director.recording_device:{name}" for name in ("RecordingDevice", "NoDevice"))
LOUD, RISE_PER_S, LINE_S, LONGEST_S = 0.3, 0.15, 2.5, 60
pytestmark = pytest.mark.usefixtures("steady")


def ramp(self, recording, planned, cancel):
    return layered((planned.start_s, LOUD + RISE_PER_S * times(LINE_S)))


@pytest.fixture
def production(steady, monkeypatch):
    """Each line is a rising level, which tells how far into it a block is."""
    monkeypatch.setattr("render.voices.live.why_silent", lambda models: None)
    monkeypatch.setattr(Booth, "record", lambda *_: Recording(np.zeros(1, np.int16), None))
    monkeypatch.setattr(Booth, "fitted", ramp)
    with reopen(make_scene(turns=1)) as opened:
        yield opened


def tick(speaker, playlist, clock, until):
    give_up_s = time.monotonic() + LONGEST_S
    while not until():
        assert time.monotonic() < give_up_s
        speaker.follow(playlist, clock)
        time.sleep(0.01)


def stage_for(production):
    playlist, clock = Playlist.of_takes(production, moves(production)), Clock()
    clock.load(playlist.frames, 24)
    return playlist, clock


def test_a_line_is_heard_in_time_and_stops_at_a_pause_and_when_muted(production, tmp_path, monkeypatch):
    monkeypatch.setenv("HEARD", str(log := tmp_path / "heard"))
    playlist, clock = stage_for(production)
    speech = playlist.spools[1].load().speech

    def peaks(since_s):
        rows = (
            [tuple(map(float, each.split())) for each in log.read_text().split("\n")[:-1]]
            if log.exists()
            else []
        )
        return [(at_s, peak) for at_s, peak in rows if at_s > since_s]

    def run_until(is_loud, since_s):
        tick(speaker, playlist, clock, lambda: any((peak > LOUD) == is_loud for _, peak in peaks(since_s)))
        return next(at_s for at_s, peak in peaks(since_s) if (peak > LOUD) == is_loud)

    with closing(Loudspeaker(production, device=RECORDING)) as speaker:
        quiet_s = run_until(False, 0)
        for stop in (clock.toggle, speaker.toggle):
            clock.seek(playlist.starts[1])
            clock.play()
            heard_s = run_until(True, quiet_s)
            run_until(True, heard_s)
            at_s, peak = peaks(heard_s)[0]
            due_s = clock.origin_s + playlist.starts[1] / 24 + speech.start_s
            assert (peak - LOUD) / RISE_PER_S == pytest.approx(at_s - due_s, abs=1 / 24)
            stop()
            quiet_s = run_until(False, at_s)
            assert quiet_s < due_s + LINE_S - 0.1


def test_playback_waits_for_a_line_and_then_goes_on_without_it(production, monkeypatch):
    playlist, now = Playlist.of_takes(production, moves(production)), [0.0]
    (clock := Clock(lambda: now[0])).load(playlist.frames, 24)
    speaker = Loudspeaker(production)
    monkeypatch.setattr(speaker, "_wake", lambda: None)
    speaker.has_device = True
    clock.play()
    for patience_s, frame in ((60, 0), (0, 2)):
        monkeypatch.setattr("director.playback.loudspeaker.PATIENCE_S", patience_s)
        for _ in range(3):
            now[0] += 0.03
            speaker.follow(playlist, clock)
        assert clock.frame == frame


def test_with_no_device_or_no_voices_nothing_is_left_running(production, monkeypatch):
    playlist, clock = stage_for(production)
    with closing(Loudspeaker(production, device=NONE)) as speaker:
        tick(speaker, playlist, clock, lambda: speaker.has_device is not None)
        assert (speaker.has_device, speaker._device.pid) == (False, None)
    monkeypatch.setattr("render.voices.live.why_silent", lambda models: shelf.NO_PIPER)
    with closing(Loudspeaker(production, device=NONE)) as speaker:
        tick(speaker, playlist, clock, lambda: speaker.has_voices is not None)
        assert (speaker.has_voices, speaker.has_device) == (False, None)


async def test_the_stage_leads_the_loudspeaker_and_a_key_mutes_it(monkeypatch):
    followed = []
    monkeypatch.setattr(Loudspeaker, "follow", lambda self, playlist, clock: followed.append(self.is_muted))
    async with seated(make_scene(turns=1)) as seat:
        await seat.press("m", "p")
        assert followed[0] and not followed[-1]
        await seat.press("m")
        assert "The sound is off." in seat.text
