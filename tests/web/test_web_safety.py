"""The key, accounts, foreign sites and the SQL console, on an embedded server of their own."""

import csv
import re

import pytest
from serving import PASSWORD, Visitor, add_accounts, error_in, serving, texts, visiting
from typer.testing import CliRunner

from lexbuild import LexbuildError, Lexicon
from lexbuild.cli import make_app
from lexbuild.web import console
from lexbuild.web.access import COOKIE, Access
from lexbuild.web.forms import FORMS

pytestmark = pytest.mark.slow

BROWSER = {"Accept": "text/html"}


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    lexicon = Lexicon(tmp_path_factory.mktemp("guarded"))
    yield lexicon
    lexicon.stop()


@pytest.fixture(scope="module")
def alone(embedded):
    with visiting(embedded) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def lexicon(databases, tmp_path_factory):
    """It has accounts."""
    lexicon = Lexicon(tmp_path_factory.mktemp("team"), databases.create())
    add_accounts(lexicon, Rita="reader", Eda="editor")
    return lexicon


@pytest.fixture(scope="module")
def team(lexicon):
    with serving(lexicon, with_accounts=True) as address:
        yield address


def account(lexicon, *arguments, **options):
    environment = lexicon.home.environment
    return CliRunner().invoke(make_app(), ["account", *arguments], env=environment, **options)


def test_without_the_key_nothing_can_be_read_or_changed(alone):
    key = alone.base_url.path.strip("/~")
    with Visitor(alone.base_url.join("/")) as stranger:
        for path in ("/", "/sql", "/api/entries", "/download/lmf", f"/~{'0' * len(key)}/builds"):
            for response in (stranger.get(path, headers=BROWSER), stranger.post(path)):
                assert response.status_code == 401 and key not in response.text
        assert stranger.get("/sql", headers={"Authorization": b"Bearer \xe9"}).status_code == 401
        assert stranger.get("/sql", headers={"Authorization": f"Bearer {key}"}).status_code == 200
        assert stranger.get("/static/%2e%2e/accounts.py").status_code == 404
    assert not alone.get("/sql").cookies, "other ports of this machine would get them"


def test_each_start_has_a_new_key_unless_one_is_set(monkeypatch):
    assert len({Access.choose("127.0.0.1", None, False).key for _ in range(2)}) == 2
    monkeypatch.setenv("LEXBUILD_WEB_KEY", "k" * 20)
    assert Access.choose("::1", None, False).key == "k" * 20
    monkeypatch.setenv("LEXBUILD_WEB_KEY", "short")
    with pytest.raises(LexbuildError, match="20 to 128"):
        Access.choose("127.0.0.1", None, False)


@pytest.mark.parametrize(
    ("host", "url"), [("0.0.0.0", None), ("", None), ("127.0.0.1", "https://lexicon.invalid")]
)
def test_serving_others_takes_accounts(host, url):
    with pytest.raises(LexbuildError, match="lexbuild account add"):
        Access.choose(host, url, has_accounts=False)
    assert Access.choose(host, url, has_accounts=True).key is None


@pytest.mark.parametrize("name", ["rebound.invalid", "127.0.0.1.rebound.invalid", "[", ""])
def test_a_name_that_another_site_points_here_is_refused(alone, name):
    assert alone.get("/sql", headers={"Host": name}).status_code == 421


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_or_port_cannot_send_a_form(alone, headers):
    assert alone.post("/sql", data={"sql": "SELECT 1"}, headers=headers).status_code == 403


def test_pages_cannot_be_framed_nor_run_inline_scripts_nor_be_flooded(alone):
    headers = alone.get("/sql").headers
    assert "default-src 'self';" in (policy := headers["content-security-policy"])
    assert "frame-ancestors 'none'" in policy and headers["referrer-policy"] == "same-origin"
    assert alone.post("/sql", data={"sql": " " * 1_000_001}).status_code == 413


