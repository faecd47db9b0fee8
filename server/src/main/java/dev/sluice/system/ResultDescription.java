package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.SMALLINT;
import static dev.sluice.type.DataType.TINYINT;

import com.google.common.base.Strings;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of sp_describe_first_result_set. */
public final class ResultDescription {
  private static final DeclaredView<ColumnEntry<String>> SHAPE =
      DeclaredView.<ColumnEntry<String>>sys("sp_describe_first_result_set", state -> Stream.empty())
          .column("is_hidden", BIT, entry -> false)
          .column("column_ordinal", INT, ColumnEntry::position)
          .nullable("name", NAME, entry -> Strings.emptyToNull(entry.column().name()))
          .column("is_nullable", BIT, entry -> entry.column().nullable())
          .column("system_type_id", INT, entry -> entry.facts().typeId())
          .column("system_type_name", text(256), entry -> entry.column().type())
          .column("max_length", SMALLINT, entry -> entry.facts().storageBytes())
          .column("precision", TINYINT, entry -> entry.facts().precision())
          .column("scale", TINYINT, entry -> entry.column().type().scale())
          .nullable("collation_name", NAME, entry -> entry.facts().collation())
          .nulls(INT, "user_type_id")
          .nulls(NAME, "user_type_database", "user_type_schema", "user_type_name")
          .nulls(text(4000), "assembly_qualified_type_name")
          .nulls(INT, "xml_collection_id")
          .nulls(NAME, "xml_collection_database", "xml_collection_schema", "xml_collection_name")
          .column("is_xml_document", BIT, entry -> false)
          .column("is_case_sensitive", BIT, entry -> heedsCase(entry.column().type()))
          .column("is_fixed_length_clr_type", BIT, entry -> false)
          .nulls(
              NAME,
              "source_server",
              "source_database",
              "source_schema",
              "source_table",
              "source_column")
          .nulls(
              BIT,
              "is_identity_column",
              "is_part_of_unique_key",
              "is_updateable",
              "is_computed_column",
              "is_sparse_column_set")
          .nulls(
              SMALLINT,
              "ordinal_in_order_by_list",
              "order_by_is_descending",
              "order_by_list_length")
          .nulls(INT, "tds_type_id", "tds_length", "tds_collation_id")
          .nulls(TINYINT, "tds_collation_sort_id");

  private ResultDescription() {}

  public static List<Column> columns() {
    return SHAPE.columns();
  }

  public static List<List<@Nullable Object>> rows(List<Column> described) {
    return ColumnEntry.of("", described).map(SHAPE::row).toList();
  }

  private static boolean heedsCase(DataType type) {
    Collation collation = type.collation();
    return collation != null && !collation.ignoresCase();
  }
}
