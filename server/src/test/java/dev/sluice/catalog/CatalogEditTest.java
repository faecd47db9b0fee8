package dev.sluice.catalog;

import static dev.sluice.catalog.Samples.assertFails;
import static dev.sluice.catalog.Samples.masterKey;
import static dev.sluice.catalog.Samples.put;
import static dev.sluice.catalog.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.type.Collation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CatalogEditTest {
  private final AtomicInteger ids = new AtomicInteger();
  private final CatalogEdit setup = edit(new Catalog(List.of()));
  private final Database shop =
      put(setup, new Database(setup.newHeader(0, "shop"), Collation.EXACT, Map.of()));
  private final Schema dbo = put(setup, new Schema(setup.newHeader(shop.id(), "dbo")));
  private final Schema stage = put(setup, new Schema(setup.newHeader(shop.id(), "stage")));
  private final MasterKey key = put(setup, masterKey(setup.newHeader(shop.id(), MasterKey.NAME)));
  private final LocalTable items = table(setup, dbo, "ITEMS");
  private final Catalog base = setup.current();
  private final CatalogEdit mine = edit(base);
  private final CatalogEdit theirs = edit(base);

  private CatalogEdit edit(Catalog catalog) {
    return new CatalogEdit(catalog, ids::incrementAndGet, Samples.CLOCK);
  }

  private Credential credential(CatalogEdit edit, String name) {
    return put(edit, new Credential(edit.newHeader(shop.id(), name), key.id(), "me", null));
  }

  private Optional<Relation> find(@Nullable String database, @Nullable String schema, String name) {
    return mine.current()
        .findRelation(
            new ObjectName(database, schema, name, new Position(1, 1)),
            new Scope(shop.id(), "stage"));
  }

  private void assertEachConflictsWithTheOther() {
    assertFails(ErrorCode.TRANSACTION_CONFLICT, () -> mine.rebase(theirs.rebase(base)));
    assertFails(ErrorCode.TRANSACTION_CONFLICT, () -> theirs.rebase(mine.rebase(base)));
  }

  @Test
  void theRowCountIsThatOfTheNewestStatistics() {
    LocalTable counted = Samples.table(setup, dbo, "counted");
    assertThat(setup.current().rowCount(counted)).isEmpty();
    for (int day : List.of(2, 3, 1)) {
      Header fresh = setup.newHeader(counted.id(), "s" + day);
      Header header =
          new Header(
              fresh.id(),
              counted.id(),
              fresh.name(),
              fresh.created(),
              fresh.created().plus(Duration.ofDays(day)));
      setup.put(new Statistics(header, List.of("id"), 100L * day, 1));
    }
    assertThat(setup.current().rowCount(counted)).hasValue(300);
  }

  @Test
  void namesResolveInTheDefaultSchemaAndThenDbo() {
    assertThat(find(null, null, "items")).contains(items);
    assertThat(find(null, "stage", "items")).isEmpty();
    LocalTable staged = table(mine, stage, "items");
    assertThat(find(null, null, "Items")).contains(staged);
    assertThat(find("SHOP", null, "items")).contains(staged);
    assertThat(find("shop", "DBO", "items")).contains(items);
    assertThat(find("other", "dbo", "items")).isEmpty();
  }

  @Test
  void tablesAndViewsShareOneNamespace() {
    View view = new View(mine.newHeader(dbo.id(), "items"), Samples.COLUMNS, "", List.of());
    assertFails(ErrorCode.OBJECT_EXISTS, () -> mine.put(view))
        .hasMessageContaining("table dbo.ITEMS");
    assertThat(mine.isEmpty()).isTrue();
  }

  @Test
  void anObjectInUseStaysAndTheErrorNamesItsUser() {
    credential(mine, "first");
    credential(mine, "second");
    assertFails(ErrorCode.OBJECT_IN_USE, () -> mine.remove(key))
        .hasMessageContaining("is used by credential first and 1 more");
    assertFails(ErrorCode.OBJECT_IN_USE, () -> mine.remove(dbo))
        .hasMessageContaining("holds table dbo.ITEMS");
  }

  @Test
  void parentsAndReferencesMustExist() {
    mine.remove(stage);
    mine.remove(key);
    assertFails(ErrorCode.OBJECT_NOT_FOUND, () -> table(mine, stage, "t"));
    assertFails(ErrorCode.OBJECT_NOT_FOUND, () -> credential(mine, "c"));
  }

  @Test
  void changesAreNetOfEachOther() {
    mine.remove(table(mine, dbo, "brief"));
    assertThat(mine.isEmpty()).isTrue();
    mine.remove(items);
    LocalTable again = table(mine, dbo, "items");
    MasterKey next = put(mine, masterKey(key.header()));
    assertThat(mine.added()).containsExactly(again);
    assertThat(mine.altered()).containsExactly(next);
    assertThat(mine.removed()).containsExactly(items);
    assertThat(mine.rebase(base).all(LocalTable.class)).containsExactly(again);
    assertThat(base.all(LocalTable.class)).containsExactly(items);
  }

  @Test
  void aFailedStepLeavesNothing() {
    LocalTable earlier = table(mine, dbo, "earlier");
    Runnable step =
        () -> {
          mine.remove(items);
          table(mine, dbo, "earlier");
        };
    assertFails(ErrorCode.OBJECT_EXISTS, () -> mine.atomically(step));
    assertThat(mine.removed()).isEmpty();
    assertThat(mine.current().all(LocalTable.class)).containsExactly(items, earlier);
  }

  @Test
  void independentEditsBothCommit() {
    LocalTable a = table(mine, dbo, "a");
    LocalTable b = table(theirs, dbo, "b");
    credential(mine, "a");
    credential(theirs, "b");
    assertThat(mine.rebase(theirs.rebase(base)).all(LocalTable.class)).containsExactly(items, a, b);
  }

  @Test
  void theSecondToTakeANameFails() {
    table(mine, dbo, "t");
    table(theirs, dbo, "T");
    assertFails(ErrorCode.OBJECT_EXISTS, () -> mine.rebase(theirs.rebase(base)));
  }

  @Test
  void twoDropsOfOneTableConflict() {
    mine.remove(items);
    theirs.remove(items);
    assertEachConflictsWithTheOther();
  }

  @Test
  void aDroppedSchemaConflictsWithANewTableInIt() {
    mine.remove(stage);
    table(theirs, stage, "t");
    assertEachConflictsWithTheOther();
  }

  @Test
  void aRegeneratedKeyConflictsWithANewSecretUnderTheOldOne() {
    mine.put(masterKey(key.header()));
    credential(theirs, "c");
    assertEachConflictsWithTheOther();
  }

  @Test
  void randomTransactionsKeepTheCatalogConsistent() {
    Random random = new Random(7);
    Catalog committed = base;
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
      for (CatalogEdit edit : List.of(edit(committed), edit(committed), edit(committed))) {
        try {
          changeAtRandom(edit, random);
          changeAtRandom(edit, random);
          committed = edit.rebase(committed);
        } catch (SluiceException e) {
          refused += e.code() == ErrorCode.TRANSACTION_CONFLICT ? 1 : 0;
        }
        List<CatalogObject> all = committed.all(CatalogObject.class);
        assertThat(all.stream().map(CatalogObject::id))
            .containsAll(all.stream().flatMap(each -> Catalog.needs(each).stream()).toList());
        assertThat(all.stream().map(each -> each.header().parentId() + each.name()))
            .doesNotHaveDuplicates();
      }
    }
    assertThat(refused).isGreaterThan(10);
  }

  private void changeAtRandom(CatalogEdit edit, Random random) {
    List<CatalogObject> all = edit.current().all(CatalogObject.class);
    CatalogObject chosen = all.get(random.nextInt(all.size()));
    if (chosen instanceof Database) {
      edit.put(new Schema(edit.newHeader(chosen.id(), "s" + random.nextInt(5))));
    } else if (chosen instanceof Schema schema && random.nextBoolean()) {
      table(edit, schema, "t" + random.nextInt(2));
    } else {
      edit.remove(chosen);
    }
  }
}