def test_a_login_on_loopback_is_sent_only_under_a_secret_path(team):
    with Visitor(team) as rita:
        assert rita.get("/builds", headers=BROWSER).status_code == 401
        cookie = rita.sign_in("Rita").headers["set-cookie"]
        assert re.search(r"HttpOnly.*Path=/~\w{24}/; SameSite=lax", cookie)
        assert "Rita" in texts(rita.page("/builds"), "//header")[0]
        assert rita.get(f"{team}/builds").status_code == 401
        token = rita.cookies[COOKIE]
        rita.post("/sign-out")
        assert rita.get("/builds", headers={"Cookie": f"{COOKIE}={token}"}).status_code == 401


def test_behind_a_proxy_addresses_are_plain_and_the_cookie_is_secure(lexicon):
    url = "https://lexicon.invalid"
    headers = {"Host": "lexicon.invalid", "Origin": url}
    with serving(lexicon, True, url) as address, Visitor(address, headers=headers) as rita:
        response = rita.sign_in("Rita")
        assert response.headers["location"] == "/"
        assert "Path=/; SameSite=lax; Secure" in response.headers["set-cookie"]


def test_roles_bound_what_an_account_may_send(team):
    editing = [*(f"/decide/{kind}" for kind in FORMS), "/undo", "/assign"]
    building = ["/builds", "/builds/1/publish", "/builds/dismiss", "/releases"]
    for name, refused in (("Rita", editing + building), ("Eda", building)):
        with Visitor(team) as visitor:
            visitor.sign_in(name)
            forbidden = [p for p in editing + building if visitor.post(p).status_code == 403]
            assert forbidden == refused


def test_guessing_passwords_is_slowed_and_reveals_no_names(lexicon, team):
    add_accounts(lexicon, Gus="reader")
    with Visitor(team) as guesser:
        unknown, wrong = guesser.sign_in("Guy", "a guess"), guesser.sign_in("Gus", "a guess")
        assert unknown.text.replace("Guy", "Gus") == wrong.text
        statuses = [guesser.sign_in(" Gus", "a guess").status_code for _ in range(5)]
        assert statuses == [401, 401, 401, 401, 429]
        assert guesser.sign_in("Gus").status_code == 429


def test_the_first_account_ends_the_key_at_once_and_for_good(empty):
    with visiting(empty) as web:
        assert web.get("/builds").status_code == 200
        add_accounts(empty, Ana="reader")
        assert web.post("/builds").status_code == 401
        assert "Sign in" in web.get("/builds", headers=BROWSER).text
        with Visitor(web.base_url.join("/")) as ana:
            ana.sign_in("Ana")
            assert ana.get("/builds").status_code == 200
        assert account(empty, "remove", "Ana").exit_code == 0
        assert web.get("/builds").status_code == 401


def test_names_may_not_differ_by_case_alone_but_old_pairs_still_work(lexicon, team):
    add_accounts(lexicon, Éva="reader")
    with pytest.raises(LexbuildError, match="named Éva already"):
        add_accounts(lexicon, éVA="reader")
    with lexicon.database.engine.begin() as connection:
        connection.exec_driver_sql(
            """INSERT INTO lexbuild.account (name, role, password_hash)
               SELECT 'éva', 'editor', password_hash FROM lexbuild.account WHERE name = 'Éva'"""
        )
    for name, role in (("Éva", "reader"), ("éva", "editor")):
        with Visitor(team) as visitor:
            visitor.sign_in(name)
            assert visitor.page("/builds").xpath("//*[@id='sign-out']/span/@title") == [role]


