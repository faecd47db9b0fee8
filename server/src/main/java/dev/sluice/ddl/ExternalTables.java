package dev.sluice.ddl;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.MasterKey;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.format.text.TextFormat;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.Lake;
import dev.sluice.scan.ScanContext;
import dev.sluice.security.Keyring;
import dev.sluice.security.OpenKeys;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Objects;

/** Translates the catalog's external tables into what the lake reads. Thread-safe. */
public final class ExternalTables {
  private final Lake lake;
  private final Keyring keyring;

  public ExternalTables(Lake lake, Keyring keyring) {
    this.lake = lake;
    this.keyring = keyring;
  }

  /** The table with its source, its format and, decrypted, its credential. */
  public FileTable fileTable(ExternalTable table, Catalog catalog, OpenKeys session) {
    DataSource source = catalog.get(DataSource.class, table.dataSourceId());
    StoreLocation root = StoreLocation.parse(source.location());
    Integer credentialId = source.credentialId();
    return new FileTable(
        catalog.schemaOf(table).name() + "." + table.name(),
        root,
        credentialId == null || root instanceof StoreLocation.Local
            ? null
            : credential(catalog.get(Credential.class, credentialId), catalog, session),
        table.location(),
        source.type() == DataSource.Type.HADOOP,
        encoding(catalog.get(FileFormat.class, requireNonNull(table.fileFormatId()))),
        table.columns(),
        rejectPolicy(table.rejects()));
  }

  List<Column> inferColumns(FileTable table, ScanContext context) {
    return lake.inferColumns(table, context);
  }

  void checkReachable(FileTable table) {
    lake.checkReachable(table);
  }

  /** Fails if the text reader cannot work with the format's options. */
  static FileEncoding encoding(FileFormat format) {
    FileFormat.Text text = format.text();
    if (text == null) {
      return new FileEncoding.Parquet();
    }
    return new FileEncoding.Text(
        new TextFormat(
            text.effectiveFieldTerminator(),
            text.stringDelimiter(),
            text.firstRow(),
            text.useTypeDefault(),
            text.dateFormat(),
            text.encoding().name(),
            format.codec() == FileFormat.Codec.GZIP,
            Objects.requireNonNullElse(text.parserVersion(), "1.0")));
  }

  private StoreCredential credential(Credential credential, Catalog catalog, OpenKeys session) {
    MasterKey key = catalog.get(MasterKey.class, credential.masterKeyId());
    Ciphertext encrypted = credential.secret();
    String secret =
        encrypted == null ? null : keyring.decrypt(key, session, credential.header(), encrypted);
    try {
      return StoreCredential.of(credential.identity(), secret);
    } catch (SluiceException e) {
      throw new SluiceException(
          e.code(), "Cannot use credential %s. %s".formatted(credential.name(), e.problem()));
    }
  }

  private static RejectPolicy rejectPolicy(ExternalTable.Rejects rejects) {
    return switch (rejects.type()) {
      case VALUE -> new RejectPolicy.Value((long) rejects.value());
      case PERCENTAGE -> new RejectPolicy.Percentage(rejects.value(), rejects.sampleRows());
    };
  }
}
