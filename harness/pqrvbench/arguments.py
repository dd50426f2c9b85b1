"""The command line's grammar."""

import argparse
import contextlib
import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from pqrvbench import __version__, names
from pqrvbench.catalog.extensions import MOST_CYCLES
from pqrvbench.errors import UserError
from pqrvbench.options import Options
from pqrvbench.output.formats import FORMATS
from pqrvbench.plan import Filters

COMMANDS = {
    "run": "build, check, measure, store and print every variant that applies (the default)",
    "test": "check correctness and constant time; nothing is measured or stored",
    "profile": "show where the cycles go, in a variant or in a program of your own (--elf)",
    "list": "show the targets, schemes, implementations or the papers' tables",
    "report": "print stored results: the latest of each, unless --all",
    "reproduce": "measure what a paper's table needs, and print ours beside the published",
    "compare": "compare two labels or commits, and exit with 1 on a regression",
    "replay": "rebuild and rerun a stored result, and say whether it is identical",
    "import": "store results from a bundle, pqm4's CSV, a mupq log or a CSV of your own",
    "export": "write stored results as a bundle, or as pqm4's CSV",
    "dashboard": "explore stored results in a browser, or write them as a static site",
    "doctor": "check that this machine can build, run and store",
}
_EXAMPLES = """
examples:
  %(prog)s --target k230 --scheme mlkem768
  %(prog)s --target k230 --scheme 'mldsa*' --isa rv64imb --cc gcc,clang --opt 3,s
  %(prog)s --target k230 --scheme falcon512 --impl-dir PQClean
  %(prog)s --target vexriscv --scheme kyber-ntt --sim rtl
  %(prog)s --target k230 --scheme mlkem768 --board ssh://root@canmv
  %(prog)s --target k230 --scheme mlkem768 --isa rv64imbv --extension vkeccak --latency 50
  %(prog)s test --acvp ML-KEM-keyGen-FIPS203/
  %(prog)s profile --scheme mlkem768 --impl asm --isa rv64imb --operation decaps --annotate
  %(prog)s report --scheme mlkem768 --format latex
  %(prog)s report --target fe310 --max-ram 16K --max-code 32K
  %(prog)s reproduce zhang25-t4
  %(prog)s compare before after --threshold 0.5
  %(prog)s dashboard
"""
_NO_BOARD = {
    "profile": "a profile comes from the timing model, which sees every instruction",
    "list": "`doctor --board` says what a board can run",
    "dashboard": "it shows the stored results of every board",
}
_VLENS = ("128", "256", "512", "1024")  # those that QEMU emulates
_VALUELESS = (
    "--yes",
    "--force",
    "--all",
    "--spread",
    "--reference",
    "--allow-unlike",
    "--version",
    "--help",
    "-h",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see --help)")


def parse(arguments: Sequence[str]) -> tuple[str, Options]:
    command, rest = _split_command(list(arguments))
    passed_on: list[str] = []
    if command == "profile" and "--" in rest:
        rest, passed_on = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    parser = _parser(command)
    namespace, extra = parser.parse_known_args(rest)
    if command in _NO_BOARD and any(word.partition("=")[0] == "--board" for word in extra):
        raise UserError(f"--board does not apply to `{command}`: {_NO_BOARD[command]}")
    if extra:
        flags = re.findall(r"--[a-z-]+", parser.format_help().partition("examples:")[0])
        known = list(dict.fromkeys(flags)) if extra[0].startswith("-") else list(COMMANDS)
        what = f"option of `{command}`" if extra[0].startswith("-") else "command"
        raise UserError(names.unknown(what, extra[0].partition("=")[0], known))
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(namespace).items()
        if value is not None
    }
    if "sim" in values and "sources" in values:
        raise UserError("--sim and --source both choose the source; give one of them")
    if "sim" in values and values.keys() & {"board", "boards"}:
        raise UserError("--sim chooses a simulator and --board a board; give one of them")
    if "board" in values and "vlens" in values:
        raise UserError("--vlen sets an emulator's VLEN, and a board has its own; give one of them")
    if values.keys() & {"extensions", "latencies"} and (
        "board" in values or values.get("sim") == "rtl"
    ):
        raise UserError("a what-if needs the timing model: leave out --board and --sim rtl")
    values["default_db"] = "db" not in values
    filters: dict[str, Any] = {
        field.name: values.pop(field.name, None) for field in fields(Filters)
    }
    return command, Options(Filters(**filters), program_arguments=tuple(passed_on), **values)


def _split_command(arguments: list[str]) -> tuple[str, list[str]]:
    """The command is the first word that is neither an option nor an option's value."""
    is_value = False
    for index, word in enumerate(arguments):
        if not is_value and word in COMMANDS:
            return word, arguments[:index] + arguments[index + 1 :]
        is_value = bool(re.fullmatch(r"-[a-z]|--[a-z-]+", word)) and word not in _VALUELESS
    return "run", arguments


