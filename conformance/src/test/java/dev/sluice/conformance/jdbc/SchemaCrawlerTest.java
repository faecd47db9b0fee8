package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import schemacrawler.inclusionrule.RegularExpressionInclusionRule;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Table;
import schemacrawler.schemacrawler.LimitOptionsBuilder;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptions;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.tools.utility.SchemaCrawlerUtility;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

class SchemaCrawlerTest extends GatewayFixture {
  @BeforeAll
  static void quietenItsLog() {
    Logger.getLogger("").setLevel(Level.WARNING);
  }

  @Test
  void readsTheWholeSchema() {
    SchemaCrawlerOptions options =
        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
            .withLimitOptions(
                LimitOptionsBuilder.builder()
                    .includeSchemas(new RegularExpressionInclusionRule("sluice\\.dbo"))
                    .toOptions())
            .withLoadOptions(
                LoadOptionsBuilder.builder()
                    .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                    .toOptions());
    Catalog catalog =
        SchemaCrawlerUtility.getCatalog(
            DatabaseConnectionSources.fromDataSource(dataSource()), options);

    assertThat(catalog.getDatabaseInfo().getProductName()).isEqualTo("Sluice");
    assertThat(catalog.getTables())
        .extracting(table -> table.getName() + " " + table.getTableType().isView())
        .containsExactlyInAnyOrder(
            "digits false", "numbers false", "regions false", "sales false", "big_sales true");
    Table sales =
        catalog.lookupTable(catalog.getSchemas().iterator().next(), "sales").orElseThrow();
    assertThat(sales.getColumns())
        .extracting(
            column ->
                "%s %s %s,%s %s"
                    .formatted(
                        column.getName(),
                        column.getColumnDataType().getName(),
                        column.getSize(),
                        column.getDecimalDigits(),
                        column.isNullable()))
        .containsExactly(
            "id int 10,0 false",
            "region int 10,0 true",
            "brand nvarchar 20,0 true",
            "amount decimal 9,2 true",
            "sold date 10,0 true");
  }
}
