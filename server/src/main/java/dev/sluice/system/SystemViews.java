package dev.sluice.system;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every system view. */
public final class SystemViews {
  private static final List<SystemView> ALL =
      Stream.of(
              ObjectViews.all(),
              ExternalViews.all(),
              ProcedureViews.all(),
              PolicyViews.all(),
              List.of(
                  RequestView.declare(),
                  AuditView.declare(),
                  SessionRecord.declare(),
                  RejectedRowLog.declare(),
                  PermissionView.declare()),
              PrincipalViews.all(),
              StatisticsViews.all(),
              MaterializedViewViews.all(),
              InformationSchema.all(),
              KeyViews.all(),
              IndexViews.all(),
              JdbcViews.all(SystemViews::all))
          .flatMap(List::stream)
          .toList();

  private SystemViews() {}

  /** Finds a view by its names in any case. */
  public static Optional<SystemView> find(String schema, String name) {
    return ALL.stream()
        .filter(view -> view.schema().equalsIgnoreCase(schema))
        .filter(view -> view.name().equalsIgnoreCase(name))
        .findAny();
  }

  public static List<SystemView> all() {
    return ALL;
  }
}
