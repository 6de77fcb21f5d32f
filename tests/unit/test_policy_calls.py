"""The calls and tokens of policies, against a fetcher that opens no socket."""

import json
import logging
import math
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve

from kubeling import Response
from kubeling.app.components.policy.calls import Caller
from kubeling.domain.policy.hosts import Hosts
from kubeling.domain.policy.needs import Credentials, HttpCall, Unavailable
from support.fakes import PATIENCE, json_response

DATA, AUTH = "https://data.example/a", "https://auth.example/token"
LOGIN = Credentials(AUTH, "me", "pa55word")


class Web:
    """A fetcher and a clock. A page is a response, or a function from a `Fetch` to one."""

    def __init__(self, pages=(), allowed=()):
        self.pages = {DATA: json_response({}), AUTH: self.new_token} | dict(pages)
        self.requests, self.time = [], 1000.0
        self.caller = Caller(lambda: self, self, Hosts.parse(allowed))

    def now(self):
        return self.time

    def fetch(self, request):
        self.requests.append(request)
        page = self.pages[request.url]
        return page(request) if callable(page) else page

    def new_token(self, request):
        return json_response({"token": f"t0ken{self.logins()}"})

    def logins(self):
        return sum(each.url == AUTH for each in self.requests)

    def get(self, url=DATA, **options):
        return self.caller.call(HttpCall("GET", url, **options))

    def bearer(self, credentials=LOGIN):
        self.get(credentials=credentials)
        return self.requests[-1].headers["Authorization"].removeprefix("Bearer ")


def redirect(location, status=302):
    return Response(status, {"Location": location})


@pytest.mark.parametrize(
    ("allowed", "url", "permitted"),
    [
        ([], DATA, False),
        (["data.example"], DATA, True),
        (["DATA.example."], "http://Data.Example.:81/", True),
        (["data.example:443"], DATA, True),
        (["data.example:443"], "http://data.example/", False),
        (["data.example"], "https://sub.data.example/", False),
        (["data.example"], "https://data.example@other.example/", False),
        (["data.example"], "https://data.example\\.other.example/", False),
        (["data.example"], "ftp://data.example/", False),
        (["127.0.0.1"], "http://localhost/", False),
        (["::1"], "http://[0::1]:80/", True),
        (["[::1]:81"], "http://[::1]/", False),
    ],
)
def test_a_namespaced_policy_calls_only_listed_hosts(allowed, url, permitted):
    web = Web({"http://Data.Example.:81/": Response(200), url: Response(200)}, allowed)
    if permitted:
        assert web.get(url, confined=True).status == 200
        return
    with pytest.raises(Unavailable):
        web.caller.check(url, confined=True)
    with pytest.raises(Unavailable):
        web.get(url, confined=True)
    assert not web.requests


@pytest.mark.parametrize(
    "host",
    ["169.254.0.9", "169.254.9", "2851995657", "0xA9FE0009", "0251.254.0.9", "[::ffff:a9fe:9]"],
)
def test_a_link_local_address_needs_listing_however_it_is_spelt(host):
    with pytest.raises(Unavailable, match=r"169\.254\.0\.9:80 is link-local"):
        Web().get(f"http://{host}/")
    Web(allowed=["169.254.0.9"]).caller.check(f"http://{host}/", confined=False)


def test_the_fetcher_is_told_not_to_follow_even_a_listed_name_to_a_link_local_address():
    web = Web(allowed=["data.example", "169.254.0.7:443"])
    web.get()
    addresses = ["10.0.0.1", "169.254.0.7", "169.254.0.9", "fe80::1%eth0", "::ffff:169.254.0.9"]
    assert list(filter(web.requests[0].may_dial, addresses)) == addresses[:2]


@pytest.mark.parametrize("entry", ["", "http://a", "a/b", "a:0", "a:x", "*.a", "me@a", "a b", 7])
def test_a_bad_entry_in_the_list_is_named(entry):
    with pytest.raises(ValueError, match="HOST or HOST:PORT, not"):
        Hosts.parse([entry])