def _parser(command: str) -> _Parser:
    listing = "".join(f"  {name:11}{purpose}\n" for name, purpose in COMMANDS.items())
    default = command == "run"
    parser = _Parser(
        usage=f"%(prog)s {'[COMMAND]' if default else command} [options]",
        description=f"Post-quantum cryptography on RISC-V.\n\ncommands:\n{listing}"
        if default
        else COMMANDS[command],
        epilog=_EXAMPLES if default else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )

    def add(commands: str, *flags: str, **how: Any) -> None:
        if command in commands.split():
            parser.add_argument(*flags, **how)

    def add_list(commands: str, flag: str, dest: str, text: str, item: Any = _names) -> None:
        add(commands, flag, dest=dest, type=item, action="extend", metavar="LIST", help=text)

    execute, every = "run test profile", " ".join(COMMANDS)
    stored = "report compare export"
    select = f"{execute} list {stored}"
    measuring = f"{execute} reproduce replay"
    topics = _choice("topic", ("targets", "schemes", "impls", "tables"))
    add("list", "topic", type=topics, metavar="targets|schemes|impls|tables")
    add("reproduce", "tables", type=_names, metavar="TABLE|all", help="see `list tables`")
    add("compare", "sides", nargs=2, metavar="LABEL|COMMIT", help="the old, then the new")
    add("replay", "result", type=_whole(1, 2**63 - 1), metavar="ID", help="a result's id")
    files = "a bundle, a table, a mupq log or a folder of them; - is standard input"
    add("import", "files", type=_path, nargs="*", metavar="FILE", help=files)
    add("import", "--reference", action="store_true", help="load the shipped reference results")
    add_list(
        f"{select} doctor reproduce",
        "--target",
        "targets",
        "names, globs or `all`, separated by commas",
    )
    for name in ("target", "scheme", "impl", "isa"):
        described = {"dest": f"{name}s", "type": _names, "action": "extend", "metavar": "NAME"}
        add("import", f"--{name}", help=f"the figures' {name}, if a file lacks it", **described)
    add_list(select, "--scheme", "schemes", "likewise; case, - and _ do not matter")
    add_list(select, "--impl", "impls", "implementations (default: all)")
    add_list(select, "--isa", "isas", "ISAs (default: all)")
    add_list(
        f"{execute} {stored} doctor reproduce replay",
        "--cc",
        "compilers",
        "gcc (default), clang or a path",
    )
    add_list(f"{execute} {stored}", "--opt", "opts", "2, 3 (default) or s", levels)
    add(select, "--keccak", metavar="NAME", help="link this Keccak back end, or `asm` for the best")
    add(
        f"{select} replay",
        "--impl-dir",
        dest="impl_dirs",
        type=_path,
        action="append",
        metavar="DIR",
        help="add a pqm4 or PQClean tree, or one folder of it",
    )
    add(
        f"{select} replay doctor",
        "--peripheral",
        dest="peripherals",
        type=_path,
        action="append",
        metavar="DIR",
        help="add a peripheral of your own: its Verilog, its driver and its variants",
    )
    add(
        f"{execute} list replay",
        "--extension",
        dest="extensions",
        type=_text,
        action="append",
        metavar="NAME|DIR",
        help="what if the target had this instruction-set extension, such as vkeccak",
    )
    add_list(
        "run profile",
        "--latency",
        "latencies",
        "what if an extension's instructions took these cycles: N, or INSTRUCTION=N",
        _latencies,
    )
    add(
        "test",
        "--acvp",
        type=_path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="NIST vectors",
    )
    add_list("test", "--vlen", "vlens", "run vector ISAs at these VLENs, such as 128,256", _vlens)
    number = {"metavar": "N"}
    add_list("profile report compare", "--operation", "operations", "such as keygen (default: all)")
    add_list("report export", "--source", "sources", "silicon, rtl, model, count or published")
    add_list("report export", "--acquired", "acquired", "measured, imported or reference")
    add(
        "profile",
        "--annotate",
        type=_names,
        nargs="?",
        const=(),
        metavar="LIST",
        help="list these functions' instructions (default: the function with the most cycles)",
    )
    add("profile", "--top", type=_whole(1, 10**6), help="functions shown (default: 15)", **number)
    add(
        "profile",
        "--elf",
        type=_path,
        metavar="FILE",
        help="profile this static RISC-V Linux program; its arguments follow --",
    )
    sampled = f"{execute} {stored} reproduce"
    add(
        sampled,
        "-i",
        "--iterations",
        type=_whole(1, 100_000),
        help="samples per operation",
        **number,
    )
    add(
        sampled,
        "--seed",
        type=_whole(0, 2**63 - 1),
        help="chooses the inputs (default: 0)",
        **number,
    )
    add(measuring, "-j", dest="workers", type=_whole(1, 1024), help="jobs at a time", **number)
    add(
        measuring,
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help="per job (default: 180; a board: 1800; RTL: 3600)",
    )
    add(
        f"run test {stored} reproduce doctor",
        "--sim",
        type=_choice("simulator", ("model", "rtl")),
        metavar="model|rtl",
        help="the emulator with its timing model (default), or the target's RTL under Verilator",
    )
    add(
        "run test reproduce replay doctor",
        "--board",
        type=_board,
        help="run on ssh://user@host[:port], serial:[/dev/ttyX][?baud=N] or a name in boards.toml",
    )
    add_list(stored, "--board", "boards", "only the results of these boards")
    add("run profile reproduce import", "--label", metavar="TEXT", help="a name for these results")
    add("report export", "--label", metavar="TEXT", help="only the results with this label")
    add(
        "run profile reproduce",
        "--force",
        action="store_true",
        help="measure even what is stored already",
    )
    add("report", "--all", dest="history", action="store_true", help="include replaced results")
    sized = {"type": size, "metavar": "SIZE"}
    add("report", "--max-ram", help="only what fits in this much RAM, such as 16K", **sized)
    add("report", "--max-code", help="only what fits in this much code, such as 32K", **sized)
    add("report", "--spread", action="store_true", help="show quartiles, and signing's tail")
    add(
        "compare",
        "--threshold",
        type=_percent,
        metavar="PERCENT",
        help="the growth that is not yet a regression (default: 0.5)",
    )
    add("compare", "--allow-unlike", action="store_true", help="also judge unlike runs")
    layouts = ("bundle", "pqm4")
    add("export", "--as", dest="layout", type=_choice("layout", layouts), metavar="bundle|pqm4")
    add("export", "-o", "--output", type=_path, metavar="FILE", help="default: standard output")
    add("import", "--citation", metavar="TEXT", help="where the figures come from")
    add("dashboard", "--port", type=_whole(0, 65535), help="default: 8050; 0 is any", **number)
    add("dashboard", "--host", type=_host, help="listen here, for others (default: 127.0.0.1)")
    add("dashboard", "--export", dest="site", type=_path, metavar="DIR", help="write a static site")
    add(
        every.replace("dashboard", ""),
        "--format",
        type=_choice("format", FORMATS),
        metavar="|".join(FORMATS),
    )
    add(every, "--db", type=_path, metavar="FILE", help="the database (default: results.db)")
    add(every, "--yes", action="store_true", help="install missing tools without asking")
    add("run", "--version", action="version", version=f"pqrvbench {__version__}")
    return parser


