package dev.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.AbstractThrowableAssert;

/** Small objects for tests. */
final class Samples {
  static final Clock CLOCK = Clock.fixed(Instant.parse("2024-02-29T10:00:00Z"), ZoneOffset.UTC);
  static final List<Column> COLUMNS = List.of(new Column("id", DataType.INT, true));

  private Samples() {}

  static <T extends CatalogObject> T put(CatalogEdit edit, T object) {
    edit.put(object);
    return object;
  }

  static LocalTable table(CatalogEdit edit, Schema schema, String name) {
    return put(edit, new LocalTable(edit.newHeader(schema.id(), name), COLUMNS, Map.of()));
  }

  static MasterKey masterKey(Header header) {
    return new MasterKey(header, UUID.randomUUID(), null, List.of());
  }

  static AbstractThrowableAssert<?, ?> assertFails(ErrorCode code, Runnable action) {
    return assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(SluiceException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
