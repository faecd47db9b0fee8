package dev.sluice.lake;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.TextFormat;
import dev.sluice.need.Need;
import dev.sluice.testing.Tables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTableTest extends LakeFixture {
  private static final FileEncoding TEXT =
      new FileEncoding.Text(TextFormat.of(OptionSyntax.FILE_FORMAT, Map.of()));

  private void write(String path, String text) throws IOException {
    write(path, text.getBytes(UTF_8));
  }

  private PinnedText pin(String location, boolean hadoop, String columns) {
    return (PinnedText) lake().pin(table(location, hadoop, TEXT, columns), context);
  }

  private List<String> rows(String location, boolean hadoop, String columns) {
    return Tables.rows(
        pin(location, hadoop, columns).newScan(Need.everything(columns.split(",").length)));
  }

  @ParameterizedTest
  @CsvSource({
    "/s, false, 1 2 5",
    "s/, true, 1 2 5 3 4",
    "s/**, false, 1 2 5 3 4",
    "s/*.csv, false, 1",
    "s/*, false, 1 2 5",
    "s/*/, false, 5 3",
    "s/*/*.csv, false, 5 3",
    "s/**/*.csv, false, 1 5 3 4",
    "s/k=*, false, 5",
    "*/sub, false, 3",
    "s/a.csv, false, 1",
    "s/_hidden.csv, false, 7",
    "s/_t*/*, false, 8"
  })
  void selectsFiles(String location, boolean hadoop, String expected) throws IOException {
    List<String> paths =
        List.of(
            "a.csv",
            "b.txt",
            "sub/c.csv",
            "sub/deep/d.csv",
            "k=1/e.csv",
            ".f.csv",
            "_hidden.csv",
            "_tmp/g.csv");
    for (int i = 0; i < paths.size(); i++) {
      write("s/" + paths.get(i), Integer.toString(i + 1));
    }
    assertThat(String.join(" ", rows(location, hadoop, "n int"))).isEqualTo(expected);
  }

  @Test
  void aLocationWithoutFilesSaysWhy() throws IOException {
    write("s/2024/a.csv", "1");
    write("empty/_SUCCESS", "x");
    assertFails(ErrorCode.SOURCE_NOT_FOUND, () -> pin("s", false, "n int"), "/**", "2024/a.csv");
    assertFails(ErrorCode.SOURCE_NOT_FOUND, () -> pin("s/*.csv", false, "n int"), "/**");
    assertFails(
        ErrorCode.SOURCE_NOT_FOUND, () -> pin("s/*.tsv", false, "n int"), "matches no file");
    assertFails(ErrorCode.SOURCE_NOT_FOUND, () -> pin("S", false, "n int"), "does not exist");
    assertFails(
        ErrorCode.INVALID_OPTION,
        () -> lake().checkReachable(table("../s", false, TEXT, "n int"), context),
        "..");
    lake().checkReachable(table("later", false, TEXT, "n int"), context);
    assertThat(rows("empty", false, "n int")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void partitionFoldersFillColumnsThatTheFileLacks(boolean hadoop) throws IOException {
    write("s/Year=2023/city=a%2Fb/f", "1|x");
    write("s/Year=2024/city=__HIVE_DEFAULT_PARTITION__/f", "2|y");
    write("s/Year=2025/city=c/f", "2025|3|z|c");
    assertThat(rows("s", hadoop, "year int, n int, v char(1), city varchar(3)"))
        .containsExactly("2023/1/x/a/b", "2024/2/y/null", "2025/3/z/c");
    assertFails(
        ErrorCode.CONVERSION, () -> pin("s", hadoop, "n int, city int"), "city=a%2Fb", "'a/b'");
  }

  @Test
  void anUndeclaredFieldIsNotTakenForAPartitionColumn() throws IOException {
    write("s/year=2024/f", "1|77");
    write("s/year=__HIVE_DEFAULT_PARTITION__/f", "2|88");
    assertThat(rows("s", false, "n int, year int")).containsExactly("1/2024", "2/null");
  }

  @Test
  void aFileMayGrowWhereInconsistentReadsAreAllowed() throws IOException {
    write("s/a", "1\n");
    TextFormat growing =
        TextFormat.of(
            OptionSyntax.FILE_FORMAT,
            Map.of("TABLE_OPTIONS", "{\"READ_OPTIONS\": [\"ALLOW_INCONSISTENT_READS\"]}"));
    PinnedText pinned =
        (PinnedText)
            lake().pin(table("s", false, new FileEncoding.Text(growing), "n int"), context);
    write("s/a", "1\n2\n");
    assertThat(Tables.rows(pinned.newScan(Need.everything(1)))).containsExactly("1", "2");
    pinned.verifyUnchanged();
    write("s/a", "3");
    assertFails(ErrorCode.SOURCE_CHANGED, () -> Tables.rows(pinned.newScan(Need.everything(1))));
  }

  @Test
  void aStatementSeesOneVersion() throws IOException {
    write("s/a", "1");
    PinnedText pinned = pin("s", false, "n int");
    assertThat(pin("s", false, "n int").version()).isEqualTo(pinned.version());
    write("s/b", "2");
    assertThat(pin("s", false, "n int").version()).isNotEqualTo(pinned.version());
    assertThat(Tables.rows(pinned.newScan(Need.everything(1)))).containsExactly("1");
    pinned.verifyUnchanged();
    write("s/a", "11");
    assertFails(ErrorCode.SOURCE_CHANGED, pinned::verifyUnchanged, "s/a");
    assertFails(ErrorCode.SOURCE_CHANGED, () -> Tables.rows(pinned.newScan(Need.everything(1))));
  }
}
