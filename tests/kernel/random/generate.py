#!/usr/bin/env python3
"""Writes random kernels, which are well typed and have one defined result, as NAME.hpp and NAME.cpp.

A kernel depends on nothing but its seed. With no --out, this prints the kernels.
"""

import argparse
from pathlib import Path

import declarations
from chance import Chance
from cpp_types import DATA
from scope import Program, Scope, Variable
from statements import Lines, braced, call_statement, declare, notes, statement


def needs_exact_floats(seed: int) -> bool:
    return seed % 4 == 0


def kernel_text(seed: int) -> str:
    """Namespace `seed_N`, with a function `run`."""
    program = Program(Chance(seed), needs_exact_floats(seed))
    chance = program.chance
    lines: Lines = []
    kinds = (declarations.table, declarations.struct, declarations.struct, declarations.struct, declarations.function,
             declarations.function, declarations.function, declarations.overloads, declarations.template)
    for kind in chance.some(kinds, chance.between(1, 3)):
        program.statements_left = 2
        lines += kind(program)

    scope = Scope(program, [Variable("in", DATA, False), Variable("out", DATA)], trace="out.trace")
    body = [line for struct in program.structs for line in declare(scope, struct, False)]
    program.statements_left = 8
    while program.statements_left > 0:
        body += statement(scope)
    for function in program.functions:
        if function not in program.called:
            body += call_statement(scope, function) or []
    lines += braced("inline void run(Data& out, const Data& in)", body + notes(scope, 2))
    return "\n".join([f"namespace seed_{seed} {{", *lines, "}"])


def shaders_of(seeds: range, per_shader: int) -> list[list[int]]:
    """Only kernels for the same kind of world can share a shader."""
    kinds = ([seed for seed in seeds if needs_exact_floats(seed) == exact] for exact in (False, True))
    return sorted(kind[i:i + per_shader] for kind in kinds for i in range(0, len(kind), per_shader))


def write(stem: Path, seeds: range, per_shader: int) -> None:
    texts = {seed: kernel_text(seed) for seed in seeds}
    start = "namespace random_kernels {"
    header = ["#pragma once", '#include "kernel/random/components.hpp"', start, *texts.values()]
    source = [f'#include "{stem.name}.kernels.hpp"', '#include "kernel/random/shader.hpp"', start]
    for shared in shaders_of(seeds, per_shader):
        name = f"shader_{shared[0]}"
        calls = [f"if (seed == {seed}u) seed_{seed}::run(out, in.data);" for seed in shared]
        header += braced(f"THRONG_KERNEL void {name}(Data& out, const Given& in, throng::Param<u32> seed)", calls)
        source.append(f"const Case cases_{name}[] = {{")
        source += [f'{{{seed}u, seed_{seed}::run, R"({texts[seed]})"}},' for seed in shared]
        exact = str(needs_exact_floats(shared[0])).lower()
        source += ["};", f"const bool added_{name} = add_shader({{cases_{name}, {exact}, run<kernels::{name}>}});"]
    stem.parent.mkdir(parents=True, exist_ok=True)
    for suffix, lines in ((".hpp", header), (".cpp", source)):
        stem.with_suffix(suffix).write_text("\n".join([*lines, "}\n"]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="of the first kernel")
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--per-shader", type=int, default=1, help="how many kernels share a shader, chosen by a Param")
    parser.add_argument("--out", type=Path, metavar="NAME")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.out:
        write(arguments.out, seeds, arguments.per_shader)
    else:
        print("\n".join(map(kernel_text, seeds)))


if __name__ == "__main__":
    main()
