package dev.sluice.conformance.slt;

import java.util.ArrayList;
import java.util.List;

/** The cases of one file that apply to our engine, in order. */
record Script(String name, List<Case> cases) {
  private static final String ENGINE = "mssql";

  static Script parse(String name, List<String> lines) {
    List<Case> cases = new ArrayList<>();
    boolean applies = true;
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index);
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      List<String> words = List.of(line.split("\\s+"));
      switch (words.get(0)) {
        case "skipif" -> applies &= !words.get(1).equals(ENGINE);
        case "onlyif" -> applies &= words.get(1).equals(ENGINE);
        // Each answer shows by its form whether it is hashed.
        case "hash-threshold" -> applies = true;
        case "halt" -> {
          if (applies) {
            return new Script(name, cases);
          }
          applies = true;
        }
        case "statement", "query" -> {
          int end = index + 1;
          while (end < lines.size() && !lines.get(end).isBlank()) {
            end++;
          }
          if (applies) {
            cases.add(parseCase(index + 1, words, lines.subList(index + 1, end)));
          }
          applies = true;
          index = end;
        }
        default ->
            throw new IllegalArgumentException(
                "%s:%s starts no known record: %s".formatted(name, index + 1, line));
      }
    }
    return new Script(name, cases);
  }

  private static Case parseCase(int line, List<String> header, List<String> body) {
    int divider = body.indexOf("----");
    String sql =
        String.join(
            "\n",
            (divider < 0 ? body : body.subList(0, divider))
                .stream().filter(text -> !text.startsWith("#")).toList());
    if (header.get(0).equals("statement")) {
      return new Case.Command(line, sql, header.get(1).equals("error"));
    }
    return new Case.Query(
        line,
        sql,
        header.get(1),
        header.size() > 2 ? header.get(2) : "nosort",
        divider < 0 ? List.of() : List.copyOf(body.subList(divider + 1, body.size())));
  }

  /** The file and the line, as reports and the list of known failures give them. */
  String place(Case one) {
    return name + ":" + one.line();
  }
}
