package dev.sluice.sql.bind;

import com.google.common.base.Splitter;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable.PathColumn;
import dev.sluice.sql.expr.Literals;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.util.Util;

/** {@code alias.filename()}, {@code alias.filepath()} and {@code alias.filepath(n)}. */
final class PathFunctions {
  private static final String FILE_NAME = "filename";
  private static final Set<String> NAMES = Set.of(FILE_NAME, "filepath");

  private PathFunctions() {}

  /** Empty for a call of any other function. With one file table in scope, no alias is needed. */
  static Optional<RexNode> bind(SqlCall call, RowScope scope, ExpressionBinder expressions) {
    List<String> written = Splitter.on('.').splitToList(call.getOperator().getName());
    String name = Nodes.fold(Util.last(written));
    if (!NAMES.contains(name)) {
      return Optional.empty();
    }
    List<RexNode> arguments = call.getOperandList().stream().map(expressions::bind).toList();
    return Optional.of(
        scope
            .findInPaths(
                Util.skipLast(written),
                name + "()",
                files -> Optional.of(column(files, name, arguments)))
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        "%s() needs an OPENROWSET or an external table of files in this query's FROM, and its alias before it: r.%s()."
                            .formatted(name, name))));
  }

  private static PathColumn column(FileMention files, String name, List<RexNode> arguments) {
    if (arguments.isEmpty()) {
      return name.equals(FILE_NAME) ? FileMention.fileName() : files.filePath();
    }
    return files.wildcard(
        Literals.exactNumber(arguments.get(0))
            .filter(number -> !name.equals(FILE_NAME) && arguments.size() == 1)
            .filter(number -> number.scale() <= 0 && number.precision() < 10)
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Write filename(), filepath(), or filepath(n) with the number of a wildcard."))
            .longValue());
  }
}
