import pytest

from core.base.errors import BadInput
from core.scene.script import read_script
from tests.scripts import items

FDX = """<?xml version="1.0" encoding="UTF-8" standalone="no" ?>
<FinalDraft DocumentType="Script" Template="No" Version="5">
  <Content>
    <Paragraph Type="Transition"><Text>FADE IN:</Text></Paragraph>
    <Paragraph Number="1" Type="Scene Heading">
      <SceneProperties Length="1/8"/><Text>Int. café - day</Text></Paragraph>
    <Paragraph Type="Action"><Text>Ana waits &amp; waits.</Text>
      <ScriptNote><Paragraph><Text>Cut this?</Text></Paragraph></ScriptNote></Paragraph>
    <Paragraph Type="Character"><Text>Ana (V.O.)</Text></Paragraph>
    <Paragraph Type="Parenthetical"><Text>(softly)</Text></Paragraph>
    <Paragraph Type="Dialogue">
      <Text>I said </Text><Text Style="Bold+Italic">six</Text><Text>.</Text></Paragraph>
    <Paragraph><DualDialogue>
      <Paragraph Type="Character"><Text>ANA</Text></Paragraph>
      <Paragraph Type="Dialogue"><Text>Yes.</Text></Paragraph>
      <Paragraph Type="Character"><Text>BO</Text></Paragraph>
      <Paragraph Type="Dialogue"><Text>No.</Text></Paragraph>
    </DualDialogue></Paragraph>
  </Content>
  <TitlePage><Content><Paragraph><Text></Text></Paragraph><Paragraph><Text>Six</Text></Paragraph></Content></TitlePage>
</FinalDraft>"""
FOUNTAIN = "Title: Six\n\nFADE IN:\n\nINT. CAFÉ - DAY\n\nAna waits & waits.\n\n"
FOUNTAIN += "ANA (V.O.)\n(softly)\nI said *six*.\n\nANA\nYes.\n\nBO ^\nNo."


@pytest.mark.parametrize("source", [FDX, FDX.encode("utf-8-sig"), FDX.replace("\n", "\r\n").encode("utf-16")])
def test_final_draft_reads_as_the_same_script_in_fountain_does(source):
    script, same = read_script(source), read_script(FOUNTAIN)
    assert (script.title, script.setting, script.lines, items(script)) == (
        same.title,
        same.setting,
        same.lines,
        items(same),
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (FDX[:900], "damaged"),
        (FDX.replace("<FinalDraft", '<!DOCTYPE a [<!ENTITY b "c">]><FinalDraft'), "not plain text"),
        (FDX.replace('"Character"', '"Action"'), "dialogue with no character"),
        ("<FinalDraft><Content/></FinalDraft>", "no dialogue"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(BadInput, match=cause):
        read_script(source)
