package dev.candor.importers;

import static dev.candor.importers.Trials.assertRefused;
import static dev.candor.importers.Trials.fixture;
import static dev.candor.importers.Trials.job;
import static dev.candor.importers.Trials.notes;
import static dev.candor.importers.Trials.run;
import static dev.candor.importers.Trials.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.slurm.Invocation;
import dev.candor.importers.slurm.SlurmImport;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.simulator.scenario.ScenarioFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmImportTest {
  @TempDir Path folder;

  private static Translation of(String options, String body) {
    return SlurmImport.translate(
        "#!/bin/sh\n#SBATCH " + options + "\n" + body + "\n",
        new Invocation("job.sh", List.of(), List.of(), Map.of(), null, true));
  }

  @Test
  void anArrayTaskWritesToItsOwnFileAndALaterAttemptAppends() throws Exception {
    Translation sweep =
        SlurmImport.translate(
            fixture("sweep.sh"),
            new Invocation(
                "sweep.sh", List.of("a b", "$c"), List.of("-J sweep"), Map.of(), null, false));
    Path file = folder.resolve("logs/sweep-41_010.txt");
    String once = "41_10: 10 of 4, 2 cores, a b $c\nto stderr\n";
    assertThat(run(sweep, 10, 1, folder))
        .isEqualTo("the output of the script is in " + file + "\n");
    run(sweep, 10, 1, folder);
    assertThat(file).hasContent(once);
    run(sweep, 10, 2, folder);
    assertThat(file).hasContent(once + once);
    assertThat(notes(sweep)).containsExactly("2 --job-name DROPPED", "8 --mail-type DROPPED");
  }

  @Test
  void anArrayRunsNoMoreAtOnceThanItsPercentSignAllows() {
    Translation sweep = SlurmImport.translate(fixture("sweep.sh"), Invocation.of("sweep.sh"));
    String cluster =
        "until: 1m\nconfig: {queues: {short: {}}}\nnodes: [{name: n, resources: {cpu: 64, memory: 64Gi}}]\njobs:\n-\n";
    assertThat(running(ScenarioFile.parse(cluster + sweep.yaml().indent(2))))
        .isEqualTo(Map.of("été sweep", 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0-2         | 0 1 2
      7           | 7
      1-8:3%1     | 1 4 7
      9,1,3-5,4   | 1 3 4 5 9
      [08-10]     | 8 9 10
      0-6:2,1-3:2 | 0 1 2 3 4 6
      """)
  void eachIndexRunsOnce(String array, String indexes) throws Exception {
    Translation job = of("-a " + array, "printf %s $SLURM_ARRAY_TASK_ID");
    List<String> seen = new ArrayList<>();
    for (int task : job(job).tasks().numbers().toArray()) {
      seen.add(run(job, task, 1, folder));
    }
    assertThat(String.join(" ", seen)).isEqualTo(indexes);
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
    assertThat(job(of("-t " + written, "")).group(0).timeLimit())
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
    assertThat(job(of(options, "")).group(0).resources()).isEqualTo(Resources.parse(meant));
  }

  @Test
  void dependenciesThatAreNotForSuccessAreRefused() {
    assertThat(job(of("-d afterok:7:8,afterok:east-9", "")).after())
        .extracting(Dependency::job)
        .containsExactly("7", "8", "east-9");
    assertThat(notes(of("-d afterok:7", ""))).isEmpty();
    assertThat(job(of("--dependency=", "")).after()).isEmpty();
    assertRefused(() -> of("-d afterany:7", ""), "can only wait for others to succeed");
  }

  @Test
  void namesOfFilesStayText() throws Exception {
    Files.writeString(folder.resolve("in.0"), "read");
    run(
        of(
            "-J 'a;$(b)' -o \"`c` it's %x %u %N %j %% %q\" -e err.%4j -i in.%t",
            "cat; echo wrong >&2"),
        0,
        1,
        folder);
    assertThat(folder.resolve("`c` it's a;$(b) ann n1 41 % %q")).hasContent("read");
    assertThat(folder.resolve("err.0041")).hasContent("wrong");
  }

  @Test
  void theShebangChoosesTheInterpreterAndTheExitCodeIsTheScripts() throws Exception {
    Translation failing =
        SlurmImport.translate(
            "#! /bin/sh -e \r\nfalse\r\necho on\r\n", Invocation.of("dir/job.sh"));
    assertThat(job(failing).name()).isEqualTo("job.sh");
    assertThat(run(failing, 0, 1, folder)).endsWith("slurm-41.out\nexit 1");
    assertThat(folder.resolve("slurm-41.out")).isEmptyFile();
  }

  @Test
  void anyTextSurvivesTheJobFile() {
    String body =
        "\techo '🙂 \u001b[0m' ~ \\ # x: y  \n \n\u0085\u2028---\n" + "🙂".repeat(3_000) + "\n\n";
    assertThat(job(of("-J null", body)).group(0).env())
        .containsEntry("SLURM_JOB_NAME", "null")
        .containsValue("#!/bin/sh\n#SBATCH -J null\n" + body + "\n");
  }

  @Test
  void srunStartsItsCommandOnceForEachTask() throws Exception {
    Translation job =
        of(
            "-n 3",
            "srun --mpi none sh -c 'echo $SLURM_PROCID' | sort; srun -n1 -c 2 echo one; srun -n 2 sh -c 'exit $SLURM_PROCID'");
    assertThat(run(job, 0, 1, folder)).isEqualTo("0\n1\n2\none\nexit 1");
    assertThat(notes(job)).containsExactly("0 srun APPROXIMATED", "2 --ntasks APPROXIMATED");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      srun --gpus-per-task 1 --export ALL -A lab cat in | outer
      srun --exclusive --label -u --mem=1G cat in       | outer
      srun --chdir=inner cat in                         | inner
      [ $# = 0 ] && srun -D inner cat in                | inner
      START="srun"; $START cat in                       | outer
      """)
  void srunFindsItsCommandAfterAnyOptions(String line, String read) throws Exception {
    Files.writeString(folder.resolve("in"), "outer");
    Files.writeString(Files.createDirectory(folder.resolve("inner")).resolve("in"), "inner");
    assertThat(run(of("-N1", line), 0, 1, folder)).isEqualTo(read);
  }

  @Test
  void aScriptHasItsUserAndNoTemporaryFolderThatOthersShare() throws Exception {
    String body = "printf %s $TMPDIR:$SLURM_JOB_USER";
    assertThat(run(of("-N1", body), 0, 1, folder)).isEqualTo(":ann");
    assertThat(run(of("--export=TMPDIR=/fast", body), 0, 1, folder)).isEqualTo("/fast:ann");
  }

  @Test
  void aCarriageReturnInsideALineStays() throws Exception {
    assertThat(run(of("-N1", "printf 'a\\rb' | tr -d '\r'"), 0, 1, folder)).isEqualTo("ab");
  }

  @Test
  void memoryOnTheCommandLineReplacesTheScriptsOfAnyKind() {
    Invocation invocation =
        new Invocation("-", List.of(), List.of("--mem-per-cpu=3G"), Map.of(), null, false);
    Translation job = SlurmImport.translate("#!/bin/sh\n#SBATCH -c2 --mem=1G", invocation);
    assertThat(job(job).group(0).resources()).isEqualTo(Resources.parse("cpu=2,memory=6Gi"));
  }

  @Test
  void whatAScriptCountsOnBesideItsDirectivesIsListed() {
    Invocation invocation =
        new Invocation("-", List.of(), List.of(), Map.of("SBATCH_ACCOUNT", "lab"), null, false);
    String body = "\n#PBS -l walltime=5:00\n# see squeue\nmodule load r\nscancel $SLURM_JOB_ID";
    assertThat(notes(SlurmImport.translate("#!/bin/bash\n#SBATCH -n1" + body, invocation)))
        .containsExactly(
            "0 SBATCH_ACCOUNT DROPPED", "0 scancel DROPPED", "3 #PBS -l walltime=5:00 DROPPED");

    assertThat(notes(SlurmImport.translate("#!/bin/bash -l\nmodule load r", Invocation.of("-"))))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-n1 | {} | true",
        "--export=NONE | {} | false",
        "--export=B,C=3 | {B=2, C=3} | false",
        "--export=ALL,A=3 | {A=3} | true",
        "--export=CANDOR_TOKEN | {} | false"
      })
  void onlyNamedVariablesAreInTheJobAndNeverAToken(String option, String passed, boolean inherits) {
    Invocation invocation =
        new Invocation(
            "job.sh",
            List.of(),
            List.of(option),
            Map.of("A", "1", "B", "2", "CANDOR_TOKEN", "secret"),
            "/work",
            false);
    JobSpec job = job(SlurmImport.translate("#!/bin/sh", invocation));
    assertThat(job.inheritsEnv()).isEqualTo(inherits);
    Map<String, String> env = new TreeMap<>(job.group(0).env());
    env.keySet().removeIf(name -> name.startsWith("S"));
    assertThat(env).hasToString(passed);
  }

  @Test
  void srunIsFoundByABashScriptThatSetsItsOwnPath() throws Exception {
    run(
        SlurmImport.translate(
            "#!/usr/bin/env bash\nPATH=/usr/bin:/bin\nsrun echo 'a  b'", Invocation.of("-")),
        0,
        1,
        folder);
    assertThat(folder.resolve("slurm-41.out")).hasContent("a  b");
  }

  @Test
  void theSubmittersVariablesKeepTheirValuesWhateverTheirNames() throws Exception {
    run(
        of(
            "-a 5 -o out -e err --export=index=a,output=b,error=c,spool=d,tasks=e",
            "srun sh -c 'echo $index$output$error$spool$tasks'"),
        5,
        1,
        folder);
    assertThat(folder.resolve("out")).hasContent("abcde");
  }

  @Test
  void aDirectiveThatSbatchWouldMissIsListed() {
    Translation job = of("--novel=1", "##SBATCH -c 2\n #SBATCH -c 3\ntrue\n#SBATCH -c 4");
    assertThat(job(job).group(0).resources()).isEqualTo(Resources.parse("cpu=1"));
    assertThat(notes(job))
        .containsExactly("2 --novel DROPPED", "4 #SBATCH -c 3 DROPPED", "6 #SBATCH -c 4 DROPPED");
  }

  @Test
  void aJobFileIsNoScriptEvenIfItHoldsOne() {
    assertThat(SlurmImport.isScript(of("-n1", "").yaml())).isFalse();
    assertThat(SlurmImport.isScript("#!/usr/bin/env -S candor submit\ncommand: true")).isFalse();
    assertThat(SlurmImport.isScript("#!/bin/bash\ntrue")).isTrue();
    assertRefused(
        () -> SlurmImport.translate("#SBATCH -n1\ntrue", Invocation.of("-")), "starts with #!");
    assertRefused(() -> of("", "x".repeat(130_000)), "limit of 120 KiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --nodes=2               | file:2: --nodes: a script runs on one node
      -n8 --ntasks-per-node=4 | a script runs on one node
      -n1000000 --gpus-per-task=999999 --cpus-per-gpu=1000000 | --cpus-per-gpu: is too large
      --time=1h               | "1h" is not a time
      --mem=lots              | is not an amount of memory
      --array=5-1             | nor a rising range
      --array=0-999999999     | above the highest number
      -d afternotok:7         | can only wait for others to succeed
      -d afterok:$FIRST       | expand no variables
      --time = 10             | "10" is no option of sbatch
      –mem=4G                 | two plain hyphens
      --cpus=2                | could be any of
      -J "open                | is not closed
      --hold                  | cannot be submitted on hold
      """)
  void refusesWithTheCause(String options, String cause) {
    assertRefused(() -> of(options, ""), cause);
  }

  @ParameterizedTest
  @CsvSource({"#$ -t 1-100, Grid Engine", "#PBS -l select=4:ncpus=32, PBS", "#BSUB -n 64, LSF"})
  void aScriptForAnotherSchedulerIsRefusedByThatName(String directive, String scheduler) {
    assertRefused(
        () -> SlurmImport.translate("#!/bin/bash\n" + directive + "\n./run", Invocation.of("-")),
        scheduler);
  }
}
