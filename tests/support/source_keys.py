"""Which texts the source can ask for, and with which values, as far as reading it shows.

A key is the first argument of `say`, `described` or `Voice(...)`, or the code of a `Refused` or a `NotARecord`.
It is followed through conditions, f-strings, variables, loops, arguments, returns and `Literal` annotations.
"""

import ast
import re
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PREFIXES = {"say": "", "_say": "", "described": "", "Refused": "refused.", "NotARecord": "record."}
VOICES = ("Voice", "voice", "_voice")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Use(NamedTuple):
    key: str
    given: frozenset | None  # the names of the values, or None if they come as **values
    place: str  # the file and the function
    asker: str  # what is called with the key
    receiver: str  # what is called with the text


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", "")


class Source:
    def __init__(self, files=None):
        """`files` holds each file's text by its name, and is the whole program unless given."""
        self.nodes, self.calls, self.aliases = [], defaultdict(list), {}
        self._returned, self._caller = defaultdict(list), {}
        self.families = {}  # keys by the shape of an f-string, such as `ping.*`, where reading cannot tell
        for path, text in (files or _program()).items():
            tree = ast.parse(text)
            tree.parent = None
            for node in ast.walk(tree):
                node.path = path
                self.nodes.append(node)
                for child in ast.iter_child_nodes(node):
                    child.parent = node
                if isinstance(node, ast.Call):
                    self.calls[name_of(node.func)].append(node)
                elif isinstance(node, ast.Return):
                    self._returned[path, next(_scopes(node)).name].append(node.value)
                elif isinstance(node, ast.AnnAssign) and name_of(node.annotation) == "TypeAlias":
                    self.aliases[node.target.id] = node.value

    def literal(self, alias):
        """The values of a `Literal` type, in whichever file it is declared."""
        return self._allowed(self.aliases[alias])

    def strings(self):
        return {node.value for node in self.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}

    def uses(self):
        for call, prefix in self._askers():
            given = {keyword.arg for keyword in call.keywords} | ({"cards"} if prefix == "refused." else set())
            function = next(_scopes(call))
            scope = getattr(function, "name", "")
            receiver = name_of(call.parent.func) if isinstance(call.parent, ast.Call) else ""
            keys = set()
            # One caller at a time, or one's prefix would be joined to another's values.
            for caller in self.calls[scope] or [None]:
                self._caller = {function: [caller] if caller else []}
                keys |= self._values(call.args[0])
            for key in keys:
                values = None if None in given else frozenset(given)
                yield Use(prefix + key, values, f"{call.path} {scope}", name_of(call.func), receiver)

    def shapes(self):
        """Those of the f-strings that are asked for, as regular expressions."""
        for call, prefix in self._askers():
            if isinstance(call.args[0], ast.JoinedStr):
                yield re.escape(prefix + _shape(call.args[0])).replace(r"\*", ".+")

    def _askers(self):
        for call in (node for node in self.nodes if isinstance(node, ast.Call) and node.args):
            if getattr(next(_scopes(call)), "name", "") in PREFIXES:
                continue  # it only passes on the key that it was given
            if name_of(call.func) in PREFIXES:
                yield call, PREFIXES[name_of(call.func)]
            elif isinstance(call.func, ast.Call) and name_of(call.func.func) in VOICES:
                yield call, ""

    def _values(self, node, index=None, seen=()):
        """The strings that an expression may be or hold. `index` picks from tuples that are unpacked."""
        if node in seen:
            return set()

        def of(*nodes, index=index):
            return set().union(*(self._values(each, index, (*seen, node)) for each in nodes))

        match node:
            case ast.Constant(str(text)):
                return {text} - {""}
            case ast.IfExp(_, one, other):
                return of(one, other)
            case ast.BoolOp(_, options):
                return next(filter(None, map(of, options)), set())
            case ast.Tuple(items) if index is not None and not any(isinstance(item, ast.Tuple) for item in items):
                return of(*items[index : index + 1], index=None)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return of(*items)
            case ast.Dict(keys, values):
                return of(*(values if index == 1 else keys), index=None)
            case ast.Call(ast.Attribute(mapping, "items")):
                return of(mapping)
            case ast.Call(ast.Name("get_args"), [alias]):
                return self._allowed(alias)
            case ast.Call(function):
                return of(*self._returned[node.path, name_of(function)])
            case ast.JoinedStr(parts):
                built = {"".join(pieces) for pieces in product(*map(of, parts))}
                return self.families.get(_shape(node), built)
            case ast.FormattedValue(value):
                return of(value)
            case ast.Name(name):
                for scope in _scopes(node):
                    if origins := list(self._origins(scope, name)):
                        return set().union(*(of(value, index=index if at is None else at) for value, at in origins))
        return set()

    def _origins(self, scope, name):
        """What a name is given in a scope, with its place if that is unpacked."""
        for node in ast.walk(scope) if isinstance(scope, FUNCTIONS) else scope.body:
            match node:
                case (
                    ast.Assign([target], value)
                    | ast.AnnAssign(target, _, value)
                    | ast.NamedExpr(target, value)
                    | ast.For(target, value)
                    | ast.comprehension(target, value)
                ):
                    if isinstance(target, ast.Name) and target.id == name:
                        yield value, None
                    yield from ((value, at) for at, t in enumerate(getattr(target, "elts", ())) if name_of(t) == name)
        if isinstance(scope, FUNCTIONS):
            yield from ((value, None) for value in self._arguments(scope, name))

    def _arguments(self, function, name):
        spec = function.args
        positional = [each.arg for each in (*spec.posonlyargs, *spec.args) if each.arg not in ("self", "cls")]
        named = [each.arg for each in spec.kwonlyargs]
        defaults = dict(zip(positional[::-1], spec.defaults[::-1], strict=False))
        defaults |= dict(zip(named, spec.kw_defaults, strict=True))
        rest = spec.vararg and spec.vararg.arg == name
        if name not in (*positional, *named) and not rest:
            return
        yield defaults.get(name)
        for each in (*spec.posonlyargs, *spec.args, *spec.kwonlyargs):
            if each.arg == name:
                yield from map(ast.Constant, self._allowed(each.annotation))
        for call in self._caller.get(function, self.calls[function.name]):
            if isinstance(function.parent, ast.ClassDef) and isinstance(call.func, ast.Name):
                continue  # a function of the same name as this method
            yield from (keyword.value for keyword in call.keywords if keyword.arg == name)
            if rest:
                yield from call.args[len(positional) :]
            elif name in positional:
                yield from call.args[positional.index(name) :][:1]

    def _allowed(self, annotation):
        match annotation:
            case ast.Subscript(ast.Name("Literal"), values):
                return self._values(values)
            case ast.BinOp(one, ast.BitOr(), other):
                return self._allowed(one) | self._allowed(other)
            case ast.Name(alias) | ast.Attribute(_, alias) if alias in self.aliases:
                return self._allowed(self.aliases[alias])
        return set()


def _program():
    folders = [ROOT / top for top in ("cogs", "console", "data", "engine")]
    paths = [ROOT / "bot.py", *(path for folder in folders for path in folder.rglob("[!.]*.py"))]
    return {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in paths}


def _scopes(node):
    while node := node.parent:
        if isinstance(node, (*FUNCTIONS, ast.Module)):
            yield node


def _shape(fstring):
    return "".join(part.value if isinstance(part, ast.Constant) else "*" for part in fstring.values)
