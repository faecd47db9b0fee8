import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lays our grammar over Calcite's and runs JavaCC on the result.
 *
 * <p>A production that our files call but do not define is taken from the template in Calcite's
 * jar, as is whatever that one calls; one that we define replaces Calcite's of the same name. Every
 * {@code <WORD>} becomes a keyword, which is still usable as a name unless it is reserved.
 *
 * <p>Arguments: the grammar folder, the list of reserved words, the output folder.
 */
public final class GenerateParser {
  private static final String HEADER = "header.jj";
  private static final Pattern COMMENT = Pattern.compile("(?s:/\\*.*?\\*/)|(?m:(^|\\s)//.*$)");
  private static final Pattern PRODUCTION =
      Pattern.compile("(?m)^(?:JAVACODE )?[A-Za-z][\\w<>.\\[\\], ]* (\\w+)\\(");
  private static final Pattern CALL = Pattern.compile("(?<![\\w.]|new )(\\w+)\\(");
  private static final Pattern TOKEN_USE = Pattern.compile("<([A-Z_]+)>");
  private static final Pattern TOKEN_DECLARATION = Pattern.compile("<([A-Z_]+):");

  public static void main(String[] arguments) throws Exception {
    Set<String> reserved = Set.of(Files.readString(Path.of(arguments[1])).split("\\s+"));
    String grammar = assemble(Path.of(arguments[0]), reserved);
    Path output = Files.createDirectories(Path.of(arguments[2]));
    Path generatedFrom = output.resolve("Grammar.jj");
    if (Files.exists(generatedFrom) && Files.readString(generatedFrom).equals(grammar)) {
      return;
    }
    for (Path stale : list(output)) {
      Files.delete(stale);
    }
    Path draft = Files.writeString(output.resolve("Draft.jj"), grammar);
    runJavaCc(draft, output);
    Files.move(draft, generatedFrom);
  }

  private static String assemble(Path folder, Set<String> reserved) throws IOException {
    Map<String, String> productions = new LinkedHashMap<>();
    for (Path file : list(folder)) {
      if (!file.endsWith(HEADER)) {
        productions.putAll(productions(Files.readString(file)));
      }
    }
    inherit(productions, productions(calciteTemplate()));
    String header = Files.readString(folder.resolve(HEADER));
    String body = String.join("", productions.values());
    Set<String> keywords = find(TOKEN_USE, body);
    keywords.removeAll(find(TOKEN_DECLARATION, header));
    keywords.remove("EOF");
    return header + declare(keywords, reserved) + body;
  }

  private static void inherit(Map<String, String> ours, Map<String, String> calcite) {
    Deque<String> unread = new ArrayDeque<>(ours.values());
    while (!unread.isEmpty()) {
      for (String name : find(CALL, unread.remove())) {
        if (ours.containsKey(name) || !calcite.containsKey(name)) {
          continue;
        }
        // Spans ask Calcite's own parser class for its position; ours hands the position over.
        String production =
            calcite
                .get(name)
                .replace(".end(this)", ".add(getPos()).pos()")
                .replace(".add(this)", ".add(getPos())")
                .replaceFirst("(?s)\n}\\s*\n\\s*</?#.*", "\n}\n");
        if (production.contains("<#") || production.contains("${")) {
          throw new IllegalStateException("Calcite's " + name + " is a template. Replace it.");
        }
        ours.put(name, production);
        unread.add(production);
      }
    }
  }

  private static String declare(Set<String> keywords, Set<String> reserved) {
    String tokens =
        keywords.stream()
            .map(word -> "<%s: \"%s\">".formatted(word, spelling(word)))
            .collect(Collectors.joining("\n| "));
    String names =
        keywords.stream()
            .filter(word -> !reserved.contains(spelling(word)))
            .map(word -> "<" + word + ">")
            .collect(Collectors.joining("\n| "));
    return "TOKEN : {\n%s\n}\nvoid KeywordAsName() : {} {\n%s\n}\n".formatted(tokens, names);
  }

  /** JavaCC keeps the name DEFAULT for itself, so that token is called DEFAULT_. */
  private static String spelling(String token) {
    return token.replaceFirst("_$", "");
  }

  private static Map<String, String> productions(String grammar) {
    String text = COMMENT.matcher(grammar).replaceAll("");
    Map<String, String> productions = new LinkedHashMap<>();
    Matcher start = PRODUCTION.matcher(text);
    boolean more = start.find();
    while (more) {
      String name = start.group(1);
      int from = start.start();
      more = start.find();
      productions.put(name, text.substring(from, more ? start.start() : text.length()));
    }
    return productions;
  }

  private static String calciteTemplate() throws IOException {
    try (InputStream template =
        ClassLoader.getSystemResourceAsStream("codegen/templates/Parser.jj")) {
      return new String(template.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** JavaCC warns of each keyword that may also be a name, so only a failure is shown. */
  private static void runJavaCc(Path grammar, Path output) throws Exception {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream console = System.err;
    System.setOut(new PrintStream(log));
    System.setErr(System.out);
    String[] arguments = {"-OUTPUT_DIRECTORY=" + output, grammar.toString()};
    int status;
    try {
      status = org.javacc.parser.Main.mainProgram(arguments);
    } finally {
      System.setErr(console);
    }
    if (status != 0) {
      throw new IllegalStateException("JavaCC refused " + grammar + "\n" + log);
    }
  }

  private static Set<String> find(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
