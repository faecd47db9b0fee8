package dev.sluice.database;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A LOCATION inside a database source, as the user spelled it.
 *
 * @param database the one to connect to, for products that need a connection for each; in Trino, a
 *     catalog
 * @param schema null for the default one; a MySQL database counts as a schema
 * @param table empty in the LOCATION of a schema
 */
record TablePath(@Nullable String database, @Nullable String schema, String table) {
  private static final int LONGEST = 1000;
  private static final Pattern PART =
      Pattern.compile(
          "\\s*+(?:\\[((?:[^]]|]])++)]|\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`|([^.\\[\"`]*+))\\s*+(\\.|\\z)");

  static TablePath ofTable(DatabaseSource source, String location) {
    List<String> parts = split(location);
    String table = parts.get(parts.size() - 1);
    if (table.isEmpty()) {
      throw invalid(location, "names no table.");
    }
    return place(source, location, parts.subList(0, parts.size() - 1), table);
  }

  static TablePath ofSchema(DatabaseSource source, String location) {
    return place(source, location, split(location), "");
  }

  /** A LOCATION that names exactly this table, or schema. */
  String text() {
    return Stream.of(database, schema, table)
        .filter(part -> part != null && !part.isEmpty())
        .map(part -> part.matches("\\w+") ? part : "[" + part.replace("]", "]]") + "]")
        .collect(Collectors.joining("."));
  }

  /** The name that is spelled as written, or else the only one that differs just in case. */
  static Optional<String> match(String written, Collection<String> names) {
    if (names.contains(written)) {
      return Optional.of(written);
    }
    List<String> alike = names.stream().filter(written::equalsIgnoreCase).distinct().toList();
    if (alike.size() > 1) {
      throw invalid(written, "could mean any of " + alike + ". Write it in the source's own case.");
    }
    return alike.stream().findFirst();
  }

  private static TablePath place(
      DatabaseSource source, String location, List<String> qualifiers, String table) {
    Product product = source.location().product();
    String preset = source.location().database();
    boolean twoLevels =
        product == Product.POSTGRESQL || product == Product.SQL_SERVER || product == Product.TRINO;
    if (qualifiers.size() > (twoLevels || product == Product.OTHER ? 2 : 1)) {
      throw invalid(location, "has too many parts for this kind of database.");
    }
    String first = qualifiers.isEmpty() ? null : Strings.emptyToNull(qualifiers.get(0));
    String last = Strings.emptyToNull(Iterables.getLast(qualifiers, ""));
    if (product == Product.SQLITE || product == Product.OTHER) {
      // The source is one database, which needs no name.
      return new TablePath(null, last, table);
    }
    boolean startsWithSchema = twoLevels && qualifiers.size() == 1 && preset != null;
    String database = first == null || startsWithSchema ? preset : first;
    if (database == null) {
      throw invalid(
          location,
          "names no database. Start it with one, or give the data source CONNECTION_OPTIONS = 'Database=name'.");
    }
    if (!twoLevels) {
      return new TablePath(null, database, table);
    }
    return new TablePath(database, startsWithSchema || qualifiers.size() == 2 ? last : null, table);
  }

  private static List<String> split(String location) {
    if (location.length() > LONGEST || location.indexOf('\0') >= 0) {
      throw invalid(location, "is not a name of at most " + LONGEST + " characters.");
    }
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(location);
    while (part.lookingAt()) {
      parts.add(unquoted(part));
      if (part.group(5).isEmpty()) {
        return parts;
      }
      part.region(part.end(), location.length());
    }
    throw invalid(location, "cannot be read. Put a name with dots or quotes in [brackets].");
  }

  private static String unquoted(Matcher part) {
    List<String> closers = List.of("]", "\"", "`");
    for (int i = 0; i < closers.size(); i++) {
      if (part.group(i + 1) != null) {
        return part.group(i + 1).replace(closers.get(i).repeat(2), closers.get(i));
      }
    }
    return part.group(4).strip();
  }

  private static SluiceException invalid(String location, String problem) {
    return new SluiceException(
        ErrorCode.INVALID_OPTION, "LOCATION " + TextConverter.quote(location) + " " + problem);
  }
}
