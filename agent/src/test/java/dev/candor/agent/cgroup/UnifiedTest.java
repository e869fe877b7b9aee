package dev.candor.agent.cgroup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The files of cgroup v2, on plain folders, since a machine offers each controller in one version.
 */
class UnifiedTest {
  @TempDir Path root;
  private Path own;

  @BeforeEach
  void layOut() throws IOException {
    own = root.resolve("mount/candor.service");
    write(
        root,
        "mountinfo",
        "30 20 0:26 /system.slice " + root + "/mount rw shared:4 - cgroup2 cgroup2 rw\n");
    write(root, "cgroup", "0::/system.slice/candor.service\n");
    write(own, "cgroup.type", "domain", "cgroup.controllers", "cpuset cpu io memory pids\n");
    write(own, "cgroup.subtree_control", "", "cgroup.procs", "7\n");
    write(own, "candor-agent/cgroup.procs", "", "tasks/cgroup.subtree_control", "");
  }

  private CgroupTree tree(Map<String, String> environment) {
    return new CgroupTree(root, 7, "tasks", environment, false);
  }

  private void offerTheParent() throws IOException {
    write(root, "mount/cgroup.type", "domain", "mount/cgroup.controllers", "cpu memory pids\n");
    write(root, "mount/cgroup.subtree_control", "cpu memory pids", "mount/cgroup.procs", "");
    write(root, "mount/tasks/cgroup.subtree_control", "");
  }

  private static void write(Path folder, String... namesAndTexts) throws IOException {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      Path file = folder.resolve(namesAndTexts[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, namesAndTexts[i + 1]);
    }
  }

  @Test
  void movesItselfToALeafIfTheCgroupIsItsAlone() {
    assertThat(tree(Map.of()).notEnforced()).isEmpty();
    assertThat(own.resolve("candor-agent/cgroup.procs")).hasContent("7");
    assertThat(own.resolve("cgroup.subtree_control")).content().startsWith("+pids");
    assertThat(own.resolve("tasks/cgroup.subtree_control")).content().startsWith("+pids");
  }

  @Test
  void changesNothingOfACgroupThatItShares() throws IOException {
    write(own, "cgroup.procs", "6\n7\n");
    CgroupTree tree = tree(Map.of());

    assertThat(tree.notEnforced()).containsExactly("memory", "cpu", "processes");
    assertThat(tree.root().folders())
        .containsExactly(entry(Controller.UNIFIED, own.resolve("tasks")));
    assertThat(own.resolve("candor-agent/cgroup.procs")).isEmptyFile();
    assertThat(own.resolve("cgroup.subtree_control")).isEmptyFile();
  }

  @Test
  void besideAShellItGoesFurtherUpButOutOfNoLimitAndNoJob() throws IOException {
    write(own, "cgroup.procs", "6\n7\n", "memory.max", "max\n");
    offerTheParent();

    CgroupTree tree = tree(Map.of());

    assertThat(tree.notEnforced()).isEmpty();
    assertThat(tree.root().folders().values()).containsOnly(root.resolve("mount/tasks"));
    assertThat(tree(Map.of("CANDOR_JOB", "4")).notEnforced()).contains("memory");
    write(own, "memory.max", "1073741824\n");
    assertThat(tree(Map.of()).notEnforced()).contains("memory");
  }

  @Test
  void givenAnotherUnitsCgroupItLeavesItsOwnFitForARestart() throws IOException {
    Path given = root.resolve("mount/tasks.service");
    write(given, "cgroup.type", "domain", "cgroup.controllers", "cpu memory pids\n");
    write(given, "cgroup.subtree_control", "", "cgroup.procs", "");
    write(given, "tasks/cgroup.subtree_control", "");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> tree(Map.of("CANDOR_CGROUP", "/system.slice/tasks.service")))
        .withMessageContaining("a cgroup above both");
    offerTheParent();
    CgroupTree tree = tree(Map.of("CANDOR_CGROUP", "/system.slice/tasks.service"));

    assertThat(tree.notEnforced()).isEmpty();
    assertThat(tree.root().folders().values()).containsOnly(given.resolve("tasks"));
    assertThat(own.resolve("candor-agent/cgroup.procs")).isEmptyFile();
    assertThat(own.resolve("cgroup.subtree_control")).isEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/system.slice/absent", "candor.service", "/system.slice/../x"})
  void aGivenCgroupThatIsNoneStopsTheStart(String given) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> tree(Map.of("CANDOR_CGROUP", given)))
        .withMessageContaining("CANDOR_CGROUP is \"" + given);
  }

  @Test
  void startedInItsLeafItUsesWhatIsDelegated() throws IOException {
    write(root, "cgroup", "0::/system.slice/candor.service/candor-agent\n");
    write(own, "cgroup.procs", "", "cgroup.controllers", "memory pids\n");
    CgroupTree tree = tree(Map.of());

    assertThat(tree.notEnforced()).containsExactly("cpu");
    assertThat(tree.root().folders().values()).containsOnly(own.resolve("tasks"));
  }

  @Test
  void setsLimitsAndReadsCounters() throws IOException {
    Cgroup cgroup = Cgroup.of(tree(Map.of()).root().child("1", false).words());
    Path folder = own.resolve("tasks/1");
    List<String> limits = List.of("memory.max", "memory.swap.max", "cpu.weight", "pids.max");
    for (String limit : limits) {
      write(folder, limit, "");
    }
    cgroup.create(1 << 20, 2_500, 99);
    assertThat(limits)
        .map(limit -> Files.readString(folder.resolve(limit)))
        .containsExactly("1048576", "0", "100", "99");
    assertThat(cgroup.entrances()).containsExactly(folder.resolve("cgroup.procs"));

    assertThatThrownBy(cgroup::read).isInstanceOf(IOException.class);
    write(folder, "cpu.stat", "usage_usec 1500000\nuser_usec 1\nthrottled_usec 250000\n");
    write(
        folder,
        "memory.current",
        "50\n",
        "memory.stat",
        "file 47\ninactive_file 30\nactive_file 10\nslab_reclaimable 5\n",
        "memory.events",
        "max 3\noom 0\noom_kill 1\noom_group_kill 0\n");
    assertThat(cgroup.read()).isEqualTo(new Counters(1.5, 0.25, null, 1, false, 0));
    assertThat(cgroup.memory(false)).contains(new MemoryUse(50, 45, null));

    write(
        folder,
        "memory.peak",
        "9\n",
        "memory.events",
        "oom 1\noom_kill 2\n",
        "pids.events",
        "max 4\n");
    write(folder, "cpu.pressure", "some avg10=0.00 total=3000000\nfull avg10=0.00 total=2000000\n");
    assertThat(cgroup.read()).isEqualTo(new Counters(1.5, 2.0, 9L, 2, true, 4));
  }
}
