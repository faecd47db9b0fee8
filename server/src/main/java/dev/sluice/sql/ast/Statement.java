package dev.sluice.sql.ast;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One parsed statement. {@code hints} are the entries of a closing {@code OPTION (...)}. */
public sealed interface Statement
    permits Control,
        Definition,
        Statement.Query,
        Statement.Insert,
        Modification,
        Statement.SetIdentityInsert,
        Statement.CreateTableAs,
        Statement.Export,
        CopyInto,
        Statement.Explain,
        Statement.Dbcc,
        Statement.Backup,
        Statement.Kill,
        Statement.ListFiles,
        Statement.DraftTable,
        Statement.Use,
        Statement.TransactionControl {

  record Query(SqlNode query, List<Option> hints) implements Statement {}

  /**
   * INSERT.
   *
   * @param columns empty when not given
   * @param source a query or a VALUES call
   */
  record Insert(ObjectName table, List<Identifier> columns, SqlNode source, List<Option> hints)
      implements Statement {}

  record SetIdentityInsert(ObjectName table, boolean on) implements Statement {}

  /** CREATE TABLE AS SELECT, and SELECT INTO. */
  record CreateTableAs(
      ObjectName table,
      List<Identifier> columns,
      List<Option> options,
      SqlNode query,
      List<Option> hints)
      implements Statement {}

  /** CREATE EXTERNAL TABLE AS SELECT. */
  record Export(
      ObjectName table,
      List<Identifier> columns,
      List<Option> options,
      SqlNode query,
      List<Option> hints)
      implements Statement {}

  record Explain(Statement statement, Mode mode) implements Statement {
    public enum Mode {
      PLAN,
      ANALYZE,
      WITH_RECOMMENDATIONS
    }
  }

  record Backup(String file, @Nullable String password) implements Statement {
    @Override
    public String toString() {
      return "BACKUP TO " + file;
    }
  }

  enum Dbcc implements Statement {
    DROPRESULTSETCACHE,
    SHOWRESULTCACHESPACEUSED,
    FREEPROCCACHE
  }

  /** The id is that of a session or of a request: {@code SID7}, {@code QID123}. */
  record Kill(String id) implements Statement {}

  /** What sp_list_files stands for. */
  record ListFiles(Identifier source, String folder) implements Statement {}

  /** What sp_draft_external_table stands for. */
  record DraftTable(Identifier source, String location, ObjectName table) implements Statement {}

  record Use(Identifier database) implements Statement {}

  enum TransactionControl implements Statement {
    BEGIN,
    COMMIT,
    ROLLBACK
  }
}
