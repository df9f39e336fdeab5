import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import versestore

VERSE = {
    "en": "The miller keeps his lantern lit,\nAnd by the weir he loves to sit;\n\n"
    "But when the frost is on the stone\nHe walks along the bank alone.",
    "cs": "Když večer se snáší na tichý řád,\nže ještě jsem tu, jsem tolik rád;\n\n"
    "a žluťoučký kůň, jenž šel přes náš sad,\njiž ve stáji dřímá a nemá hlad.",
    "de": "Der Müller geht am Bach entlang\nUnd hört der Amsel süßen Sang;\n\n"
    "Er weiß es nicht, wie spät es ist,\nWeil er die Zeit im Grün vergißt.",
    "es": "El niño de la aceña está dormido,\ny el río le repite su canción;\n\n"
    "¿por qué la luna, sin hacer ruido,\nse asoma con los sauces al balcón?",
}
OTHER_VERSE = [
    "A heron stood among the reeds\nAnd watched the water pass",
    "My window looks upon a wall\nWhere ivy climbs to meet the rain",
    "The carter sings his only song\nTo horses that have heard it all",
    "Beneath the thorn a hare lies still\nUntil the dogs have crossed the hill",
]


@pytest.fixture
def verse():
    """Model-written verse in each language."""
    return VERSE


@pytest.fixture
def others():
    return OTHER_VERSE


@pytest.fixture
def write(tmp_path):
    """Write text, bytes or JSON Lines records to a path under the test's folder."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "\n".join(json.dumps(record) for record in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def scratch_store():
    with versestore.Store() as store:
        yield store


class _Undo(Exception):
    pass


def contents(store):
    """Each poem's metadata with its text, and the rows of its lines with every layer."""
    from versestore.plugin.layers import LAYERS
    from versestore.store.results import read_lines

    with versestore.open_store(store) as opened:
        poems = opened.query("FROM poems ORDER BY poem_id").to_pylist()
        lines = read_lines(opened, [poem["poem_id"] for poem in poems], list(LAYERS)).to_pylist()
        marks = opened.query("SELECT speaker, label, is_shared FROM lines ORDER BY poem_id, line_no").to_pylist()
    lines = [line | own for line, own in zip(lines, marks, strict=True)]
    found = []
    for poem in poems:
        own = [line for line in lines if line["poem_id"] == poem["poem_id"]]
        columns = {name: [line[name] for line in own] for name in own[0] if name != "poem_id"}
        stanzas = [[x["text"] for x in own if x["stanza_no"] == n] for n in sorted(set(columns["stanza_no"]))]
        found.append(SimpleNamespace(**poem, **columns | {"text": "\n\n".join(map("\n".join, stanzas))}))
    return found


@pytest.fixture(scope="session")
def stored():
    return contents


@pytest.fixture
def read(scratch_store):
    """Ingest into an empty store, and return the poems. Making a store each time would take far longer."""

    def read(*paths, lang="en", **options):
        try:
            with scratch_store.transaction():
                assert versestore.ingest(scratch_store, paths, lang, **options).problems == {}
                raise _Undo(contents(scratch_store))
        except _Undo as undo:
            return undo.args[0]

    return read


@pytest.fixture
def store(scratch_store):
    """An empty open store."""
    try:
        with scratch_store.transaction():
            yield scratch_store
            raise _Undo
    except _Undo:
        pass


@pytest.fixture(scope="session")
def parse():
    """Call a built-in reader alone, on text or bytes."""
    import io

    from versestore.plugin import Source
    from versestore.plugin.registry import registry

    def parse(reader, content, name="file", **options):
        data = content if isinstance(content, bytes) else content.encode()
        return list(registry().get("reader", reader).read(Source(Path(name), lambda: io.BytesIO(data), **options)))

    return parse


@pytest.fixture(scope="session")
def docx():
    """The bytes of a Word file with this body."""
    import io
    import zipfile

    def docx(body, styles=""):
        namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr("word/document.xml", f"<w:document {namespace}><w:body>{body}</w:body></w:document>")
            archive.writestr("word/styles.xml", f"<w:styles {namespace}>{styles}</w:styles>")
        return data.getvalue()

    return docx


@pytest.fixture
def mirror(monkeypatch):
    """Serve a repository's files on loopback, as GitHub serves its archive, and return the base address."""
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in served:
                self.send_error(404)
                return
            data, missing = served[self.path]
            self.send_response(200)
            self.send_header("Content-Length", str(len(data) + missing))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    def serve(repository, files, missing=0):
        if not isinstance(files, bytes):
            with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
                for name, content in files.items():
                    archive.writestr(f"repository-main/{name}", content)
            files = data.getvalue()
        served[f"/{repository}/archive/HEAD.zip"] = files, missing
        return f"http://127.0.0.1:{server.server_port}"

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield serve
        server.shutdown()
