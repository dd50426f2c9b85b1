"""The command line's grammar."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NoReturn

from pqrvbench import __version__, names, parsed
from pqrvbench.errors import UserError
from pqrvbench.help_texts import COMMANDS, EXAMPLES
from pqrvbench.options import Options
from pqrvbench.output.formats import FORMATS
from pqrvbench.plan import Filters

_NO_BOARD = {
    "profile": "a profile comes from the timing model, which sees every instruction",
    "list": "`doctor --board` says what a board can run",
    "dashboard": "it shows the stored results of every board",
}
_VALUELESS = (
    "--yes",
    "--force",
    "--dry-run",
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
    command, rest = split_command(list(arguments))
    passed_on: list[str] = []
    if command == "profile" and "--" in rest:
        rest, passed_on = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    parser = parser_of(command)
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
    if "board" in values and "scheduler" in values:
        raise UserError("--board and --scheduler both say where jobs run; give one of them")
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


def split_command(arguments: list[str]) -> tuple[str, list[str]]:
    """The command is the first word that is neither an option nor an option's value."""
    is_value = False
    for index, word in enumerate(arguments):
        if not is_value and word in COMMANDS:
            return word, arguments[:index] + arguments[index + 1 :]
        is_value = bool(re.fullmatch(r"-[a-z]|--[a-z-]+", word)) and word not in _VALUELESS
    return "run", arguments


