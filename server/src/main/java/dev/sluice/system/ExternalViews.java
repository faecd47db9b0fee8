package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.FLOAT;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.TINYINT;
import static dev.sluice.type.DataType.UNIQUEIDENTIFIER;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.ResourceManager;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.ServerCredential;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The views of {@code sys} that list PolyBase's objects. None shows a secret. */
final class ExternalViews {
  /** Scripts test for a master key by this number. */
  private static final int MASTER_KEY_ID = 101;

  private ExternalViews() {}

  static List<SystemView> all() {
    return List.of(
        tables(),
        schemas(),
        dataSources(),
        fileFormats(),
        credentials(),
        serverCredentials(),
        symmetricKeys());
  }

  private static SystemView tables() {
    return ObjectViews.objects("external_tables", ExternalTable.class, table -> true)
        .column("max_column_id_used", INT, table -> table.columns().size())
        .column("data_source_id", INT, ExternalTable::dataSourceId)
        .nullable("file_format_id", INT, ExternalTable::fileFormatId)
        .column("location", text(4000), ExternalTable::location)
        .column("reject_type", text(20), table -> table.rejects().type())
        .column("reject_value", FLOAT, table -> table.rejects().value())
        .nullable("reject_sample_value", INT, table -> sampleRows(table.rejects()))
        .nullable(
            "rejected_row_location",
            text(4000),
            table -> table.options().get(ExternalTable.REJECTED_ROW_LOCATION))
        .nullable("table_options", text(4000), table -> table.options().get("TABLE_OPTIONS"));
  }

  private static SystemView schemas() {
    return sys(
            "external_schemas",
            state -> state.inDatabase(Schema.class).filter(schema -> schema.mount() != null))
        .column("schema_id", INT, Schema::id)
        .column("name", NAME, Schema::name)
        .column("data_source_id", INT, schema -> requireNonNull(schema.mount()).dataSourceId())
        .column("location", text(4000), schema -> requireNonNull(schema.mount()).location())
        .column("create_date", DATETIME, schema -> schema.header().created())
        .column("refresh_date", DATETIME, schema -> schema.header().modified());
  }

  private static @Nullable Integer sampleRows(ExternalTable.Rejects rejects) {
    return rejects.type() == ExternalTable.RejectType.PERCENTAGE ? rejects.sampleRows() : null;
  }

  private static SystemView dataSources() {
    return sys("external_data_sources", state -> state.inDatabase(DataSource.class))
        .column("data_source_id", INT, DataSource::id)
        .column("name", NAME, DataSource::name)
        .column("location", text(4000), DataSource::location)
        .column("type_desc", text(255), DataSource::type)
        .column("type", TINYINT, source -> typeNumber(source.type()))
        .nullable(
            "resource_manager_location",
            text(4000),
            source -> source.options().get(ResourceManager.LOCATION))
        .column(
            "credential_id", INT, source -> Objects.requireNonNullElse(source.credentialId(), 0))
        .nulls(NAME, "database_name", "shard_map_name")
        .nullable(
            "connection_options",
            text(4000),
            source -> source.connectionOptions() == null ? null : "(encrypted)")
        .column("pushdown", text(256), source -> source.pushdown() ? "ON" : "OFF");
  }

  private static int typeNumber(DataSource.Type type) {
    return switch (type) {
      case HADOOP -> 0;
      case BLOB_STORAGE -> 5;
      case NONE -> 6;
    };
  }

  private static SystemView fileFormats() {
    return sys("external_file_formats", state -> state.inDatabase(FileFormat.class))
        .column("file_format_id", INT, FileFormat::id)
        .column("name", NAME, FileFormat::name)
        .column("format_type", text(100), FileFormat::type)
        .nullable("field_terminator", text(4000), ofText("FIELD_TERMINATOR", "|", value -> value))
        .nullable("string_delimiter", text(4000), stated("STRING_DELIMITER"))
        .nullable("date_format", text(4000), stated("DATE_FORMAT"))
        .nullable("use_type_default", BIT, ofText("USE_TYPE_DEFAULT", "FALSE", Boolean::valueOf))
        .nulls(text(255), "serde_method")
        .nullable("row_terminator", text(64), ofText("ROW_TERMINATOR", "\\n", value -> value))
        .nullable("encoding", text(64), ofText("ENCODING", "UTF8", Ascii::toUpperCase))
        .nullable("data_compression", text(255), ExternalViews::codec)
        .nullable("first_row", INT, ofText("FIRST_ROW", "1", Integer::valueOf))
        .nullable("parser_version", text(8), stated("PARSER_VERSION"));
  }

  private static @Nullable String codec(FileFormat format) {
    FileFormat.Codec codec = format.codec();
    return codec == null ? null : codec.className();
  }

  private static DeclaredView.Value<FileFormat> stated(String option) {
    return format -> format.options().get(option);
  }

  /** An option for which delimited text has a default. */
  private static DeclaredView.Value<FileFormat> ofText(
      String option, String unstated, Function<String, Object> read) {
    return format ->
        format.type() == FileFormat.Type.DELIMITEDTEXT
            ? read.apply(format.options().getOrDefault(option, unstated))
            : null;
  }

  private static SystemView credentials() {
    return credentialColumns(
        sys("database_scoped_credentials", state -> state.inDatabase(Credential.class))
            .column("name", NAME, Credential::name)
            .nulls(INT, "principal_id")
            .column("credential_id", INT, Credential::id),
        Credential::identity);
  }

  private static SystemView serverCredentials() {
    return credentialColumns(
        sys("credentials", state -> state.catalog().all(ServerCredential.class).stream())
            .column("credential_id", INT, ServerCredential::id)
            .column("name", NAME, ServerCredential::name),
        ServerCredential::identity);
  }

  private static <T extends CatalogObject> SystemView credentialColumns(
      DeclaredView<T> view, DeclaredView.Value<T> identity) {
    return view.column("credential_identity", text(4000), identity)
        .column("create_date", DATETIME, credential -> credential.header().created())
        .column("modify_date", DATETIME, credential -> credential.header().modified())
        .nulls(text(60), "target_type")
        .nulls(INT, "target_id");
  }

  private static SystemView symmetricKeys() {
    return sys("symmetric_keys", state -> state.inDatabase(MasterKey.class))
        .column("name", NAME, MasterKey::name)
        .nulls(INT, "principal_id")
        .column("symmetric_key_id", INT, key -> MASTER_KEY_ID)
        .column("key_length", INT, key -> 256)
        .column("key_algorithm", text(2), key -> "A3")
        .column("algorithm_desc", text(60), key -> "AES_256")
        .column("create_date", DATETIME, key -> key.header().created())
        .column("modify_date", DATETIME, key -> key.header().modified())
        .column("key_guid", UNIQUEIDENTIFIER, MasterKey::guid);
  }
}
