package dev.sluice.conformance.slt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.Map;

/** The cases that are known to fail, by file and line, each with its reason. */
record KnownFailures(Map<String, String> reasons) {
  static KnownFailures load() throws IOException {
    return new KnownFailures(
        Resources.readLines(Resources.getResource("slt/known-failures.tsv"), UTF_8).stream()
            .skip(1)
            .map(line -> line.split("\t"))
            .collect(toUnmodifiableMap(fields -> fields[0], fields -> fields[1])));
  }

  boolean lists(String place) {
    return reasons.containsKey(place);
  }
}