def _names(text: str) -> tuple[str, ...]:
    if not names.split(text):
        raise argparse.ArgumentTypeError("expected one or more names")
    return names.split(text)


def levels(text: str) -> tuple[str, ...]:
    bare = [re.sub("^-?O", "", level) for level in _names(text)]
    return names.select("optimisation level", bare, "23s").names


def _vlens(text: str) -> tuple[int, ...]:
    lengths = names.select("VLEN", _names(text), _VLENS).names
    return tuple(map(int, lengths))


def _latencies(text: str) -> list[tuple[str, int]]:
    items = (item.rpartition("=") for item in _names(text))
    return [(name or "all", _whole(1, MOST_CYCLES)(cycles)) for name, _, cycles in items]


def _text(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("expected a name or a path")
    return text


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("expected a path")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises on ~nobody)


def _board(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("expected a link or a board's name")
    return text


def _host(text: str) -> str:
    if not re.fullmatch(r"[\w.:%-]+", text, re.ASCII):
        raise argparse.ArgumentTypeError("expected an address or a name of this machine")
    return text


def _choice(what: str, choices: Iterable[str]) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text.lower() not in choices:
            raise UserError(names.unknown(what, text, list(choices)))
        return text.lower()

    return convert


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (re.fullmatch(r"[0-9]{1,20}", text) and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"expected a whole number from {lowest} to {highest}")
        return int(text)

    return convert


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError("expected a positive number of seconds")


def _percent(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) < math.inf:
            return value
    raise argparse.ArgumentTypeError("expected a percentage of 0 or more, such as 0.5")


def size(text: str) -> int:
    """Memory comes in powers of two, so K is 1,024 however it is spelt."""
    if found := re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]+)?) *(?:([km])i?)?b?", text, re.IGNORECASE):
        return int(float(found[1]) * {"": 1, "k": 2**10, "m": 2**20}[(found[2] or "").lower()])
    raise argparse.ArgumentTypeError("expected bytes, such as 16384, 16K or 1.5M")
