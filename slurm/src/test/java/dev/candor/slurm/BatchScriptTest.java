package dev.candor.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Note;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.slurm.request.BatchScript;
import dev.candor.slurm.request.Invocation;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchScriptTest {
  private static final Clock NOON =
      Clock.fixed(Instant.parse("2027-01-05T12:00:00Z"), ZoneOffset.UTC);

  private static Translation translate(String script, Map<String, String> env, String... typed) {
    return BatchScript.translate(
        script,
        List.of("dir/job.sh"),
        List.of(typed),
        new Invocation(env, Path.of("/work"), NOON, null),
        false);
  }

  private static JobSpec job(Translation translation) {
    return JobFile.parse(translation.yaml()).jobs().getFirst();
  }

  private static JobSpec job(String options) {
    return job(translate("#!/bin/sh\n#SBATCH " + options + "\n", Map.of()));
  }

  @ParameterizedTest
  @CsvSource({
    "90, 1h30m",
    "1:30, 90s",
    "01:30:00, 1h30m",
    "100:00:00, 100h",
    "2-3, 2d3h",
    "2-3:04, 2d3h4m",
    "0-00:00:05, 5s",
    "0,",
    "UNLIMITED,"
  })
  void timesAreSlurms(String written, String meant) {
    assertThat(job("-t " + written).group(0).timeLimit())
        .isEqualTo(meant == null ? null : Durations.parse(meant));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --mem=4000                                   | cpu=1,memory=4000Mi
      --mem 4gb                                    | cpu=1,memory=4Gi
      --mem=0                                      | cpu=1
      -N1 -n 2 -c 3 --mem-per-cpu=1G               | cpu=6,memory=6Gi
      --nodes=1-4 --ntasks-per-node=4              | cpu=4
      --gres=gpu                                   | cpu=1,gpu=1
      --gres=gpu:a100,fpga:2                       | cpu=1,gpu=1,fpga=2
      -G v100:2 --cpus-per-gpu=3 --mem-per-gpu=1T  | cpu=6,gpu=2,memory=2Ti
      -n2 --gpus-per-task=2 --cpus-per-t=2         | cpu=4,gpu=4
      """)
  void requestsAreSlurms(String options, String meant) {
    assertThat(job(options).group(0).resources()).isEqualTo(Resources.parse(meant));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -N2 -n5                          | 3,2     | cpu=3
      -n8 --ntasks-per-node=4          | 4(x2)   | cpu=4
      -N3 -n2                          | 1(x2)   | cpu=1
      -N2 --gpus=4 --gpus-per-task=1   | 2(x2)   | cpu=2,gpu=2
      -N2 --gres=gpu:2 --ntasks-per-gpu=3 --mem=1G | 6(x2) | cpu=6,gpu=2,memory=1Gi
      -w a,b -n4 -O                    | 2(x2)   | cpu=1
      """)
  void severalNodesAreAGangWhoseFirstRunsTheScript(String options, String tasks, String first) {
    JobSpec job = job(options);
    assertThat(job.options())
        .extracting(JobOptions::gang, JobOptions::onePerNode, JobOptions::launcher)
        .containsOnly(true);
    assertThat(job.taskCount()).isEqualTo(2);
    assertThat(job.group(0).env()).containsEntry("SLURM_TASKS_PER_NODE", tasks);
    assertThat(job.group(0).resources()).isEqualTo(Resources.parse(first));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --exclusive            | exclusive       | true
      --mem=0                | exclusive       | true
      -x n[1-2]              | avoid_nodes     | [n1, n2]
      -w n3                  | only_nodes      | [n3]
      -H                     | hold            | true
      --requeue --no-req     | once            | true
      --no-requeue --requeue | once            | false
      --nice=5               | priority        | -5
      -d afternotok:7        | cancel_releases | true
      -b now+90              | not_before      | 2027-01-05T12:01:30Z
      -b 11:00               | not_before      | 2027-01-06T11:00:00Z
      -b teatime             | not_before      | 2027-01-05T16:00:00Z
      -b 02/03/27-4:30pm     | not_before      | 2027-02-03T16:30:00Z
      -a 1-8:3%2             | indexes         | 1-7:3
      --signal=B:10@90 -t 1  | warn            | {before=30s, main_only=true, signal=USR1}
      """)
  void optionsBecomeKeys(String options, String key, String value) {
    assertThat(job(options).options().asWritten().get(key)).hasToString(value);
  }

  @Test
  void eachKindOfDependencyHasItsKey() {
    assertThat(
            Dependency.asWritten(
                job("-d afterok:1:east-2,afterany:3,afternotok:4,after:5,aftercorr:6,7").after()))
        .hasToString(
            "{after=[1, east-2], after_any=[3, 7], after_failure=[4], after_start=[5], after_each=[6]}");
    JobSpec either = job("-d afterok:1_7?after:2+10");
    assertThat(Dependency.asWritten(either.after()))
        .hasToString("{after=[{job=1, task=7}], after_start=[{job=2, delay=10m}]}");
    assertThat(either.options().anyDependency()).isTrue();
    assertThat(job("--dependency=").after()).isEmpty();
  }

  @Test
  void aUsualScriptDrawsNoRemarkAndOneThatSbatchWouldMisreadDoes() {
    assertThat(
            translate(
                    "#!/bin/sh\n#SBATCH --wckey=a --mail-type=END -A lab --hint=nomultithread\nsrun x",
                    Map.of())
                .notes())
        .isEmpty();
    Translation missed =
        translate("#!/bin/sh\n##SBATCH -c 2\n #SBATCH -c 3\ntrue\n#SBATCH -c 4", Map.of());
    assertThat(missed.notes()).extracting(Note::line).containsExactly(3, 5);
    assertThat(job(missed).group(0).resources()).isEqualTo(Resources.parse("cpu=1"));
  }

  @Test
  void anyTextSurvivesTheJobFileHoweverItWasSaved() {
    String script =
        "#!/bin/sh\n#SBATCH -J null\n\techo '🙂 \u001b[0m' ~ \\ # x: y  \n \ntr -d '\r'\n\u0085\u2028---\n\n";
    assertThat(job(translate(script.replace("\n", "\r\n"), Map.of())).group(0).env())
        .containsEntry("SLURM_JOB_NAME", "null")
        .containsValue(script);
  }

  @Test
  void memoryOnTheCommandLineReplacesTheScriptsOfAnyKind() {
    assertThat(
            job(translate("#!/bin/sh\n#SBATCH -c2 --mem=1G", Map.of(), "--mem-per-cpu=3G"))
                .group(0)
                .resources())
        .isEqualTo(Resources.parse("cpu=2,memory=6Gi"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-n1 | {} | true",
        "--export=NONE | {} | false",
        "--export=B,D=3 | {B=2, D=3} | false",
        "--export=ALL,A=3 | {A=3} | true",
        "--export=CANDOR_TOKEN | {} | false"
      })
  void onlyNamedVariablesAreInTheJobAndNeverAToken(String option, String passed, boolean inherits) {
    JobSpec job =
        job(translate("#!/bin/sh", Map.of("A", "1", "B", "2", "CANDOR_TOKEN", "secret"), option));
    assertThat(job.inheritsEnv()).isEqualTo(inherits);
    Map<String, String> env = new TreeMap<>(job.group(0).env());
    env.keySet().removeIf(name -> name.startsWith("SLURM_") || name.startsWith("CANDOR_BATCH_"));
    assertThat(env).hasToString(passed);
  }

  @Test
  void aJobFileIsNoScriptEvenIfItHoldsOne() {
    assertThat(BatchScript.isOne(translate("#!/bin/sh\n#SBATCH -n1", Map.of()).yaml())).isFalse();
    assertThat(BatchScript.isOne("#!/usr/bin/env -S candor submit\ncommand: true")).isFalse();
    assertThat(BatchScript.isOne("#!/bin/bash\ntrue")).isTrue();
    assertThatThrownBy(() -> translate("#SBATCH -n1\ntrue", Map.of()))
        .hasMessageContaining("must start with #!");
    assertThatThrownBy(() -> job("-n1\n" + "x".repeat(130_000)))
        .hasMessageContaining("limit of 120 KiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -n1000000 --gpus-per-task=9999999 --mem-per-gpu=9T | is not available
      --time=1h               | "1h" is not a time
      --mem=lots              | is not an amount of memory
      --array=5-1             | nor a rising range
      --array=1-4 -N2         | submit them with sbatch
      -d afterok:$FIRST       | expand no variables
      -d afterok:1?singleton  | one of several choices
      -d afterok:1?aftercorr:2 | one of several choices
      --time = 10             | Invalid directive found
      –mem=4G                 | two plain hyphens
      --cpus=2                | is ambiguous
      --novel=1               | unrecognized option
      -J "open                | is not closed
      --reservation=r         | admits all jobs of its users
      --exclusive=user        | leave out the value
      -C [a*2&b]              | no counts or square brackets
      -N3 -w a,b              | list as many nodes
      hetjob                  | heterogeneous
      """)
  void refusesWithTheCause(String options, String cause) {
    assertThatThrownBy(() -> job(options))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"#$ -t 1-100, Grid Engine", "#PBS -l select=4:ncpus=32, PBS", "#BSUB -n 64, LSF"})
  void aScriptForAnotherSchedulerIsRefusedByThatName(String directive, String scheduler) {
    assertThatThrownBy(() -> translate("#!/bin/bash\n" + directive + "\n./run", Map.of()))
        .hasMessageContaining(scheduler);
  }
}
