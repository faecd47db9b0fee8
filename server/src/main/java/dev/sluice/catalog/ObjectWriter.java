package dev.sluice.catalog;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes an object in the stored format, which {@link ObjectReader} reads. Field names are spelled
 * out so that renaming a record's component cannot change what is on disk.
 */
final class ObjectWriter {
  private ObjectWriter() {}

  static String write(CatalogObject object) {
    StoredKind kind = StoredKind.of(object);
    Header header = object.header();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("kind", kind.name())
            .put("id", header.id())
            .put("parent", header.parentId())
            .put("name", header.name())
            .put("created", header.created().toString())
            .put("modified", header.modified().toString());
    if (object instanceof Relation relation) {
      ArrayNode columns = json.putArray("columns");
      relation.columns().forEach(column -> column(columns.addObject(), column));
    }
    ObjectNode complete =
        switch (kind) {
          case DATABASE -> database(json, (Database) object);
          case SCHEMA -> schema(json, (Schema) object);
          case MASTER_KEY -> masterKey(json, (MasterKey) object);
          case CREDENTIAL -> credential(json, (Credential) object);
          case SERVER_CREDENTIAL -> serverCredential(json, (ServerCredential) object);
          case DATA_SOURCE -> dataSource(json, (DataSource) object);
          case FILE_FORMAT -> fileFormat(json, (FileFormat) object);
          case TABLE -> localTable(json, (LocalTable) object);
          case EXTERNAL_TABLE -> externalTable(json, (ExternalTable) object);
          case LOGIN -> login(json, (Login) object);
          case USER -> user(json, (User) object);
          case ROLE -> json;
          case GRANT -> grant(json, (Grant) object);
          case AUTHORSHIP -> authorship(json, (Authorship) object);
          case MEMBERSHIP -> json.put("role", ((Membership) object).roleId());
          case VIEW -> view(json, (View) object);
          case FUNCTION -> function(json, (InlineFunction) object);
          case SECURITY_POLICY -> policy(json, (SecurityPolicy) object);
          case PROCEDURE -> procedure(json, (Procedure) object);
          case STATISTICS -> statistics(json, (Statistics) object);
        };
    return complete.toString();
  }

  private static ObjectNode database(ObjectNode json, Database database) {
    return options(json.put("collation", database.collation().name()), database.options());
  }

  private static ObjectNode grant(ObjectNode json, Grant grant) {
    return json.put("database", grant.databaseId())
        .put("grantee", grant.granteeId())
        .put("permission", grant.permission().name())
        .put("column", grant.column())
        .put("denies", grant.denies());
  }

  private static ObjectNode authorship(ObjectNode json, Authorship authorship) {
    ArrayNode authors = json.putArray("authors");
    for (Caller author : authorship.authors()) {
      ArrayNode groups =
          authors
              .addObject()
              .put("name", author.name())
              .put("login", author.loginId())
              .putArray("groups");
      author.groupIds().stream().sorted().forEach(groups::add);
    }
    return json;
  }

  private static ObjectNode schema(ObjectNode json, Schema schema) {
    Schema.Mount mount = schema.mount();
    if (mount != null) {
      json.putObject("mount")
          .put("dataSource", mount.dataSourceId())
          .put("location", mount.location());
    }
    return json;
  }

  private static ObjectNode masterKey(ObjectNode json, MasterKey key) {
    json.put("guid", key.guid().toString()).put("serviceCopy", base64(key.serviceCopy()));
    ArrayNode copies = json.putArray("passwordCopies");
    for (MasterKey.PasswordCopy copy : key.passwordCopies()) {
      copies
          .addObject()
          .put("salt", copy.salt())
          .put("iterations", copy.iterations())
          .put("key", copy.key().base64());
    }
    return json;
  }

  private static ObjectNode credential(ObjectNode json, Credential credential) {
    return json.put("masterKey", credential.masterKeyId())
        .put("identity", credential.identity())
        .put("secret", base64(credential.secret()));
  }

  private static ObjectNode serverCredential(ObjectNode json, ServerCredential credential) {
    return json.put("identity", credential.identity()).put("secret", base64(credential.secret()));
  }

  private static ObjectNode login(ObjectNode json, Login login) {
    if (login.proof() instanceof Login.PasswordHash password) {
      json.putObject("password")
          .put("salt", password.salt())
          .put("iterations", password.iterations())
          .put("hash", password.hash());
    } else if (login.proof() instanceof Login.External external) {
      json.putObject("external")
          .put("objectId", external.objectId())
          .put("group", external.group());
    }
    return json.put("home", login.homeId())
        .put("defaultDatabase", login.defaultDatabase())
        .put("disabled", login.disabled());
  }

  private static ObjectNode user(ObjectNode json, User user) {
    return json.put("login", user.loginId()).put("defaultSchema", user.defaultSchema());
  }

  private static ObjectNode dataSource(ObjectNode json, DataSource source) {
    json.put("location", source.location())
        .put("type", source.type().name())
        .put("credential", source.credentialId())
        .put("pushdown", source.pushdown());
    DataSource.ConnectionOptions connection = source.connectionOptions();
    if (connection != null) {
      json.putObject("connectionOptions")
          .put("masterKey", connection.masterKeyId())
          .put("text", connection.text().base64());
    }
    return options(json, source.options());
  }

