package dev.sluice.catalog;

/**
 * Someone whom rights can be given to. Those that are built in are not stored: see {@link
 * FixedRole} and {@link Standing#DBO_ID}.
 */
public sealed interface Principal extends CatalogObject permits Login, DatabasePrincipal {}
