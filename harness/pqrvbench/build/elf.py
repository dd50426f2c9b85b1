"""Reads symbols and sizes from ELF files."""

from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import Symbol, SymbolTableSection

_WRITE, _ALLOC = 1, 2


def addresses(file: Path) -> dict[str, int]:
    return {symbol.name: symbol["st_value"] for symbol in _symbols(file)}


def footprint(file: Path, constants_in_ram: bool = False) -> tuple[int, int]:
    """Of a link made with size.ld: bytes stored in the image, and bytes of static RAM."""
    stored = static = 0
    with file.open("rb") as stream:
        for section in ELFFile(stream).iter_sections():
            if section["sh_flags"] & _ALLOC and not section.name.startswith(".harness"):
                stored += section["sh_size"] if section["sh_type"] != "SHT_NOBITS" else 0
                copied = constants_in_ram and section.name == ".ram_constants"
                static += section["sh_size"] if copied or section["sh_flags"] & _WRITE else 0
    return stored, static


def _symbols(file: Path) -> list[Symbol]:
    with file.open("rb") as stream:
        table = ELFFile(stream).get_section_by_name(".symtab")
        assert isinstance(table, SymbolTableSection)
        return [s for s in table.iter_symbols() if s.name and s["st_shndx"] != "SHN_UNDEF"]
