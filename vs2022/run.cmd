@echo off
rem Sets up, builds Mandelscope and runs it with any arguments given.
setlocal
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
call cmake --build "%~dp0..\out\%MANDELSCOPE_PRESET%" --target mandelscope
if errorlevel 1 exit /b 1
"%~dp0..\out\%MANDELSCOPE_PRESET%\mandelscope.exe" %*
exit /b %errorlevel%
