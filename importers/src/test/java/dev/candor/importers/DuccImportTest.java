package dev.candor.importers;

import static dev.candor.importers.Trials.assertRefused;
import static dev.candor.importers.Trials.fixture;
import static dev.candor.importers.Trials.notes;
import static dev.candor.importers.Trials.queue;
import static dev.candor.importers.Trials.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.ducc.DuccImport;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuccImportTest {
  private static final String NODES =
      """
      {name: n, count: 3, resources: {cpu: 99, memory: 20Gi}},
      {name: f, resources: {cpu: 99, memory: 20Gi}, labels: {nodepool.fast: yes}},
      {name: v, count: 2, resources: {cpu: 99, memory: 20Gi}, labels: {nodepool.vault: yes}}""";

  private final Translation site =
      DuccImport.translate(fixture("ducc/ducc.classes"), name -> Trials.beside("ducc/" + name));

  private static String flood(String queue) {
    return "name: %s, queue: %s, user: ann, count: 99, resources: {memory: 1Gi}"
        .formatted(queue, queue);
  }

  @Test
  void classesDivideTheQuantaOfTheirPoolByWeightEvenIfOneComesLate() {
    assertThat(running(site, NODES, flood("daily"), flood("rush")))
        .isEqualTo(Map.of("daily", 10, "rush", 30));
    assertThat(running(site, NODES, flood("daily"), "at: 1m, " + flood("rush")))
        .isEqualTo(Map.of("daily", 10, "rush", 30));
    assertThat(running(site, NODES, flood("quick"))).isEqualTo(Map.of("quick", 10));
  }

  @Test
  void aFixedShareGoesFirstUpToItsAllotmentAndAReservationTakesWholeNodes() {
    assertThat(running(site, NODES, flood("rush"), "at: 1m, " + flood("pinned")))
        .isEqualTo(Map.of("rush", 37, "pinned", 3));
    assertThat(running(site, NODES, flood("whole").replace("ann", "bob")))
        .isEqualTo(Map.of("whole", 2));
  }

  @Test
  void aListOfUsersEndsWithItsLine() {
    assertThat(queue(site, "quick").terms().submitters()).containsExactly("ann", "rené");
    assertThat(queue(site, "quick").weight()).isEqualTo(50);
    assertThat(running(site, NODES, "name: unplaced")).containsOnlyKeys("unplaced");
  }

  @Test
  void allThatDiffersIsListed() {
    assertThat(notes(site))
        .containsExactly(
            "2 Nodepool --all-- APPROXIMATED",
            "3 Nodepool fast.nodefile APPROXIMATED",
            "4 Nodepool vault.nodefile APPROXIMATED",
            "11 Class shared.max-processes DROPPED",
            "18 Class pinned.priority APPROXIMATED",
            "19 Class whole.priority APPROXIMATED",
            "1 User ann.max-allotment APPROXIMATED");
    assertThat(site.notes().get(1).remark())
        .endsWith("--label nodepool.fast=yes to the agents of f1, f2, f3");
    assertThat(site.notes().getLast().in("ducc.classes")).startsWith("ducc.users:1: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Nodepool a { parent b } Nodepool b { parent a }       | these form a cycle: Nodepool a, Nodepool b
      Class c { policy RESERVE nodepool tob }               | unknown node pool "tob"; did you mean "top"?
      Class c d { } Class d c { }                           | these form a cycle: Class c, Class d
      Class c e { }                                         | unknown class "e"
      Class c { weight 1 }                                  | "policy" is missing
      Class c { policy FAIR }                               | unknown value "FAIR"
      Class c { policy RESERVE                              | the file ends before the }
      Nodepool top { }                                      | is defined twice
      Queue c { }                                           | expected Nodepool, Class or User
      Nodepool a { nodefile x } Nodepool b { nodefile y }   | node "n1" is also in Nodepool a
      Class c { policy RESERVE }                            | ducc.users:1: expected Nodepool, Class or User, found "n1"
      """)
  void refusesWithTheCause(String stanzas, String cause) {
    assertRefused(
        () -> DuccImport.translate("Nodepool top { }\n" + stanzas, _ -> Optional.of("n1")), cause);
  }
}
