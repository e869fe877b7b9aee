package dev.candor.importers;

import static dev.candor.importers.Trials.assertRefused;
import static dev.candor.importers.Trials.fixture;
import static dev.candor.importers.Trials.job;
import static dev.candor.importers.Trials.notes;
import static dev.candor.importers.Trials.run;
import static dev.candor.importers.Trials.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.nomad.NomadImport;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.scenario.ScenarioFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NomadImportTest {
  private final Translation batch = NomadImport.translate(fixture("nomad.json"));

  private static Translation of(String type, String tasks) {
    return NomadImport.translate(
        "{Name: j, Type: %s, TaskGroups: [{Name: g, Tasks: [%s]}]}".formatted(type, tasks));
  }

  private static String task(String name, String more) {
    return "{Name: %s, Driver: raw_exec, Config: {command: %s}, %s}".formatted(name, name, more);
  }

  @Test
  void keepsTheTermsInCandorsUnits() {
    JobSpec job = job(batch);
    assertThat(
            List.of(
                job.name(),
                job.options().priority(),
                job.options().service(),
                job.taskCount(),
                job.group(0).retries()))
        .isEqualTo(List.of("résumés", 20, false, 6, 3));
    assertThat(job.options().grace()).hasSeconds(45);
    assertThat(job.options().retryDelay()).hasSeconds(20);
    assertThat(job.group(0).resources()).isEqualTo(Resources.parse("cpu=2,memory=1Gi,gpu=1"));
  }

  @Test
  void runsAsManyAsFitOnTheNodesThatItsConstraintAllows() {
    String nodes =
        "nodes: [{name: a, resources: {cpu: 9, memory: 8Gi, gpu: 8}, labels: {rack: a}}, {name: b, resources: {cpu: 9, memory: 8Gi, gpu: 8}}]";
    assertThat(
            running(
                ScenarioFile.parse(
                    "until: 1m\n" + nodes + "\njobs:\n-\n" + batch.yaml().indent(2))))
        .isEqualTo(Map.of("résumés", 4));
  }

  @Test
  void aTaskGetsItsFileAndItsVariablesAndItsWordsStayText(@TempDir Path folder) throws Exception {
    assertThat(run(batch, 4, 1, folder))
        .isEqualTo("[monday][part-4][it's $(free) ${HOME}][out/4][null]");
  }

  @Test
  void allThatDiffersIsListed() {
    assertThat(notes(batch))
        .map(note -> note.replace("Job.", "").replace("TaskGroups[shards].", ""))
        .containsExactly(
            "5 Priority APPROXIMATED",
            "8 Periodic DROPPED",
            "11 Constraints[1] APPROXIMATED",
            "12 Constraints[2] DROPPED",
            "18 RestartPolicy APPROXIMATED",
            "19 ReschedulePolicy APPROXIMATED",
            "32 Tasks[index].Templates[1] APPROXIMATED",
            "33 Tasks[index].Resources.CPU APPROXIMATED");
    assertThat(
            notes(
                of(
                    "batch",
                    task(
                        "a",
                        "Leader: true, Novel: false, Templates: [{DestPath: f, EmbeddedTmpl: '{{ key }}'}]"))))
        .map(note -> note.replace("1 TaskGroups[g].Tasks[a].", ""))
        .contains("Leader DROPPED", "Novel DROPPED", "Templates[1] DROPPED");
  }

  @Test
  void hooksBecomeJobsInOrderAndASidecarCannotOutliveABatch() {
    String tasks =
        String.join(
            ",",
            task("last", "Lifecycle: {Hook: poststop}"),
            task("one", ""),
            task("two", ""),
            task("side", "Lifecycle: {Hook: prestart, Sidecar: true}"),
            task("first", "Lifecycle: {Hook: prestart, Sidecar: false}"));
    assertThat(JobFile.parse(of("batch", tasks).yaml()).jobs())
        .map(
            job ->
                job.name()
                    + Dependency.asWritten(job.after())
                    + job.groups().stream().map(GroupSpec::command).toList())
        .containsExactly(
            "j-prestart{}[[first]]",
            "j{after=[j-prestart]}[[one], [two]]",
            "j-poststop{after_any=[j]}[[last]]");
  }

  @Test
  void aTemplateStaysInsideTheScratchFolder(@TempDir Path folder) throws Exception {
    Path outside = folder.resolve("outside");
    Translation job =
        of(
            "batch",
            task(
                "pwd",
                "Templates: [{DestPath: '%s', EmbeddedTmpl: a}, {DestPath: ../alloc/b, EmbeddedTmpl: b}, {DestPath: ../outside, EmbeddedTmpl: c}]"
                    .formatted(outside)));
    run(job, 0, 1, folder);
    assertThat(outside).doesNotExist();
    assertThat(folder.resolve("scratch" + outside)).hasContent("a");
    assertThat(folder.resolve("scratch/alloc/b")).hasContent("b");
    assertThat(notes(job)).contains("1 TaskGroups[g].Tasks[pwd].Templates[3] DROPPED");
  }

  @Test
  void aLostEntryPointAndVariablesWithNoValueAreListed() {
    Translation job =
        of(
            "batch",
            "{Name: t, Driver: docker, Env: {PATH: '/opt:${PATH}'}, Config: {image: i, command: sh, args: [-c, 'echo $NOMAD_DC $NOMAD_JOB_NAME']}}");
    assertThat(job.notes())
        .map(note -> note.setting().replace("TaskGroups[g].Tasks[t].", "") + ": " + note.remark())
        .anyMatch(note -> note.startsWith("Env.PATH: ${PATH} stays as written"))
        .anyMatch(note -> note.startsWith("Config.command: it replaces the image's entry point"))
        .contains("Config: $NOMAD_DC is not set")
        .noneMatch(note -> note.contains("NOMAD_JOB_NAME"));
  }

  @Test
  void aValueThatIsKnownOnlyAtTheStartIsFilledInOrListed(@TempDir Path folder) throws Exception {
    Translation job =
        of(
            "batch",
            "{Name: t, Driver: raw_exec, Env: {PART: 'p${NOMAD_ALLOC_INDEX}', FILE: '${PART}.csv', a.b: '${PART}'}, Meta: {part: '${NOMAD_ALLOC_INDEX}'}, Config: {command: printenv, args: [FILE]}}");
    assertThat(run(job, 0, 1, folder)).isEqualTo("p0.csv\n");
    assertThat(notes(job))
        .contains(
            "1 TaskGroups[g].Tasks[t].Env.a.b APPROXIMATED",
            "1 TaskGroups[g].Tasks[t].Meta.part APPROXIMATED");
  }

  @Test
  void aServiceInAContainer() {
    JobSpec job =
        job(
            of(
                "null",
                "{Name: t, Driver: docker, Config: {image: 'web:2', entrypoint: [serve], args: ['-p', 80]}}"));
    assertThat(job.options().service()).isTrue();
    assertThat(job.group(0).image()).isEqualTo("web:2");
    assertThat(job.group(0).command()).containsExactly("serve", "-p", "80");
  }

  @Test
  void refusesWithTheCause() {
    assertRefused(() -> NomadImport.translate("job \"report\" {\n}"), "nomad job run -output");
    assertRefused(() -> NomadImport.translate("\n"), "it is empty");
    assertRefused(() -> of("bacth", task("a", "")), "did you mean \"batch\"");
    assertRefused(() -> of("system", task("a", "")), "\"system\" cannot be imported");
    assertRefused(
        () -> of("batch", "{Name: t, Driver: qemu, Config: {}}"), "\"qemu\" cannot be imported");
    assertRefused(() -> of("batch", ""), "holds no task");
    String doubling =
        IntStream.range(0, 60)
            .mapToObj(i -> "v%s: '${v%s}${v%s}'".formatted(i + 1, i, i))
            .collect(Collectors.joining(","));
    assertRefused(() -> of("batch", task("a", "Env: {" + doubling + "}")), "limit of 1 MiB");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"local/greet.sh", "greet.sh", "${NOMAD_TASK_DIR}/greet.sh", "/local/greet.sh"})
  void aScriptThatATemplateWritesRuns(String command, @TempDir Path folder) throws Exception {
    Translation job =
        of(
            "batch",
            "{Name: t, Driver: raw_exec, Config: {command: '%s', args: [you]}, Templates: [{DestPath: local/greet.sh, EmbeddedTmpl: \"#!/bin/sh\\necho hello $1\\n\"}]}"
                .formatted(command));
    assertThat(run(job, 0, 1, folder)).isEqualTo("hello you\n");
  }

  @Test
  void aTaskHasItsOwnFolderAndNothingOfTheSubmittersShell() {
    assertThat(batch.yaml()).contains("scratch: true", "inherit_env: false");
  }

  @Test
  void aTemplatesTextIsOnNoCommandLineAndArrivesAsItIs(@TempDir Path folder) throws Exception {
    Translation job =
        of(
            "batch",
            task(
                "pwd",
                "Templates: [{DestPath: key, EmbeddedTmpl: \"secret \\\\n%s\\\\c\\r\\n$x\"}]"));
    run(job, 0, 1, folder);
    assertThat(job(job).group(0).command().toString()).doesNotContain("secret \\");
    assertThat(Files.readString(folder.resolve("scratch/key"))).isEqualTo("secret \\n%s\\c\r\n$x");
  }
}
