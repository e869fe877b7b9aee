package dev.candor.agent.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.agent.process.Account;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.program.StandIns;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.Submitter;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With scripts for runtimes. The command line's tests run real containers, through Podman. */
class ContainersTest extends StandIns {
  private static final AttemptId ID = new AttemptId(7, 0, 1, 1);
  private static final String DOCKER =
      """
      cd "${0%/*}/.."
      case $1 in
        version) echo '{"Version":"28.0.0"}' ;;
        container) read -r state < state && echo "$state" ;;
        rm) [ ! -e broken ] && echo "$*" >> removed ;;
      esac
      """;

  private Containers detect() throws IOException {
    return Containers.detect(folder, environment);
  }

  private Containers docker() throws IOException {
    install("docker", DOCKER);
    return detect();
  }

  private ContainerTask task(Map<String, String> variables, String workdir, String... gpus) {
    Launch launch =
        new Launch(
            ID,
            new Submitter("ada", false, null),
            List.of("train", "--privileged"),
            new TreeMap<>(variables),
            workdir,
            Resources.parse("cpu=2,memory=64Mi"),
            List.of(),
            null,
            1_000,
            "python:3.13",
            OnDisconnect.KEEP,
            false,
            null,
            null);
    Path scratch = folder.resolve("scratch");
    return new ContainerTask(
        launch,
        Account.current(),
        variables,
        workdir,
        scratch,
        List.of(gpus),
        true,
        "2-3",
        64 << 20,
        99,
        false);
  }

  private ContainerTask task() {
    return task(Map.of(), folder.toString());
  }

  @Test
  void aClientWithoutAnEngineIsNoRuntimeAndNoFaultUnlessChosen() throws IOException {
    install("docker", "echo null; echo Cannot connect to the daemon >&2; exit 1");
    install("podman", "echo v2 rootless=false remote=true");
    assertThat(detect().runtime()).isEmpty();
    assertThat(warnings()).isEmpty();

    environment.put("CANDOR_CONTAINER_RUNTIME", "docker");
    assertThat(detect().runtime()).isEmpty();
    assertThat(warnings()).singleElement().asString().contains("Cannot connect to the daemon");
  }

  @Test
  void podmanIsPreferredUnlessTheOperatorChooses() throws IOException {
    install("podman", "echo v2 rootless=false remote=false");
    assertThat(docker().runtime()).contains("podman");
    environment.put("CANDOR_CONTAINER_RUNTIME", "docker");
    assertThat(detect().runtime()).contains("docker");
    environment.put("CANDOR_CONTAINER_RUNTIME", "none");
    assertThat(detect().runtime()).isEmpty();
    environment.put("CANDOR_CONTAINER_RUNTIME", "lxc");
    assertThatThrownBy(this::detect).hasMessageContaining("podman, docker or none");
  }

  @Test
  void theJobsVariablesReachOnlyTheFileAndTheTokenReachesNothing() throws Exception {
    environment.put("CANDOR_TOKEN", "secret");
    Map<String, String> variables =
        Map.of("DOCKER_HOST", "secret", "LD_PRELOAD", "secret", "NVIDIA_VISIBLE_DEVICES", "all");
    Client client = docker().prepare(task(variables, folder.toString()));

    assertThat(client.environment()).containsOnlyKeys("PATH");
    assertThat(client.arguments()).noneMatch(word -> word.contains("secret"));
    assertThat(Files.readAllLines(client.directory().resolve("variables")))
        .contains("DOCKER_HOST=secret", "NVIDIA_VISIBLE_DEVICES=void", "CUDA_VISIBLE_DEVICES=")
        .noneMatch(line -> line.startsWith("CANDOR_TOKEN"));
  }

  @Test
  void aVariableCannotAddALineToTheFile() throws IOException {
    Containers containers = docker();

    assertThatThrownBy(() -> containers.prepare(task(Map.of("A", "1\nHTTP_PROXY"), "/tmp")))
        .isInstanceOf(LaunchFailure.class)
        .hasMessageContaining("values of one line");
    assertThatThrownBy(() -> containers.prepare(task(Map.of("HTTP*", ""), "/tmp")))
        .hasMessageContaining("only names of");
  }

  @Test
  void dockerIsToldTheLimitsAndDevices() throws Exception {
    Client client = docker().prepare(task(Map.of(), folder.toString(), "2", "5"));

    assertThat(client.arguments())
        .contains("--memory=67108864", "--memory-swap=67108864", "--cpu-shares=2048")
        .contains("--cpuset-cpus=2-3", "--pids-limit=99", "--gpus=\"device=2,5\"")
        .endsWith("--", "python:3.13", "train", "--privileged");
    assertThat(Files.readAllLines(client.directory().resolve("variables")))
        .contains("CUDA_VISIBLE_DEVICES=0,1", "NVIDIA_VISIBLE_DEVICES=2,5");
  }

  @Test
  void podmanIsToldTheDevicesAndStaysInTheAttemptsCgroup() throws Exception {
    install("podman", "echo v2 rootless=false remote=false");

    assertThat(detect().prepare(task(Map.of(), folder.toString(), "2", "5")).arguments())
        .contains("--device=nvidia.com/gpu=2", "--device=nvidia.com/gpu=5", "--cgroups=split");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/usr/lib", "/tmp/../etc", "/proc/self"})
  void aFolderMayNotHideTheImage(String workdir) {
    assertThatThrownBy(() -> docker().prepare(task(Map.of(), workdir)))
        .hasMessageContaining("would hide the image's own");
  }

  @Test
  void theRuntimesStateTellsATaskThatRanFromOneThatDidNot() throws Exception {
    Containers containers = docker();
    Client client = containers.prepare(task());
    String stderr = "docker: pull access denied\n\nRun 'docker run --help' for more information\n";
    Ending refused =
        new Ending.NeverStarted("cannot start the container: docker: pull access denied");
    assertThat(containers.ending(ID, stderr)).isEqualTo(refused);

    Files.writeString(client.directory().resolve("id"), "c0ffee");
    assertThat(containers.ending(ID, stderr)).isEqualTo(new Ending.Ran(null, false));
    Map<String, Ending> endings =
        Map.of(
            "created 127 false", refused,
            "exited 127 false", new Ending.Ran(127, false),
            "exited 0 true", new Ending.Ran(0, true),
            "running 0 false", new Ending.Ran(null, false));
    for (Map.Entry<String, Ending> ending : endings.entrySet()) {
      Files.writeString(folder.resolve("state"), ending.getKey() + "\n");
      assertThat(containers.ending(ID, stderr)).isEqualTo(ending.getValue());
    }
  }

  @Test
  void aLaterAgentFinishesACleanUpThatFailed() throws Exception {
    Containers containers = docker();
    Client client = containers.prepare(task());
    Files.createFile(folder.resolve("broken"));
    containers.cleanUp(ID);
    assertThat(warnings()).singleElement().asString().contains("candor-" + ID);

    Files.delete(folder.resolve("broken"));
    environment.put("CANDOR_CONTAINER_RUNTIME", "none");
    Containers later = detect();
    later.cleanUpExcept(Set.of(ID));
    assertThat(client.directory()).exists();
    later.cleanUpExcept(Set.of());
    later.cleanUp(ID);

    assertThat(client.directory()).doesNotExist();
    assertThat(folder.resolve("removed")).hasContent("rm --force --volumes candor-" + ID);
    assertThat(warnings()).hasSize(1);
  }
}
