"""What is changed in a page's code as it is served, and what must not be."""

import pytest

from ibgamer.browser.imports import gate_imports
from tests.support import NODE_MODULES


@pytest.mark.parametrize(
    "source",
    [
        "CALL('a')",
        "x = [...CALL(a)]",
        "a = b / c; CALL (d); e = f / g",
        "a = (b) / c++ / CALL(d) / 2",
        "a = /['\"`/]/; CALL(b)",
        "return /'/.test(a) && CALL(b) + '",
        "`a import(b) ${ {c: `${CALL(d)}`}.c } import(e)`; CALL(f)",
        "// it's import(a)\nCALL(b) /* import(c) ' */ + CALL(d)",
        "'can\\'t import(a)' + \"to import (b)\" + CALL(c)",
        "a = / import(b)/g",
        "a.import(b); reimport(c); class D { import(e) {} #import(f) {} }",
        "import.meta.url; import a from 'b'",
    ],
)
def test_only_calls_of_import_are_rerouted(source):
    rerouted = gate_imports(b"import(a)").decode().removesuffix("(a)")
    assert rerouted != "import"
    assert gate_imports(source.replace("CALL", "import").encode()).decode() == source.replace(
        "CALL", rerouted
    )


@pytest.mark.parametrize(
    "bundle", ["phaser3/dist/phaser.min.js", "pixi8/dist/pixi.min.js", "three/build/three.core.js"]
)
def test_a_call_is_found_at_the_end_of_a_real_bundle(bundle):
    source = (NODE_MODULES / bundle).read_bytes()
    rewritten = gate_imports(source + b"\n;import('a');' import(b)'")
    assert rewritten.endswith(gate_imports(b"import('a')") + b";' import(b)'")


def test_text_that_looks_like_code_reaches_the_page_unchanged(pages):
    body = """<script id="data" type="application/json" title="an async one">["import(a)"]</script>
        <script id="shader" type="x-shader/x-vertex"> import(noise) </script>"""
    script = """log([data.text, data.title, shader.text, "Now import (a level)", / import(s)?/.source]);"""
    pages.like_plain(script, body)
