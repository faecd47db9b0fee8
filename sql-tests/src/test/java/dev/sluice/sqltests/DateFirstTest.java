package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DateFirstTest {
  @Test
  void weeksAgreeWithJavaForEveryFirstDay() throws Exception {
    List<LocalDate> dates =
        new Random(3)
            .ints(200, -100_000, 100_000)
            .sorted()
            .mapToObj(LocalDate::ofEpochDay)
            .toList();
    try (TestGateway gateway = TestGateway.start();
        Connection connection = gateway.connect()) {
      Sql.execute(
          connection,
          "CREATE TABLE days (d date)",
          dates.stream()
              .map(date -> "('" + date + "')")
              .collect(joining(", ", "INSERT INTO days VALUES ", "")));
      for (DayOfWeek first : DayOfWeek.values()) {
        WeekFields weeks = WeekFields.of(first, 1);
        Sql.execute(connection, "SET DATEFIRST " + first.getValue());

        assertThat(
                Sql.rows(
                    connection,
                    "SELECT DATEPART(week, d), DATEPART(weekday, d), DATETRUNC(week, d) FROM days ORDER BY d"))
            .as("weeks from %s", first)
            .isEqualTo(
                dates.stream()
                    .map(
                        date ->
                            date.get(weeks.weekOfYear())
                                + "|"
                                + date.get(weeks.dayOfWeek())
                                + "|"
                                + date.with(weeks.dayOfWeek(), 1))
                    .toList());
      }
    }
  }
}
