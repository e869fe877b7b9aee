package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.job.JobState;
import dev.candor.model.resource.Resources;
import dev.candor.store.StoreFailure.Kind;
import dev.candor.store.database.Backups;
import dev.candor.store.database.PartialFile;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Stores;
import dev.candor.testkit.PrivatePostgres;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupsTest extends StoreFixture {
  @TempDir Path folder;

  @Test
  void aBackupOfAStoreInUseHoldsWholeCommits() throws IOException {
    Path backup = folder.resolve("it's a backup");
    commit(Samples.accepted(Samples.job(1, "ann", "lab"), JobState.WAITING));
    CompletableFuture<Void> submits =
        CompletableFuture.runAsync(
            () ->
                LongStream.rangeClosed(2, 50)
                    .forEach(
                        id ->
                            commit(
                                Samples.accepted(
                                    Samples.job(id, "ann", "lab"), JobState.WAITING))));

    Backups.copy(file, backup);

    submits.join();
    long latestEpoch = reopen(5_000).epoch();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
        .isEqualTo("rw-------");
    file = folder.resolve("restored");
    Backups.copy(backup, file);
    Loaded restored = reopen(6_000);
    assertThat(restored.cluster()).isEqualTo(founded.cluster());
    assertThat(restored.epoch()).isGreaterThan(latestEpoch);
    assertThat(restored.state().jobs()).isNotEmpty().hasSize((int) restored.state().lastJobId());
  }

  @Test
  void nothingIsReplacedAndABadSourceLeavesNothing() throws IOException, SQLException {
    Path text = Files.writeString(folder.resolve("text"), "shopping list\n".repeat(100));
    Path empty = Files.createFile(folder.resolve("logged-wal"));
    Path cut = folder.resolve("cut");
    Backups.copy(file, cut);
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 100_000));

    assertFails(Kind.REFUSED, () -> Backups.copy(file, text));
    assertFails(Kind.REFUSED, () -> Backups.copy(file, folder.resolve("logged")));
    execute("UPDATE flyway_schema_history SET version = '999'");
    for (Path bad : List.of(text, empty, cut, file, folder, folder.resolve("missing"))) {
      assertFails(Kind.REFUSED, () -> Backups.copy(bad, folder.resolve("copy")));
    }

    assertThat(folder.toFile().list()).containsOnly("text", "logged-wal", "cut");
    assertThat(text).hasContent("shopping list\n".repeat(100));
  }

  @Test
  void aMoveTakesAllOrNothingAndOnlyIntoAnEmptyDatabase() throws SQLException {
    PostgresAddress target = address(PrivatePostgres.shared().newDatabase());
    new Past(store, 200);
    execute("ALTER TABLE receipts ADD COLUMN stray");
    assertFails(Kind.OTHER, () -> Backups.move(file, target, true));
    execute("ALTER TABLE receipts DROP COLUMN stray");

    Backups.move(file, target, true);

    assertThatThrownBy(() -> Backups.move(file, target, true))
        .hasMessageContaining("already holds");
    try (Store moved = Stores.postgres(target, registry)) {
      moved.lead("first");
      long end = 2 * Past.LENGTH;
      assertThat(moved.load(end)).isEqualTo(store.load(end));
      assertThat(moved.history(0, end, 9_999, _ -> Resources.NONE))
          .isPresent()
          .isEqualTo(store.history(0, end, 9_999, _ -> Resources.NONE));
      UsageFilter all = new UsageFilter(0, end, null, null);
      assertThat(moved.usage(all, Map.of(), end))
          .extracting(UsageSum::asked, UsageSum::lost, UsageSum::waited)
          .containsExactlyInAnyOrderElementsOf(
              store.usage(all, Map.of(), end).stream()
                  .map(sum -> tuple(sum.asked(), sum.lost(), sum.waited()))
                  .toList());
    }
  }

  @Test
  void theNextBackupRemovesWhatAKilledOneLeftAndNothingElse() throws IOException {
    Path backups = Files.createDirectory(folder.resolve("backups"));
    for (String name :
        List.of("candor1.partial", "candor2.partial", "candor2.partial.lock", "mine.partial")) {
      Files.createFile(backups.resolve(name));
    }

    try (PartialFile underWay = PartialFile.beside(backups.resolve("other"))) {
      Backups.copy(file, backups.resolve("new"));
      assertThat(underWay.path()).exists();
    }

    assertThat(backups.toFile().list()).containsExactlyInAnyOrder("new", "mine.partial");
  }

  @Test
  void aStoreThatIsCutToNothingIsRefusedAndOneThatWasNeverUsedIsNot() throws IOException {
    Path unused = folder.resolve("unused");
    Stores.sqlite(unused, new SimpleMeterRegistry()).close();
    try (Store again = Stores.sqlite(unused, new SimpleMeterRegistry())) {
      assertThat(again.load(1).state().jobs()).isEmpty();
    }

    Files.write(unused, new byte[0]);

    assertThatThrownBy(() -> Stores.sqlite(unused, new SimpleMeterRegistry()))
        .hasMessageContaining("is empty");
  }
}
