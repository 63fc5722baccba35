"""Statements, and the bodies of functions. All side effects are here, in orders that C++ specifies."""

from collections.abc import Callable
from dataclasses import replace

from cpp_types import (BOOL, DATA, I32, I64, SCALARS, U8, U32, U64, Array, Matrix, Scalar, Struct, Type,
                       Vector, common, is_copyable, unsigned)
from integers import anything, can_overflow, cast, divisor, literal, shift_count
from places import Place, any_place, bit_test, find_place, is_scalar, place_of
from scalars import call, condition, convertible, exactly, integer, real_literal
from scope import Function, Parameter, Passing, Scope, Variable
from values import initialiser, value

Lines = list[str]
MAX_DEPTH = 3


def braced(head: str, lines: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in lines), f"}}{tail}"]


def noted(scope: Scope, text: str) -> str:
    return f"note({scope.trace}, {text});"


def is_part(type_: Type) -> bool:
    return type_ != DATA


def is_assignable(type_: Type) -> bool:
    return is_part(type_) and is_copyable(type_)


def assigned_value(scope: Scope, type_: Type, depth: int) -> str:
    return convertible(scope, type_, depth) if isinstance(type_, Scalar) else initialiser(scope, type_, depth)


# Declarations.


def declare(scope: Scope, type_: Type, may_be_const: bool = True) -> Lines:
    chance, name = scope.chance, scope.program.name("v")
    const = "const " if may_be_const and chance.one_in(6) else ""
    if isinstance(type_, Array) and type_.built_in:
        line = f"{const}{type_.element.name} {name}[{type_.count}] = {initialiser(scope, type_, 1)};"
    elif chance.one_in(3):
        line = f"{const}auto {name} = {value(scope, type_, 2)};"
    else:
        line = f"{const}{type_.name} {name} = {assigned_value(scope, type_, 2)};"
    scope.variables.append(Variable(name, type_, not const))
    return [line]


def declare_array(scope: Scope) -> Lines:
    chance = scope.chance
    if not chance.one_in(3):
        return declare(scope, Array(scope.small_type(), chance.between(2, 3), chance.one_in(2)))
    element, count, counter = chance.pick(SCALARS), chance.pick((17, 32, 70)), scope.program.name("n")
    start = convertible(scope.inner(Variable(counter, I32, False, bounds=(0, count - 1))), element, 1)
    lines = declare(scope, Array(element, count, chance.one_in(2)), False)
    fill = braced(f"for (int {counter} = 1; {counter} < {count}; {counter} += 2)",
                  [f"{scope.variables[-1].text}[{counter}] = {start};"])
    return lines + fill if chance.one_in(2) else lines


def declare_reference(scope: Scope) -> Lines | None:
    chance, name = scope.chance, scope.program.name("r")
    writable = not chance.one_in(4)
    place = any_place(scope, is_part, writable)
    if place is None:
        return None
    scope.variables.append(Variable(name, place.type, writable))
    return [f"{'' if writable else 'const '}{chance.pick(('auto', place.type.name))}& {name} = {place.text};"]


def declare_pointer(scope: Scope) -> Lines | None:
    chance, name = scope.chance, scope.program.name("p")
    first = any_place(scope, is_assignable, True)
    second = first and place_of(scope, first.type, True)
    if first is None or second is None:
        return None
    start, test = f"{first.type.name}* {name} =", bit_test(scope)
    scope.variables.append(Variable(f"(*{name})", first.type, capturable=False))
    return chance.pick(([f"{start} &{first.text};"], [f"{start} {test} ? &{first.text} : &{second.text};"],
                        [f"{start} &{first.text};", f"if ({test}) {name} = &{second.text};"]))


