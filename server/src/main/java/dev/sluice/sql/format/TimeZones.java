package dev.sluice.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.io.Resources;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.TextConverter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.TreeMap;

/** Time zones by their Windows or IANA names, in any case. The rules are the Java runtime's. */
public final class TimeZones {
  private static final ImmutableSortedMap<String, String> IDS = ids();

  private TimeZones() {}

  /**
   * AT TIME ZONE. A wall-clock time that a zone skips moves forward; one that it repeats is taken
   * as the earlier.
   *
   * @param isUtc whether the moment is an instant, rather than a reading of the zone's clocks
   */
  public static OffsetDateTime place(LocalDateTime moment, boolean isUtc, String name) {
    String id = IDS.get(name);
    if (id == null) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "The time zone %s is not known. Use an IANA name, such as 'Europe/Paris'."
              .formatted(TextConverter.quote(name)));
    }
    ZoneId zone = ZoneId.of(id);
    ZonedDateTime zoned =
        isUtc ? moment.atOffset(ZoneOffset.UTC).atZoneSameInstant(zone) : moment.atZone(zone);
    // Before standard time, offsets had seconds, which a datetimeoffset cannot hold.
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(zoned.getOffset().getTotalSeconds() / 60 * 60);
    return isUtc
        ? zoned.toOffsetDateTime().withOffsetSameInstant(offset)
        : zoned.toLocalDateTime().atOffset(offset);
  }

  private static ImmutableSortedMap<String, String> ids() {
    Map<String, String> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ZoneId.getAvailableZoneIds().forEach(id -> ids.put(id, id));
    try {
      String table =
          Resources.toString(Resources.getResource(TimeZones.class, "windows-zones.txt"), UTF_8);
      ids.putAll(
          Splitter.on('\n')
              .trimResults()
              .omitEmptyStrings()
              .withKeyValueSeparator(" = ")
              .split(table));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ImmutableSortedMap.copyOf(ids, String.CASE_INSENSITIVE_ORDER);
  }
}
