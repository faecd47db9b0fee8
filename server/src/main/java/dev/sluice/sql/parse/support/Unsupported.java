package dev.sluice.sql.parse.support;

import java.util.List;

/**
 * T-SQL that is refused by name, listed by the place where the grammar looks for it. Each entry is
 * the tokens that start it.
 */
public final class Unsupported {
  public static final List<String> STATEMENTS =
      phrases(
          """
          BULK INSERT, INSERT TOP, GOTO, WAITFOR, BEGIN DISTRIBUTED, SAVE TRAN,
          SAVE TRANSACTION, REVERT, BACKUP LOG, BACKUP MASTER KEY, BACKUP SERVICE MASTER KEY, RESTORE, CHECKPOINT,
          RECONFIGURE, SHUTDOWN, FETCH, DEALLOCATE, OPEN SYMMETRIC KEY, CLOSE SYMMETRIC KEY
          """);

  /** After CREATE, ALTER or DROP. */
  static final List<String> KINDS =
      phrases(
          """
          TRIGGER, SERVER ROLE, AUTHORIZATION, CERTIFICATE,
          SYMMETRIC KEY, SEQUENCE, SYNONYM, TYPE, PARTITION FUNCTION,
          PARTITION SCHEME, WORKLOAD GROUP, WORKLOAD CLASSIFIER, DATABASE SCOPED CONFIGURATION
          """);

  public static final List<String> PRINCIPAL_SOURCES =
      phrases("WINDOWS, CERTIFICATE, ASYMMETRIC KEY");

  public static final List<String> VALUES =
      phrases("DEFAULT, NEXT VALUE FOR, CONTAINS (, FREETEXT (, IDENTITY (");
  public static final List<String> AFTER_CALL = phrases("FILTER (");
  public static final List<String> IN_WINDOW = phrases("GROUPS, EXCLUDE");
  public static final List<String> GROUPING = phrases("GROUP BY ALL, GROUP BY DISTINCT");
  public static final List<String> AFTER_QUERY =
      phrases("FOR XML, FOR JSON, FOR BROWSE, FOR UPDATE, COMPUTE");
  public static final List<String> TABLES =
      phrases(
          """
          OPENQUERY, OPENDATASOURCE, OPENXML, CONTAINSTABLE, FREETEXTTABLE,
          LATERAL (
          """);
  public static final List<String> AFTER_TABLE =
      phrases(
          """
          TABLESAMPLE, FOR SYSTEM_TIME, NATURAL JOIN, NATURAL INNER JOIN,
          NATURAL LEFT, NATURAL RIGHT, NATURAL FULL
          """);
  public static final List<String> JOIN_CONDITIONS = phrases("USING (");
  public static final List<String> INSERT_SOURCES = phrases("OUTPUT, EXEC, EXECUTE");

  public static final List<String> AFTER_CHANGE = phrases("OUTPUT, WHERE CURRENT OF");

  /** After ALTER TABLE and its name. */
  static final List<String> ALTERATIONS =
      phrases(
          "SWITCH, SPLIT RANGE, MERGE RANGE, WITH NOCHECK, NOCHECK CONSTRAINT, CHECK CONSTRAINT, SET, ENABLE, DISABLE");

  public static final List<String> CONSTRAINTS =
      phrases("CONSTRAINT, PRIMARY KEY, FOREIGN KEY, UNIQUE, CHECK, INDEX");
  public static final List<String> COLUMN_PROPERTIES =
      phrases(
          """
          CONSTRAINT, PRIMARY KEY, FOREIGN KEY, REFERENCES, UNIQUE, CHECK, INDEX, DEFAULT, IDENTITY,
          ROWGUIDCOL, SPARSE, MASKED WITH, GENERATED ALWAYS
          """);
  public static final List<String> VIEW_OPTIONS =
      phrases("WITH SCHEMABINDING, WITH ENCRYPTION, WITH VIEW_METADATA, WITH CHECK OPTION");

  public static final List<String> PROCEDURE_OPTIONS =
      phrases("WITH ENCRYPTION, WITH EXECUTE AS, WITH NATIVE_COMPILATION, READONLY, AS EXTERNAL");
  public static final List<String> FUNCTION_OPTIONS =
      phrases("WITH ENCRYPTION, WITH EXECUTE AS, WITH NATIVE_COMPILATION, WITH INLINE");

  public static final List<String> PREDICATES = phrases("BLOCK PREDICATE");

  public static final List<String> AFTER_EXECUTE =
      phrases("WITH RESULT SETS, AS USER, AS LOGIN, AT");

  public static final List<String> GRANT_OPTIONS =
      phrases("WITH GRANT OPTION, GRANT OPTION FOR, AS");

  private Unsupported() {}

  static List<String> phrases(String commaSeparated) {
    return List.of(commaSeparated.strip().split(",\\s+"));
  }
}
