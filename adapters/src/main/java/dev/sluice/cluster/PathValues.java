package dev.sluice.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.database.TrinoSql;
import dev.sluice.export.ValueText;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * SQL for a column whose values come from files' paths. The cluster looks up what the gateway made
 * of each path, so Hive's own rules for escapes, NULL and types play no part.
 */
final class PathValues {
  private PathValues() {}

  static String sql(
      List<ChosenFiles.File> files, HiveFolder folder, int column, DataType type, String sqlType) {
    Function<Object, String> spelling = ValueText.of(type);
    Map<String, Optional<String>> byFile = new LinkedHashMap<>();
    Map<String, Optional<String>> byFolder = new LinkedHashMap<>();
    boolean foldersTell = true;
    for (ChosenFiles.File file : files) {
      Optional<String> value =
          file.constants().getOrDefault(column, Optional.empty()).map(spelling);
      String path = folder.relative(file);
      byFile.put(path, value);
      foldersTell &=
          value.equals(
              byFolder.computeIfAbsent(path.substring(0, path.lastIndexOf('/') + 1), any -> value));
    }
    List<Optional<String>> different = byFile.values().stream().distinct().limit(2).toList();
    int prefix = folder.url().codePointCount(0, folder.url().length()) + 1;
    String path = "substr(\"$path\", " + (prefix + 1) + ")";
    String text;
    if (different.size() == 1) {
      text = different.get(0).map(TrinoSql::text).orElse("NULL");
    } else if (foldersTell) {
      text = lookUp(byFolder, "regexp_replace(" + path + ", '[^/]+$')");
    } else {
      text = lookUp(byFile, path);
    }
    return "CAST(" + text + " AS " + sqlType + ")";
  }

  private static String lookUp(Map<String, Optional<String>> values, String key) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    values.forEach((name, value) -> value.ifPresent(text -> json.put(name, text)));
    return "element_at(CAST(json_parse(%s) AS map(varchar, varchar)), %s)"
        .formatted(TrinoSql.text(json.toString()), key);
  }
}
