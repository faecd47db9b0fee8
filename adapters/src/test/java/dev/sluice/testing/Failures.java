package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions about the failures that clients see. */
public final class Failures {
  private Failures() {}

  /** Asserts a failure with the code, whose message has all the parts. */
  public static AbstractThrowableAssert<?, ?> assertFails(
      ErrorCode code, ThrowingCallable action, String... parts) {
    return assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            SluiceException.class,
            failure -> {
              assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
              Stream.of(parts).forEach(part -> assertThat(failure).hasMessageContaining(part));
            });
  }
}
