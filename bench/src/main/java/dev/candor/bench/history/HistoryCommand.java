package dev.candor.bench.history;

import static java.util.Objects.requireNonNull;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.client.RefusedException;
import dev.candor.store.Store;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Stores;
import dev.candor.testkit.PrivatePostgres;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "history",
    description =
        "Time jobs, status, preemptions and usage on two servers, one with ten times the history.")
public final class HistoryCommand implements Callable<Integer> {
  private static final int GROWTH = 10;
  private static final int WARM_UP = 10;
  private static final int SAMPLES = 21;

  @Option(
      names = "--attempts",
      paramLabel = "N",
      description = "In the longer history. Default: 5000000.")
  private long attempts = 5_000_000;

  @Option(names = "--postgres", description = "Use a private PostgreSQL instead of SQLite.")
  private boolean onPostgres;

  @Mixin private Report report = new Report();

  @Override
  public Integer call() throws IOException {
    if (attempts < 1_000) {
      throw new Failure("--attempts must be at least 1000");
    }
    report.note("store", onPostgres ? "PostgreSQL" : "SQLite");
    Instant end = Instant.now();
    try (PrivatePostgres postgres = onPostgres ? PrivatePostgres.startDurable() : null;
        Rig small = new Rig();
        Rig large = new Rig()) {
      Questions few = serve(small, postgres, attempts / GROWTH, end);
      Questions many = serve(large, postgres, attempts, end);
      few.byName()
          .forEach(
              (name, question) -> compare(name, question, requireNonNull(many.byName().get(name))));
    }
    return report.print();
  }

  private static Questions serve(
      Rig rig, @Nullable PrivatePostgres postgres, long attempts, Instant end) throws IOException {
    Report.progress("Storing %,d attempts...".formatted(attempts));
    long jobs;
    if (postgres == null) {
      Path file = Stores.fileIn(Files.createDirectory(rig.folder().resolve("server")));
      jobs = fill(Stores.sqlite(file, new SimpleMeterRegistry()), attempts, end);
      rig.startServer(Map.of());
    } else {
      String url = postgres.newDatabase();
      PostgresAddress address = PostgresAddress.parse(url, postgres.environment());
      jobs = fill(Stores.postgres(address, new SimpleMeterRegistry()), attempts, end);
      rig.startServer(postgres.environment(), "--database", url)
          .await("the lead", () -> serves(rig));
    }
    return new Questions(rig.client(), jobs, end);
  }

  /** A server on a shared database listens before it has loaded. */
  private static boolean serves(Rig rig) {
    try {
      rig.client().config();
      return true;
    } catch (RefusedException _) {
      return false;
    }
  }

  private static long fill(Store store, long attempts, Instant end) {
    try (store) {
      return new Filler(attempts, end).fill(store);
    }
  }

  /** By turns, so that whatever else the machine does slows both alike. */
  private void compare(String name, Runnable ofFew, Runnable ofMany) {
    for (int i = 0; i < WARM_UP; i++) {
      ofFew.run();
      ofMany.run();
    }
    Samples few = new Samples();
    Samples many = new Samples();
    for (int i = 0; i < SAMPLES; i++) {
      few.time(ofFew);
      many.time(ofMany);
    }
    report.add(
        Figure.of(name, many.median(), "ms")
            .against("a tenth of the history", few.median())
            .wanting(Target.atMost(2)));
  }
}
