"""What the code at one point of a random kernel can name and do."""

from dataclasses import dataclass, field, replace
from enum import Enum

from chance import Chance
from cpp_types import MATRICES, SCALARS, VECTORS, Array, Struct, Type, pair_of


@dataclass(frozen=True)
class Variable:
    """An object that has a name."""

    text: str
    type: Type
    writable: bool = True
    capturable: bool = True  # By its name, in a lambda's list.
    bounds: tuple[int, int] | None = None  # The least and the most that a loop's counter can be.

    def read_only(self) -> "Variable":
        return replace(self, writable=False)


class Passing(Enum):
    """How a parameter is declared, given its type's name."""

    VALUE = "{}"
    CONST_REFERENCE = "const {}&"
    REFERENCE = "{}&"
    POINTER = "{}*"


@dataclass(frozen=True)
class Parameter:
    """One of a function's parameters."""

    type: Type
    passing: Passing = Passing.VALUE
    exact: bool = False  # The argument's type chooses the function, so it is not left to convert.
    optional: bool = False


@dataclass(frozen=True)
class Function:
    """Something to call. Only a pure one, which changes nothing outside itself, may be called inside an expression.

    That is what keeps the order of side effects specified. Any other takes the trace as its first argument.
    """

    name: str
    parameters: tuple[Parameter, ...]
    result: Type | None
    pure: bool
    owner: Struct | None = None


@dataclass
class Program:
    """What all the code of one kernel shares."""

    chance: Chance
    exact_floats: bool
    statements_left: int = 0
    structs: list[Struct] = field(default_factory=list)
    tables: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    called: list[Function] = field(default_factory=list)
    names: int = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"


@dataclass
class Scope:
    """One block of a function."""

    program: Program
    variables: list[Variable]
    lambdas: list[Function] = field(default_factory=list)
    trace: str = "trace"  # The `u32` into which values are folded, so that none goes unseen.
    result: Type | None = None
    pure: bool = False
    generic: bool = False  # It is inside a generic lambda.
    depth: int = 0
    can_break: bool = False
    can_continue: bool = False

    @property
    def chance(self) -> Chance:
        return self.program.chance

    @property
    def functions(self) -> list[Function]:
        return self.program.functions + self.lambdas

    def small_type(self) -> Type:
        """One that can be copied."""
        # GCC 12 crashes on some arrays of structs in a generic lambda.
        chance, structs = self.chance, [] if self.generic else self.program.structs
        ways: list[tuple[int, Type]] = [
            (10, chance.pick(SCALARS)), (4, chance.pick(VECTORS)), (1, chance.pick(MATRICES)),
            (1, Array(chance.pick(SCALARS), chance.between(2, 4), False)),
            (1, pair_of(chance.pick(SCALARS), chance.pick(SCALARS))), *((2, struct) for struct in structs)]
        return chance.pick([type_ for weight, type_ in ways for _ in range(weight)])

    def inner(self, *added: Variable) -> "Scope":
        return replace(self, variables=[*self.variables, *added], lambdas=list(self.lambdas), depth=self.depth + 1)

    def loop(self, *added: Variable) -> "Scope":
        return replace(self.inner(*added), can_break=True, can_continue=True)
