package dev.sluice.sql.function;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Every built-in function, by name. No other name reaches the engine. */
public final class Builtins {
  private static final ImmutableMap<String, Builtin> BY_NAME =
      Maps.uniqueIndex(
          Iterables.concat(
              TextFunctions.all(),
              TrimFunctions.all(),
              EncodingFunctions.all(),
              MathFunctions.all(),
              DateFunctions.all(),
              DateRounding.all(),
              DateConstructors.all(),
              FormatFunctions.all(),
              JsonFunctions.all(),
              LogicFunctions.all(),
              SystemFunctions.all(),
              SessionFunctions.all(),
              PrincipalFunctions.all(),
              PermissionFunctions.all(),
              CatalogFunctions.all(),
              AggregateFunctions.all(),
              OrderedAggregates.all(),
              WindowFunctions.all()),
          Builtin::name);

  private Builtins() {}

  public static Optional<Builtin> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT)));
  }

  public static List<Builtin> all() {
    return BY_NAME.values().asList();
  }
}
