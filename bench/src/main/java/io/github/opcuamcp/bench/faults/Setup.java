package io.github.opcuamcp.bench.faults;

/** How the host under test is run. Either way it records, and reads a healthy server too. */
public enum Setup {
  /** One engineer: stdio, no encryption, SQLite. */
  DESK,
  /** A site: HTTP with four users, encrypted sessions with a login, PostgreSQL. */
  SITE
}
