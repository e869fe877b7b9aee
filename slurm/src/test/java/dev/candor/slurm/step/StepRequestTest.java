package dev.candor.slurm.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.request.JobOptionTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepRequestTest {
  @TempDir Path spool;

  private Allocation allocation() {
    return new Allocation(
        "41", "41", List.of("a", "b", "c"), List.of(), List.of(4, 4, 2), List.of(2, 2, 0), spool);
  }

  private StepRequest request(String options) {
    return new StepRequest(
        allocation(),
        JobOptionTable.SRUN.parse(List.of(options.split(" "))),
        Map.of("SLURM_NTASKS", "10"),
        spool,
        Set.of());
  }

  @Test
  void theWordsThatSrunSendsToTheFirstNodeMeanWhatWasTyped() {
    Options typed =
        JobOptionTable.SRUN.parseUpToCommand(
            List.of("-lKn2", "--job-n", "a=b", "--comment=", "-vO", "--", "-odd", "--", "-n"), 0);

    assertThat(JobOptionTable.SRUN.parseUpToCommand(JobOptionTable.SRUN.write(typed), 0))
        .isEqualTo(typed);
  }

  private static String words(Optional<StepLayout> layout) {
    return layout
        .map(
            found ->
                found.parts().stream()
                    .map(
                        part ->
                            "abc".charAt(part.node())
                                + ""
                                + part.ranks()
                                + part.cpus()
                                + part.gpus())
                    .collect(Collectors.joining(" "))
                    .replace(", ", ","))
        .orElse("waits");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -Q                              | a[0,1,2,3]4[0,1] b[4,5,6,7]4[0,1] c[8,9]2[]
      -n4 -m cyclic                   | a[0,3]4[0,1] b[1]4[0,1] c[2]2[]
      -n1 -c2 --gres=gpu:1            | a[0]2[0]
      -n2 -w c --exact                | c[0,1]2[]
      -N2 -n2 -w c --gres=none        | a[0]4[] c[1]2[]
      -N2 -n4 --gpus-per-task=1 -c1   | a[0,1]2[0,1] b[2,3]2[0,1]
      -n4 --gpus-per-task=1 -c1       | a[0,1]2[0,1] b[2,3]2[0,1]
      --ntasks-per-node=1 -r1         | b[0]4[0,1] c[1]2[]
      -N1 -n9 -O                      | a[0,1,2,3,4,5,6,7,8]4[0,1]
      """)
  void tasksGoWhereSlurmWouldPutThem(String options, String layout) {
    assertThat(words(request(options).place(Ledger.empty(allocation())))).isEqualTo(layout);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -n1 --exact --gpus=1  | a[0]1[1]
      -n1 --exact           | b[0]1[0,1]
      -n1 -w a --gres=none  | waits
      -n4 -c2 --gres=none   | a[0]2[] b[1,2]4[] c[3]2[]
      -n5 -c2 --gres=none   | waits
      """)
  void aStepTakesWhatAnotherHasLeft(String options, String layout) {
    List<Ledger.Room> free = new ArrayList<>(Ledger.empty(allocation()));
    free.set(0, new Ledger.Room(3, List.of(1)));
    assertThat(words(request(options).place(free))).isEqualTo(layout);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -n11                   | More processors requested
      -n5 --gpus-per-task=1  | Invalid generic resource
      -n1 -w z               | not available
      -N4                    | Only allocated 3 nodes
      -m plane=2             | block or cyclic
      """)
  void whatCouldNeverFitIsRefused(String options, String cause) {
    assertThatThrownBy(() -> request(options))
        .isInstanceOf(SlurmError.class)
        .hasMessageContaining(cause);
  }
}
