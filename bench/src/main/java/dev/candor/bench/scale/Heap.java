package dev.candor.bench.scale;

import dev.candor.cli.command.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** The server's heap, as its collector logs it. */
record Heap(Path log) {
  private static final Pattern FORCED = Pattern.compile("Diagnostic Command.*->(\\d+)M");
  private static final Pattern PAUSE = Pattern.compile("Pause (?!.*Diagnostic).* ([\\d.]+)ms");

  /** What the server's JVM needs in order to write the log. */
  String option() {
    return "-Xlog:gc:file=" + log + "::filecount=0";
  }

  /** What is left after a full collection. */
  double liveMib(long pid) throws IOException {
    Process collection =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(pid),
                "GC.run")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    collection.onExit().join();
    return numbers(FORCED)
        .reduce((_, last) -> last)
        .orElseThrow(() -> new Failure("jcmd could not have the server collect its garbage"));
  }

  /** Of the pauses that nobody asked for. */
  double longestPauseMillis() throws IOException {
    return numbers(PAUSE).max().orElse(0);
  }

  private DoubleStream numbers(Pattern line) throws IOException {
    return line.matcher(Files.readString(log))
        .results()
        .mapToDouble(found -> Double.parseDouble(found.group(1)));
  }
}
