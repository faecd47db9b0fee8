package dev.sluice.cli;

import dev.sluice.type.ByteCount;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** An option that is a {@link ByteCount}. */
final class ByteSize implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    return ByteCount.parse(text)
        .orElseThrow(
            () -> new TypeConversionException("'" + text + "' is not a size. " + ByteCount.ADVICE));
  }
}
