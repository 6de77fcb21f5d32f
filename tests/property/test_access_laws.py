from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

from kubeling.domain.rbac import tokens
from kubeling.domain.rbac.aggregation import gathered_rules
from kubeling.domain.rbac.attributes import Attributes, of_request, of_review
from kubeling.domain.rbac.grants import Grant, decide, holdings, links_of
from kubeling.domain.rbac.impersonation import read_impersonation
from kubeling.domain.rbac.rules import EVERYTHING, not_covered, permits
from support.access import binding, gatherer, questions, role, rules, user

rule_lists = st.lists(rules, max_size=4)
asked = st.lists(questions().map(of_review), min_size=5, max_size=20)
words = st.text("abc", min_size=1, max_size=3)
[LINK] = links_of(binding("b", "ClusterRole/r", user("u"))).values()


def allowed(held, attributes):
    return any(permits(rule, attributes) for rule in held)


@given(rule_lists, rule_lists)
def test_rules_cover_themselves_and_everything_covers_them(some, more):
    assert not_covered(some + more, some) == []
    assert not_covered(EVERYTHING, some) == []


@given(rule_lists, rule_lists, asked)
def test_what_is_granted_is_either_held_or_reported(held, wanted, asked):
    missing = not_covered(held, wanted)
    assert not_covered(held + missing, wanted) == []
    assert not_covered(wanted, missing) == []
    for each in asked:
        assert not allowed(wanted, each) or allowed(held + missing, each)


@given(st.lists(st.none() | rule_lists, max_size=4), asked)
def test_a_decision_agrees_with_what_the_user_holds(roles, asked):
    grants = [Grant(LINK, rules) for rules in roles]
    for each in asked:
        assert decide(grants, each).allowed == allowed(holdings(grants).rules, each)


@given(st.lists(st.tuples(st.sampled_from("xyz"), rule_lists), max_size=4), st.randoms())
def test_gathering_takes_each_selected_rule_once_however_roles_are_listed(parts, random):
    roles = [role(f"r{n}", *rules, labels={"to": to}) for n, (to, rules) in enumerate(parts)]
    whole = gatherer("whole", {"to": "x"}, {"to": "y"})
    gathered = gathered_rules(whole, roles)
    selected = [rule for to, rules in parts if to != "z" for rule in rules]
    assert all(gathered.count(rule) == 1 for rule in selected)
    assert all(rule in selected for rule in gathered)
    assert gathered_rules(whole, random.sample(roles, len(roles))) == gathered


@given(st.just("") | words, st.just("") | words, words, words, st.just("") | words)
def test_a_path_gives_back_its_parts(group, namespace, resource, name, subresource):
    prefix = f"/apis/{group}/v1" if group else "/api/v1"
    scope = f"/namespaces/{namespace}" if namespace else ""
    path = f"{prefix}{scope}/{resource}/{name}/{subresource}"
    expected = Attributes("update", group, resource, subresource, namespace, name)
    assert of_request("PUT", path, {}) == expected


@given(words, st.lists(words), st.just("") | words, st.lists(words))
def test_each_part_of_an_impersonation_needs_its_own_right(name, groups, uid, scopes):
    headers = [("Impersonate-User", name), ("impersonate-uid", uid)]
    headers += [("Impersonate-Group", group) for group in groups]
    headers += [("Impersonate-Extra-A%2Fb", scope) for scope in scopes]
    who, needs = read_impersonation(headers).unwrap()
    assert who.groups == (*groups, "system:authenticated")
    assert who.extra.get("a/b", ()) == tuple(scopes)
    assert [need.name for need in needs] == [name, *groups, *scopes, *filter(None, [uid])]


@given(st.binary(min_size=32, max_size=32), st.data())
def test_a_token_stands_only_as_it_was_signed(key, data):
    account = {"metadata": {"namespace": "n", "name": "a", "uid": "u"}}
    spec = {"audiences": ["x"], "expirationSeconds": 600}
    token = tokens.sign(key, tokens.claims_for(account, spec, {}, 0, "id"))
    at = data.draw(st.integers(0, len(token) - 1))
    other = data.draw(st.characters().filter(lambda character: character != token[at]))
    damaged = token[:at] + other + token[at + 1 :]

    def verify(text):
        return tokens.verify(key, text, ["x"], 0, lambda *_: account)

    assert verify(token).unwrap().user.name == "system:serviceaccount:n:a"
    assert tokens.looks_issued(damaged)
    assert isinstance(verify(damaged), Failure)
