package dev.sluice.catalog;

public record MasterKey(Header header) implements CatalogObject {}
