package dev.sluice.catalog;

import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of object. The constants' names are stored, so they never change. */
enum StoredKind {
  DATABASE(Database.class),
  SCHEMA(Schema.class),
  MASTER_KEY(MasterKey.class),
  CREDENTIAL(Credential.class),
  SERVER_CREDENTIAL(ServerCredential.class),
  DATA_SOURCE(DataSource.class),
  FILE_FORMAT(FileFormat.class),
  TABLE(LocalTable.class),
  EXTERNAL_TABLE(ExternalTable.class),
  LOGIN(Login.class),
  USER(User.class),
  ROLE(Role.class),
  MEMBERSHIP(Membership.class),
  GRANT(Grant.class),
  AUTHORSHIP(Authorship.class),
  VIEW(View.class),
  PROCEDURE(Procedure.class),
  FUNCTION(InlineFunction.class),
  SECURITY_POLICY(SecurityPolicy.class),
  STATISTICS(Statistics.class);

  private final Class<? extends CatalogObject> type;

  StoredKind(Class<? extends CatalogObject> type) {
    this.type = type;
  }

  static StoredKind of(CatalogObject object) {
    return Stream.of(values()).filter(kind -> kind.type.isInstance(object)).findAny().orElseThrow();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
