package dev.sluice.session;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.ResourceManager;
import dev.sluice.cluster.ClusterTable;
import dev.sluice.cluster.Unreadable;
import dev.sluice.database.DatabaseSource;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.PinnedParquet;
import dev.sluice.lake.PinnedTable;
import dev.sluice.plan.Pins;
import dev.sluice.plan.pushdown.RemoteTables;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/** Decides which of a plan's Parquet tables a cluster is to read. It contacts no cluster. */
final class ClusterChoice {
  /** One mention of a table whose source has a cluster. */
  record Mention(TableScan scan, ExternalTable table, DataSource source, ResourceManager manager) {
    NamedTable.Content content() {
      return ((NamedTable) scan.getTable()).content();
    }
  }

  /**
   * What one cluster is to read.
   *
   * @param name of the first data source that names it
   * @param obstacles why it cannot read other tables that the plan would send it
   */
  record Work(
      String name,
      DatabaseSource cluster,
      Map<Mention, ClusterTable> tables,
      List<String> obstacles) {}

  private final Services services;
  private final Catalog catalog;
  private final OpenKeys openKeys;
  private final StatementRun run;
  private final Pins pins;
  private final QueryHints.Pushdown hint;

  ClusterChoice(
      Services services,
      Catalog catalog,
      OpenKeys openKeys,
      StatementRun run,
      Pins pins,
      QueryHints.Pushdown hint) {
    this.services = services;
    this.catalog = catalog;
    this.openKeys = openKeys;
    this.run = run;
    this.pins = pins;
    this.hint = hint;
  }

  /** Those that could be sent. It takes no request. */
  List<Mention> mentions(RelNode plan) {
    List<Mention> mentions = new ArrayList<>();
    for (RelNode node : Plans.nodes(plan)) {
      for (ExternalTable table : RemoteTables.externalTable(node).stream().toList()) {
        DataSource source = catalog.get(DataSource.class, table.dataSourceId());
        ResourceManager.of(source)
            .filter(manager -> hint.allowsSendingTo(source))
            .map(manager -> new Mention((TableScan) node, table, source, manager))
            .filter(mention -> filesOf(mention).format() instanceof FileEncoding.Parquet)
            .ifPresent(mentions::add);
      }
    }
    return mentions;
  }

  /** A cluster that one source's bytes call for reads the tables of its other sources too. */
  List<Work> choose(RelNode plan, List<Mention> mentions) {
    Map<Mention, ChosenFiles> chosen = new HashMap<>();
    Function<Mention, ChosenFiles> files =
        mention -> chosen.computeIfAbsent(mention, first -> choose(plan, mention));
    return mentions.stream()
        .collect(
            Collectors.groupingBy(
                mention -> mention.manager().location().toLowerCase(Locale.ROOT),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .filter(group -> hint == QueryHints.Pushdown.FORCE || isHeavy(group, files))
        .map(group -> work(group, files))
        .toList();
  }

  private boolean isHeavy(List<Mention> mentions, Function<Mention, ChosenFiles> chosen) {
    // What a condition leaves of hidden rows must not show in the choice.
    return run.record().concealsRows()
        ? passesThreshold(mentions, this::wholeBytes)
        : passesThreshold(mentions, mention -> pinned(mention).listedBytes())
            && passesThreshold(mentions, mention -> chosen.apply(mention).bytes());
  }

  private static boolean passesThreshold(List<Mention> mentions, ToLongFunction<Mention> bytes) {
    Map<Integer, Long> bySource = new HashMap<>();
    for (Mention mention : mentions) {
      long total = bySource.merge(mention.source().id(), bytes.applyAsLong(mention), Long::sum);
      if (total >= mention.manager().threshold()) {
        return true;
      }
    }
    return false;
  }

  private Work work(List<Mention> mentions, Function<Mention, ChosenFiles> chosen) {
    Map<Mention, ClusterTable> tables = new LinkedHashMap<>();
    List<String> obstacles = new ArrayList<>();
    for (Mention mention : mentions) {
      ChosenFiles files = chosen.apply(mention);
      try {
        if (!files.files().isEmpty()) {
          tables.put(mention, new ClusterTable(files, mention.source().location()));
        }
      } catch (Unreadable why) {
        obstacles.add(
            "%s is read in the gateway, not the cluster, because its %s."
                .formatted(files.table().name(), why.reason()));
      }
    }
    Mention first = mentions.get(0);
    return new Work(
        first.source().name(),
        services.externalTables().cluster(first.source(), first.manager(), catalog, openKeys),
        tables,
        obstacles.stream().distinct().toList());
  }

  private ChosenFiles choose(RelNode plan, Mention mention) {
    return pinned(mention).choose(requireNonNull(pins.needs(plan).get(mention.scan())));
  }

  private PinnedParquet pinned(Mention mention) {
    return (PinnedParquet) pins.of(mention.content());
  }

  private long wholeBytes(Mention mention) {
    try (PinnedTable whole = services.lake().pin(filesOf(mention), run)) {
      return ((PinnedParquet) whole).listedBytes();
    }
  }

  private FileTable filesOf(Mention mention) {
    return services.externalTables().fileTable(mention.content(), catalog, openKeys);
  }
}
