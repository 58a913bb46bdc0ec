@"%~dp0python.cmd" "%~dp0checks.py" %*
