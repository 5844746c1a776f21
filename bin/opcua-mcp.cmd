@echo off
rem Runs the host from the unpacked archive, or from a clone that has been built. Not tested.
setlocal
set "JAR=%~dp0..\lib\opcua-mcp.jar"
if not exist "%JAR%" set "JAR=%~dp0..\mcp-host-stdio\target\opcua-mcp.jar"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC %OPCUA_MCP_JAVA_OPTS% -jar "%JAR%" %*
exit /b %ERRORLEVEL%
