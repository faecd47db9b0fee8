package dev.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Small helpers on parsed nodes. */
final class Nodes {
  private Nodes() {}

  static SluiceException place(SluiceException failure, SqlNode node) {
    SqlParserPos position = node.getParserPosition();
    return position.getLineNum() > 0
        ? failure.at(new Position(position.getLineNum(), position.getColumnNum()))
        : failure;
  }

  static SluiceException error(SqlNode node, ErrorCode code, String message) {
    return place(new SluiceException(code, message), node);
  }

  static SluiceException unsupported(SqlNode node, String what) {
    return error(node, ErrorCode.NOT_SUPPORTED, what + " is not supported.");
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static List<String> simpleNames(List<? extends @Nullable SqlNode> identifiers) {
    return identifiers.stream()
        .map(name -> ((SqlIdentifier) requireNonNull(name)).getSimple())
        .toList();
  }

  /** The names that a clause lists, none of which may be there twice. */
  static List<String> distinctNames(List<SqlNode> identifiers, String clause) {
    List<String> names = simpleNames(identifiers);
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < names.size(); i++) {
      if (!seen.add(fold(names.get(i)))) {
        throw error(
            identifiers.get(i),
            ErrorCode.INVALID_QUERY,
            "%s names '%s' twice. Rename or remove one.".formatted(clause, names.get(i)));
      }
    }
    return names;
  }

  /**
   * The operands of a chain such as {@code a OR b OR c}. The parser balances the tree of an
   * operator that is associative, and builds EXCEPT's from the left.
   */
  static List<SqlNode> chain(SqlCall call) {
    List<SqlNode> operands = new ArrayList<>();
    for (SqlNode side : call.getOperandList()) {
      boolean continues = operands.isEmpty() || call.getKind() != SqlKind.EXCEPT;
      if (continues
          && side instanceof SqlCall link
          && link.getOperator().equals(call.getOperator())) {
        operands.addAll(chain(link));
      } else {
        operands.add(side);
      }
    }
    return operands;
  }
}
