package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.people.Attestation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupsTest {
  private static final String CONFIG =
      """
      groups: {vision: [ann]}
      user_max: {cpu: 3}
      users: {'@staff': {max: {cpu: 6}}, '@vision': {max: {cpu: 5}}, cy: {max_running_jobs: 1}}
      queues:
        lab: {submitters: ['@vision'], admins: ['@staff'], queues: {a: {}}}
        default: {}
      placement: [{users: ['@vision'], queue: lab.a}]
      """;

  private final Rig rig = Rig.withNode(CONFIG, "cpu=16");

  @Test
  void aGroupAdmitsAndPlacesItsMembersFromEitherSource() {
    assertThatThrownBy(() -> rig.submitAs("bob", "early", "queue: lab.a"))
        .hasMessageContaining("bob is not among the submitters");

    rig.attest("bob", "vision")
        .restart("1s")
        .submitAs("bob", "bob's", "count: 1")
        .submit("ann's", "count: 1");
    rig.attest("bob").submitAs("bob", "late", "count: 1");

    assertThat(Stream.of("bob's", "ann's", "late").map(job -> rig.status(job).job().queue()))
        .containsExactly("lab.a", "lab.a", "default");
  }

  @Test
  void aLimitHoldsAcrossQueuesAndFollowsTheGroups() {
    rig.submit("first", "queue: lab.a, count: 4").submit("second", "queue: default, count: 4");

    assertThat(rig.standing("second"))
        .isEqualTo(
            "user_limit: it needs 1 CPU, but user ann in the whole cluster has a limit of 5, with 5 in use");
    assertThat(rig.attest("ann", "staff").attempts("second"))
        .as("the first entry in the file binds")
        .hasSize(2);
    assertThat(rig.submit("large", "resources: {cpu: 7}").standing("large"))
        .endsWith("unless the users.@staff.max of the cluster is raised");
    assertThat(rig.inspect().administeredBy("ann")).containsExactly("lab", "lab.a");
  }

  @Test
  void anEntryReplacesOnlyWhatItSets() {
    rig.configure(
            "{groups: {g: [ann]}, users: {ann: {max_running_jobs: 2}, '@g': {max: {cpu: 3}}}}")
        .submit("job", "count: 8");

    assertThat(rig.attempts("job")).hasSize(3);
  }

  @Test
  void aProvidersWordLapsesForAUserWhoComesOnlyByAMachine() {
    rig.step(
        scheduler ->
            scheduler.attest(
                Attestation.of("bob", Attestation.Source.PROVIDER, List.of("staff"), rig.now),
                rig.now));

    assertThat(rig.after("29d").attest("bob").inspect().administeredBy("bob")).isNotEmpty();
    assertThat(rig.after("2d").attest("bob").inspect().administeredBy("bob")).isEmpty();
  }

  @Test
  void aWindowFollowsWhoIsInItsGroup() {
    rig.window("nodes: [n], for: 1h, users: ['@staff']").submitAs("bob", "job", "count: 1");

    assertThat(rig.standing("job")).startsWith("window");
    assertThat(rig.attest("bob", "staff").standing("job")).isEqualTo("running");
    assertThat(rig.attest("bob").victims()).containsExactly("job");
  }
}
