@echo off
rem Sets up, builds everything and runs the tests. Arguments go to ctest.
setlocal
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
call cmake --build "%~dp0..\out\%MANDELSCOPE_PRESET%"
if errorlevel 1 exit /b 1
call ctest --test-dir "%~dp0..\out\%MANDELSCOPE_PRESET%" --output-on-failure --no-tests=error %*
exit /b %errorlevel%
