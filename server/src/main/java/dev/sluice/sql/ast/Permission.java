package dev.sluice.sql.ast;

import java.util.Optional;
import java.util.stream.Stream;

/** What GRANT, DENY and REVOKE name. The constants' names are stored, so they never change. */
public enum Permission {
  CONTROL,
  ALTER,
  VIEW_DEFINITION,
  REFERENCES,
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  EXECUTE,

  // The rest are held on a database only.
  CREATE_TABLE,
  CREATE_VIEW,
  CREATE_PROCEDURE,
  CREATE_FUNCTION,
  CREATE_SCHEMA,
  ALTER_ANY_SCHEMA,
  ALTER_ANY_EXTERNAL_DATA_SOURCE,
  ALTER_ANY_EXTERNAL_FILE_FORMAT,
  ALTER_ANY_SECURITY_POLICY,
  SHOWPLAN,
  VIEW_DATABASE_STATE,
  ADMINISTER_DATABASE_BULK_OPERATIONS,
  ADMINISTER_BULK_OPERATIONS;

  public String sql() {
    return name().replace('_', ' ');
  }

  public boolean fitsColumns() {
    return this == SELECT || this == UPDATE || this == REFERENCES;
  }

  public static Optional<Permission> named(String sql) {
    return Stream.of(values()).filter(each -> each.sql().equalsIgnoreCase(sql)).findAny();
  }
}
