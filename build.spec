"""PyInstaller's recipe for Windows, macOS and Linux. `python dev.py build` runs it."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH)
sys.path.insert(0, str(ROOT))

from engine import __version__
from engine.system import locations
from tools import bundling, licences

analysis = Analysis(
    ["main.py"],
    binaries=bundling.system_libraries(),
    datas=[
        ("resources", "resources"),
        ("docs/*.md", "docs"),
        ("docs/ja/*.md", "docs/ja"),
        ("docs/images/*.png", "docs/images"),
        ("LICENSE", "."),
        *collect_data_files("matplotlib_fontja"),
        *((str(file), "font_source_sans_pro/files") for file in locations.screen_font_files()),
        *((str(file), "qtawesome/fonts") for file in locations.icon_font_files()),
        *collect_data_files("docx"),
        *collect_data_files("pptx"),
        *copy_metadata("duckdb"),
    ],
    hiddenimports=["matplotlib_fontja", *collect_submodules("fontTools.ttLib.tables")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "QtAgg", "SVG", "PDF", "PS"]}},
    # python-docx and python-pptx find their templates through folders that must exist on the disk.
    module_collection_mode={"docx": "pyz+py", "pptx": "pyz+py"},
    excludes=bundling.UNUSED_MODULES,
)
analysis.binaries = bundling.without_unused(analysis.binaries)
analysis.datas = bundling.without_unused(analysis.datas)
notices = licences.write(Path(workpath), [source for _, source, _ in analysis.binaries])
analysis.datas.append((notices.name, str(notices), "DATA"))
modules = PYZ(bundling.quick_to_import(analysis.pure))


def program(name, console):
    return EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        append_pkg=sys.platform != "win32",
        upx=False,
        icon=None if sys.platform == "linux" else "resources/icon/fourfold.png",
        version=bundling.windows_version(name) if sys.platform == "win32" else None,
    )


programs = [program("fourfold", console=sys.platform == "linux")]
if sys.platform == "win32":
    # A windowed program has no standard output there, so the command line needs its own.
    programs.append(program("fourfold-console", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="fourfold", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Fourfold.app",
        icon="resources/icon/fourfold.png",
        bundle_identifier="app.fourfold.Fourfold",
        version=__version__,
        info_plist={
            "CFBundleLocalizations": ["en", "ja"],
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Fourfold project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["app.fourfold.project"],
                },
                {
                    "CFBundleTypeName": "Data file",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.data"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "app.fourfold.project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["fourfold"]},
                }
            ],
        },
    )