def declare_bindings(scope: Scope) -> Lines | None:
    def unpacks(type_: Type) -> bool:
        if isinstance(type_, Array):
            return type_.count < 5
        return isinstance(type_, Struct) and is_part(type_) and not type_.base

    by_reference = scope.chance.one_in(2)
    place = find_place(scope, unpacks, True)
    if place is None or not isinstance(place.type, Struct | Array):
        return None
    whole = place.type
    parts = [member for _, member in whole.fields] if isinstance(whole, Struct) else [whole.element] * whole.count
    source = place.text if by_reference or not is_copyable(whole) else value(scope, whole, 1)
    names = [scope.program.name("b") for _ in parts]
    scope.variables += [Variable(name, part, capturable=False) for name, part in zip(names, parts)]
    return [f"auto{'&' if by_reference else ''} [{', '.join(names)}] = {source};"]


def declare_lambda(scope: Scope) -> Lines:
    chance, program = scope.chance, scope.program
    pure, mutable = chance.one_in(3), False
    if chance.one_in(2):
        captures, seen, lambdas = ["&"], list(scope.variables), list(scope.lambdas)
    else:
        captures, seen, lambdas, mutable = [], [], [], not pure and not chance.one_in(3)
        for variable in chance.some([v for v in scope.variables if v.capturable and is_part(v.type)], 3):
            by_reference = chance.one_in(3)
            captures.append(f"{'&' if by_reference else ''}{variable.text}")
            seen.append(variable if by_reference or mutable else variable.read_only())
        own, type_ = program.name("c"), chance.pick(SCALARS)
        captures.append(f"{own} = {exactly(scope, type_, 1)}")
        seen.append(Variable(own, type_, mutable, capturable=False))
    if pure:
        seen, lambdas = [variable.read_only() for variable in seen], [other for other in lambdas if other.pure]
    generic = chance.one_in(3)
    parameters = tuple(Parameter(chance.pick(SCALARS), exact=generic) for _ in range(chance.between(1, 2)))
    function = Function(program.name("lambda"), parameters, chance.pick(SCALARS), pure)
    inner = Scope(program, seen, lambdas, generic=generic or scope.generic, depth=scope.depth + 1)
    listed, lines = definition(inner, function, generic)
    assert function.result
    head = f"auto {function.name} = [{', '.join(captures)}]({listed}){' mutable' * mutable} -> {function.result.name}"
    # What it captured may change before it is called.
    between = assignment(scope) or []
    scope.lambdas.append(function)
    calls = [line for _ in range(1 + mutable) for line in call_statement(scope, function) or []]
    return [*braced(head, lines, ";"), *between, *calls]


# Assignments and calls.


def compound_assignment(scope: Scope, place: Place) -> str | None:
    chance, type_ = scope.chance, place.type
    if isinstance(type_, Struct) and type_.operators:
        return f"{place.text} {chance.pick(type_.operators)}= {value(scope, type_, 1)};"
    if isinstance(type_, Matrix) or isinstance(type_, Vector) and type_.element != I32:
        return f"{place.text} {chance.pick('+-*')}= {value(scope, type_, 1)};"
    if not isinstance(type_, Scalar):
        return None
    if type_.is_float:
        return f"{place.text} {chance.pick('++-*/')}= {convertible(scope, type_, 2)};"
    operator, operand = chance.pick(("+", "+", "-", "*", "^", "^", "|", "&", "/", "%", "<<", ">>")), integer(scope, 2)
    if operator in "+-*" and can_overflow(operator, anything(place.text, type_), operand):
        operand = cast(operand, unsigned(common(type_, operand.type)))
    if operator in ("<<", ">>"):
        return f"{place.text} {operator}= {shift_count(type_, operand)};"
    return f"{place.text} {operator}= {divisor(chance, operand) if operator in '/%' else operand.text};"


def assignment(scope: Scope) -> Lines | None:
    place = any_place(scope, is_assignable, True)
    if place is None:
        return None
    line = None if scope.chance.one_in(3) else compound_assignment(scope, place)
    line = line or f"{place.text} = {assigned_value(scope, place.type, 2)};"
    return None if line == f"{place.text} = {place.text};" else [line]


def exchange(scope: Scope) -> Lines | None:
    a = any_place(scope, is_part, True)
    b = a and place_of(scope, a.type, True)
    if a is None or b is None:
        return None
    if is_copyable(a.type) and scope.chance.one_in(3):
        return [noted(scope, f"std::exchange({a.text}, {b.text})")]
    return [f"std::swap({a.text}, {b.text});"]


