"""The MCP server on stdio, driven by the SDK's own client."""

import base64
import io
import json
import os
import sys
from contextlib import asynccontextmanager

import numpy as np
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from core.production import Production
from tests.scenes import listing


class Refused(Exception):
    pass


async def awaited(client, tool, arguments, **options):
    """On a slow machine any tool may return a job."""
    result = await client.call_tool(tool, arguments, **options)
    while "`poll_job`" in (text := getattr(result.content[0], "text", "")):
        result = await client.call_tool("poll_job", {"job": json.loads(text)["job"]}, **options)
    return result


@asynccontextmanager
async def assistant(folder):
    arguments = ["-m", "director.commands", "mcp", str(folder), "--profile", "tiny"]
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as client:

        async def call(tool, **arguments):
            result = await awaited(client, tool, arguments)
            first = result.content[0]
            if result.is_error:
                raise Refused(first.text)
            if first.type == "image":
                return Image.open(io.BytesIO(base64.b64decode(first.data)))
            return json.loads(first.text)

        yield client, call


async def test_an_assistant_directs_a_scene_and_sees_it(tmp_path):
    async with assistant(tmp_path) as (client, call):
        tools = (await client.list_tools()).tools
        assert all(tool.description and "context" not in tool.input_schema["properties"] for tool in tools)
        added = await call("add_persona", name="wry", sources=["L9N9+", "L12N3-"])
        assert added["kind"] == "blend" and (await call("neurons"))["personas"] == [added]
        with pytest.raises(Refused, match="only folder"):
            await call("add_persona", name="other", sources=["../v.npy"], layer=3)
        np.save(tmp_path / "m.npy", np.eye(5, 576))
        row = await call("add_persona", name="row", sources=["m.npy"], row=2, layer=3, dose=-0.2)
        rows = await call("add_persona", name="rows", sources=["m.npy"], layers="3-7")
        assert (row["dose"], row["neurons"][0][:3], rows["neurons"][0][:4]) == (-0.2, "L3 ", "L3-7")
        (tmp_path / "m.npy").unlink()
        scene = {"scene": "s.scene"}
        await call("new", **scene, situation="A lift, stuck between floors.", cast=["Sam", "Maya"], seed=1)
        first = (await call("propose", **scene))["take"]
        assert (await call("reroll", **scene, body_only=True))["take"]["line"] == first["line"]
        example = (await call("language"))["example"].replace("ahead=1.5", "behind=1")
        edited = (await call("edit_program", **scene, program=example))["take"]
        assert (edited["program_by"], edited["report"]["errors"]) == ("user", [])
        with pytest.raises(Refused, match="waits to be accepted"):
            await call("commit", **scene)
        assert (await call("revive", **scene, take=first["id"]))["under_review"] == first["id"]
        assert (await call("accept", **scene))["waiting"] == ["Maya"]
        await call("direct", **scene, direction="The lights go out.")
        await call("write_move", **scene, line="Don't move.", actions="shakes her head")
        await call("accept", **scene)
        await call("commit", **scene)
        assert (await call("undo", **scene))["step"] == "the commit of turn 1"
        await call("redo", **scene)
        await call("change_character", **scene, who="Maya", name="Mia", persona="L10N7+@0.2")
        inserted = await call(
            "insert_move", **scene, before_take=first["id"], who="Mia", line="Oh no.", actions="nods"
        )
        twin = (await call("twin", **scene, take=inserted["take"]["id"], keep_line=True))["take"]
        assert (twin["line"], twin["keeps_line"], twin["push"]) == ("Oh no.", True, [])
        pair = {**scene, "left": twin["twin_of"], "right": twin["id"], "size": "160x90"}
        assert (await call("export_pair", **pair, output="both.png"))["files"] == ["both.png"]
        with pytest.raises(Refused, match="only folder"):
            await call("export_pair", **pair, output="../both.png")
        Production.open(tmp_path / "s.scene").close()
        (turn,) = (await call("show", **scene))["turns"]
        assert [(m["who"], m["line"]) for m in turn["moves"]] == [
            *(("Mia", "Oh no."), ("Sam", first["line"]), ("Mia", "Don't move."))
        ]
        await call("branch", **scene, from_turn=1)
        await call("listen", **scene)
        progress = []

        async def on_progress(done, total, message):
            progress.append(message)

        await awaited(client, "run", scene, progress_callback=on_progress)
        assert "Turn 1 is committed" in progress
        sheet = await call("contact_sheet", source="s.scene")
        assert sheet.format == "PNG" and len(sheet.getcolors(1 << 24)) > 1000
        assert (await call("export", source="s.scene", output="s.glb"))["files"] == ["s.glb"]
        assert (await call("voices", **scene, choose=["Sam=john-3"]))["cast"][0]["voice"] == "john-3"
        assert (await call("export", source="s.scene", output="s.srt", turns="1", silent=True))["seconds"] > 1
        assert "'walk'" in (await call("check", program="neutral\nwlak"))["errors"][0]["message"]
        pictured = await awaited(client, "animate", {"sentence": "bows", "planner": True, "sheet": True})
        assert [each.type for each in pictured.content] == ["text", "image"]
    assert listing(tmp_path) == ["both.png", "s.glb", "s.scene", "s.srt"]


