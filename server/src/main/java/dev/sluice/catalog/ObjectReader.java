package dev.sluice.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CaseFormat;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.sql.ast.Permission;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ObjectWriter} wrote, in this release or any earlier one. */
final class ObjectReader {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode json;

  private ObjectReader(JsonNode json) {
    this.json = json;
  }

  static CatalogObject read(int id, String stored) {
    try {
      return new ObjectReader(JSON.readTree(stored)).object();
    } catch (JsonProcessingException | IllegalArgumentException | DateTimeException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "Catalog object %s is damaged. Restore the data folder from a backup.".formatted(id),
          e);
    }
  }

  private CatalogObject object() {
    Header header =
        new Header(
            integer("id"),
            integer("parent"),
            text("name"),
            Instant.parse(text("created")),
            Instant.parse(text("modified")));
    return switch (StoredKind.valueOf(text("kind"))) {
      case DATABASE -> new Database(header, new Collation(text("collation")), options());
      case SCHEMA -> new Schema(header, optional("mount", ObjectReader::mount));
      case MASTER_KEY ->
          new MasterKey(
              header,
              UUID.fromString(text("guid")),
              optional("serviceCopy", value -> new Ciphertext(value.text())),
              list("passwordCopies", ObjectReader::passwordCopy));
      case CREDENTIAL ->
          new Credential(
              header,
              integer("masterKey"),
              text("identity"),
              optional("secret", value -> new Ciphertext(value.text())));
      case SERVER_CREDENTIAL ->
          new ServerCredential(
              header, text("identity"), optional("secret", value -> new Ciphertext(value.text())));
      case DATA_SOURCE -> dataSource(header);
      case FILE_FORMAT ->
          new FileFormat(
              header,
              FileFormat.Type.valueOf(text("type")),
              optional("codec", value -> FileFormat.Codec.valueOf(value.text())),
              formatOptions());
      case TABLE -> localTable(header);
      case EXTERNAL_TABLE -> externalTable(header);
      case LOGIN ->
          new Login(
              header,
              json.has("password")
                  ? new ObjectReader(json.get("password")).passwordHash()
                  : new ObjectReader(json.required("external")).external(),
              optional("home", value -> value.json.intValue()),
              optional("defaultDatabase", ObjectReader::text),
              flag("disabled"));
      case USER ->
          new User(
              header, optional("login", value -> value.json.intValue()), text("defaultSchema"));
      case ROLE -> new Role(header);
      case GRANT ->
          new Grant(
              header,
              integer("database"),
              integer("grantee"),
              Permission.valueOf(text("permission")),
              optional("column", ObjectReader::text),
              flag("denies"));
      case AUTHORSHIP -> new Authorship(header, list("authors", ObjectReader::author));
      case MEMBERSHIP -> new Membership(header, integer("role"));
      case VIEW -> view(header);
      case FUNCTION ->
          new InlineFunction(header, text("definition"), flag("schemaBound"), ids("references"));
      case SECURITY_POLICY ->
          new SecurityPolicy(
              header,
              list("predicates", ObjectReader::predicate),
              flag("enabled"),
              flag("schemaBound"));
      case PROCEDURE ->
          new Procedure(
              header,
              text("definition"),
              optional("sealed", value -> new Ciphertext(value.text())));
      case STATISTICS ->
          new Statistics(
              header,
              list("columns", ObjectReader::text),
              json.required("rows").longValue(),
              json.required("distinctValues").longValue());
    };
  }

  private Caller author() {
    return new Caller(
        text("name"),
        optional("login", value -> value.json.intValue()),
        Set.copyOf(list("groups", value -> value.json.intValue())),
        false);
  }

  private Login.PasswordHash passwordHash() {
    return new Login.PasswordHash(text("salt"), integer("iterations"), text("hash"));
  }

  private LocalTable localTable(Header header) {
    return new LocalTable(
        header,
        list("columns", ObjectReader::column),
        options(),
        Objects.requireNonNullElse(optional("rules", ObjectReader::rules), TableRules.NONE),
        json.path("revision").intValue());
  }

  private ExternalTable externalTable(Header header) {
    return new ExternalTable(
        header,
        list("columns", ObjectReader::column),
        integer("dataSource"),
        text("location"),
        optional("fileFormat", value -> value.json.intValue()),
        new ObjectReader(json.required("rejects")).rejects(),
        options(),
        Objects.requireNonNullElse(optional("keys", ObjectReader::keys), Keys.NONE));
  }

  private View view(Header header) {
    return new View(
        header,
        list("columns", ObjectReader::column),
        text("query"),
        list("queryColumns", ObjectReader::text),
        optional(
            "materialization",
            stored -> new View.Materialization(stored.options(), stored.flag("disabled"))));
  }

  private DataSource dataSource(Header header) {
    return new DataSource(
        header,
        text("location"),
        DataSource.Type.valueOf(text("type")),
        optional("credential", value -> value.json.intValue()),
        flag("pushdown"),
        optional("connectionOptions", ObjectReader::connectionOptions),
        options());
  }

  private Login.External external() {
    return new Login.External(optional("objectId", ObjectReader::text), flag("group"));
  }

  private SecurityPolicy.Predicate predicate() {
    return new SecurityPolicy.Predicate(
        integer("table"),
        integer("function"),
        text("arguments"),
        list("columns", ObjectReader::text),
        ids("lookups"));
  }

  private Set<Integer> ids(String field) {
    return Set.copyOf(list(field, each -> each.json.intValue()));
  }

  private Schema.Mount mount() {
    return new Schema.Mount(integer("dataSource"), text("location"));
  }

  private TableRules rules() {
    return new TableRules(
        optional("identity", ObjectReader::identity),
        list(
            "defaults",
            each ->
                new TableRules.Default(each.text("name"), each.text("column"), each.text("value"))),
        list("indexes", ObjectReader::index),
        list("checks", each -> new TableRules.Check(each.text("name"), each.text("condition"))),
        list("foreign", ObjectReader::foreignKey));
  }

  private TableRules.Identity identity() {
    return new TableRules.Identity(
        text("column"),
        json.required("seed").longValue(),
        json.required("step").longValue(),
        UUID.fromString(text("counter")));
  }

  private TableRules.Index index() {
    return new TableRules.Index(
        text("name"),
        IndexKind.valueOf(text("kind")),
        flag("clustered"),
        flag("enforced"),
        list("parts", each -> new TableRules.Part(each.text("column"), each.flag("descending"))));
  }

  private Keys keys() {
    return new Keys(
        optional("primary", ObjectReader::primaryKey), list("foreign", ObjectReader::foreignKey));
  }

  private Keys.Primary primaryKey() {
    return new Keys.Primary(text("name"), list("columns", ObjectReader::text));
  }

  private Keys.Foreign foreignKey() {
    return new Keys.Foreign(
        text("name"),
        list("columns", ObjectReader::text),
        integer("target"),
        list("targetColumns", ObjectReader::text));
  }

  private MasterKey.PasswordCopy passwordCopy() {
    return new MasterKey.PasswordCopy(
        text("salt"), integer("iterations"), new Ciphertext(text("key")));
  }

  private DataSource.ConnectionOptions connectionOptions() {
    return new DataSource.ConnectionOptions(integer("masterKey"), new Ciphertext(text("text")));
  }

  /** Format 1 held a text format's options as fields, with their defaults filled in. */
  private Map<String, String> formatOptions() {
    if (json.has("options")) {
      return options();
    }
    Map<String, String> options = new LinkedHashMap<>();
    json.path("text").properties().stream()
        .filter(field -> !field.getValue().isNull())
        .forEach(
            field ->
                options.put(
                    CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, field.getKey()),
                    field.getValue().asText()));
    return options;
  }

  private ExternalTable.Rejects rejects() {
    return new ExternalTable.Rejects(
        ExternalTable.RejectType.valueOf(text("type")),
        json.required("value").doubleValue(),
        integer("sampleRows"));
  }

  private Column column() {
    DataType type =
        new DataType(
            TypeKind.valueOf(text("type")),
            integer("precision"),
            integer("scale"),
            optional("collation", value -> new Collation(value.text())));
    return new Column(text("name"), type, flag("nullable"));
  }

  private Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    json.required("options")
        .properties()
        .forEach(option -> options.put(option.getKey(), option.getValue().asText()));
    return options;
  }

  private <T> List<T> list(String field, Function<ObjectReader, T> element) {
    List<T> elements = new ArrayList<>();
    json.required(field).forEach(each -> elements.add(element.apply(new ObjectReader(each))));
    return elements;
  }

  private <T> @Nullable T optional(String field, Function<ObjectReader, T> value) {
    return json.hasNonNull(field) ? value.apply(new ObjectReader(json.get(field))) : null;
  }

  private String text() {
    return json.asText();
  }

  private String text(String field) {
    return json.required(field).asText();
  }

  private int integer(String field) {
    return json.required(field).intValue();
  }

  private boolean flag(String field) {
    return json.required(field).booleanValue();
  }
}
