CREATE TABLE problems (
    id       INTEGER PRIMARY KEY,
    digest   TEXT NOT NULL UNIQUE,
    folder   TEXT NOT NULL,
    name     TEXT NOT NULL,
    expected TEXT
) STRICT;

-- A prover's identity, as one build on one kind of machine.
CREATE TABLE setups (
    id             INTEGER PRIMARY KEY,
    text           TEXT NOT NULL,
    digest         TEXT NOT NULL,
    search_version INTEGER NOT NULL, -- -1 for a command
    fixed          INTEGER NOT NULL,
    build          TEXT NOT NULL,
    machine        TEXT NOT NULL,
    name           TEXT NOT NULL,
    UNIQUE (text, digest, search_version, build, machine)
) STRICT;

CREATE TABLE runs (
    problem          INTEGER NOT NULL REFERENCES problems,
    setup            INTEGER NOT NULL REFERENCES setups,
    cpu_limit_ms     INTEGER NOT NULL,
    wall_limit_ms    INTEGER NOT NULL,
    memory_limit_kib INTEGER NOT NULL,
    status           TEXT NOT NULL,
    cpu_ms           INTEGER NOT NULL,
    wall_ms          INTEGER NOT NULL,
    memory_kib       INTEGER NOT NULL,
    message          TEXT NOT NULL,
    attachment       TEXT,
    UNIQUE (problem, setup, cpu_limit_ms)
) STRICT;

-- What this copy of the store remembers about its own use. Only its scorers are exported or merged.
CREATE TABLE notes (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