def test_the_life_of_an_account(lexicon, team):
    assert "10 characters" in str(account(lexicon, "add", "Zoé", input="short\n").exception)
    assert account(lexicon, "add", "Zoé", input=f"{PASSWORD}\n").exit_code == 0
    assert "already" in str(account(lexicon, "add", "Zoé", input=f"{PASSWORD}\n").exception)
    assert re.search("Zoé +reader", account(lexicon, "list").stdout)
    token = account(lexicon, "token", "Zoé").stdout.strip()
    with lexicon.database.engine.begin() as connection:
        tables = "lexbuild.account JOIN lexbuild.login ON id = account_id"
        stored = repr(connection.exec_driver_sql(f"SELECT * FROM {tables}").all())
    assert "$argon2id$" in stored and PASSWORD not in stored and token not in stored
    with (
        Visitor(team) as zoe,
        Visitor(team, headers={"Authorization": f"Bearer {token}"}) as script,
    ):
        zoe.sign_in("Zoé")
        assert zoe.post("/undo").status_code == script.post("/undo").status_code == 403
        account(lexicon, "role", "Zoé", "editor")
        assert "Zoé has no decision" in error_in(zoe.submit("/undo", 400))
        with lexicon.database.engine.begin() as connection:
            connection.exec_driver_sql(
                "UPDATE lexbuild.login SET expires_at = expires_at - interval '15 days'"
            )
        assert (zoe.get("/sql").status_code, script.get("/sql").status_code) == (401, 200)
        account(lexicon, "password", "Zoé", input="another long one\n")
        assert script.get("/sql").status_code == 401
    with Visitor(team) as zoe:
        assert zoe.sign_in("Zoé", "another long one").is_redirect
        account(lexicon, "remove", "Zoé")
        assert zoe.get("/sql").status_code == 401


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM lexbuild.account",
        "SELECT * FROM pg_authid",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT set_config('role', 'lexbuild', false)",
        "SELECT lo_import('PG_VERSION')",
        "COPY (SELECT 1) TO PROGRAM 'true'",
        "SELECT 1; SET statement_timeout = 0",
        "DO $$ BEGIN END $$",
        "WITH gone AS (DELETE FROM release RETURNING 1) SELECT * FROM gone",
        "SELECT 1 INTO TEMPORARY scratch",
        "",
    ],
)
def test_the_console_only_reads_the_views(alone, query):
    page = alone.submit("/sql", 400, sql=query)
    assert "The query failed" in error_in(page) and texts(page, "//textarea") == [query]


def test_the_console_has_limits_that_a_query_cannot_lift(alone, monkeypatch):
    page = alone.submit("/sql", sql="SELECT generate_series(1, 1000000000)")
    assert texts(page, "//*[@id='total']") == ["The first 500 rows"]
    too_many = alone.submit("/sql", 400, sql="SELECT generate_series(0, 100000)", download="csv")
    assert "over 100,000 rows" in error_in(too_many)
    long = alone.submit("/sql", 400, sql="SELECT repeat('x', 9000000), generate_series(1, 7)")
    assert "characters long" in error_in(long)
    many = "SELECT repeat('x', 900000), generate_series(1, 60)"
    for download in ("", "csv"):
        assert "over 50 MB" in error_in(alone.submit("/sql", 400, sql=many, download=download))
    assert len(error_in(alone.submit("/sql", 400, sql="SELECT repeat('x', 99999)::int"))) < 3000
    monkeypatch.setattr(console, "SECONDS", 0.5)
    endless = "SELECT set_config('statement_timeout', '0', false), pg_sleep(200)"
    assert "was stopped" in error_in(alone.submit("/sql", 400, sql=endless))


def test_results_stay_text_in_the_page_and_in_a_spreadsheet(alone):
    query = """SELECT '<i>é%s</i>' AS "=a", '=1+1' AS b, -1 AS c, NULL AS d, '{"e": 1}'::jsonb e;"""
    cells = texts(alone.submit("/sql", sql=query), "//table[@class='result']//td")
    assert cells == ["<i>é%s</i>", "=1+1", "-1", "null", '{"e": 1}']
    file = alone.post("/sql", data={"sql": query, "download": "csv"}).text
    assert list(csv.reader(file.splitlines())) == [
        ["'=a", "b", "c", "d", "e"],
        ["<i>é%s</i>", "'=1+1", "-1", "", '{"e": 1}'],
    ]


def test_the_console_refuses_a_role_that_is_not_confined(empty):
    with visiting(empty) as web:
        message = error_in(web.submit("/sql", 400, sql="SELECT 1"))
    assert message == (
        "This database has no read-only role. Ask whoever runs this workbench to set one up."
    )


def test_the_workbench_outlives_its_database_server(alone, embedded):
    alone.page("/builds")
    assert Lexicon(embedded.home.path).stop()
    assert texts(alone.submit("/sql", sql="SELECT 'back'"), "//table[@class='result']//td") == [
        "back"
    ]
