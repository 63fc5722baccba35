"""What a random kernel declares before its body: tables, structs, functions, overloads and templates."""

from dataclasses import replace

from cpp_types import DATA, F32, I8, I32, I64, SCALARS, U16, U32, VECTORS, Array, Scalar, Struct, Type
from scalars import convertible, exactly
from scope import Function, Parameter, Passing, Program, Scope, Variable
from statements import Lines, assigned_value, braced, constant, definition
from values import initialiser, value


def table(program: Program) -> Lines:
    chance, name = program.chance, program.name("table")
    element, count = chance.pick(SCALARS), chance.pick((3, 4, 9))
    type_ = Array(element, count, chance.one_in(2))
    program.tables.append(Variable(name, type_, False))
    items = ", ".join(constant(Scope(program, []), element) for _ in range(count))
    return [f"inline constexpr {type_.name} {name} = {{{items}}};"]


def members_of(owner: Struct, writable: bool) -> list[Variable]:
    return [Variable(name, type_, writable, False) for name, type_ in owner.members]


def default_member(program: Program, earlier: list[Variable], name: str, type_: Type) -> str:
    return f"{type_.name} {name} = {initialiser(Scope(program, earlier), type_, 0)};"


def constructor(program: Program, owner: Struct) -> Lines:
    """Every parameter has a default, so it is the default constructor too."""
    given = [Variable(program.name("a"), type_) for type_ in owner.constructor]
    scope = Scope(program, list(given))
    listed = ", ".join(f"{t.name} {v.text} = {constant(scope, t)}" for v, t in zip(given, owner.constructor))
    starts = [f"{owner.base.name}({value(scope, owner.base, 1)})"] if owner.base else []
    starts += [f"{name}({assigned_value(scope, type_, 1)})" for name, type_ in owner.fields
               if not isinstance(type_, Array) and not program.chance.one_in(3)]
    name, type_ = program.chance.pick([field for field in owner.members if not isinstance(field[1], Array)])
    body = f"{name} = {assigned_value(Scope(program, given + members_of(owner, False)), type_, 1)};"
    return braced(f"{owner.name}({listed}){' : ' * bool(starts)}{', '.join(starts)}", [body])


def operators(program: Program, owner: Struct, symbol: str) -> Lines:
    scope = Scope(program, [*members_of(owner, False), Variable("other", owner, False)])
    changes = [f"{name} = {assigned_value(scope, type_, 1)};" for name, type_ in owner.fields
               if not isinstance(type_, Array)]
    name = owner.name
    return [*braced(f"{name}& operator{symbol}=(const {name}& other)", [*changes[:2], "return *this;"]),
            f"friend {name} operator{symbol}({name} a, const {name}& b) {{ return a {symbol}= b; }}"]


def method(program: Program, owner: Struct) -> tuple[Function, Lines]:
    chance = program.chance
    pure, result = chance.one_in(2), chance.pick(SCALARS)
    other = Parameter(owner, Passing.CONST_REFERENCE if pure else Passing.REFERENCE)
    parameter = other if chance.one_in(3) else Parameter(chance.pick(SCALARS))
    function = Function(program.name("method"), (parameter,), result, pure, owner)
    listed, body = definition(Scope(program, members_of(owner, not pure), depth=2), function)
    return function, braced(f"{result.name} {function.name}({listed}){' const' * pure}", body)


def struct(program: Program) -> Lines:
    chance = program.chance
    base = chance.pick(program.structs) if program.structs and not chance.one_in(3) else None
    types: list[Type] = [chance.pick(SCALARS) for _ in range(chance.between(1, 3))]
    if chance.one_in(2):
        array = Array(chance.pick(SCALARS), chance.between(2, 3), chance.one_in(2))
        compounds: list[Type] = [chance.pick(VECTORS), array, *program.structs]
        types.insert(chance.between(0, len(types)), chance.pick(compounds))
    parameters = tuple(chance.pick(SCALARS) for _ in range(chance.between(1, 2))) if chance.one_in(2) else ()
    made = Struct(program.name("Struct"), tuple((program.name("m"), type_) for type_ in types), base, parameters)
    inherited = len(made.members) - len(made.fields)
    lines = [default_member(program, members_of(made, False)[:inherited + i], *field)
             for i, field in enumerate(made.fields)]
    if parameters:
        lines += constructor(program, made)
    if chance.one_in(2):
        symbol = chance.pick("+-*^")
        lines += operators(program, made, symbol)
        made = replace(made, operators=(symbol,))
    # The function that notes a struct is a friend, so that its own member functions find it.
    noting = " ".join(f"note(trace, self.{name});" for name, _ in made.members)
    lines.append(f"friend void note(u32& trace, const {made.name}& self) {{ {noting} }}")
    if not chance.one_in(3):
        function, text = method(program, made)
        program.functions.append(function)
        lines += text
    program.structs.append(made)
    return braced(f"struct {made.name}{f' : {base.name}' if base else ''}", lines, ";")


def function(program: Program) -> Lines:
    chance = program.chance
    pure = chance.one_in(3)
    # Parameters of one type can alias.
    types: list[Type] = [*SCALARS, *(type_ for _, type_ in DATA.fields), *program.structs * 6]
    shared = chance.pick(types)
    ways = [Passing.CONST_REFERENCE, *([] if pure else [Passing.REFERENCE, Passing.REFERENCE, Passing.POINTER])]
    parameters = [Parameter(shared, chance.pick(ways)) for _ in range(2 - pure)]
    if isinstance(shared, Struct) and chance.one_in(2):
        parameters.append(Parameter(shared))
    parameters.append(Parameter(chance.pick(SCALARS), optional=chance.one_in(2)))
    scope = Scope(program, [], depth=1)
    result = chance.pick(SCALARS) if pure else None if chance.one_in(3) else scope.small_type()
    made = Function(program.name("function"), tuple(parameters), result, pure)
    listed, body = definition(scope, made)
    program.functions.append(made)
    return braced(f"inline {result.name if result else 'void'} {made.name}({listed})", body)


def overloads(program: Program) -> Lines:
    """Arguments narrower than `int` are promoted to it."""
    name, result = program.name("overloaded"), program.chance.pick(SCALARS)
    lines = [f"inline {result.name} {name}({type_.name} a) {{ return "
             f"{convertible(Scope(program, [Variable('a', type_)]), result, 1)}; }}" for type_ in (I32, U32, I64, F32)]
    for type_ in program.chance.some((I8, U16, I32, U32, I64, F32), 2):
        program.functions.append(Function(name, (Parameter(type_, exact=True),), result, True))
    return lines


def template(program: Program) -> Lines:
    chance, name = program.chance, program.name("generic")
    types: list[Scalar] = chance.some(list(dict.fromkeys(SCALARS)), 2)
    number = Variable("N", I32, False, bounds=(1, 9))
    first, second = (exactly(Scope(program, [number, Variable("a", t), Variable("b", t, False)]), t, 2) for t in types)
    for type_ in types:
        parameters = (Parameter(type_, exact=True), Parameter(type_, Passing.CONST_REFERENCE, exact=True))
        program.functions.append(Function(f"{name}<{chance.between(1, 9)}>", parameters, type_, True))
    body = [f"if constexpr (std::is_same_v<T, {types[0].name}>) return {first};", f"else return {second};"]
    return braced(f"template <int N, class T> T {name}(T a, const T& b)", body)
