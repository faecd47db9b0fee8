package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jspecify.annotations.Nullable;

/**
 * What a command has from its process.
 *
 * @param out fails when the disk is full or the pipe is closed, which System.out would hide
 */
record Surroundings(
    Function<String, @Nullable String> environment,
    InputStream in,
    Writer out,
    PrintWriter err,
    Predicate<Channel> terminals) {

  /** Named apart from JLine's, which is then loaded only by the commands that ask. */
  enum Channel {
    INPUT,
    ERROR
  }

  static Surroundings ofProcess() {
    return new Surroundings(
        System::getenv,
        System.in,
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
        new PrintWriter(System.err, true, UTF_8),
        Surroundings::isSystemTerminal);
  }

  /** An empty variable counts as unset. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.apply(name)).filter(value -> !value.isEmpty());
  }

  private static boolean isSystemTerminal(Channel channel) {
    SystemStream stream = channel == Channel.INPUT ? SystemStream.Input : SystemStream.Error;
    try {
      return TerminalProvider.load("jni").isSystemStream(stream);
    } catch (IOException e) {
      // Scripts need no terminal, so they run where its native library does not load.
      return false;
    }
  }
}
