import json

import pytest

from ibgamer.errors import BadInput, CannotRun, IbgamerWarning
from ibgamer.files import MAX_FILE_BYTES, read_json, write_json
from tests.formats.samples import GAME


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_editors_save_them(file, encoding, newline):
    file.write_text(json.dumps(GAME, indent="\t", ensure_ascii=False), encoding, newline=newline)
    assert read_json(file) == GAME


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b" \n", "is empty"),
        (b'{\n"a": 1,\n}', "remove the comma"),
        (b'{\n// why\n"a": 1}', "line 2, column 1: not valid JSON (JSON has no comments"),
        (b"```json\n{}\n```", "remove the ``` lines"),
        (b"{'a': 1}", "straight double quotes"),
        ("{\u201ca\u201d: 1}".encode(), "straight double quotes"),
        (b'{"a": [1', "ends too early"),
        (b'{"a": "two\nlines"}', "line 1, column 11"),
        (b'{\n"a": "caf\xe9"}', "line 2: this is not UTF-8"),
        (b'{"a": NaN}', "NaN is not a number"),
        (b'{"a": 1e999}', "1e999 is not a number"),
        (b"9" * 5000, "digits"),
        (b"[" * 101 + b"]" * 101, "more than 100 levels"),
        (b"[" * 100_000, "more than 100 levels"),
        (b" " * (MAX_FILE_BYTES + 1), "limit of 4 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_with_its_fault(file, content, words):
    file.write_bytes(content)
    with pytest.raises(BadInput) as caught:
        read_json(file)
    assert str(caught.value).startswith(str(file))
    assert words in str(caught.value)


def test_a_missing_file_and_a_folder(file):
    with pytest.raises(BadInput, match=r"Cannot read .*game.json"):
        read_json(file)
    with pytest.raises(BadInput, match="is not a file"):
        read_json(file.parent)


def test_a_key_given_twice_earns_a_warning(file):
    file.write_text('{"bootMs": 1, "bootMs": 2}')
    with pytest.warns(IbgamerWarning, match='"bootMs" is given twice'):
        assert read_json(file) == {"bootMs": 2}


def test_an_exclusive_write_leaves_the_first_file_and_no_draft(file):
    write_json(file, 1, exclusive=True)
    with pytest.raises(FileExistsError):
        write_json(file, 2, exclusive=True)
    assert (read_json(file), list(file.parent.iterdir())) == (1, [file])


def test_a_file_in_the_place_of_a_folder(file):
    file.touch()
    with pytest.raises(CannotRun, match="a file is where a folder should be"):
        write_json(file / "v1.json", 1, exclusive=True)
