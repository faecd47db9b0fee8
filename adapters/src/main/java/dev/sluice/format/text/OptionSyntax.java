package dev.sluice.format.text;

import java.util.List;
import java.util.stream.Stream;

/** The statement that declared a text format. Each has its own defaults and names for options. */
public enum OptionSyntax {
  FILE_FORMAT,
  OPENROWSET,
  COPY;

  /** The names of the text options, as this statement spells them. */
  public List<String> optionNames() {
    return Stream.of(TextOption.values())
        .map(option -> option.nameIn(this))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** The option that allows rejected rows. */
  String rejectLimit() {
    return this == FILE_FORMAT ? "REJECT_VALUE" : "MAXERRORS";
  }
}
