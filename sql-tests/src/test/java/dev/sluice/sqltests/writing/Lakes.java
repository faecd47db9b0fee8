package dev.sluice.sqltests.writing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.models.BlobItem;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** A gateway with the data sources disk and blobs, and the file formats pq and csv. */
final class Lakes implements AutoCloseable {
  static final String CONTAINER = "lake";
  static final String BLOBS = "https://" + Azurite.HOST + "/" + CONTAINER;

  final Azurite azurite = Azurite.start();
  final TestGateway gateway;
  final Connection connection;

  Lakes() throws IOException, SQLException {
    azurite.container(CONTAINER);
    gateway = TestGateway.start(azurite);
    connection = gateway.connect();
    define(connection);
  }

  /** Declares the sources and formats, here or in another gateway. */
  void define(Connection target) throws SQLException {
    Sql.execute(
        target,
        """
        CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL account WITH IDENTITY = 'key', SECRET = '%s';
        CREATE EXTERNAL DATA SOURCE disk WITH (LOCATION = '%s');
        CREATE EXTERNAL DATA SOURCE blobs WITH (LOCATION = '%s', CREDENTIAL = account);
        CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET);
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (
          FIELD_TERMINATOR = ',', STRING_DELIMITER = '"', PARSER_VERSION = '2.0'));
        """
            .formatted(azurite.key(), gateway.lake().toUri(), BLOBS));
  }

  /**
   * The statement that exports to a folder with the table's name. More options may follow the
   * format.
   */
  static String export(String table, String source, String format, String query) {
    return "CREATE EXTERNAL TABLE %s WITH (LOCATION = '%1$s', DATA_SOURCE = %s, FILE_FORMAT = %s) AS %s"
        .formatted(table, source, format, query);
  }

  void run(String... scripts) throws SQLException {
    Sql.execute(connection, scripts);
  }

  int update(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  List<String> rows(String query) throws SQLException {
    return Sql.rows(connection, query);
  }

  void assertFails(String sql, String... parts) {
    assertThatThrownBy(() -> run(sql))
        .isInstanceOf(SQLException.class)
        .hasMessageContainingAll(parts);
  }

  /** Writes a local file, and returns its URL. */
  String write(String path, String text) throws IOException {
    Path file = gateway.lake().resolve(path);
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
    return url(path);
  }

  String url(String path) {
    return "file://" + gateway.lake() + "/" + path;
  }

  /** Every file under a local folder, hidden ones too. */
  List<Path> files(String folder) throws IOException {
    Path root = gateway.lake().resolve(folder);
    try (Stream<Path> all = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  List<String> blobs(String folder) {
    return azurite.container(CONTAINER).listBlobs().stream()
        .map(BlobItem::getName)
        .filter(name -> name.startsWith(folder + "/"))
        .toList();
  }

  /** The files under a folder of either source, as local files. */
  List<Path> download(String source, String folder) throws IOException {
    for (String blob : source.equals("blobs") ? blobs(folder) : List.<String>of()) {
      Path copy = gateway.lake().resolve(blob);
      Files.createDirectories(requireNonNull(copy.getParent()));
      Files.write(
          copy, azurite.container(CONTAINER).getBlobClient(blob).downloadContent().toBytes());
    }
    return files(folder);
  }

  @Override
  public void close() throws IOException, SQLException {
    try (azurite;
        gateway) {
      connection.close();
    }
  }
}
