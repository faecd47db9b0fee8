package dev.sluice.driver;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;

/** What DatabaseMetaData says of transactions, results and limits. */
public abstract class DriverCapabilities extends SqlCapabilities {
  private static final int NO_KNOWN_LIMIT = 0;
  private static final int NAME_LENGTH = 128;

  DriverCapabilities() {}

  @Override
  public int getDefaultTransactionIsolation() {
    return Connection.TRANSACTION_REPEATABLE_READ;
  }

  @Override
  public boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_READ_UNCOMMITTED
        || level == Connection.TRANSACTION_READ_COMMITTED
        || level == Connection.TRANSACTION_REPEATABLE_READ;
  }

  @Override
  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == getResultSetHoldability();
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getSQLStateType() {
    return sqlStateSQL;
  }

  @Override
  public RowIdLifetime getRowIdLifetime() {
    return RowIdLifetime.ROWID_UNSUPPORTED;
  }

  @Override
  public boolean supportsTransactions() {
    return true;
  }

  @Override
  public boolean supportsMultipleTransactions() {
    return true;
  }

  @Override
  public boolean supportsDataManipulationTransactionsOnly() {
    return false;
  }

  @Override
  public boolean supportsBatchUpdates() {
    return true;
  }

  @Override
  public boolean supportsMultipleResultSets() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossRollback() {
    return true;
  }

  @Override
  public boolean locatorsUpdateCopy() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossRollback() {
    return true;
  }

  @Override
  public boolean supportsDataDefinitionAndDataManipulationTransactions() {
    return true;
  }

  @Override
  public boolean dataDefinitionCausesTransactionCommit() {
    return false;
  }

  @Override
  public boolean dataDefinitionIgnoredInTransactions() {
    return false;
  }

  @Override
  public boolean supportsSavepoints() {
    return false;
  }

  @Override
  public boolean supportsNamedParameters() {
    return false;
  }

  @Override
  public boolean supportsMultipleOpenResults() {
    return false;
  }

  @Override
  public boolean supportsGetGeneratedKeys() {
    return false;
  }

  @Override
  public boolean generatedKeyAlwaysReturned() {
    return false;
  }

  @Override
  public boolean supportsStatementPooling() {
    return false;
  }

  @Override
  public boolean autoCommitFailureClosesAllResultSets() {
    return false;
  }

  @Override
  public boolean usesLocalFiles() {
    return false;
  }

  @Override
  public boolean usesLocalFilePerTable() {
    return false;
  }

  @Override
  public boolean doesMaxRowSizeIncludeBlobs() {
    return false;
  }

  @Override
  public boolean ownUpdatesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean ownDeletesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean ownInsertsAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersUpdatesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersDeletesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersInsertsAreVisible(int type) {
    return false;
  }

  @Override
  public boolean updatesAreDetected(int type) {
    return false;
  }

  @Override
  public boolean deletesAreDetected(int type) {
    return false;
  }

  @Override
  public boolean insertsAreDetected(int type) {
    return false;
  }

  @Override
  public int getMaxCatalogNameLength() {
    return NAME_LENGTH;
  }

  @Override
  public int getMaxSchemaNameLength() {
    return NAME_LENGTH;
  }

  @Override
  public int getMaxTableNameLength() {
    return NAME_LENGTH;
  }

  @Override
  public int getMaxColumnNameLength() {
    return NAME_LENGTH;
  }

  @Override
  public int getMaxUserNameLength() {
    return NAME_LENGTH;
  }

  @Override
  public int getMaxBinaryLiteralLength() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxCharLiteralLength() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxColumnsInGroupBy() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxColumnsInIndex() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxColumnsInOrderBy() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxColumnsInSelect() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxColumnsInTable() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxConnections() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxCursorNameLength() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxIndexLength() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxProcedureNameLength() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxRowSize() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxStatementLength() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxStatements() {
    return NO_KNOWN_LIMIT;
  }

  @Override
  public int getMaxTablesInSelect() {
    return NO_KNOWN_LIMIT;
  }
}
