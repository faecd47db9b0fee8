package dev.sluice.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.reflect.Reflection;
import dev.sluice.format.delta.DeltaFolder;
import dev.sluice.format.delta.DeltaLogs;
import dev.sluice.need.Need;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.StoreLocation;
import dev.sluice.testing.DeltaFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeltaPinTest extends LakeFixture {
  @Test
  void theVersionChangesWheneverTheRowsCould() throws IOException {
    Path folder = temporary.resolve("t");
    DeltaFixture delta = DeltaFixture.create(folder);
    try (Lake lake = lake()) {
      String empty = version(lake, FileEncoding.Delta.LATEST, new Listings());
      assertThat(version(lake, FileEncoding.Delta.LATEST, new Listings())).isEqualTo(empty);
      delta.commit();
      assertThat(version(lake, FileEncoding.Delta.LATEST, new Listings())).isNotEqualTo(empty);
      assertThat(version(lake, new FileEncoding.Delta(0L, null), new Listings())).isEqualTo(empty);

      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      DeltaFixture.create(folder);
      assertThat(version(lake, new FileEncoding.Delta(0L, null), new Listings()))
          .isNotEqualTo(empty);
    }
  }

  @Test
  void aStatementReadsTheVersionThatItInferredFrom() throws IOException {
    DeltaFixture delta = DeltaFixture.create(temporary.resolve("t"));
    try (Lake lake = lake()) {
      String before = version(lake, FileEncoding.Delta.LATEST, new Listings());
      Listings statement = new Listings();
      lake.inferColumns(table("t", false, FileEncoding.Delta.LATEST, "id int"), statement, context);
      delta.commit();
      assertThat(version(lake, FileEncoding.Delta.LATEST, statement)).isEqualTo(before);
    }
  }

  @Test
  void anUnchangedLogCostsTwoLookUps() throws IOException {
    DeltaFixture.create(temporary.resolve("t")).commit();
    LocalStore local = new LocalStore(List.of(temporary), List.of());
    List<String> calls = new ArrayList<>();
    ObjectStore counted =
        Reflection.newProxy(
            ObjectStore.class,
            (proxy, method, arguments) -> {
              calls.add(method.getName());
              return method.invoke(local, arguments);
            });
    StoreLocation root = StoreLocation.parse(temporary.toUri().toString());
    DeltaFolder folder = new DeltaFolder(counted, root, root.path() + "/t");
    DeltaLogs logs = new DeltaLogs();
    logs.read(folder, null, null, context);
    assertThat(calls).containsOnlyOnce("list");
    calls.clear();
    assertThat(logs.read(folder, null, null, context).number()).isEqualTo(1);
    assertThat(calls).containsExactly("scope", "find", "find");
  }

  private String version(Lake lake, FileEncoding.Delta asOf, Listings listings) {
    try (PinnedTable pinned =
        lake.pin(table("t", false, asOf, "id int"), Need.everything(1), listings, context)) {
      return pinned.version();
    }
  }
}
