"""What bindings give to a user, and the decisions that follow. Nothing ever takes a right away."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from ..json_types import Object
from ..objects.status import Subject, not_found
from ..objects.user import User
from ..objects.wording import join_problems, quote
from .attributes import Attributes
from .rules import MOST_RIGHTS, describe, is_too_wide, not_covered, permits, quoted_list
from .subjects import account_user_name

GROUP = "rbac.authorization.k8s.io"
Identity: TypeAlias = tuple[str, str]
"""`User` or `Group`, and a name. A service account is a user."""


class Link(NamedTuple):
    """One subject's tie to a role. Links sort in the order in which they are tried."""

    namespace: str  # empty for a ClusterRoleBinding
    binding: str
    position: int  # among the binding's subjects
    subject: str  # as a reason names it
    role_kind: str
    role: str

    @property
    def reason(self) -> str:
        kind = "RoleBinding" if self.namespace else "ClusterRoleBinding"
        name = f"{self.binding}/{self.namespace}" if self.namespace else self.binding
        role = f"{self.role_kind} {quote(self.role)}"
        return f"RBAC: allowed by {kind} {quote(name)} of {role} to {self.subject}"

    @property
    def missing_role(self) -> str:
        return f"{self.role_kind.lower()}.{GROUP} {quote(self.role)} not found"


class Grant(NamedTuple):
    link: Link
    rules: Sequence[Object] | None  # None if the role does not exist


class Decision(NamedTuple):
    allowed: bool
    reason: str = ""

    def as_object(self) -> Object:
        """The `status` of an access review."""
        return {"allowed": self.allowed} | ({"reason": self.reason} if self.reason else {})


class Holdings(NamedTuple):
    rules: list[Object]
    dangling: list[Link]  # to roles that do not exist

    @property
    def problem(self) -> str:
        return join_problems(link.missing_role for link in self.dangling) if self.dangling else ""


def identities(user: User) -> list[Identity]:
    return [("User", user.name), *(("Group", group) for group in user.groups)]


def links_of(binding: Object) -> dict[Identity, Link]:
    metadata, role = binding["metadata"], binding["roleRef"]
    namespace = metadata.get("namespace", "")
    links: dict[Identity, Link] = {}
    for position, subject in enumerate(binding.get("subjects", ())):
        kind, name = identity = subject["kind"], subject["name"]
        if kind == "ServiceAccount":
            home = subject.get("namespace") or namespace
            identity, name = ("User", account_user_name(home, name)), f"{name}/{home}"
        shown = f"{kind} {quote(name)}"
        link = Link(namespace, metadata["name"], position, shown, role["kind"], role["name"])
        links.setdefault(identity, link)
    return links


def in_order(links: Iterable[Link]) -> list[Link]:
    """One link for each binding: that of its first subject."""
    firsts: dict[tuple[str, str], Link] = {}
    for link in sorted(links):
        firsts.setdefault((link.namespace, link.binding), link)
    return list(firsts.values())


def decide(grants: Iterable[Grant], asked: Attributes) -> Decision:
    problems = []
    for link, rules in grants:
        if rules is None:
            problems.append(link.missing_role)
        elif any(permits(rule, asked) for rule in rules):
            return Decision(True, link.reason)
    return Decision(False, f"RBAC: {join_problems(problems)}" if problems else "")


def holdings(grants: Iterable[Grant]) -> Holdings:
    held: list[Object] = []
    dangling = []
    for link, rules in grants:
        if rules is None:
            dangling.append(link)
        held += rules or ()
    return Holdings(held, dangling)


def escalation(
    user: User, held: Holdings, wanted: Sequence[Object], written: Subject
) -> str | None:
    """Why `user` may not hand out `wanted`, if it goes beyond what they hold."""
    if is_too_wide(wanted):
        return f"rules that grant more than {MOST_RIGHTS} rights take the verb escalate or bind"
    missing = sorted(set(map(describe, not_covered(held.rules, wanted))))
    if not missing:
        return None
    opening = (
        f"user {quote(user.name)} (groups={quoted_list(user.groups)}) "
        "is attempting to grant RBAC permissions not currently held:"
    )
    # The real server names the resource that is being written, not the one that is missing.
    absent = [not_found(written, link.role).message for link in held.dangling]
    problem = f"; resolution errors: [{join_problems(absent)}]" if absent else ""
    return "\n".join([opening, *missing]) + problem
