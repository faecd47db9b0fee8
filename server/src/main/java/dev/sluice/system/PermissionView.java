package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.INT;
import static dev.sluice.type.DataType.TINYINT;

import com.google.common.collect.Iterables;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Grant;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.catalog.Standing;
import java.util.stream.Stream;

/** {@code sys.database_permissions}: what GRANT and DENY have said. */
final class PermissionView {
  /** With SQL Server's numbers, where it has the class. */
  private enum SecurableClass {
    DATABASE(0),
    OBJECT_OR_COLUMN(1),
    SCHEMA(3),
    DATABASE_SCOPED_CREDENTIAL(32),
    CREDENTIAL(110);

    private final int number;

    SecurableClass(int number) {
      this.number = number;
    }
  }

  private record Entry(Grant grant, CatalogObject securable) {
    SecurableClass kind() {
      if (securable instanceof Database) {
        return SecurableClass.DATABASE;
      }
      if (securable instanceof Schema) {
        return SecurableClass.SCHEMA;
      }
      if (securable instanceof Credential) {
        return SecurableClass.DATABASE_SCOPED_CREDENTIAL;
      }
      return securable instanceof ServerCredential
          ? SecurableClass.CREDENTIAL
          : SecurableClass.OBJECT_OR_COLUMN;
    }

    /** From 1; 0 for the whole object, and for a column that is gone. */
    int columnId() {
      return securable instanceof Relation relation
          ? 1
              + Iterables.indexOf(
                  relation.columns(), column -> column.name().equalsIgnoreCase(grant.column()))
          : 0;
    }
  }

  private PermissionView() {}

  static SystemView declare() {
    return sys("database_permissions", PermissionView::entries)
        .column("class", TINYINT, entry -> entry.kind().number)
        .column("class_desc", text(60), Entry::kind)
        .column(
            "major_id",
            INT,
            entry -> entry.securable() instanceof Database ? 0 : entry.securable().id())
        .column("minor_id", INT, Entry::columnId)
        .column("grantee_principal_id", INT, entry -> entry.grant().granteeId())
        .column("grantor_principal_id", INT, entry -> Standing.DBO_ID)
        .column("permission_name", NAME, entry -> entry.grant().permission().sql())
        .column("state", text(1), entry -> entry.grant().denies() ? "D" : "G")
        .column("state_desc", text(60), entry -> entry.grant().denies() ? "DENY" : "GRANT");
  }

  private static Stream<Entry> entries(SystemState state) {
    return state.catalog().all(Grant.class).stream()
        .filter(grant -> grant.databaseId() == state.databaseId())
        .map(
            grant ->
                new Entry(grant, state.catalog().get(CatalogObject.class, grant.securableId())))
        .filter(entry -> entry.grant().column() == null || entry.columnId() > 0);
  }
}
