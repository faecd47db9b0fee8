package dev.sluice.export;

import com.google.common.io.CountingOutputStream;
import dev.sluice.format.text.Compression;
import dev.sluice.scan.ColumnVector;
import dev.sluice.type.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** One Parquet file. It holds one row group in memory. */
final class ParquetOutput implements RowOutput {
  /** The engine's own size. Smaller groups would prune more finely, and scan more slowly. */
  private static final int ROW_GROUP_ROWS = 122_880;

  private static final long ROW_GROUP_BYTES = 32L << 20;

  /** How often at least the size of a row group is measured, since rows can suddenly grow. */
  private static final int ROWS_BETWEEN_CHECKS = 100;

  private record Row(List<ColumnVector> columns, int index) {}

  private final ParquetWriter<Row> writer;

  ParquetOutput(OutputStream target, List<Column> columns, Compression compression, long fileBytes)
      throws IOException {
    writer =
        new Builder(new StreamFile(target), columns.stream().map(ParquetField::of).toList())
            .withConf(new PlainParquetConfiguration())
            .withCompressionCodec(
                switch (compression) {
                  case NONE -> CompressionCodecName.UNCOMPRESSED;
                  case GZIP, DEFLATE -> CompressionCodecName.GZIP;
                  case SNAPPY -> CompressionCodecName.SNAPPY;
                })
            .withRowGroupRowCountLimit(ROW_GROUP_ROWS)
            .withRowGroupSize(Math.min(fileBytes, ROW_GROUP_BYTES))
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(ROWS_BETWEEN_CHECKS)
            .build();
  }

  @Override
  public void write(List<ColumnVector> columns, int row) throws IOException {
    writer.write(new Row(columns, row));
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<Row, Builder> {
    private final List<ParquetField> fields;

    Builder(OutputFile file, List<ParquetField> fields) {
      super(file);
      this.fields = fields;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<Row> getWriteSupport(ParquetConfiguration unused) {
      return new Rows(fields);
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract, so it cannot be left out.
    protected WriteSupport<Row> getWriteSupport(Configuration unused) {
      return new Rows(fields);
    }
  }

  private static final class Rows extends WriteSupport<Row> {
    private final List<ParquetField> fields;
    private final WriteContext context;

    @SuppressWarnings("NullAway.Init") // Set before the first row of each group.
    private RecordConsumer consumer;

    Rows(List<ParquetField> fields) {
      this.fields = fields;
      context =
          new WriteContext(
              new MessageType("schema", fields.stream().<Type>map(ParquetField::type).toList()),
              Map.of());
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
      return context;
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract, so it cannot be left out.
    public WriteContext init(Configuration unused) {
      return context;
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
      consumer = next;
    }

    @Override
    public void write(Row row) {
      consumer.startMessage();
      for (int i = 0; i < row.columns().size(); i++) {
        if (!row.columns().get(i).isNull(row.index())) {
          ParquetField field = fields.get(i);
          consumer.startField(field.type().getName(), i);
          field.values().add(consumer, row.columns().get(i), row.index());
          consumer.endField(field.type().getName(), i);
        }
      }
      consumer.endMessage();
    }
  }

  private record StreamFile(OutputStream target) implements OutputFile {
    @Override
    public PositionOutputStream create(long unusedBlockSize) {
      CountingOutputStream counted = new CountingOutputStream(target);
      return new PositionOutputStream() {
        @Override
        public long getPos() {
          return counted.getCount();
        }

        @Override
        public void write(int value) throws IOException {
          counted.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          counted.write(bytes, offset, length);
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
