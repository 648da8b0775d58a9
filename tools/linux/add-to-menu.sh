#!/bin/sh
# Puts Fourfold in this user's application menu and opens .fourfold files with it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/fourfold.desktop"
    printf 'Exec="%s/fourfold" %%f\nIcon=%s/fourfold.png\n' "$here" "$here"
} >"$data/applications/fourfold.desktop"
cat >"$data/mime/packages/fourfold.xml" <<'XML'
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fourfold">
    <comment>Fourfold project</comment>
    <glob pattern="*.fourfold"/>
  </mime-type>
</mime-info>
XML
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
