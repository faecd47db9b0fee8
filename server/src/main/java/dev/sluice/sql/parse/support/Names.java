package dev.sluice.sql.parse.support;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Builds names from tokens. */
public final class Names {
  private Names() {}

  public static SqlIdentifier identifier(SourceToken token) {
    return new SqlIdentifier(checked(token), token.pos().withQuoting(!token.isWord()));
  }

  public static Identifier name(SourceToken token) {
    return new Identifier(checked(token), token.position());
  }

  public static SqlIdentifier compound(List<SqlIdentifier> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    List<SqlParserPos> places = parts.stream().map(SqlIdentifier::getParserPosition).toList();
    List<String> names = parts.stream().map(part -> part.names.get(0)).toList();
    return new SqlIdentifier(names, null, SqlParserPos.sum(places), places);
  }

  public static ObjectName object(SqlIdentifier identifier) {
    List<String> parts = identifier.names.reverse();
    Position position = Errors.position(identifier.getParserPosition());
    if (parts.size() > 3) {
      throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "A name of more than three parts is not supported. Write database.schema.name.")
          .at(position);
    }
    String schema = parts.size() > 1 && !parts.get(1).isEmpty() ? parts.get(1) : null;
    return new ObjectName(parts.size() > 2 ? parts.get(2) : null, schema, parts.get(0), position);
  }

  /** {@code table.statistics}. */
  public static Definition.DropStatistics.Target statistics(SqlIdentifier identifier) {
    int last = identifier.names.size() - 1;
    if (last == 0 || identifier.names.get(last - 1).isEmpty()) {
      throw new SluiceException(ErrorCode.SYNTAX, "Name the table too: DROP STATISTICS table.name.")
          .at(Errors.position(identifier.getParserPosition()));
    }
    return new Definition.DropStatistics.Target(
        object(identifier.skipLast(1)),
        new Identifier(
            identifier.names.get(last),
            Errors.position(identifier.getComponentParserPosition(last))));
  }

  /** Only tables and views live in a schema. */
  public static ObjectName fitting(ObjectKind kind, ObjectName name) {
    boolean inSchema =
        kind == ObjectKind.TABLE || kind == ObjectKind.EXTERNAL_TABLE || kind == ObjectKind.VIEW;
    if (!inSchema && (name.schema() != null || name.database() != null)) {
      throw new SluiceException(
              ErrorCode.SYNTAX,
              "%s takes a name of one part. Put a name that holds dots in [brackets]."
                  .formatted(kind.sql()))
          .at(name.position());
    }
    return name;
  }

  /** {@code table.*}. */
  public static SqlNode allColumns(SqlNode table, SourceToken star) {
    if (table instanceof SqlIdentifier name) {
      return name.plusStar();
    }
    throw Errors.syntax(star, List.of());
  }

  public static ObjectName newTable(ObjectName table) {
    if (table.name().startsWith("##")) {
      throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "A ##global temporary table is not supported. Write one #, or none.")
          .at(table.position());
    }
    return table;
  }

  private static String checked(SourceToken token) {
    String name = token.value();
    if (name.isEmpty()) {
      throw Errors.at(ErrorCode.SYNTAX, "A name cannot be empty.", token);
    }
    if (name.codePointCount(0, name.length()) > Limits.NAME_LENGTH) {
      throw Errors.at(
          ErrorCode.LIMIT_EXCEEDED,
          "A name is longer than %s characters. Shorten it.".formatted(Limits.NAME_LENGTH),
          token);
    }
    return name;
  }
}
