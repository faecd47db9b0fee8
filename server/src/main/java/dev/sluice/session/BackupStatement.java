package dev.sluice.session;

import com.google.common.base.Strings;
import dev.sluice.ddl.ServiceSecrets;
import dev.sluice.engine.DatabaseCopy;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.sql.ast.Statement;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Runs BACKUP, which copies what is committed, beside whatever else runs. */
final class BackupStatement {
  private static final String WARNING_STATE = "01000";

  private BackupStatement() {}

  static void run(Statement.Backup backup, Services services, StatementRun run) {
    String password = Strings.emptyToNull(backup.password());
    Runnable requirePassword =
        () -> {
          if (password == null && ServiceSecrets.existIn(services.transactions().catalog())) {
            throw new SluiceException(
                ErrorCode.MASTER_KEY,
                "The backup needs the key to the stored secrets, and never holds that in clear. Add WITH PASSWORD = '...'.");
          }
        };
    requirePassword.run();
    Consumer<Path> copyDatabase =
        file -> {
          try (EngineConnection connection = services.engine().connect()) {
            run.inEngine(
                connection,
                () -> {
                  DatabaseCopy.write(connection, file);
                  return file;
                });
          }
          // The first secret may have come meanwhile.
          requirePassword.run();
        };
    Path written =
        services.backups().write(backup.file(), password, copyDatabase, run::checkCancelled);
    run.warn(new Warning(WARNING_STATE, "The backup of all databases and logins is " + written));
  }
}
