; A per-user installer, which needs no administrator. tools/installer.py runs it.
Unicode true
; NSIS for Windows comes with 32-bit stubs only. Debian's has both, and its Wine runs only 64.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Fourfold"

Name "Fourfold"
OutFile "${OUTPUT}"
; It is not asked for, so that removing Fourfold never touches a folder of the user's.
InstallDir "$LOCALAPPDATA\Programs\Fourfold"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\fourfold.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese

LangString IsOpen ${LANG_ENGLISH} "Fourfold is open. Close it, and then try again."
LangString IsOpen ${LANG_JAPANESE} "Fourfold が起動しています。終了してから、再試行してください。"
LangString Project ${LANG_ENGLISH} "Fourfold project"
LangString Project ${LANG_JAPANESE} "Fourfold プロジェクト"

; A program that is running cannot be opened for writing. Its libraries must not go from under it.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(IsOpen)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro RemoveProgram
  !insertmacro WaitUntilClosed fourfold.exe
  !insertmacro WaitUntilClosed fourfold.com
  Delete "$INSTDIR\fourfold.exe"
  Delete "$INSTDIR\fourfold.com"
  Delete "$INSTDIR\fourfold.pkg"
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Fourfold.lnk" "$INSTDIR\fourfold.exe"

  WriteRegStr HKCU "${CLASSES}\.fourfold" "" "Fourfold.Project"
  WriteRegStr HKCU "${CLASSES}\Fourfold.Project" "" "$(Project)"
  WriteRegStr HKCU "${CLASSES}\Fourfold.Project\DefaultIcon" "" "$INSTDIR\fourfold.exe,0"
  WriteRegStr HKCU "${CLASSES}\Fourfold.Project\shell\open\command" "" '"$INSTDIR\fourfold.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" "DisplayName" "Fourfold"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\fourfold.exe,0"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

; Settings, projects and unsaved work stay.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\THIRD-PARTY-LICENCES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Fourfold.lnk"
  DeleteRegKey HKCU "${CLASSES}\.fourfold"
  DeleteRegKey HKCU "${CLASSES}\Fourfold.Project"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
