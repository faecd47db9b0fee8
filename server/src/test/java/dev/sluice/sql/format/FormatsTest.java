package dev.sluice.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.io.Resources;
import dev.sluice.type.TypeKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FormatsTest {
  private static final Culture US = Culture.named("en-US");

  @Test
  void customNumberPatternsAgreeWithJavaWhereBothMeanTheSame() {
    Random random = new Random(5);
    for (String pattern : List.of("#,##0.00", "0.0##", "000000", "#,##0", "0.00%", "0.000E00")) {
      DecimalFormat java = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
      java.setRoundingMode(RoundingMode.HALF_UP);
      for (int i = 0; i < 500; i++) {
        BigDecimal number =
            BigDecimal.valueOf(random.nextLong() >>> random.nextInt(1, 64), random.nextInt(8));
        assertThat(NumberFormats.format(number, TypeKind.DECIMAL, pattern, US))
            .as("%s by %s", number, pattern)
            .isEqualTo(java.format(number));
      }
    }
  }

  @Test
  void noPatternCrashes() {
    Random random = new Random(6);
    String symbols = "0#,.%;Ee+-'\"\\dMyHhmsfFtzKGRXC9 ";
    OffsetDateTime moment = OffsetDateTime.parse("2024-03-05T14:07:09.12+05:30");
    for (int i = 0; i < 20_000; i++) {
      String pattern =
          random
              .ints(random.nextInt(7), 0, symbols.length())
              .mapToObj(at -> symbols.substring(at, at + 1))
              .collect(joining());
      BigDecimal number = BigDecimal.valueOf(random.nextInt(2001) - 1000, random.nextInt(6));
      assertThatCode(
              () -> {
                NumberFormats.format(number, TypeKind.FLOAT, pattern, US);
                DateFormats.date(moment, true, pattern, US);
                DateFormats.time(moment.toLocalTime(), pattern, US);
              })
          .as("%s by %s", number, pattern)
          .doesNotThrowAnyException();
    }
  }

  @Test
  void everyWindowsZoneHasRules() throws IOException {
    List<String> lines =
        Resources.readLines(Resources.getResource(TimeZones.class, "windows-zones.txt"), UTF_8);
    assertThat(lines)
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(ZoneId.getAvailableZoneIds())
                    .contains(line.substring(line.indexOf("= ") + 2)));
  }
}
