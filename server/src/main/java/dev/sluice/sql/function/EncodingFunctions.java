package dev.sluice.sql.function;

import static java.util.stream.Collectors.joining;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.expr.BinarySql;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.HostFunction;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Functions between text and its codes, bytes and escaped forms. */
final class EncodingFunctions {
  /** Code page 1252 from 128 up. Windows gives its five unused codes to the same code points. */
  private static final String UPPER_HALF =
      EngineSql.string(
          IntStream.range(128, 256)
              .mapToObj(
                  code ->
                      new String(new byte[] {(byte) code}, Charset.forName("windows-1252"))
                          .replace('\uFFFD', (char) code))
              .collect(joining()));

  private static final ScalarOperator ASCII =
      ScalarOperator.of(
          "ASCII",
          "CASE WHEN unicode($0) >= 128 THEN coalesce(nullif(strpos(%s, left($0, 1)), 0) + 127, unicode('?')) ELSE nullif(unicode($0), -1) END"
              .formatted(UPPER_HALF));
  private static final ScalarOperator UNICODE =
      ScalarOperator.of("UNICODE", "nullif(unicode($0), -1)");
  private static final ScalarOperator CHAR =
      ScalarOperator.of(
          "CHAR",
          "CASE WHEN $0 BETWEEN 0 AND 127 THEN chr($0) WHEN $0 BETWEEN 128 AND 255 THEN substring(%s, $0 - 127, 1) END"
              .formatted(UPPER_HALF));
  private static final ScalarOperator NCHAR =
      ScalarOperator.of(
          "NCHAR",
          "CASE WHEN $0 BETWEEN %s AND %s THEN %s WHEN $0 BETWEEN 0 AND %s THEN chr($0) END"
              .formatted(
                  (int) Character.MIN_SURROGATE,
                  (int) Character.MAX_SURROGATE,
                  EngineSql.fail(
                      DataType.nvarchar(1),
                      ErrorCode.INVALID_ARGUMENT,
                      "NCHAR was given half of a surrogate pair. Pass the whole code point."),
                  Character.MAX_CODE_POINT));

  private static final ScalarOperator QUOTENAME =
      ScalarOperator.of(
          "QUOTENAME",
          "CASE WHEN length($0) <= 128 AND length($1) = 1 AND contains('[]()<>{}''\"`', $1) THEN translate($1, '])>}', '[(<{') || replace($0, @, @ || @) || @ END"
              .replace("@", "translate($1, '[(<{', '])>}')"));

  private static final ScalarOperator HASHBYTES =
      ScalarOperator.of(
          "HASHBYTES",
          ("unhex(CASE upper($0) WHEN 'MD5' THEN md5($1) WHEN 'SHA' THEN sha1($1) WHEN 'SHA1' THEN sha1($1)"
                  + " WHEN 'SHA2_256' THEN sha256($1) WHEN 'SHA2_512' THEN %s WHEN 'MD2' THEN %s WHEN 'MD4' THEN %s END)")
              .formatted(digest("SHA-512"), digest("MD2"), digest("MD4")));

  private EncodingFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define(
            "ASCII(text)",
            "The first character's code in code page 1252; 63 if it has none.",
            arguments -> Rex.call(ASCII, DataType.INT, true, List.of(arguments.text(0)))),
        define(
            "UNICODE(text)",
            "The first character's code point.",
            arguments -> Rex.call(UNICODE, DataType.INT, true, List.of(arguments.text(0)))),
        define(
            "CHAR(code)",
            "The character in code page 1252; NULL outside 0 to 255.",
            arguments ->
                Rex.call(CHAR, DataType.varchar(1), true, List.of(arguments.as(0, DataType.INT)))),
        define(
            "NCHAR(code)",
            "The character with this code point.",
            arguments ->
                Rex.call(
                    NCHAR, DataType.nvarchar(1), true, List.of(arguments.as(0, DataType.INT)))),
        define(
            "DATALENGTH(value)",
            "Bytes: UTF-8 for varchar, UTF-16 for nvarchar, the type's size for others.",
            EncodingFunctions::dataLength),
        define(
            "QUOTENAME(text[, quote])",
            "In brackets or other quotes; NULL beyond 128 characters.",
            arguments ->
                Rex.call(
                    QUOTENAME,
                    DataType.nvarchar(258).withCollation(Rex.type(arguments.text(0)).collation()),
                    true,
                    List.of(arguments.text(0), arguments.text(1, "[")))),
        define(
            "STRING_ESCAPE(text, 'json')",
            "As it would stand inside a JSON string.",
            EncodingFunctions::escape),
        define(
            "HASHBYTES(algorithm, value)",
            "The MD2, MD5, SHA, SHA1, SHA2_256 or SHA2_512 digest of text or binary.",
            EncodingFunctions::hash));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.TEXT, description, body);
  }

  private static RexNode dataLength(Arguments arguments) {
    RexNode value =
        Rex.isUntyped(arguments.get(0)) || Rex.kind(arguments.get(0)).isText()
            ? arguments.text(0)
            : arguments.get(0);
    DataType type = Rex.type(value);
    String template =
        switch (type.kind()) {
          case BINARY, VARBINARY -> "octet_length($0)";
          case VARCHAR -> "strlen($0)";
          case NVARCHAR -> "2 * length(regexp_replace($0, '[^\\x{0}-\\x{FFFF}]', '..', 'g'))";
          default -> "CASE WHEN $0 IS NOT NULL THEN " + BinarySql.width(type) + " END";
        };
    return Rex.call(
        ScalarOperator.of("DATALENGTH", template),
        type.precision() == DataType.MAX ? DataType.BIGINT : DataType.INT,
        value);
  }

  private static RexNode escape(Arguments arguments) {
    if (Literals.constant(arguments.get(1), String.class)
        .filter("json"::equalsIgnoreCase)
        .isEmpty()) {
      throw arguments.wrongType(1, "the constant 'json'");
    }
    return Rex.call(
        ScalarOperator.of("STRING_ESCAPE", HostFunction.JSON_ESCAPE.call("$0")),
        DataType.nvarchar(DataType.MAX),
        arguments.text(0));
  }

  private static RexNode hash(Arguments arguments) {
    TypeKind kind = Rex.kind(arguments.get(1));
    if (!Rex.isUntyped(arguments.get(1)) && !kind.isText() && !kind.isBinary()) {
      throw arguments.wrongType(1, "text or binary");
    }
    RexNode bytes = arguments.as(1, DataType.sized(TypeKind.VARBINARY, DataType.MAX));
    DataType type = DataType.sized(TypeKind.VARBINARY, DataType.longestLength(TypeKind.VARBINARY));
    return Rex.call(HASHBYTES, type, true, List.of(arguments.text(0), bytes));
  }

  private static String digest(String algorithm) {
    return HostFunction.DIGEST.call(EngineSql.string(algorithm), "hex($1)");
  }
}
