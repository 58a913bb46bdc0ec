@echo off
rem Runs its arguments with Python 3.11 or newer. Never the one in .venv: Windows cannot replace a running program.
setlocal
for %%P in ("py -3" python python3) do (
    call %%~P -I -S -c "import sys; sys.exit(sys.version_info < (3, 11))" <nul >nul 2>&1 && (
        set "found=%%~P"
        goto run
    )
)
>&2 echo ibgamer needs Python 3.11 or newer. Run: winget install Python.Python.3.13
exit /b 2

:run
%found% %*
exit /b %errorlevel%