  private static ObjectNode fileFormat(ObjectNode json, FileFormat format) {
    FileFormat.Codec codec = format.codec();
    json.put("type", format.type().name()).put("codec", codec == null ? null : codec.name());
    return options(json, format.options());
  }

  private static ObjectNode localTable(ObjectNode json, LocalTable table) {
    if (table.revision() > 0) {
      json.put("revision", table.revision());
    }
    if (!table.rules().equals(TableRules.NONE)) {
      rules(json.putObject("rules"), table.rules());
    }
    return options(json, table.options());
  }

  private static void rules(ObjectNode json, TableRules rules) {
    TableRules.Identity identity = rules.identity();
    if (identity != null) {
      json.putObject("identity")
          .put("column", identity.column())
          .put("seed", identity.seed())
          .put("step", identity.step())
          .put("counter", identity.counter().toString());
    }
    ArrayNode defaults = json.putArray("defaults");
    for (TableRules.Default value : rules.defaults()) {
      defaults
          .addObject()
          .put("name", value.name())
          .put("column", value.column())
          .put("value", value.value());
    }
    ArrayNode indexes = json.putArray("indexes");
    for (TableRules.Index index : rules.indexes()) {
      ArrayNode parts =
          indexes
              .addObject()
              .put("name", index.name())
              .put("kind", index.kind().name())
              .put("clustered", index.clustered())
              .put("enforced", index.enforced())
              .putArray("parts");
      for (TableRules.Part part : index.parts()) {
        parts.addObject().put("column", part.column()).put("descending", part.descending());
      }
    }
    ArrayNode checks = json.putArray("checks");
    for (TableRules.Check check : rules.checks()) {
      checks.addObject().put("name", check.name()).put("condition", check.condition());
    }
    foreignKeys(json, rules.foreignKeys());
  }

  private static ObjectNode externalTable(ObjectNode json, ExternalTable table) {
    if (!table.keys().equals(Keys.NONE)) {
      keys(json.putObject("keys"), table.keys());
    }
    json.put("dataSource", table.dataSourceId())
        .put("location", table.location())
        .put("fileFormat", table.fileFormatId());
    json.putObject("rejects")
        .put("type", table.rejects().type().name())
        .put("value", table.rejects().value())
        .put("sampleRows", table.rejects().sampleRows());
    return options(json, table.options());
  }

  private static ObjectNode view(ObjectNode json, View view) {
    json.put("query", view.query());
    view.queryColumns().forEach(json.putArray("queryColumns")::add);
    View.Materialization stored = view.materialization();
    if (stored != null) {
      options(
          json.putObject("materialization").put("disabled", stored.disabled()), stored.options());
    }
    return json;
  }

  private static ObjectNode procedure(ObjectNode json, Procedure procedure) {
    return json.put("definition", procedure.definition()).put("sealed", base64(procedure.sealed()));
  }

  private static ObjectNode function(ObjectNode json, InlineFunction function) {
    json.put("definition", function.definition()).put("schemaBound", function.schemaBound());
    function.references().stream().sorted().forEach(json.putArray("references")::add);
    return json;
  }

  private static ObjectNode policy(ObjectNode json, SecurityPolicy policy) {
    ArrayNode predicates = json.putArray("predicates");
    for (SecurityPolicy.Predicate predicate : policy.predicates()) {
      ObjectNode entry =
          predicates
              .addObject()
              .put("table", predicate.tableId())
              .put("function", predicate.functionId())
              .put("arguments", predicate.arguments());
      predicate.columns().forEach(entry.putArray("columns")::add);
      predicate.lookups().stream().sorted().forEach(entry.putArray("lookups")::add);
    }
    return json.put("enabled", policy.enabled()).put("schemaBound", policy.schemaBound());
  }

  private static ObjectNode statistics(ObjectNode json, Statistics statistics) {
    statistics.columns().forEach(json.putArray("columns")::add);
    return json.put("rows", statistics.rows()).put("distinctValues", statistics.distinctValues());
  }

  private static void keys(ObjectNode json, Keys keys) {
    Keys.Primary primary = keys.primary();
    if (primary != null) {
      ObjectNode entry = json.putObject("primary").put("name", primary.name());
      primary.columns().forEach(entry.putArray("columns")::add);
    }
    foreignKeys(json, keys.foreign());
  }

  private static void foreignKeys(ObjectNode json, List<Keys.Foreign> keys) {
    ArrayNode foreign = json.putArray("foreign");
    for (Keys.Foreign key : keys) {
      ObjectNode entry = foreign.addObject().put("name", key.name()).put("target", key.targetId());
      key.columns().forEach(entry.putArray("columns")::add);
      key.targetColumns().forEach(entry.putArray("targetColumns")::add);
    }
  }

  private static void column(ObjectNode json, Column column) {
    DataType type = column.type();
    Collation collation = type.collation();
    json.put("name", column.name())
        .put("type", type.kind().name())
        .put("precision", type.precision())
        .put("scale", type.scale())
        .put("collation", collation == null ? null : collation.name())
        .put("nullable", column.nullable());
  }

  private static ObjectNode options(ObjectNode json, Map<String, String> options) {
    options.forEach(json.putObject("options")::put);
    return json;
  }

  private static @Nullable String base64(@Nullable Ciphertext ciphertext) {
    return ciphertext == null ? null : ciphertext.base64();
  }
}
