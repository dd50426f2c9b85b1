"""What differs between the QEMUs that distributions ship."""

import os
import shutil

import pytest

from pqrvbench.catalog.targets import load_targets
from pqrvbench.errors import UserError
from pqrvbench.run import qemu_cpu
from pqrvbench.system import private_apt, user_qemu


@pytest.mark.parametrize(
    ("version", "added"),
    [
        ((7, 2), ""),
        ((8, 0), ",Zawrs=false"),
        ((8, 1), ",Zawrs=false,Zfa=false"),
        ((8, 2), ",zawrs=false,zfa=false"),
        ((10, 0), ",zawrs=false,zfa=false"),
    ],
)
def test_an_extension_goes_off_with_its_base(version, added):
    assert qemu_cpu.completed("rv32,a=false,f=off", version) == f"rv32,a=false,f=off{added}"
    assert qemu_cpu.completed("sifive-e31", version) == "sifive-e31"
    assert added in qemu_cpu.of_isa(load_targets()["k230"].isas["rv32im"], version)


@pytest.fixture
def installed_without_plugins(tmp_path, monkeypatch):
    """Returns a list that grows with each build, which here only copies two files."""
    real, builds = {name: shutil.which(name) for name in user_qemu.NAMES}, []
    for name in user_qemu.NAMES:
        (tmp_path / name).write_text("#!/bin/sh\necho qemu version 10.0.0\n")
        (tmp_path / name).chmod(0o755)

    def build(folder):
        builds.append(folder)
        return [shutil.copy(file, folder / name) for name, file in real.items()]

    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PQRVBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(user_qemu, "_INSTALLED", (str(tmp_path / "qemu-riscv64"),))
    monkeypatch.setattr(user_qemu, "_BUILDERS", ())
    monkeypatch.setattr(user_qemu, "_build", build)
    monkeypatch.setattr(user_qemu.packages, "os_release", lambda: {"ID": "debian"})
    user_qemu._installed_banner.cache_clear()
    yield builds
    user_qemu._installed_banner.cache_clear()


def test_debians_is_rebuilt_once_and_again_if_damaged(installed_without_plugins, tmp_path):
    assert user_qemu.find(32) == str(tmp_path / "qemu-riscv32")
    user_qemu.ensure(yes=False)
    user_qemu.ensure(yes=False)
    assert len(installed_without_plugins) == 1
    assert all(user_qemu.loads_plugins(user_qemu.find(xlen)) for xlen in (32, 64))
    os.truncate(user_qemu.find(32), 100)
    user_qemu.ensure(yes=False)
    assert len(installed_without_plugins) == 2 and user_qemu.loads_plugins(user_qemu.find(32))


def test_an_unknown_one_is_refused_before_the_build(installed_without_plugins, tmp_path):
    (tmp_path / "qemu-riscv64").write_text("#!/bin/sh\necho qemu version 14.1.0\n")
    with pytest.raises(UserError, match=r"does not support QEMU 14\.1"):
        user_qemu.ensure(yes=False)
    assert installed_without_plugins == []


def test_the_source_comes_from_a_mirror_and_not_from_a_disc(tmp_path, monkeypatch):
    mirror = f"file:{tmp_path}/mirror"
    (tmp_path / "sources.list").write_text(
        f"deb cdrom:[Debian GNU/Linux DVD 1]/ stable main\ndeb {mirror} stable main\n"
    )
    settings = f'SourceList "{tmp_path}/sources.list"; SourceParts "{tmp_path}/none";'
    (tmp_path / "apt.conf").write_text(f"Dir::Etc {{ {settings} }};\n")
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    (line,) = private_apt.debian_sources("deb-src")
    assert line.startswith("deb-src ") and line.endswith(f" {mirror}/ stable main")


def test_a_users_own_is_not_replaced(installed_without_plugins, tmp_path, monkeypatch):
    monkeypatch.setattr(user_qemu, "_INSTALLED", ("/usr/bin/qemu-riscv64",))
    user_qemu.ensure(yes=True)
    assert installed_without_plugins == [] and user_qemu.find(64) == str(tmp_path / "qemu-riscv64")