def increment(scope: Scope) -> Lines | None:
    place = any_place(scope, lambda type_: is_scalar(type_) and type_ not in (BOOL, I32, I64), True)
    if place is None:
        return None
    changed = scope.chance.pick(("{}++", "{}--", "++{}", "--{}")).format(place.text)
    return [noted(scope, scope.chance.pick((changed, f"{bit_test(scope)} && {changed} > 3",
                                            f"({changed}, {integer(scope, 1).text})")))]


def call_statement(scope: Scope, function: Function) -> Lines | None:
    chance, text = scope.chance, call(scope, function, 1)
    if text is None or function.result is None:
        return [f"{text};"] if text else None
    # GCC 12 can evaluate the left side's indices before the call, against the standard, so the call cannot change them.
    target = find_place(scope, lambda type_: type_ == function.result, True, 0) if chance.one_in(2) else None
    if target:
        return [f"{target.text} = {text};"]
    name = scope.program.name("v")
    if isinstance(function.result, Scalar) and chance.one_in(4):
        text = f"{bit_test(scope)} ? {text} : {exactly(scope, function.result, 0)}"
    scope.variables.append(Variable(name, function.result, False))
    return [f"const auto{chance.pick(('', '&'))} {name} = {text};"]


def any_call(scope: Scope) -> Lines | None:
    able = [function for function in scope.functions if scope.program.called.count(function) < 2]
    return call_statement(scope, scope.chance.pick(able)) if able else None


# Control.


def return_statement(scope: Scope) -> str:
    result = scope.result
    if result is None:
        return "return;"
    if scope.pure and isinstance(result, Scalar):
        mixed = "+ float({} % 64)" if result.is_float else "!= ({} % 3 == 0)" if result == BOOL else "^ {}"
        return f"return {exactly(scope, result, 2)} {mixed.format(scope.trace)};"
    return f"return {assigned_value(scope, result, 1)};"


def jump(scope: Scope) -> Lines | None:
    ways = ["break;"] * 2 * scope.can_break + ["continue;"] * 2 * scope.can_continue
    # A kernel that returns at its top level would skip most of itself.
    if scope.depth > 0:
        ways.append(return_statement(scope))
    if not ways:
        return None
    seen = find_place(scope, is_scalar)
    test = f"{bit_test(scope)} && {condition(scope, 1)}" if scope.chance.one_in(2) else bit_test(scope)
    return braced(f"if ({test})", [*([noted(scope, seen.text)] if seen else []), scope.chance.pick(ways)])


def branch(scope: Scope) -> Lines:
    inner, start = scope.inner(), ""
    if scope.chance.one_in(4):
        start = f"{declare(inner, scope.chance.pick(SCALARS))[0]} "
    lines = braced(f"if ({start}{condition(inner, 1)})", block(replace(inner.inner(), depth=inner.depth)))
    if scope.chance.one_in(2):
        lines[-1:] = braced("} else", block(inner))
    return lines


def switch(scope: Scope) -> Lines:
    chance = scope.chance
    head = f"switch (u32({integer(scope, 1).text}) % 5)"
    lines: Lines = []
    for label in chance.some(("case 0:", "case 1:", "case 2: case 4:", "case 3:", "default:"), chance.between(2, 4)):
        ending = [] if chance.one_in(3) else ["break;"]
        lines += braced(label, block(replace(scope.inner(), can_break=True), 1) + ending)
    return braced(head, lines)


