"""Tokens to a tree, with macros recognised. It stops at the first error of grammar."""

from collections.abc import Callable
from math import isinf

from .lexer import END, Token, tokenize, unquote
from .syntax import Issue, Node
from .values import MAX_INT, MAX_UINT, MIN_INT, Uint, Value

MAX_LENGTH = 100_000
MAX_HEIGHT = 250
MAX_NESTING = 100

_LEVELS = ("||", "&&", "< <= > >= == != in", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_CONSTANTS = {"true": True, "false": False, "null": None}
_NUMBERS = ("int", "uint", "double")
_STARTS = frozenset(("[", "{", "(", ".", "-", "!", "text", "name", *_CONSTANTS, *_NUMBERS))
_LITERALS = "'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER"
_RESERVED = (
    "as break const continue else for function if import let loop package namespace return var "
    "void while"
)
RESERVED = frozenset((*_RESERVED.split(), "in", *_CONSTANTS))
# A macro's name and number of arguments, to how many of those name variables.
_MACROS = {
    **{(name, 2): 1 for name in ("all", "exists", "exists_one", "filter", "map")},
    **{(name, 3): 2 for name in ("all", "exists", "exists_one", "existsOne")},
    **{(f"transform{what}", n): 2 for what in ("List", "Map", "MapEntry") for n in (3, 4)},
    ("map", 3): 1,
    ("optMap", 2): 1,
    ("optFlatMap", 2): 1,
}


class _Stop(Exception):
    """The grammar is broken here; the issue has been noted."""


def parse(source: str, *, sort_by: bool = False, bind: bool = False) -> Node | list[Issue]:
    if len(source) > MAX_LENGTH:
        sizes = f"size: {len(source)}, limit {MAX_LENGTH}"
        return [Issue(-1, f"expression code point size exceeds limit: {sizes}")]
    tokens, issues = tokenize(source)
    parser = _Parser(tokens, {**_MACROS, ("sortBy", 2): 1} if sort_by else _MACROS, bind)
    try:
        root = parser.expression()
        parser.expect(END, END)
    except _Stop:
        return issues + parser.issues
    return issues or parser.issues or root


def _expected(extra: str = "") -> str:
    signs = "".join(f"'{sign}', " for sign in "[{().-!?" if sign in _STARTS or sign == extra)
    return f"{{{signs}{_LITERALS}}}"


def _shown(text: str) -> str:
    return "'" + text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + "'"


class _Parser:
    def __init__(self, tokens: list[Token], macros: dict[tuple[str, int], int], bind: bool) -> None:
        self.bind = bind
        self.tokens = tokens
        self.macros = macros
        self.position = 0
        self.nesting = 0
        self.issues: list[Issue] = []

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def accept(self, kind: str) -> bool:
        found = self.peek().kind == kind
        self.position += found
        return found

    def stop(self, message: str) -> _Stop:
        self.issues.append(Issue(self.peek().at, f"Syntax error: {message}"))
        return _Stop()

    def unexpected(self, expecting: str, *, next_fits: bool) -> _Stop:
        fault = "extraneous" if next_fits and self.peek().kind != END else "mismatched"
        return self.stop(f"{fault} input {_shown(self.peek().text)} expecting {expecting}")

    def too_deep(self, limit: int) -> _Stop:
        self.issues = [Issue(-1, f"expression recursion limit exceeded: {limit}")]
        return _Stop()

    def expect(self, kind: str, expecting: str) -> None:
        if self.accept(kind):
            return
        found, next_fits = self.peek(), self.peek(1).kind == kind
        could_follow = found.kind in _STARTS if kind == ":" else found.kind in (END, ")", "]", "}")
        if could_follow and not next_fits and expecting[0] == "'":
            raise self.stop(f"missing {expecting} at {_shown(found.text)}")
        raise self.unexpected(expecting, next_fits=next_fits)

    def expression(self, extra: str = "") -> Node:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.too_deep(MAX_NESTING)
        if self.peek().kind not in _STARTS:
            raise self.unexpected(_expected(extra), next_fits=self.peek(1).kind in _STARTS)
        node = self.binary(0)
        if self.peek().kind == "?":
            at = self.take().at
            then = self.binary(0)
            self.expect(":", "':'")
            node = Node("choice", at, "_?_:_", node, then, self.expression())
        if node.height > MAX_HEIGHT:
            raise self.too_deep(MAX_HEIGHT)
        self.nesting -= 1
        return node

    def binary(self, lowest: int) -> Node:
        node = self.unary()
        while (level := _PRECEDENCE.get(self.peek().kind, -1)) >= lowest:
            sign = self.take()
            name = "@in" if sign.kind == "in" else f"_{sign.kind}_"
            operands = [node, self.binary(level + 1)]
            is_logic = sign.kind in ("&&", "||")
            while is_logic and self.accept(sign.kind):
                operands.append(self.binary(level + 1))
            node = Node("logic" if is_logic else "call", sign.at, name, *operands)
        return node

    def unary(self) -> Node:
        first, count = self.peek(), 0
        if first.kind in ("!", "-") and not self.at_signed_number():
            while self.accept(first.kind):
                count += 1
        node = self.suffixes(self.primary())
        return Node("call", first.at, f"{first.kind}_", node) if count % 2 else node

    def at_signed_number(self) -> bool:
        return self.peek().kind == "-" and self.peek(1).kind in ("int", "double")

    def suffixes(self, node: Node) -> Node:
        while self.peek().kind in (".", "["):
            sign = self.take()
            is_optional = self.accept("?")
            if sign.kind == ".":
                node = self.member(node, sign, is_optional)
            else:
                key = self.expression("" if is_optional else "?")
                self.expect("]", "']'")
                node = Node("index", sign.at, "_[?_]" if is_optional else "_[_]", node, key)
        return node

    def member(self, operand: Node, dot: Token, is_optional: bool) -> Node:
        field = self.peek()
        if field.kind not in ("name", "quoted"):
            text = "." + "?" * is_optional + ("" if field.kind == END else field.text)
            raise self.stop(f"no viable alternative at input {_shown(text)}")
        self.take()
        if field.kind == "quoted":
            self.issues.append(Issue(field.at, "unsupported syntax: '`'"))
        if is_optional:
            return Node("maybe", dot.at, field.text, operand, value=field.at)
        if self.peek().kind == "(":
            return self.method(self.take().at, field.text, operand, self.arguments())
        return self.message(Node("select", dot.at, field.text, operand))

    def method(self, at: int, name: str, target: Node, args: list[Node]) -> Node:
        if self.bind and (target.kind, target.name, name, len(args)) == ("name", "cel", "bind", 3):
            return self.binding(at, *args)
        count = self.macros.get((name, len(args)))
        if count is None:
            return Node("method", at, name, target, *args)
        names = tuple(variable.name for variable in args[:count])
        for variable in args[:count]:
            if variable.kind != "name":
                self.issues.append(Issue(variable.at, _not_a_variable(name, count)))
                break
        else:
            if count == 2 and names[0] == names[1]:
                self.issues.append(Issue(args[1].at, f"duplicate variable name: {names[0]}"))
        return Node("macro", at, name, target, *args[count:], value=names)

    def binding(self, at: int, variable: Node, value: Node, body: Node) -> Node:
        """`cel.bind(x, value, body)` means `[value].map(x, body)[0]`."""
        mapped = self.method(at, "map", Node("list", at, "bind", value, value=()), [variable, body])
        return Node("index", at, "_[_]", mapped, Node("literal", at, value=0))

    def arguments(self) -> list[Node]:
        args = []
        if self.peek().kind != ")":
            args.append(self.expression(")"))
            while self.accept(","):
                args.append(self.expression())
        self.expect(")", "')'")
        return args

    def primary(self) -> Node:
        token = self.peek()
        if self.at_signed_number():
            self.take()
            return self.literal(self.take(), token.at, "-")
        if token.kind not in _STARTS or token.kind in ("!", "-"):
            raise self.unexpected(_expected(), next_fits=self.peek(1).kind in _STARTS)
        if token.kind in ("name", "."):
            return self.name()
        self.take()
        if token.kind == "(":
            node = self.expression()
            self.expect(")", "')'")
            return node
        if token.kind == "[":
            items, optional = self.entries("]", self.item)
            return Node("list", token.at, "", *items, value=optional)
        if token.kind == "{":
            items, optional = self.entries("}", self.pair)
            return Node("map", token.at, "", *items, value=optional)
        return self.literal(token, token.at, "")

    def name(self) -> Node:
        if self.accept(".") and self.peek().kind != "name":
            text = "." + ("" if self.peek().kind == END else self.peek().text)
            raise self.stop(f"no viable alternative at input {_shown(text)}")
        token = self.take()
        if token.text in RESERVED:
            self.issues.append(Issue(token.at, f"reserved identifier: {token.text}"))
        if self.peek().kind != "(":
            return self.message(Node("name", token.at, token.text))
        at, args = self.take().at, self.arguments()
        if token.text != "has" or len(args) != 1:
            return Node("call", at, token.text, *args)
        if args[0].kind not in ("select", "has"):
            self.issues.append(Issue(args[0].at, "invalid argument to has() macro"))
        return Node("has", at, args[0].name, *args[0].args)

    def message(self, node: Node) -> Node:
        name = dotted(node) if self.peek().kind == "{" else None
        if name is None:
            return node
        at = self.take().at
        self.entries("}", self.pair)
        return Node("message", at, name)

    def entries(
        self, closing: str, entry: Callable[[], list[Node]]
    ) -> tuple[list[Node], frozenset[int]]:
        nodes, optional = [], []
        if self.peek().kind == "," and self.peek(1).kind == closing:
            self.take()
        while self.peek().kind != closing:
            is_optional = self.accept("?")
            nodes.extend(entry())
            if is_optional:
                optional.append(len(nodes) - 1)
            if not self.accept(","):
                break
        self.expect(closing, f"{{'{closing}', ','}}")
        return nodes, frozenset(optional)

    def item(self) -> list[Node]:
        return [self.expression()]

    def pair(self) -> list[Node]:
        key = self.expression()
        self.expect(":", "':'")
        return [key, self.expression()]

    def literal(self, token: Token, at: int, sign: str) -> Node:
        try:
            return Node("literal", at, value=_value(token, sign))
        except ValueError as error:
            is_text = token.kind == "text"
            self.issues.append(
                Issue(at, str(error) if is_text else f"invalid {token.kind} literal")
            )
            return Node("literal", at)


def _value(token: Token, sign: str) -> Value:
    if token.kind in _CONSTANTS:
        return _CONSTANTS[token.kind]
    if token.kind == "text":
        return unquote(token.text)
    if token.kind == "double":
        if isinf(double := float(sign + token.text)):
            raise ValueError(token.text)
        return double
    number = int(sign + token.text.rstrip("uU"), 16 if "x" in token.text else 10)
    if not MIN_INT <= number <= (MAX_UINT if token.kind == "uint" else MAX_INT):
        raise ValueError(token.text)
    return Uint(number) if token.kind == "uint" else number


def _not_a_variable(macro: str, count: int) -> str:
    if macro.startswith("opt"):
        return f"{macro}() variable name must be a simple identifier"
    if macro in ("map", "filter") and count == 1:
        return "argument is not an identifier"
    return "argument must be a simple name"


def dotted(node: Node) -> str | None:
    """`a.b.c` as one name, if that is all that the node is."""
    parts = []
    while node.kind == "select":
        parts.append(node.name)
        node = node.args[0]
    return ".".join([node.name, *reversed(parts)]) if node.kind == "name" else None
