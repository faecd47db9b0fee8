package dev.sluice.session;

import dev.sluice.accelerate.Accelerator;
import dev.sluice.admission.Admission;
import dev.sluice.backup.Backups;
import dev.sluice.cluster.Clusters;
import dev.sluice.database.DatabasePools;
import dev.sluice.ddl.DefinitionRunner;
import dev.sluice.ddl.ExternalTables;
import dev.sluice.ddl.Rowsets;
import dev.sluice.engine.Engine;
import dev.sluice.lake.Lake;
import dev.sluice.lake.Listings;
import dev.sluice.monitor.Monitor;
import dev.sluice.scan.ScanContext;
import dev.sluice.security.OpenKeys;
import dev.sluice.system.RequestLog;
import dev.sluice.transaction.Transactions;
import java.time.Clock;
import java.util.concurrent.ScheduledExecutorService;

/** What all sessions of one gateway share. */
public record Services(
    Engine engine,
    Transactions transactions,
    Lake lake,
    DatabasePools databases,
    Clusters clusters,
    ExternalTables externalTables,
    DefinitionRunner definitions,
    Accelerator accelerator,
    Backups backups,
    Admission admission,
    OpenSessions sessions,
    RequestLog requests,
    Monitor monitor,
    ScheduledExecutorService timer,
    Clock clock) {
  Rowsets rowsets(OpenKeys keys, Listings listings, ScanContext context) {
    return new Rowsets(externalTables, lake, keys, listings, context);
  }
}
