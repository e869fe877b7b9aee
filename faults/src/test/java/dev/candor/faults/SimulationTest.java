package dev.candor.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.disk.DataFolder;
import dev.candor.faults.Violation.Promise;
import dev.candor.store.SharedTables;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dseeds=N} runs more seeds, and {@code -Dseed=N} runs one and prints its trace. */
class SimulationTest {
  private static final int QUICK_SEEDS = 40;
  private static final int SEEDS_TO_CATCH_A_DEFECT = 500;

  private static byte[] emptyTables;
  private static DataFolder agentFolder;

  @BeforeAll
  static void found(@TempDir Path folder) throws IOException, SQLException {
    emptyTables = SharedTables.found(folder.resolve("db"));
    agentFolder = DataFolder.lock(folder.resolve("agent")).orElseThrow();
    try (SharedTables tables = new SharedTables(emptyTables, () -> 0, true)) {
      agentFolder.join(tables.peek().cluster());
    }
  }

  @AfterAll
  static void unlock() throws IOException {
    agentFolder.close();
  }

  @Test
  void everyPromiseHoldsAndAllWorkFinishes() {
    Long only = Long.getLong("seed");
    if (only != null) {
      System.out.print(play(only).trace());
    } else {
      LongStream.rangeClosed(1, Long.getLong("seeds", QUICK_SEEDS))
          .parallel()
          .forEach(SimulationTest::play);
    }
  }

  @Test
  void aSeedRepeatsItsRunExactly() {
    List<String> traces =
        LongStream.rangeClosed(1, 3).mapToObj(seed -> play(seed).trace()).toList();
    assertThat(traces).doesNotHaveDuplicates();
    assertThat(LongStream.rangeClosed(1, 3).mapToObj(seed -> play(seed).trace())).isEqualTo(traces);
  }

  /** The calm of a run in which no fault lands would pass as well. */
  @Test
  void everyKindOfFaultLands() {
    Set<String> unseen =
        new TreeSet<>(
            List.of(
                "killed",
                "frozen",
                "loses power",
                "clock jumps",
                "cannot reach database",
                "cannot reach server",
                "is repeated",
                "is delayed",
                "lost without a word",
                "the connection breaks",
                "KEPT_UNCONFIRMED",
                "UNDONE",
                "kills",
                "pauses",
                "thaws",
                "a refusal",
                "silent for",
                "ended as preempted"));
    Stream.of(Traps.Point.values()).forEach(point -> unseen.add("has reached " + point));
    for (long seed = 1; seed <= SEEDS_TO_CATCH_A_DEFECT && !unseen.isEmpty(); seed++) {
      unseen.removeIf(play(seed).trace()::contains);
    }
    assertThat(unseen).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "REPLY_BEFORE_COMMIT, ACKNOWLEDGED_IS_KEPT",
    "NO_EPOCH_CHECK, ONLY_THE_LEADER_WRITES",
    "FORGOTTEN_RESULT, ALL_WORK_FINISHES"
  })
  void aPlantedDefectIsCaughtAndItsSeedRepeatsTheFailure(Defect defect, Promise broken) {
    long seed =
        LongStream.rangeClosed(1, SEEDS_TO_CATCH_A_DEFECT)
            .filter(each -> failure(each, defect).contains("\n" + broken))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no seed broke " + broken));
    assertThat(failure(seed, defect)).isEqualTo(failure(seed, defect));
    play(seed);
  }

  /** The trace with the violation after it, or nothing. */
  private static String failure(long seed, Defect defect) {
    Simulation simulation = new Simulation(seed, agentFolder, defect);
    try {
      simulation.run(emptyTables);
      return "";
    } catch (Violation violation) {
      return simulation.trace() + violation.getMessage();
    }
  }

  private static Simulation play(long seed) {
    Simulation simulation = new Simulation(seed, agentFolder, Defect.NONE);
    try {
      simulation.run(emptyTables);
      return simulation;
    } catch (Violation | RuntimeException failure) {
      System.out.print(simulation.trace());
      throw new AssertionError("-Dseed=%d repeats this: %s".formatted(seed, failure), failure);
    }
  }
}