@pytest.mark.parametrize(
    ("location", "confined"),
    [("https://other.example/", True), ("http://169.254.0.9/", False), ("file:///etc", False)],
)
def test_every_redirect_is_checked_again(location, confined):
    web = Web({DATA: redirect(location)}, ["data.example"])
    with pytest.raises(Unavailable):
        web.get(confined=confined)
    assert len(web.requests) == 1


@pytest.mark.parametrize(
    "away", ["https://x.example/", "http://data.example/", "https://data.example:1/"]
)
def test_credentials_stay_with_their_origin(away):
    near, back = "https://data.example/b", "https://data.example/c"
    web = Web(
        {DATA: redirect("b"), near: redirect(away), away: redirect(back), back: Response(200)}
    )
    web.get(token="t", headers=(("cookie", "a=1"), ("X-Kept", "1")), client_certificate="PEM")
    everything = {"cookie": "a=1", "X-Kept": "1", "Authorization": "Bearer t"}
    sent = [(each.headers, each.client_identity) for each in web.requests]
    assert sent == [(everything, b"PEM")] * 2 + [({"X-Kept": "1"}, b"")] * 2


@pytest.mark.parametrize(
    ("status", "then"), [(301, ("GET", b"")), (303, ("GET", b"")), (307, ("POST", b"{}"))]
)
def test_a_redirect_decides_whether_the_body_is_sent_again(status, then):
    web = Web({AUTH: redirect(DATA, status)})
    web.caller.call(HttpCall("POST", AUTH, body=b"{}"))
    assert (web.requests[1].method, web.requests[1].body) == then


def test_ten_redirects_are_followed_and_no_more():
    web = Web({f"{DATA}{n}": redirect(f"a{n - 1 or ''}") for n in range(1, 12)})
    assert web.get(f"{DATA}10").status == 200
    with pytest.raises(Unavailable, match="more than 10"):
        web.get(f"{DATA}11")


def test_the_time_limit_covers_all_redirects():
    def slow(request):
        web.time += 0.75
        return redirect(DATA)

    web = Web({DATA: slow})
    with pytest.raises(Unavailable, match="timed out after 1 s"):
        web.get()
    assert [each.timeout for each in web.requests] == [1, 0.25]


def test_the_size_limit_holds_for_a_fetcher_that_ignores_it():
    assert Web({DATA: Response(200, body=b" " * 2**20)}).get().status == 200
    with pytest.raises(Unavailable, match="longer than"):
        Web({DATA: Response(200, body=b" " * (2**20 + 1))}).get()


def test_headers_stay_headers():
    web = Web()
    web.get(headers=(("A", "1"), ("a", "2"), ("Host", "other"), ("Content-Length", "0")))
    assert web.requests[0].headers == {"A": "1, 2"}
    for options in (
        {"headers": (("A", "1\r\nB: 2"),)},
        {"headers": (("A: b", ""),)},
        {"token": "\n"},
    ):
        with pytest.raises(Unavailable, match="header"):
            web.get(**options)


def test_a_login_in_the_url_becomes_a_header_and_trailers_are_told_apart():
    web = Web({DATA: Response(200, {"Trailer": "Sum", "A": "1", "sum": "2"})})
    reply = web.get("https://me:p%40ss@data.example/a")
    assert web.requests[0].headers == {"Authorization": "Basic bWU6cEBzcw=="}
    assert (reply.headers[1:], reply.trailers) == ((("A", "1"),), (("sum", "2"),))


def test_no_credential_reaches_an_error_or_a_log(caplog):
    def quote_it(request):
        raise RuntimeError(f"{request.url} {dict(request.headers)}")

    caplog.set_level(logging.DEBUG)
    query = f"{DATA}?key=s3cret"
    told = ""
    for pages in ({query: quote_it}, {AUTH: quote_it}, {query: redirect("ftp://t0ken1")}):
        with pytest.raises(Unavailable) as failure:
            Web(pages).get(query, credentials=LOGIN)
        told += "".join(traceback.format_exception(failure.value))
    assert "Bearer ***" in told
    assert "Basic ***" in caplog.text
    for secret in ("t0ken1", "s3cret", "pa55word", "bWU6cGE1NXdvcmQ"):
        assert secret not in told + caplog.text


