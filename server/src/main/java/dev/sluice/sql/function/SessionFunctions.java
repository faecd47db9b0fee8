package dev.sluice.sql.function;

import com.google.common.collect.ImmutableMap;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import dev.sluice.wire.Release;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Functions about the server, the session and the running script. Each binds to a constant. */
final class SessionFunctions {
  private static final int SERVERLESS_SYNAPSE = 11;
  private static final DataType NAME = DataType.nvarchar(128).withCollation(Collation.CASE_BLIND);
  private static final DataType MESSAGE = DataType.nvarchar(4000);
  private static final ImmutableMap<String, Object> PROPERTIES =
      ImmutableMap.<String, Object>builder()
          .put("ENGINEEDITION", SERVERLESS_SYNAPSE)
          .put("EDITION", "Sluice")
          .put("PRODUCTVERSION", Release.VERSION)
          .put("COLLATION", Collation.EXACT.name())
          .put("SERVERNAME", "sluice")
          .put("ISCLUSTERED", 0)
          .put("ISHADRENABLED", 0)
          .put("ISINTEGRATEDSECURITYONLY", 0)
          .put("ISPOLYBASEINSTALLED", 1)
          .buildOrThrow();

  private SessionFunctions() {}

  static List<Builtin> all() {
    return List.of(
        fact(
            "@@VERSION",
            "The product and its version.",
            MESSAGE,
            facts -> "Sluice " + Release.VERSION),
        fact("@@SERVERNAME", "The server's name.", NAME, facts -> PROPERTIES.get("SERVERNAME")),
        fact("@@SPID", "The session's number.", DataType.INT, SessionFacts::sessionNumber),
        new Builtin(
            "@@ROWCOUNT()",
            Builtin.Category.SYSTEM,
            "The rows of the statement before.",
            arguments ->
                Conversions.implicit(
                    Literals.of(arguments.context().session().rowCount()), DataType.INT)),
        fact("ROWCOUNT_BIG", "@@ROWCOUNT as a bigint.", DataType.BIGINT, SessionFacts::rowCount),
        identity(
            "@@IDENTITY",
            "The last IDENTITY value that the session inserted.",
            SessionFacts::sessionIdentity),
        identity(
            "SCOPE_IDENTITY",
            "The last IDENTITY value inserted here, and not in a call made from here.",
            SessionFacts::scopeIdentity),
        fact(
            "@@ERROR",
            "The error number of the statement before, or 0.",
            DataType.INT,
            SessionFacts::errorNumber),
        fact(
            "@@TRANCOUNT",
            "How many transactions are open.",
            DataType.INT,
            SessionFacts::transactionCount),
        fact(
            "@@NESTLEVEL",
            "How many calls deep the statement is.",
            DataType.INT,
            SessionFacts::nestLevel),
        new Builtin(
            "@@DATEFIRST()",
            Builtin.Category.SYSTEM,
            "The first day of the week, from 1 for Monday.",
            arguments -> Literals.of(arguments.context().dateFirst(), DataType.TINYINT)),
        fact(
            "XACT_STATE",
            "1 in a transaction, -1 in one that can only roll back, and otherwise 0.",
            DataType.SMALLINT,
            SessionFacts::transactionState),
        caught("NUMBER", DataType.INT, SessionFacts.CaughtError::number),
        caught("SEVERITY", DataType.INT, SessionFacts.CaughtError::severity),
        caught("STATE", DataType.INT, SessionFacts.CaughtError::state),
        caught("LINE", DataType.INT, SessionFacts.CaughtError::line),
        caught("PROCEDURE", NAME, SessionFacts.CaughtError::procedure),
        caught("MESSAGE", MESSAGE, SessionFacts.CaughtError::message),
        new Builtin(
            "SESSION_CONTEXT(key)",
            Builtin.Category.SYSTEM,
            "What sp_set_session_context stored under a key, in its own type, or NULL.",
            SessionFunctions::contextValue),
        new Builtin(
            "SERVERPROPERTY(name)",
            Builtin.Category.SYSTEM,
            "A fact about the server, or NULL for a name that it does not know.",
            SessionFunctions::property));
  }

  private interface Getter<T> {
    @Nullable Object of(T source);
  }

  private static Builtin fact(
      String name, String description, DataType type, Getter<SessionFacts> value) {
    return new Builtin(
        name + "()",
        Builtin.Category.SYSTEM,
        description,
        arguments -> Literals.of(value.of(arguments.context().session()), type));
  }

  private static Builtin identity(String name, String description, Getter<SessionFacts> value) {
    return fact(
        name,
        description,
        DataType.decimal(38, 0),
        facts -> value.of(facts) instanceof BigInteger last ? new BigDecimal(last) : null);
  }

  private static Builtin caught(
      String part, DataType type, Getter<SessionFacts.CaughtError> value) {
    return fact(
        "ERROR_" + part,
        "The %s of the error that a CATCH block caught.".formatted(part.toLowerCase(Locale.ROOT)),
        type,
        facts -> facts.error() == null ? null : value.of(facts.error()));
  }

  private static RexNode contextValue(Arguments arguments) {
    RexNode key = arguments.text(0);
    if (!(key instanceof RexLiteral)) {
      throw arguments.wrongType(0, "a string constant or a variable");
    }
    Map<String, RexNode> values = arguments.context().session().contextValues();
    return Literals.constant(key, String.class)
        .map(text -> values.get(text.toLowerCase(Locale.ROOT)))
        .orElseGet(Literals::untypedNull);
  }

  private static RexNode property(Arguments arguments) {
    String name =
        Literals.constant(arguments.get(0), String.class)
            .orElseThrow(() -> arguments.wrongType(0, "a string constant or a variable"));
    Object value = PROPERTIES.get(name.toUpperCase(Locale.ROOT));
    return Literals.of(value, value instanceof Integer ? DataType.INT : NAME);
  }
}
