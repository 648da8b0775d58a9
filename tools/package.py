"""Builds the app and packs it. With --folder it stops before the archive."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from engine import RESOURCES, __version__

ROOT = RESOURCES.parent
DIST = ROOT / "dist"
APP = DIST / "fourfold"


def main() -> None:
    shutil.rmtree(DIST, ignore_errors=True)
    build = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "build.spec"]
    # Modules are stored as they are: that starts sooner, and the archive packs them better.
    environment = os.environ | {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"}
    subprocess.run(build, cwd=ROOT, check=True, env=environment)
    if sys.platform == "win32":
        # Each program finds the modules in the .pkg of its own name, so these two share one.
        (APP / "fourfold-console.exe").rename(APP / "fourfold.com")
        (APP / "fourfold-console.pkg").unlink()
    for notice in ("LICENSE", "THIRD-PARTY-LICENCES.txt"):
        shutil.copy(APP / "_internal" / notice, APP)
    if sys.platform == "linux":
        # Only these: stripping can break a library that was patched to go into a wheel.
        with_debug_data = "libpython*.so*", "python3*/lib-dynload/*.so", "kiwisolver/*.so"
        files = [file for each in with_debug_data for file in (APP / "_internal").glob(each)]
        subprocess.run(["strip", "--strip-debug", *files], check=True)
        for file in (*(ROOT / "tools" / "linux").iterdir(), RESOURCES / "icon" / "fourfold.png"):
            shutil.copy(file, APP)
    if "--folder" not in sys.argv:
        archive = _pack(f"fourfold-{__version__}-{platform.system()}-{platform.machine()}".lower())
        print(f"{archive.relative_to(ROOT)}: {archive.stat().st_size / 1e6:.0f} MB")


def _pack(name: str) -> Path:
    if sys.platform == "linux":
        # The bundled libraries need the glibc they were built against, so the name states it.
        archive = DIST / f"{name}-glibc{platform.libc_ver()[1]}.tar.xz"
        command = ["tar", "--owner=0", "--group=0", "-cJf", archive.name, APP.name]
        environment = os.environ | {"XZ_OPT": "-T0 --x86 --lzma2=preset=4"}
        subprocess.run(command, cwd=DIST, check=True, env=environment)
    elif sys.platform == "darwin":
        archive = DIST / f"{name}.zip"
        command = ["ditto", "-c", "-k", "--keepParent", "Fourfold.app", archive.name]
        subprocess.run(command, cwd=DIST, check=True)
    else:
        archive = Path(shutil.make_archive(str(DIST / name), "zip", DIST, APP.name))
    return archive


if __name__ == "__main__":
    main()
