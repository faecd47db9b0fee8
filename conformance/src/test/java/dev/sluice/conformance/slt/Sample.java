package dev.sluice.conformance.slt;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** A seeded choice of files from every folder, and of queries within each file. */
record Sample(long seed, int queriesPerFile) {
  private static final int ONE_FILE_IN = 6;

  /** Enough to fill the tables of 1,000 rows. Some files go on for 10,000 statements. */
  private static final int MOST_STATEMENTS = 1100;

  /** Leaves out select1 to select5, which are in no folder. */
  List<String> files(List<String> names) {
    Random random = new Random(seed);
    List<String> chosen = new ArrayList<>();
    names.stream()
        .filter(name -> name.contains("/"))
        .collect(
            groupingBy(
                name -> name.substring(0, name.lastIndexOf('/')),
                TreeMap::new,
                toCollection(ArrayList::new)))
        .forEach(
            (folder, files) -> {
              Collections.shuffle(files, random);
              chosen.addAll(files.subList(0, (files.size() + ONE_FILE_IN - 1) / ONE_FILE_IN));
            });
    // So that a run that is stopped early has still seen every kind of file.
    Collections.shuffle(chosen, random);
    return chosen;
  }

  /** The chosen queries, and every statement that comes before the last of them. */
  Script cut(Script script) {
    List<Case> queries = new ArrayList<>();
    int statements = 0;
    for (Case one : script.cases()) {
      if (one instanceof Case.Query) {
        queries.add(one);
      } else if (++statements > MOST_STATEMENTS) {
        break;
      }
    }
    Collections.shuffle(queries, new Random(seed ^ script.name().hashCode()));
    Set<Case> chosen = new HashSet<>(queries.subList(0, Math.min(queriesPerFile, queries.size())));
    int lastLine = chosen.stream().mapToInt(Case::line).max().orElse(0);
    return new Script(
        script.name(),
        script.cases().stream()
            .filter(one -> one.line() <= lastLine)
            .filter(one -> one instanceof Case.Command || chosen.contains(one))
            .toList());
  }
}