def test_a_token_comes_from_an_empty_post_unless_a_static_one_is_given():
    web = Web()
    web.get(token="static", credentials=LOGIN)
    assert web.logins() == 0
    assert web.bearer() == "t0ken1"
    login = web.requests[1]
    assert (login.method, login.body, login.timeout) == ("POST", b"", 1)
    assert login.headers == {"Authorization": "Basic bWU6cGE1NXdvcmQ="}


@pytest.mark.parametrize(
    ("answer", "lifetime", "tenth"),
    [({}, None, 30), ({}, 600, 60), ({"expireAt": 1100_000}, 600, 10)],
)
def test_a_token_is_renewed_after_a_tenth_of_its_lifetime(answer, lifetime, tenth):
    web = Web({AUTH: json_response({"token": "t"} | answer)})
    web.caller.tokens.keep([evolve(LOGIN, lifetime=lifetime)])
    assert web.caller.tokens.renew() == tenth
    web.time += tenth - 1
    assert (web.bearer(), web.caller.tokens.renew(), web.logins()) == ("t", 1, 1)
    web.time += 1
    assert (web.bearer(), web.logins()) == ("t", 2)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (json_response({"token": "t"}, 401), "status 401"),
        (Response(200, body=b"t"), "not a JSON object"),
        (json_response({"token": ""}), "with a token"),
        (json_response({"token": "t", "expireAt": "soon"}), "expireAt"),
        (json_response({"token": "t", "expireAt": 1059_000}), "less than 60 s"),
    ],
)
def test_having_no_token_is_an_error_that_says_why(answer, why):
    web = Web({AUTH: answer})
    for _ in range(2):
        with pytest.raises(Unavailable, match=why):
            web.bearer()
    assert len(web.requests) == 1


def test_failures_back_off_while_the_old_token_serves_until_it_expires():
    web = Web()
    web.caller.tokens.keep([LOGIN])
    web.time += web.caller.tokens.renew()
    web.pages[AUTH] = Response(500)
    waits = []
    while web.time < 1300:
        waits.append(web.caller.tokens.renew())
        assert web.bearer() == "t0ken1"
        web.time += waits[-1]
    assert waits == [1, 2, 4, 8, 16, 32, 60, 60, 60, 60]
    with pytest.raises(Unavailable, match="status 500"):
        web.bearer()
    web.pages[AUTH] = web.new_token
    web.time += 60
    assert web.bearer() == "t0ken13"


def test_equal_logins_share_a_token_which_goes_with_its_last_policy():
    web = Web()
    same, other = evolve(LOGIN, lifetime=600), evolve(LOGIN, password="other")
    assert [web.bearer(each) for each in (LOGIN, same, other)] == ["t0ken1", "t0ken1", "t0ken2"]
    web.caller.tokens.keep([same])
    assert web.bearer() == "t0ken1"
    web.caller.tokens.keep([])
    assert web.caller.tokens.renew() == math.inf
    assert web.bearer() == "t0ken3"


def test_a_namespaced_policy_cannot_borrow_a_token_from_a_host_that_is_not_listed():
    web = Web(allowed=["data.example"])
    web.bearer()
    with pytest.raises(Unavailable, match=r"auth\.example:443 is not one"):
        web.get(credentials=evolve(LOGIN, confined=True), confined=True)


def test_calls_at_the_same_time_share_one_fetch():
    entered, release = threading.Event(), threading.Event()

    def held(request):
        entered.set()
        release.wait(PATIENCE)
        return Response(200, body=json.dumps({"token": "t"}).encode())

    web = Web({AUTH: held})
    with ThreadPoolExecutor(4) as pool:
        tokens = [pool.submit(web.caller.tokens.token, LOGIN) for _ in range(4)]
        assert entered.wait(PATIENCE)
        release.set()
    assert ({each.result() for each in tokens}, web.logins()) == ({"t"}, 1)