def counted_loop(scope: Scope) -> Lines:
    chance, name = scope.chance, scope.program.name("n")
    most = chance.between(2, 4)
    count = str(most) if chance.one_in(2) else f"int(u32({integer(scope, 0).text}) % {most + 1})"
    type_, spelling = chance.pick(((I32, "int"), (I32, "int"), (U32, "u32"), (U8, "u8"), (U64, "std::size_t")))

    def body(counter: Scalar) -> Lines:
        return block(scope.loop(Variable(name, counter, False, bounds=(0, most - 1))))

    return chance.first_of(
        (4, lambda: braced(f"for ({spelling} {name} = 0; {name} < {count}; ++{name})", body(type_))),
        (1, lambda: braced(f"for (int {name} = {count} - 1; {name} >= 0; {name} -= {1 + most % 2})", body(I32))),
        (1, lambda: [f"int {name} = {count};", *braced(f"while ({name}-- > 0)", body(I32))]),
        (1, lambda: [f"int {name} = 0;", *braced("do", body(I32), f" while (++{name} < {count});")]))


def range_loop(scope: Scope) -> Lines:
    chance, name = scope.chance, scope.program.name("e")
    writes = chance.one_in(2)
    place = find_place(scope, lambda t: isinstance(t, Array) and (t.count < 8 or scope.depth == 0), writes)
    if place and isinstance(place.type, Array) and not chance.one_in(3):
        element = Variable(name, place.type.element, writes)
        head = f"for ({'auto&' if writes else chance.pick(('const auto&', 'const auto'))} {name} : {place.text})"
    elif chance.one_in(2):
        element, head = Variable(name, I32, False, bounds=(-1, 1)), f"for (int {name} : {{-1, 0, 1}})"
    else:
        element = Variable(name, chance.pick(SCALARS))
        items = ", ".join(value(scope, element.type, 0) for _ in range(chance.between(2, 3)))
        head = f"for (auto {name} : {{{items}}})"
    return braced(head, [noted(scope, name), *block(scope.loop(element))])


def statement(scope: Scope) -> Lines:
    program = scope.program
    program.statements_left -= 1
    nests = int(scope.depth < MAX_DEPTH and program.statements_left > 0)
    ways: list[tuple[int, Callable[[Scope], Lines | None]]] = [
        (14, assignment), (2, exchange), (2, increment), (5, any_call), (7 if scope.can_break else 2, jump),
        (5, lambda _: declare(scope, scope.small_type())), (2, declare_array), (2, declare_reference),
        (2, declare_pointer), (2, declare_bindings), (3 * nests, declare_lambda), (5 * nests, branch),
        (2 * nests, switch), (6 * nests, counted_loop), (3 * nests, range_loop)]
    while True:
        lines = scope.chance.pick([way for weight, way in ways for _ in range(weight)])(scope)
        if lines:
            return lines


def notes(scope: Scope, first: int) -> Lines:
    """Folds the scope's variables into the trace, from that one on."""
    return [noted(scope, variable.text) for variable in scope.variables[first:]]


def block(scope: Scope, most: int = 3) -> Lines:
    first, lines = len(scope.variables), statement(scope)
    for _ in range(scope.chance.between(1, most) - 1):
        if scope.program.statements_left > 0:
            lines += statement(scope)
    return lines + notes(scope, first)


def constant(scope: Scope, type_: Scalar) -> str:
    return real_literal(scope, type_) if type_.is_float else literal(scope.chance, type_).text


def definition(scope: Scope, function: Function, generic: bool = False) -> tuple[str, Lines]:
    """The list of parameters and the body of a function that sees the scope's variables."""
    scope.trace, scope.result, scope.pure = scope.program.name("trace"), function.result, function.pure
    listed = [] if function.pure else [f"u32& {scope.trace}"]
    first = len(scope.variables)
    for parameter in function.parameters:
        name, type_, passing = scope.program.name("a"), parameter.type, parameter.passing
        default = f" = {constant(scope, type_)}" if parameter.optional and isinstance(type_, Scalar) else ""
        listed.append(f"{passing.value.format('auto' if generic else type_.name)} {name}{default}")
        is_pointer = passing == Passing.POINTER
        scope.variables.append(Variable(f"(*{name})" if is_pointer else name, type_, passing != Passing.CONST_REFERENCE,
                                        not is_pointer))
    seen = notes(scope, first)
    lines = [f"u32 {scope.trace} = 1;"] if function.pure else []
    return ", ".join(listed), [*lines, *block(scope), *seen, return_statement(scope)]
