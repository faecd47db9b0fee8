package dev.sluice.conformance.slt;

import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line. It exits with 1 if any case does not go as the list of failures says. */
@Command(
    name = "conformance/slt",
    description = "Runs sqllogictest files through the driver.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true)
public final class SltCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILES",
      description = "How names start, such as select1.test or index/in/; or all.")
  private List<String> choices;

  @Option(names = "--sample", description = "Only the part of them that is in the seeded sample.")
  private boolean isSample;

  @Option(names = "--seed", description = "Chooses the sample.")
  private long seed = 1;

  @Option(names = "--queries", description = "The most that the sample takes from one file.")
  private int queriesPerFile = 1000;

  @Option(names = "--jobs", description = "Files that run at the same time.")
  private int jobs = Runtime.getRuntime().availableProcessors();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new SltCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (jobs < 1 || queriesPerFile < 1) {
      throw new ParameterException(command.commandLine(), "--jobs and --queries must be positive.");
    }
    List<Callable<Script>> scripts = new ArrayList<>();
    for (String choice : choices) {
      scripts.addAll(scripts(choice));
    }
    Report total = Report.EMPTY;
    ExecutorService workers = Executors.newFixedThreadPool(jobs);
    try (TestGateway gateway = TestGateway.start()) {
      ScriptRunner runner = new ScriptRunner(gateway, KnownFailures.load());
      List<Callable<Report>> runs =
          scripts.stream().<Callable<Report>>map(one -> () -> run(one.call(), runner)).toList();
      for (Future<Report> run : workers.invokeAll(runs)) {
        total = total.plus(run.get());
      }
    } finally {
      workers.shutdown();
    }
    System.out.println(scripts.size() + " files: " + total.summary());
    return total.surprises().isEmpty() ? 0 : 1;
  }

  /** Each is read only when its turn comes, because the corpus is a gigabyte of text. */
  private List<Callable<Script>> scripts(String choice) throws IOException {
    Sample sample = new Sample(seed, queriesPerFile);
    List<String> names =
        (isSample ? sample.files(Corpus.names()) : Corpus.names())
            .stream().filter(name -> choice.equals("all") || name.startsWith(choice)).toList();
    if (names.isEmpty()) {
      throw new ParameterException(
          command.commandLine(),
          "No file in the %s starts with %s.".formatted(isSample ? "sample" : "corpus", choice));
    }
    return names.stream()
        .<Callable<Script>>map(
            name -> () -> isSample ? sample.cut(Corpus.read(name)) : Corpus.read(name))
        .toList();
  }

  private static Report run(Script script, ScriptRunner runner) throws SQLException {
    Report report = runner.run(script);
    report.surprises().forEach(System.out::println);
    System.out.println(script.name() + ": " + report.summary());
    return report;
  }
}
