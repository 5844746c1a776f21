@echo off
rem Runs the host from an unpacked archive, or from a clone that has been built.
rem Standard output may be an MCP client's, so everything here talks on standard error.
setlocal
for %%R in ("%~dp0..") do set "ROOT=%%~fR"

set "JAR=%ROOT%\lib\opcua-mcp.jar"
if not exist "%JAR%" set "JAR=%ROOT%\mcp-host-stdio\target\opcua-mcp.jar"
if not exist "%JAR%" goto nojar

set "JAVA=%ROOT%\runtime\bin\java.exe"
if exist "%JAVA%" goto run
if defined JAVA_HOME set "JAVA=%JAVA_HOME:"=%\bin\java.exe"
if exist "%JAVA%" goto check
set "JAVA="
for %%J in (java.exe) do set "JAVA=%%~$PATH:J"
if not exist "%JAVA%" goto nojava

:check
rem This flag came with Java 17, so an older one fails on it.
"%JAVA%" -Xlog:async -version >nul 2>nul
if errorlevel 1 goto nojava

:run
rem One compiler that is in no hurry, and a small heap, start sooner and take less memory.
rem The JVM's own warnings would go to standard output.
set "QUICK=-XX:TieredStopAtLevel=1 -Xmn11m"
rem What runs for weeks is worth the optimising compiler.
if "%~1"=="record" set "QUICK="
if "%~1"=="--http" set "QUICK="
if "%~1"=="serve" if "%~2"=="--http" set "QUICK="
set "TUNING=%QUICK% -XX:+UseSerialGC -Xms32m -XX:-UsePerfData -Xlog:disable -Xlog:all=error:stderr -Dsun.misc.unsafe.memory.access=allow"
"%JAVA%" %TUNING% %OPCUA_MCP_JAVA_OPTS% -jar "%JAR%" %*
exit /b %ERRORLEVEL%

:nojar
echo opcua-mcp: lib\opcua-mcp.jar is missing. Unpack the whole archive, or in a clone run: mvnw -DskipTests package 1>&2
exit /b 2

:nojava
echo opcua-mcp: Java 17 or later is needed. Install it, set JAVA_HOME, or use the archive that has its own. 1>&2
exit /b 2
