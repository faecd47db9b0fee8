package dev.sluice.sqltests;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A query rewritten to read its values from tables, so that nothing is worked out before the engine
 * runs. Each VALUES source becomes a table, and each literal that T-SQL allows to vary becomes a
 * column of a one-row table.
 */
final class StoredValues {
  private static final Pattern VALUES =
      Pattern.compile("\\(VALUES .*?\\)\\) AS (\\w+|\\[.*?])\\([^)]*\\)");
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<literal>N?'(?:[^']|'')*+'|0x\\p{XDigit}*|\\$?\\d+(?:\\.\\d+)?(?:e[+-]?\\d+)?)|\\[(?:[^]]|]])*+]|\\w+|\\S");

  /** The word before a parenthesis and an argument's index, where that must be a constant. */
  private static final Pattern CONSTANT_ARGUMENT =
      Pattern.compile(
          "(N?(VAR)?CHAR_TYPE|(VAR)?BINARY|DECIMAL|TIME|DATETIME2|DATETIMEOFFSET|TOP|WITH|PERCENTILE_\\w+) \\d"
              + "|(TRY_)?CONVERT 2|STRING_(AGG|ESCAPE) 1|STRING_SPLIT 2"
              + "|TIMEFROMPARTS 4|DATETIME2FROMPARTS 7|DATETIMEOFFSETFROMPARTS 9");

  private static final Set<String> BEFORE_CONSTANT = Set.of("TOP", "OFFSET", "NEXT", "AS");

  private record Argument(String function, int index) {}

  private final String prefix;
  private final List<String> definitions = new ArrayList<>();
  private final String query;

  /** The tables' names begin with the prefix. */
  StoredValues(String sql, String prefix) {
    this.prefix = prefix;
    query = storeLiterals(VALUES.matcher(sql).replaceAll(this::storeRows));
  }

  List<String> definitions() {
    return definitions;
  }

  String query() {
    return query;
  }

  private String storeRows(MatchResult source) {
    String table = prefix + "_" + definitions.size();
    definitions.add("CREATE TABLE " + table + " AS SELECT * FROM " + source.group());
    return Matcher.quoteReplacement(table + " AS " + source.group(1));
  }

  private String storeLiterals(String sql) {
    List<String> columns = new ArrayList<>();
    Deque<Argument> enclosing = new ArrayDeque<>(List.of(new Argument("", 0)));
    StringBuilder rewritten = new StringBuilder();
    String previous = "";
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      Argument place = enclosing.element();
      if (token.group("literal") != null
          && !BEFORE_CONSTANT.contains(previous)
          && !CONSTANT_ARGUMENT.matcher(place.function() + " " + place.index()).matches()) {
        String column = "c" + columns.size();
        columns.add(token.group() + " AS " + column);
        token.appendReplacement(rewritten, "(SELECT " + column + " FROM " + prefix + ")");
      } else if (token.group().equals("(")) {
        enclosing.push(new Argument(previous, 0));
      } else if (token.group().equals(")")) {
        enclosing.pop();
      } else if (token.group().equals(",")) {
        enclosing.push(new Argument(enclosing.pop().function(), place.index() + 1));
      }
      // Cases spell types in lower case, which tells char(3) from the function CHAR(3).
      previous =
          token.group().toUpperCase(Locale.ROOT) + (token.group().endsWith("char") ? "_TYPE" : "");
    }
    if (!columns.isEmpty()) {
      definitions.add("CREATE TABLE " + prefix + " AS SELECT " + String.join(", ", columns));
    }
    return token.appendTail(rewritten).toString();
  }
}
