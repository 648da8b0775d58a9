name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" -B -c "import dev; dev.install_system_packages(dev.DISPLAY_PROGRAMS)"
      - run: python dev.py check
        if: runner.os == 'Linux'
      - run: python dev.py test
      - run: python dev.py build
      - name: Run the built program
        shell: bash
        run: |
          case "$RUNNER_OS" in
            Windows) program=dist/fourfold/fourfold.com ;;
            macOS) program=dist/Fourfold.app/Contents/MacOS/fourfold ;;
            *) program=dist/fourfold/fourfold ;;
          esac
          "$program" evaluate --tp 47 --fn 3 --fp 8 --tn 42 --lang ja -o "$RUNNER_TEMP/report.pdf"
      - name: Make the Windows installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --no-progress
          $env:PATH += ";${env:ProgramFiles(x86)}\NSIS"
          python dev.py installer
      - uses: actions/upload-artifact@v4
        with:
          name: fourfold-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.tar.xz
            dist/*.zip
            dist/*-setup.exe
