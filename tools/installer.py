"""Makes the Windows installer from a built dist/fourfold. It needs NSIS, on any system."""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from engine import RESOURCES, __version__

ROOT = RESOURCES.parent


def main() -> None:
    output = ROOT / "dist" / f"fourfold-{__version__}-setup.exe"
    with tempfile.TemporaryDirectory() as folder:
        icon = Path(folder) / "fourfold.ico"
        Image.open(RESOURCES / "icon" / "fourfold.png").save(icon)
        app = ROOT / "dist" / "fourfold"
        values = {"VERSION": __version__, "APP": app, "OUTPUT": output, "ICON": icon}
        defined = [f"-D{name}={value}" for name, value in values.items()]
        script = ROOT / "tools" / "windows" / "installer.nsi"
        subprocess.run(["makensis", "-V2", "-INPUTCHARSET", "UTF8", *defined, script], check=True)
    print(f"{output.relative_to(ROOT)}: {output.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
