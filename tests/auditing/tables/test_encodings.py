"""An encoding is named by a byte-order mark or by the user, and is never guessed."""

import pytest

from helpers import cli, read_table


@pytest.mark.parametrize(
    ("town", "encoding"),
    [
        ("Łódź", "cp1250"),
        ("Łódź", "windows-1250"),
        ("東京", "shift_jis"),
        ("東京①", "cp932"),
        ("Москва", "koi8-r"),
        ("Évry", "cp850"),
        ("Évry", "mac_roman"),
        ("L’Haÿ", "cp1252"),
    ],
)
def test_another_encoding_is_refused_until_it_is_named(saved, town, encoding):
    path = saved(f"y,town\r\n0,Paris\r\n1,{town}\r\n".encode(encoding))
    with pytest.raises(ValueError, match=r"Line 3 is not valid utf-8.*encoding='cp1252'"):
        read_table(path)
    assert read_table(path, encoding=encoding)["town"].tolist() == ["Paris", town]


def test_one_line_in_another_encoding_is_named_by_the_command(saved):
    path = saved(("y,p\n" + "résilié,0.5\n" * 50).encode() + "résilié,0.5\n".encode("cp1252"))
    with pytest.raises(SystemExit, match=r"Line 52 .*0xE9.*--encoding cp1252"):
        cli.main(["audit", str(path), "--target", "y", "--out", str(path.with_suffix(".html"))])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("stated", [None, "cp1252"])
def test_a_byte_order_mark_names_the_encoding(saved, encoding, stated):
    path = saved("\ufeffy,town\n1,Łódź\n".encode(encoding))
    assert read_table(path, encoding=stated).to_dict("list") == {"y": [1], "town": ["Łódź"]}


def test_utf_16_that_is_cut_short_or_has_no_mark(saved):
    with pytest.raises(ValueError, match="Line 2 is not valid utf-16"):
        read_table(saved("y,town\n1,Paris".encode("utf-16")[:-1]))
    path = saved("y,town\n1,Paris\n".encode("utf-16-le"))
    with pytest.raises(ValueError, match=r"not plain text.*encoding="):
        read_table(path)
    assert read_table(path, encoding="utf-16le")["town"].tolist() == ["Paris"]


def test_a_stated_encoding_is_strict(saved):
    path = saved(b"y,p\na,1\n\x81,2\n")
    with pytest.raises(ValueError, match=r"Line 3 is not valid cp1252.*0x81"):
        read_table(path, encoding="cp1252")
    for encoding in ("utf-9", "base64", ""):
        with pytest.raises(ValueError, match=f"no encoding '{encoding}'"):
            read_table(path, encoding=encoding)
