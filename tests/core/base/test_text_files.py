import pytest

from core.base.errors import BadInput
from core.base.text_files import MAX_BYTES, decode, read_text

WESTERN = "ZOË: It’s a café, isn’t it?\nJOSÉ: Sí — “más o menos”.\n"
RUSSIAN = "ОЛЯ: Привет, как дела?\nИВАН: Хорошо.\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WESTERN, each) for each in [*UNICODE, "cp1252"]] + [(RUSSIAN, each) for each in [*UNICODE, "cp1251"]],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding, end):
    (file := tmp_path / "scene.txt").write_bytes(text.replace("\n", end).encode(encoding))
    assert read_text(file) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_that_is_also_valid_utf_8_is_read_as_utf_16(encoding):
    data = RUSSIAN.encode(encoding)
    assert data.decode() != decode(data) == RUSSIAN


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", b"a\0\0\0\0\0b\0c", bytes(64)])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(BadInput, match="not text"):
        decode(data)


def test_a_file_over_the_limit_is_refused_by_name(tmp_path):
    (file := tmp_path / "long.txt").write_bytes(b"a" * (MAX_BYTES + 1))
    with pytest.raises(BadInput, match=r"long\.txt: it is over the limit"):
        read_text(file)
