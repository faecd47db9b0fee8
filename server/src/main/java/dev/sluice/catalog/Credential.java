package dev.sluice.catalog;

public record Credential(Header header, String identity) implements CatalogObject {}
