; Packs dist/nbgui into dist/nbgui-VERSION-setup.exe, which installs it for one user.

Unicode true
!cd "${__FILEDIR__}/../../.."
!searchparse /file "nbgui/__init__.py" '__version__ = "' VERSION '"'

!define ENGLISH_NAME "Naive Bayes Studio"
!define CHINESE_NAME "朴素贝叶斯工作室"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\nbgui"
!define OPEN_COMMAND '"$INSTDIR\nbgui.exe" "%1"'

Name "$(product)"
OutFile "dist/nbgui-${VERSION}-setup.exe"
BrandingText "$(product) ${VERSION}"
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\${ENGLISH_NAME}"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"
; A program with a file missing is no use.
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "${ENGLISH_NAME}"
VIAddVersionKey /LANG=0 "ProductVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "FileDescription" "${ENGLISH_NAME} Setup"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" ""

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define MUI_ICON "build/nbgui.ico"
!define MUI_UNICON "build/nbgui.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\nbgui.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(work_is_kept)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows' own language decides; the first is for all others.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Wording name english chinese
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend

!insertmacro Wording product "${ENGLISH_NAME}" "${CHINESE_NAME}"
!insertmacro Wording project_type "Naive Bayes project" "朴素贝叶斯项目"
!insertmacro Wording model_type "Naive Bayes model" "朴素贝叶斯模型"
!insertmacro Wording needs_newer_windows \
    "${ENGLISH_NAME} needs 64-bit Windows 10 (version 1903) or later." \
    "${CHINESE_NAME}需要 64 位的 Windows 10（1903 版）或更新的系统。"
!insertmacro Wording still_open \
    "${ENGLISH_NAME} is still open. Close its windows, then choose Retry." \
    "${CHINESE_NAME}仍在运行。请关闭它的窗口，然后点击“重试”。"
!insertmacro Wording cannot_write \
    "You cannot write to this folder. Choose another." \
    "没有写入这个文件夹的权限，请另选一个。"
!insertmacro Wording folder_is_taken \
    "Another program is installed in this folder. Choose another." \
    "这个文件夹里已装有其他程序，请另选一个。"
!insertmacro Wording work_is_kept \
    "${ENGLISH_NAME} will be removed. Your projects, models, settings and automatically saved work will be kept." \
    "即将卸载${CHINESE_NAME}。你的项目、模型、设置和自动保存的工作都会保留。"

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${ExitDo}
        ${EndIf}
        ${If} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(still_open)" /SD IDCANCEL IDCANCEL'
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Everything is removed by name, as the user may have saved their own files in the program's folder.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "nbgui.exe"
    !insertmacro WaitUntilClosed "nbgui-cli.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\nbgui.exe"
    Delete "$INSTDIR\nbgui-cli.exe"
    Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
    Delete "$SMPROGRAMS\${ENGLISH_NAME}.lnk"
    Delete "$SMPROGRAMS\${CHINESE_NAME}.lnk"
!macroend

!macro RegisterFileType ending description
    WriteRegStr HKCU "${CLASSES}\.${ending}" "" "nbgui.${ending}"
    WriteRegStr HKCU "${CLASSES}\nbgui.${ending}" "" "${description}"
    WriteRegStr HKCU "${CLASSES}\nbgui.${ending}\DefaultIcon" "" "$INSTDIR\nbgui.exe,0"
    WriteRegStr HKCU "${CLASSES}\nbgui.${ending}\shell\open\command" "" '${OPEN_COMMAND}'
!macroend

!macro UnregisterFileType ending
    DeleteRegKey HKCU "${CLASSES}\nbgui.${ending}"
    ReadRegStr $0 HKCU "${CLASSES}\.${ending}" ""
    ${If} $0 == "nbgui.${ending}"
        DeleteRegKey HKCU "${CLASSES}\.${ending}"
    ${EndIf}
!macroend

!macro Refuse reason
    MessageBox MB_OK|MB_ICONSTOP "${reason}" /SD IDOK
    Abort
!macroend

Function CheckWindows
    ; Qt needs the ICU library that came with this version.
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 18362
        !insertmacro Refuse "$(needs_newer_windows)"
    ${EndIf}
FunctionEnd

Function CheckFolder
    ; Other programs have a folder of this name too, and an upgrade deletes it.
    ${If} ${FileExists} "$INSTDIR\_internal\*.*"
    ${AndIfNot} ${FileExists} "$INSTDIR\nbgui.exe"
    ${AndIfNot} ${FileExists} "$INSTDIR\uninstall-nbgui.exe"
        !insertmacro Refuse "$(folder_is_taken)"
    ${EndIf}
    ClearErrors
    CreateDirectory "$INSTDIR"
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        !insertmacro Refuse "$(cannot_write)"
    ${EndIf}
    Delete $0
FunctionEnd

Section
    Call CheckWindows
    ${If} ${Silent}
        Call CheckFolder
    ${EndIf}
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall-nbgui.exe"
    File /r "dist\nbgui\*"

    ; The program starts in this folder.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\$(product).lnk" "$INSTDIR\nbgui.exe"

    !insertmacro RegisterFileType nbproject "$(project_type)"
    !insertmacro RegisterFileType nbmodel "$(model_type)"
    ${RefreshShellIcons}

    WriteRegStr HKCU "${LISTING}" "DisplayName" "$(product)"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\nbgui.exe,0"
    WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall-nbgui.exe"'
    WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\uninstall-nbgui.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    !insertmacro UnregisterFileType nbproject
    !insertmacro UnregisterFileType nbmodel
    ${RefreshShellIcons}
    Delete "$INSTDIR\uninstall-nbgui.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
