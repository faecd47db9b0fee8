package dev.sluice.sql.ast;

/** What CREATE, ALTER and DROP can name. */
public enum ObjectKind {
  DATABASE,
  SCHEMA,
  TABLE,
  VIEW,
  CREDENTIAL,
  DATABASE_SCOPED_CREDENTIAL,
  EXTERNAL_DATA_SOURCE,
  EXTERNAL_FILE_FORMAT,
  EXTERNAL_TABLE,
  EXTERNAL_SCHEMA;

  public String sql() {
    return name().replace('_', ' ');
  }
}
