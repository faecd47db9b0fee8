package dev.sluice.catalog;

/** A user or a role. They belong to a database, and share its names. */
public sealed interface DatabasePrincipal extends Principal permits User, Role {}
