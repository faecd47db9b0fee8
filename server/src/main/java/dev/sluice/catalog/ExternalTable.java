package dev.sluice.catalog;

import dev.sluice.type.Column;
import java.util.List;

public record ExternalTable(Header header, List<Column> columns, int dataSourceId, String location)
    implements Relation {}
