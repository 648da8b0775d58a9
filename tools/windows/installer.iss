; Inno Setup: a per-user installer that needs no administrator. Pass /DVersion=X.Y.Z.
[Setup]
AppId=Fourfold
AppName=Fourfold
AppVersion={#Version}
DefaultDirName={autopf}\Fourfold
PrivilegesRequired=lowest
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={app}\fourfold.exe
SourceDir=..\..\dist
OutputDir=.
OutputBaseFilename=fourfold-{#Version}-setup

[Languages]
Name: "en"; MessagesFile: "compiler:Default.isl"
Name: "ja"; MessagesFile: "compiler:Languages\Japanese.isl"

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "fourfold\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Fourfold"; Filename: "{app}\fourfold.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.fourfold"; ValueType: string; ValueData: "Fourfold.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Fourfold.Project"; ValueType: string; ValueData: "Fourfold project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Fourfold.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\fourfold.exe,0"
Root: HKA; Subkey: "Software\Classes\Fourfold.Project\shell\open\command"; ValueType: string; ValueData: """{app}\fourfold.exe"" ""%1"""

[Run]
Filename: "{app}\fourfold.exe"; Description: "{cm:LaunchProgram,Fourfold}"; Flags: nowait postinstall skipifsilent
