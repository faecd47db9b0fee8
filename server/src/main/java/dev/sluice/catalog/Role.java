package dev.sluice.catalog;

/** A role made with CREATE ROLE. Its members have its rights: see {@link Membership}. */
public record Role(Header header) implements DatabasePrincipal {}
