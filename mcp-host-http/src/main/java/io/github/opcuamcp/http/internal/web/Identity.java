package io.github.opcuamcp.http.internal.web;

/** What the server says of itself to MCP clients. */
public record Identity(String name, String version, String instructions) {}
