package dev.sluice.catalog;

public record DataSource(Header header, String location) implements CatalogObject {}
