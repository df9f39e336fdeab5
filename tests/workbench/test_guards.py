"""Who may ask, and what they can reach."""

import io
import zipfile

import psutil
import pytest

import versestore
from versestore.plugin.source import MOST_FILE_BYTES

VERSE = "The carter sings his only song\nTo horses that have heard it all\nAnd all the road is white and long\n"


@pytest.fixture
def secret(tmp_path):
    (path := tmp_path / "secret.txt").write_text(VERSE.replace("carter", "SECRET"))
    return path


def test_it_listens_on_loopback_alone(bench):
    listening = [x.laddr for x in psutil.Process(bench.process.pid).net_connections() if x.status == "LISTEN"]
    assert listening == [("127.0.0.1", bench.port)]


def test_every_path_needs_the_token(bench):
    from versestore.workbench.request import ROUTES
    from versestore.workbench.views import activity, audits, poems, reports, searching, sources  # noqa: F401

    assert len(ROUTES) > 20
    for route in ROUTES:
        for cookie, query in ((None, ""), (None, "?token=wrong"), (f"versestore-{bench.port}=é", "?token=")):
            answer = bench.send(min(route.methods), route.path + query, Cookie=cookie)
            assert (answer.status, answer.headers["Set-Cookie"]) == (403, None), route.path


def test_the_token_becomes_a_cookie_that_scripts_and_other_sites_lack(bench):
    answer = bench.send("GET", f"/history?token={bench.token}", Cookie=None)
    assert answer.status == 200 and bench.token not in answer.html
    assert answer.headers["Set-Cookie"] == f"versestore-{bench.port}={bench.token}; Path=/; HttpOnly; SameSite=Strict"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "poems.example"},
        {"Host": "127.0.0.1.poems.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://poems.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": None},
        {"Sec_Fetch_Site": "same-site"},
    ],
    ids=str,
)
def test_another_host_or_origin_changes_nothing(bench, headers):
    assert bench.send("POST", "/poems/author", "where=true&name=X", **headers).status == 403
    assert bench.send("GET", "/history", **headers).status == (200 if headers == {"Origin": None} else 403)
    assert not (bench.folder / ".workbench").exists()


def test_the_token_does_not_excuse_another_origin(bench):
    assert bench.send("POST", f"/annotate?token={bench.token}", Origin="http://poems.example").status == 403


def test_no_query_or_condition_reaches_another_file(bench, secret):
    written, reading = secret.with_name("written.csv"), f"(SELECT content FROM read_text('{secret}'))"
    for query in (
        f"FROM {reading}",
        f"FROM glob('{secret.parent}/*') WHERE file LIKE '%txt'",
        f"SELECT 1; FROM {reading}",
        f"COPY poems TO '{written}'",
        f"EXPLAIN ANALYZE COPY poems TO '{written}'",
        f"ATTACH '{written}'",
        f"SET enable_external_access = true; FROM {reading}",
        "DROP VIEW poems",
    ):
        for answer in (bench.get("/sql", q=query), bench.post("/sql/save", q=query)):
            assert answer.status == 400 and "Here, a query" in answer.text and "SECRET" not in answer.text, query
    where = f"{reading} LIKE '%SECRET%'"
    for answer in (
        *(bench.get(path, q="the", where=where) for path in ("/poems", "/search", "/parallels")),
        *(bench.post(path, where=where, name="X", layer="stress") for path in ("/poems/author", "/audits/draw")),
    ):
        assert "reach nothing outside the store" in answer.text
    assert list(secret.parent.iterdir()) == [secret]


def test_no_name_leads_out_of_the_folder(bench, secret):
    versestore.ingest(bench.store, secret, "en")
    assert "Outside the folder" in bench.get("/").text
    for file in (secret, "../fresh/Hand A/hay.txt", "Hand A/../../fresh/Hand A/hay.txt", "a\0b"):
        answers = [bench.post(f"/source/{x}", file=file, stretch=1, role="note") for x in ("rule", "options", "remove")]
        assert all("lies outside" in answer.text for answer in (bench.get("/source", file=file), *answers)), file
    for name in (secret, "../workbench.duckdb", ".."):
        assert bench.get("/report/page", name=name).status == 400
    for name in ("../out.txt", "/out.txt", "a/../../out.txt", "a%5C..%5Cout.txt", ""):
        assert bench.send("PUT", f"/upload?drop=1&name={name}", b"text").status == 400
    assert bench.send("PUT", "/upload?drop=1/../..&name=out.txt", b"text").status == 400
    assert "cannot be the name" in bench.drop({"a.txt": VERSE}, whose="author", name="a/../..").text
    assert secret.exists()


def test_no_link_leads_out_of_the_folder(bench, secret):
    for name, target in {"Hand A/link.txt": secret, "Hand D": secret.parent}.items():
        (link := bench.folder / name).symlink_to(target)
        assert "a link that leads out" in bench.post("/read").text
        link.unlink()
    for name in ("Hand D", "_reports", ".workbench"):
        (bench.folder / name).symlink_to(secret.parent)
    for answer in (
        bench.get("/source", file="Hand D/secret.txt"),
        bench.get("/report/page", name="secret.txt"),
        bench.drop({"a.txt": VERSE}, whose="author", name="Hand D"),
        bench.post("/describe/run"),
        bench.post("/review/save", audit=1, reviewer="A", sheet="a"),
    ):
        assert "a link that leads out" in answer.text
    bench.post("/annotate")
    assert list(secret.parent.iterdir()) == [secret]
    assert bench.rows("SELECT count(*) FROM lines WHERE text LIKE '%SECRET%'") == [(0,)]


def test_an_upload_past_the_limits_is_refused(empty):
    path = "/upload?drop=1&name=a.txt"
    answer = empty.send("PUT", path, Content_Length=str(MOST_FILE_BYTES + 1))
    assert answer.status == 413 and "2 GiB" in answer.text
    assert empty.send("PUT", path, b"0\r\n\r\n", Transfer_Encoding="chunked").status == 411
    assert empty.send("POST", "/review/save", Content_Length=str(10**9)).status == 413
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", bytes(101 << 20))
    assert "beyond the limit of 200 times" in empty.drop({"a.zip": packed.getvalue()}).text
    assert "None of these files is a text that versestore reads: .exe" in empty.drop({"a.exe": "MZ"}).text
    assert list(empty.folder.iterdir()) == []


def test_a_saved_page_has_neither_the_workbench_s_origin_nor_the_network(bench):
    (bench.folder / "_reports").mkdir()
    (bench.folder / "_reports" / "report-1.html").write_text("<p>A stranger's")
    policy = ", ".join(bench.get("/report/page", name="report-1.html").headers.get_all("Content-Security-Policy"))
    assert "sandbox " in policy and "default-src 'none'" in policy and "allow-same-origin" not in policy