def parser_of(command: str) -> argparse.ArgumentParser:
    listing = "".join(f"  {name:11}{purpose}\n" for name, purpose in COMMANDS.items())
    default = command == "run"
    parser = _Parser(
        usage=f"%(prog)s {'[COMMAND]' if default else command} [options]",
        description=f"Post-quantum cryptography on RISC-V.\n\ncommands:\n{listing}"
        if default
        else COMMANDS[command],
        epilog="examples:" + "".join(f"\n  %(prog)s {line}" for line in EXAMPLES[command]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )

    def add(commands: str, *flags: str, **how: Any) -> None:
        if command in commands.split():
            parser.add_argument(*flags, **how)

    def add_list(
        commands: str, flag: str, dest: str, text: str, item: Any = parsed.name_list
    ) -> None:
        add(commands, flag, dest=dest, type=item, action="extend", metavar="LIST", help=text)

    execute = "run test profile"
    every = " ".join(name for name in COMMANDS if name != "completion")
    stored = "report compare export"
    select = f"{execute} list {stored}"
    measuring = f"{execute} reproduce replay"
    topics = parsed.choice("topic", ("targets", "schemes", "impls", "tables"))
    add("list", "topic", type=topics, metavar="targets|schemes|impls|tables")
    add("reproduce", "tables", type=parsed.name_list, metavar="TABLE|all", help="see `list tables`")
    add("compare", "sides", nargs=2, metavar="LABEL|COMMIT", help="the old, then the new")
    add("replay", "result", type=parsed.whole(1, 2**63 - 1), metavar="ID", help="a result's id")
    files = "a bundle, a table, a mupq log or a folder of them; - is standard input"
    add("import", "files", type=parsed.path, nargs="*", metavar="FILE", help=files)
    add("import", "--reference", action="store_true", help="load the shipped reference results")
    add_list(
        f"{select} doctor reproduce",
        "--target",
        "targets",
        "names, globs or `all`, separated by commas",
    )
    for name in ("target", "scheme", "impl", "isa"):
        described = {
            "dest": f"{name}s",
            "type": parsed.name_list,
            "action": "extend",
            "metavar": "NAME",
        }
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
    add_list(f"{execute} {stored}", "--opt", "opts", "2, 3 (default) or s", parsed.levels)
    add(select, "--keccak", metavar="NAME", help="link this Keccak back end, or `asm` for the best")
    add(
        f"{select} replay",
        "--impl-dir",
        dest="impl_dirs",
        type=parsed.path,
        action="append",
        metavar="DIR",
        help="add a pqm4 or PQClean tree, or one folder of it",
    )
    add(
        f"{select} replay doctor",
        "--peripheral",
        dest="peripherals",
        type=parsed.path,
        action="append",
        metavar="DIR",
        help="add a peripheral of your own: its Verilog, its driver and its variants",
    )
    add(
        f"{execute} list replay",
        "--extension",
        dest="extensions",
        type=parsed.name_or_path,
        action="append",
        metavar="NAME|DIR",
        help="what if the target had this instruction-set extension, such as vkeccak",
    )
    add_list(
        "run profile",
        "--latency",
        "latencies",
        "what if an extension's instructions took these cycles: N, or INSTRUCTION=N",
        parsed.latencies,
    )
    add(
        "test",
        "--acvp",
        type=parsed.path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="NIST vectors",
    )
    add_list(
        "test", "--vlen", "vlens", "run vector ISAs at these VLENs, such as 128,256", parsed.vlens
    )
    number = {"metavar": "N"}
    add_list("profile report compare", "--operation", "operations", "such as keygen (default: all)")
    add_list("report export", "--source", "sources", "silicon, rtl, model, count or published")
    add_list("report export", "--acquired", "acquired", "measured, imported or reference")
    add(
        "profile",
        "--annotate",
        type=parsed.name_list,
        nargs="?",
        const=(),
        metavar="LIST",
        help="list these functions' instructions (default: the function with the most cycles)",
    )
    add(
        "profile",
        "--top",
        type=parsed.whole(1, 10**6),
        help="functions shown (default: 15)",
        **number,
    )
    add(
        "profile",
        "--elf",
        type=parsed.path,
        metavar="FILE",
        help="profile this static RISC-V Linux program; its arguments follow --",
    )
    sampled = f"{execute} {stored} reproduce"
    add(
        sampled,
        "-i",
        "--iterations",
        type=parsed.whole(1, 100_000),
        help="samples per operation",
        **number,
    )
    add(
        sampled,
        "--seed",
        type=parsed.whole(0, 2**63 - 1),
        help="chooses the inputs (default: 0)",
        **number,
    )
    add(
        measuring, "-j", dest="workers", type=parsed.whole(1, 1024), help="jobs at a time", **number
    )
    add(
        "run reproduce",
        "--scheduler",
        type=parsed.name_or_path,
        metavar="ADDRESS",
        help="run the jobs on this Dask cluster, such as tcp://host:8786",
    )
    add(
        "run test reproduce",
        "--dry-run",
        action="store_true",
        help="list the jobs; nothing is installed, built or stored",
    )
    add(
        measuring,
        "--timeout",
        type=parsed.seconds,
        metavar="SECONDS",
        help="per job (default: 180; a board: 1800; RTL: 3600)",
    )
    add(
        f"run test {stored} reproduce doctor",
        "--sim",
        type=parsed.choice("simulator", ("model", "rtl")),
        metavar="model|rtl",
        help="the emulator with its timing model (default), or the target's RTL under Verilator",
    )
    add(
        "run test reproduce replay doctor",
        "--board",
        type=parsed.board,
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
    sized = {"type": parsed.size, "metavar": "SIZE"}
    add("report", "--max-ram", help="only what fits in this much RAM, such as 16K", **sized)
    add("report", "--max-code", help="only what fits in this much code, such as 32K", **sized)
    add("report", "--spread", action="store_true", help="show quartiles, and signing's tail")
    add(
        "compare",
        "--threshold",
        type=parsed.percent,
        metavar="PERCENT",
        help="the growth that is not yet a regression (default: 0.5)",
    )
    add("compare", "--allow-unlike", action="store_true", help="also judge unlike runs")
    layouts = ("bundle", "pqm4")
    add(
        "export",
        "--as",
        dest="layout",
        type=parsed.choice("layout", layouts),
        metavar="bundle|pqm4",
    )
    add(
        "export",
        "-o",
        "--output",
        type=parsed.path,
        metavar="FILE",
        help="default: standard output",
    )
    add("import", "--citation", metavar="TEXT", help="where the figures come from")
    add(
        "dashboard", "--port", type=parsed.whole(0, 65535), help="default: 8050; 0 is any", **number
    )
    add(
        "dashboard", "--host", type=parsed.host, help="listen here, for others (default: 127.0.0.1)"
    )
    add(
        "dashboard",
        "--export",
        dest="site",
        type=parsed.path,
        metavar="DIR",
        help="write a static site",
    )
    add(
        "cache",
        "--clear",
        type=parsed.name_list,
        nargs="?",
        const=(),
        metavar="LIST",
        help="delete these parts (default: all); no result is lost",
    )
    shells = parsed.choice("shell", ("bash", "zsh", "fish"))
    add("completion", "shell", type=shells, metavar="bash|zsh|fish")
    add(
        every.replace("dashboard", ""),
        "--format",
        type=parsed.choice("format", FORMATS),
        metavar="|".join(FORMATS),
    )
    database = "the database (default: results.db)"
    add(every, "--db", type=parsed.path, metavar="FILE", help=database)
    add(every, "--yes", action="store_true", help="install missing tools without asking")
    add("run", "--version", action="version", version=f"pqrvbench {__version__}")
    return parser
