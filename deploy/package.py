"""Packages a built oxo binary for this machine's platform, as a tarball and as a .deb. The .deb needs dpkg-dev."""

import argparse
import gzip
import json
import os
import platform
import shutil
import subprocess
import tarfile
import tempfile
from email.utils import formatdate
from pathlib import Path

ROOT = Path(__file__).parent.parent
COMPLETIONS = {
    "bash": "bash-completion/completions/oxo",
    "fish": "fish/vendor_completions.d/oxo.fish",
    "zsh": "zsh/vendor-completions/_oxo",
}
DESCRIPTION = """server and clients for tic-tac-toe and K in a row
 People play in a browser or a terminal, spectators watch, and bots use the
 same WebSocket. The service is off until: systemctl enable --now oxo"""


def run(*command: str | Path, cwd: Path = ROOT) -> str:
    """Runs a command, and returns its standard output."""
    return subprocess.run(command, check=True, cwd=cwd, stdout=subprocess.PIPE, text=True).stdout


def write(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)


def third_party_licences() -> str:
    """Returns the licence texts of the crates in the binary. Most of those licences require that they ship with it."""
    used = set(
        run("cargo", "tree", "--locked", "--edges", "normal", "--prefix", "none").replace(" (", "\n").split("\n")
    )
    host = run("rustc", "--print", "host-tuple").strip()
    crates = json.loads(run("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", host))
    crates_by_licence: dict[str, list[str]] = {}
    for crate in crates["packages"]:
        if crate["source"] and (name := f"{crate['name']} v{crate['version']}") in used:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            licence_files = [
                file
                for file in files
                if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
            ]
            for text in [file.read_text(errors="replace") for file in licence_files] or [
                f"Under {crate['license']}.\n"
            ]:
                crates_by_licence.setdefault(text, []).append(name)
    return "\n".join(f"==== {', '.join(names)}\n\n{text}" for text, names in crates_by_licence.items())


def install_files(binary: Path, prefix: Path) -> None:
    """Installs the binary, systemd unit, completions, man pages and docs under `prefix`, laid out as in /usr/local."""
    write(prefix / "bin/oxo", binary.read_bytes(), 0o755)
    write(prefix / "lib/systemd/system/oxo.service", (ROOT / "deploy/oxo.service").read_bytes())
    for shell, path in COMPLETIONS.items():
        write(prefix / "share" / path, run(binary, "completions", shell))
    run(binary, "man", prefix / "share/man/man1")
    for page in list((prefix / "share/man/man1").iterdir()):
        write(page.with_suffix(".1.gz"), gzip.compress(page.read_bytes(), mtime=0))
        page.unlink()
    doc_patterns = [
        "README.md",
        "CONTRIBUTING.md",
        "LICENSE-*",
        "docs/*",
        "deploy/*.conf",
        "examples/bot.*",
        "*/schema.json",
    ]
    for file in (file for pattern in doc_patterns for file in ROOT.glob(pattern)):
        write(prefix / "share/doc/oxo" / file.relative_to(ROOT), file.read_bytes())
    licence = (
        "Under the MIT licence below, or at your choice under the Apache License 2.0, which Debian has in\n"
        "/usr/share/common-licenses/Apache-2.0. The libraries' licences are in LICENSE-LIBRARIES.\n\n"
    )
    write(prefix / "share/doc/oxo/copyright", licence + (ROOT / "LICENSE-MIT").read_text())
    write(prefix / "share/doc/oxo/LICENSE-LIBRARIES", third_party_licences())


def pack_tarball(prefix: Path, version: str, folder: Path) -> Path:
    def as_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        return member

    name = f"oxo-{version}-{platform.machine()}-{platform.system().lower()}"
    with tarfile.open(path := folder / f"{name}.tar.gz", "w:gz") as tarball:
        tarball.add(prefix, name, filter=as_root)
    return path


def pack_deb(tree: Path, version: str, folder: Path) -> Path:
    """Builds the .deb from `tree`, whose usr folder `install_files` has filled."""
    unit = tree / "usr/lib/systemd/system/oxo.service"
    write(unit, unit.read_text().replace("=/usr/local/bin/", "=/usr/bin/"))
    run("strip", tree / "usr/bin/oxo")
    write(tree / "DEBIAN/conffiles", "/etc/default/oxo\n")
    # dpkg-shlibdeps runs only in a source package, so it is given an empty debian/control.
    write(tree.parent / "debian/control", "")
    libraries = run("dpkg-shlibdeps", "-O", tree / "usr/bin/oxo", cwd=tree.parent)
    architecture = run("dpkg", "--print-architecture").strip()
    # Debian wants an address, and only whoever builds the package has one to give.
    maintainer = (
        f"{os.environ.get('DEBFULLNAME', 'The oxo developers')} <{os.environ.get('DEBEMAIL', 'oxo@oxo.invalid')}>"
    )
    entry = f"oxo ({version}) stable; urgency=medium\n\n  * Release {version}.\n\n -- {maintainer}  {formatdate(localtime=True)}\n"
    write(tree / "usr/share/doc/oxo/changelog.gz", gzip.compress(entry.encode(), mtime=0))
    control = {
        "Package": "oxo",
        "Version": version,
        "Architecture": architecture,
        "Maintainer": maintainer,
        "Installed-Size": sum(file.stat().st_size for file in tree.rglob("*")) // 1024,
        "Depends": libraries.strip().removeprefix("shlibs:Depends="),
        "Recommends": "bubblewrap, ca-certificates",
        "Section": "net",
        "Priority": "optional",
        "Description": DESCRIPTION,
    }
    write(tree / "DEBIAN/control", "".join(f"{field}: {value}\n" for field, value in control.items()))
    for script in ("postinst", "postrm", "prerm"):
        write(tree / "DEBIAN" / script, (ROOT / "deploy/debian" / script).read_bytes(), 0o755)
    write(tree / "etc/default/oxo", (ROOT / "deploy/debian/default").read_bytes(), 0o600)
    for directory in [tree, *filter(Path.is_dir, tree.rglob("*"))]:
        directory.chmod(0o755)
    run("dpkg-deb", "--root-owner-group", "--build", tree, path := folder / f"oxo_{version}_{architecture}.deb")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", type=Path, default=ROOT / "target/dist/oxo")
    parser.add_argument("--into", type=Path, default=ROOT / "target/package", metavar="FOLDER")
    arguments = parser.parse_args()
    binary, folder = arguments.binary.resolve(), arguments.into.resolve()
    if not binary.is_file():
        parser.error(f"there is no {binary}; first run: cargo build --profile dist")
    version = run(binary, "--version").split()[1]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        install_files(binary, prefix := Path(work, "tree/usr"))
        print(pack_tarball(prefix, version, folder))
        if not shutil.which("dpkg-shlibdeps"):
            parser.exit(1, "error: no .deb was made, as dpkg-dev is not installed\n")
        print(pack_deb(prefix.parent, version, folder))


main()