async def test_it_touches_nothing_outside_its_folder(tmp_path):
    served, private = tmp_path / "served", tmp_path / "served-not"
    served.mkdir()
    private.mkdir()
    (private / "script.txt").write_text("SAM: Hello.\n")
    (served / "link").symlink_to(private)
    (served / "walk.txt").write_text("neutral\nwalk distance=1\n")
    new = {"situation": "A café.", "cast": ["Sam"]}
    async with assistant(served) as (_, call):
        for outside in ("../served-not", str(private), "link"):
            for tool, arguments in (
                ("new", {"scene": f"{outside}/s.scene", **new}),
                ("new", {"scene": "s.scene", "script": f"{outside}/script.txt"}),
                ("show", {"scene": f"{outside}/s.scene"}),
                ("undo", {"scene": f"{outside}/s.scene"}),
                ("contact_sheet", {"source": f"{outside}/script.txt"}),
                ("export", {"source": "walk.txt", "output": f"{outside}/a.glb"}),
            ):
                with pytest.raises(Refused, match="only folder that is served"):
                    await call(tool, **arguments)
        assert (await call("new", scene=str(served / "s.scene"), **new))["situation"] == "A café."
    assert listing(private) == ["script.txt"]


async def test_an_export_replaces_a_file_of_the_users_only_with_force(tmp_path):
    (tmp_path / "nod.txt").write_text("neutral\ngesture name=nod\n")
    (mine := tmp_path / "mine.bvh").write_text("mine")
    async with assistant(tmp_path) as (_, call):
        with pytest.raises(Refused, match=r"already exists.*`force`"):
            await call("export", source="nod.txt", output="mine.bvh")
        with pytest.raises(Refused, match="an input"):
            await call("export", source="mine.bvh", output="mine.bvh", force=True)
        assert mine.read_text() == "mine"
        await call("export", source="nod.txt", output="mine.bvh", force=True)
        assert mine.read_text().startswith("HIERARCHY")


async def test_a_refused_change_of_character_changes_nothing(tmp_path):
    async with assistant(tmp_path) as (_, call):
        scene = {"scene": "s.scene"}
        cast = (await call("new", **scene, situation="Rain.", cast=["Sam", "Maya"]))["cast"]
        for bad in ({"look": "nobody"}, {"name": "maya"}, {"about": "x" * 501}):
            with pytest.raises(Refused):
                await call("change_character", **scene, who="Sam", persona="L1N1+", **bad)
        assert (await call("show", **scene, last_turns=10**30))["cast"] == cast
        with pytest.raises(Refused, match="no take"):
            await call("revive", **scene, take=10**30)
