package dev.sluice.ddl;

import com.google.common.primitives.Longs;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.FileEncoding;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;

/** The options with which OPENROWSET and external tables read an earlier Delta version. */
final class DeltaOptions {
  static final String VERSION = "VERSION_AS_OF";
  static final String TIMESTAMP = "TIMESTAMP_AS_OF";
  static final List<String> NAMES = List.of(VERSION, TIMESTAMP);

  private DeltaOptions() {}

  /** From options as they were written, among which may be others. */
  static FileEncoding.Delta encoding(Map<String, String> options) {
    String version = options.get(VERSION);
    String time = options.get(TIMESTAMP);
    if (version != null && time != null) {
      throw invalid("Give either %s or %s.".formatted(VERSION, TIMESTAMP));
    }
    return new FileEncoding.Delta(
        version == null ? null : version(version), time == null ? null : time(time));
  }

  /** For a table that is not Delta. */
  static void refuse(Options options) {
    for (String name : NAMES) {
      if (options.has(name)) {
        throw options.error(name, name + " is for Delta tables only. Leave it out.");
      }
    }
  }

  private static Long version(String written) {
    Long version = Longs.tryParse(written);
    if (version == null || version < 0) {
      throw invalid(VERSION + " must be a whole number from 0.");
    }
    return version;
  }

  private static Instant time(String written) {
    DataType type = DataType.temporal(TypeKind.DATETIMEOFFSET, DataType.MAX_TIME_SCALE);
    try {
      return ((OffsetDateTime) TextConverter.convert(written, type)).toInstant();
    } catch (SluiceException e) {
      throw invalid(
          TIMESTAMP + " must be a time such as '2025-03-01 12:00:00', in UTC or with an offset.");
    }
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, problem);
  }
}
