package dev.sluice.catalog;

public record FileFormat(Header header) implements CatalogObject {}
