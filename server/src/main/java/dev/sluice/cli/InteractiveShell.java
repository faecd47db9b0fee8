package dev.sluice.cli;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The prompt: line editing, history, and Ctrl-C to cancel a statement. */
final class InteractiveShell {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit)\\s*;?\\s*");

  private final ScriptRunner runner;
  private final Path historyFile;

  InteractiveShell(ScriptRunner runner, Path historyFile) {
    this.runner = runner;
    this.historyFile = historyFile;
  }

  void run() throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      // While it reads, the line reader puts its own handler in this one's place.
      terminal.handle(Terminal.Signal.INT, signal -> runner.cancel());
      run(terminal);
    }
  }

  void run(Terminal terminal) throws IOException {
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(InteractiveShell::parse)
            .history(new SecretFreeHistory(historyFile))
            .variable(LineReader.HISTORY_FILE, historyFile)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     -> ")
            // Otherwise ! and \ in the SQL would be rewritten.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.INSERT_TAB, true)
            .build();
    terminal
        .writer()
        .println(
            "End a statement with ; and a batch that has DECLARE with a GO line. Ctrl-C cancels, Ctrl-D exits.");
    for (String entry = read(reader); !EXIT.matcher(entry).matches(); entry = read(reader)) {
      runner.run(new StringReader(entry));
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("sluice> ");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      return "exit";
    }
  }

  /** Makes Enter continue an unfinished entry, so that a statement is one item of history. */
  private static ParsedLine parse(String entry, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE && !isFinished(entry)) {
      throw new EOFError(-1, cursor, "The statement goes on.");
    }
    return new DefaultParser().parse(entry, cursor, Parser.ParseContext.COMPLETE);
  }

  private static boolean isFinished(String entry) {
    ScriptScanner scanner = new ScriptScanner();
    for (String line : entry.lines().toList()) {
      if (scanner.isGo(line)) {
        scanner = new ScriptScanner();
      } else {
        scanner.scan(line);
      }
    }
    return !scanner.hasContent() || scanner.isComplete() || EXIT.matcher(entry).matches();
  }
}
