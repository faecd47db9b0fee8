package dev.sluice.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Scope;
import dev.sluice.database.DatabasePools;
import dev.sluice.database.DatabaseSettings;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.Lake;
import dev.sluice.lake.LakeSettings;
import dev.sluice.scan.ScanContext;
import dev.sluice.scan.UnrecordedContext;
import dev.sluice.security.Keyring;
import dev.sluice.security.OpenKeys;
import dev.sluice.security.Passwords;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.sql.SqlNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A session that runs definitions from their text, over a lake in a temporary folder. */
abstract class DefinitionFixture extends UnrecordedContext implements DefinitionContext {
  @TempDir Path folder;
  Path files;
  ExternalTables externalTables;
  OpenKeys session = new OpenKeys();
  Scope scope;
  final List<Warning> warnings = new ArrayList<>();

  /** What every query is taken to select, as binding is not under test. */
  List<Column> selected = List.of(new Column("a", DataType.INT, false));

  private final CatalogEdit edit =
      new CatalogEdit(
          new Catalog(List.of()), new AtomicInteger()::incrementAndGet, Clock.systemUTC());
  private Lake lake;
  private DatabasePools databases;
  private DefinitionRunner runner;

  @BeforeEach
  void start() throws IOException {
    files = Files.createDirectories(folder.resolve("files"));
    Path data = Files.createDirectories(folder.resolve("data"));
    lake =
        new Lake(
            new LakeSettings(
                List.of(files),
                Map.of(),
                data,
                data.resolve("cache"),
                data.resolve("spill"),
                1000));
    Keyring keyring = Keyring.open(data, 10);
    databases =
        new DatabasePools(
            new DatabaseSettings(
                List.of(files), data, data.resolve("spill"), data.resolve("plugins")));
    externalTables = new ExternalTables(lake, databases, keyring);
    runner =
        new DefinitionRunner(keyring, new Passwords(1, InstantSource.system()), externalTables);
    scope = new Scope(0, "dbo");
    run("CREATE DATABASE sluice");
    use("sluice");
  }

  @AfterEach
  void stop() {
    databases.close();
    lake.close();
  }

  void use(String database) {
    scope = new Scope(edit.current().findDatabase(database).orElseThrow().id(), "dbo");
  }

  void run(String sql) {
    for (ParsedStatement parsed : TSqlParser.parse(sql).statements()) {
      runner.run((Definition) parsed.statement(), this);
    }
  }

  /** Checks that a statement fails and changes nothing. A {@code ^} marks the expected place. */
  void assertFails(String markedSql, ErrorCode code, String message) {
    Catalog before = edit.current();
    int mark = markedSql.indexOf('^');
    assertThatThrownBy(() -> run(markedSql.replace("^", "")))
        .as(markedSql)
        .hasMessageContaining(message)
        .hasMessageEndingWith(mark < 0 ? "" : "(line 1, column " + (mark + 1) + ")")
        .hasMessageNotContaining("s3cret")
        .isInstanceOfSatisfying(SluiceException.class, e -> assertThat(e.code()).isEqualTo(code));
    assertThat(edit.current()).isSameAs(before);
  }

  <T extends CatalogObject> T the(Class<T> kind, String name) {
    return edit.current().all(kind).stream()
        .filter(object -> object.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  FileTable fileTable(String name) {
    return externalTables.fileTable(the(ExternalTable.class, name), edit.current(), session);
  }

  @Override
  public CatalogEdit edit() {
    return edit;
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public OpenKeys openKeys() {
    return session;
  }

  @Override
  public ScanContext scanContext() {
    return this;
  }

  @Override
  public List<Column> describe(SqlNode query, Scope queryScope) {
    return selected;
  }

  @Override
  public Binder binder(Scope queryScope) {
    throw new UnsupportedOperationException(
        "Functions and policies need a session: see sql-tests.");
  }

  @Override
  public void validate(SqlNode query) {}

  @Override
  public Guard guard() {
    return Guard.ofSystem(edit().current(), edit().current());
  }

  @Override
  public List<Long> count(SqlNode query) {
    throw new UnsupportedOperationException("Statistics need an engine: see sql-tests.");
  }

  @Override
  public void warn(Warning warning) {
    warnings.add(warning);
  }
}
