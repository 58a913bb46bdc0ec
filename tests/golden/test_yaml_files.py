import json
from pathlib import Path
from typing import Any

import pytest

from ibgamer.errors import BadInput
from ibgamer.yaml_files import YamlDocument, YamlFile, YamlRecord, write_yaml


class Rule(YamlRecord):
    name: str
    within_ms: int = 0
    data: Any = None


class Rules(YamlDocument):
    rules: list[Rule] = []


def saved(folder: Path, text: str, name: str = "rules.yaml", encoding: str = "utf-8") -> Path:
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("rules:\n  - name: a\n    withinMS: 3\n", 3, 'Did you mean "withinMs"?'),
        ("rules:\n  - name: a\n  - withinMs: 3\n", 3, "rules[1].name is missing"),
        ("rules:\n  - name: a\n\n    withinMs: soon\n", 4, "should be a whole number"),
        ("rules:\n  - name: !state.dead\n", 2, "in quotes"),
        ("rules:\n  - name: ! state.dead\n", 2, "in quotes"),
        ("rules:\n  - name: a ? b : c\n", 2, "in quotes"),
        ("rules:\n  - name: {{ a }}\n", 2, "in quotes"),
        ("rules:\n  - name: *a\n", 2, "names nothing"),
        ("rules: &a\n  - *a\n", 2, "names nothing"),
        ('rules:\n  - name: "\\d+"\n', 2, "single quotes"),
        ('rules:\n  - name: "open\n  - name: b\n', 2, "closing quote"),
        ("rules:\n\t- name: a\n", 2, "not tabs"),
        ("rules:\n  - name:\xa0a\n    data: 1\n", 3, "no-break space"),
        ("```yaml\nrules: []\n```\n", 1, "Remove the ```"),
        ("rules: []\n\nrules: []\n", 3, "already given on line 1"),
        ("rules: []\n---\nrules: []\n", 2, "second document"),
        ("rules:\n  - name: \x07\n", 2, "U+0007"),
        ("rules:\n  - data: .inf\n", 2, "finite"),
        ("rules:\n  - data: " + "9" * 5000, 2, "digits"),
        ("rules:\n  - <<: 3\n", 2, "merges an object"),
        ("\nformat: 2\nnews: 1\n", 2, "Upgrade ibgamer"),
        ("- a\n", 1, "should be an object"),
        ("\nrules: " + "[" * 60, 2, "50 levels"),
        (BOMB, 14, "50,000 values"),
        ("a: &a " + "x" * 100_000 + "\nb: [" + "*a," * 200 + "]", 2, "16 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_has_its_line(tmp_path: Path, text: str, line: int, words: str) -> None:
    with pytest.raises(BadInput) as caught:
        Rules.load(saved(tmp_path, text))
    assert f"rules.yaml, line {line}: " in str(caught.value)
    assert words in str(caught.value)


def test_all_mistakes_come_at_once_in_json_too(tmp_path: Path) -> None:
    text = json.dumps({"rules": [{"name": 1}, {"name": "\x85", "dta": 2}]}, indent="\t", ensure_ascii=False)
    with pytest.raises(BadInput, match=r'line 4: rules\[0\].name should be text.*\n.*line 8: .*mean "data"'):
        Rules.load(saved(tmp_path, text, "rules.json"))


def test_not_a_number_in_json_has_its_line(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match="line 2: NaN is not"):
        Rules.load(saved(tmp_path, '{"a": "\\" NaN",\n"b": NaN}', "rules.json"))


def test_a_large_file_is_refused(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match="limit of 1 MB"):
        Rules.load(saved(tmp_path, "#" * 2**21))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_are_those_of_json(tmp_path: Path, encoding: str) -> None:
    text = """# As Notepad saves it.
rules:
  - &first {name: no, withinMs: 1000, data: {1: 2026-01-02, on: [true, ~, 0.5]}}
  - <<: *first
    name: |
      é
      b
""".replace("\n", "\r\n")
    file = YamlFile.read(saved(tmp_path, text, encoding=encoding))
    first, second = file.parse(Rules).rules
    assert (first.name, second.name, second.within_ms) == ("no", "é\nb\n", 1000)
    assert second.data == {"1": "2026-01-02", "on": [True, None, 0.5]}
    assert [file.line("rules", 1, key) for key in ("name", "data", "absent")] == [5, 3, 4]


def test_an_empty_file_has_the_defaults(tmp_path: Path) -> None:
    assert Rules.load(saved(tmp_path, "# Nothing yet.\n")).rules == []


def test_what_is_written_reads_back(tmp_path: Path) -> None:
    texts = ["!a", "1", "null", "a: b\n c ", "\x07\ud83d", "2026-01-02", "<<", "é"]
    data = {"texts": texts, "keys": dict.fromkeys(texts, 1e-9)}
    write_yaml(tmp_path / "a.yaml", data)
    assert YamlFile.read(tmp_path / "a.yaml").data == data
