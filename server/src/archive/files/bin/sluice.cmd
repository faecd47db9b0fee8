@echo off
rem Runs Sluice's command line. JAVA_HOME picks the Java; SLUICE_JAVA_OPTS holds JVM options.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"
"%JAVA%" -version >nul 2>&1
if errorlevel 1 (
  echo sluice: cannot run Java. Install Java 17 or later, or set JAVA_HOME. 1>&2
  exit /b 1
)
"%JAVA%" %SLUICE_JAVA_OPTS% -jar "%~dp0..\sluice-server.jar" %*
exit /b %errorlevel%
