package dev.candor.importers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.slurm.Hostlist;
import dev.candor.importers.slurm.SlurmConfImport;
import dev.candor.importers.source.Note;
import dev.candor.model.config.Config;
import dev.candor.model.config.PlacementRule;
import dev.candor.model.config.PoolConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmConfTest {
  private static Translation of(String text) {
    return SlurmConfImport.translate(
        text, name -> Optional.of("NodeName=n[1-4] CPUs=2").filter(_ -> name.equals("nodes.conf")));
  }

  private static QueueTerms terms(Translation translation, String queue) {
    return Config.parse(translation.yaml())
        .allQueues()
        .filter(each -> each.path().equals(queue))
        .findFirst()
        .orElseThrow()
        .terms();
  }

  private static List<String> remarks(Translation translation) {
    return translation.notes().stream().map(Note::remark).toList();
  }

  @Test
  void partitionsBecomeQueuesWithTheirLimitsNodesAndAccess() {
    Translation lab = of(Trials.fixture("slurm.conf"));
    assertThat(terms(lab, "main"))
        .extracting(
            QueueTerms::pool,
            QueueTerms::defaultTimeLimit,
            QueueTerms::maxTimeLimit,
            QueueTerms::submitters)
        .containsExactly(null, Duration.ofHours(1), Duration.ofDays(2), null);
    assertThat(terms(lab, "cpu"))
        .extracting(QueueTerms::pool, QueueTerms::maxTimeLimit, QueueTerms::wholeNodes)
        .containsExactly("cpu", null, true);
    assertThat(terms(lab, "gpu"))
        .extracting(QueueTerms::submitters, QueueTerms::defaultResources)
        .containsExactly(List.of("@vision"), Resources.parse("memory=16000Mi"));
    Config config = Config.parse(lab.yaml());
    assertThat(config.pools().getFirst().pools())
        .extracting(PoolConfig::name)
        .containsExactly("debug");
    assertThat(config.placement()).extracting(PlacementRule::queue).containsExactly("main");
    assertThat(config.preemptionRules()).isEmpty();
    assertThat(remarks(lab))
        .contains(
            "on cpu01, run: candor agent --resources cpu=16,memory=64000Mi --label zen4=true --label pool-cpu=true --label pool-debug=true",
            "on cpu[02-04], run: candor agent --resources cpu=16,memory=64000Mi --label zen4=true --label pool-cpu=true",
            "on gpu[1-2], run: candor agent --resources cpu=32,memory=256000Mi,gpu=4 --label zen4=true --label ib=true --label gpu_model=a100 --label pool-gpu=true",
            "a queue does not limit the size of one job; use user_max");
  }

  @Test
  void aPartitionThatOverlapsAnotherNeverGainsANode() {
    Translation lab =
        of(
            "include /etc/slurm/nodes.conf\nPartitionName=a Nodes=n[1-3]\nPartitionName=b Nodes=n[3-4]");
    assertThat(terms(lab, "b").pool()).isEqualTo("b");
    assertThat(remarks(lab)).anyMatch(remark -> remark.endsWith("so it has only n4"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      PartitionName=a Nodes=n9                 | no NodeName line has its node "n9"
      PartitionName=a MaxTime=1h               | "1h" is not a time
      PartitionName=a Nodes=n[2-1]             | is not a list of nodes
      PartitionName=a Nodes=n[1-999][1-999]    | more than the limit
      PartitionName=a Hidden                   | "Hidden" is not a setting
      Include other.conf                       | cannot include "other.conf"
      NodeName=n1                              | no PartitionName
      """)
  void refusesWithTheCause(String text, String cause) {
    Trials.assertRefused(() -> of(text), cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "n1,n2,n3,n5|n[1-3,5]",
        "n9,n10,n010|n[9-10,010]",
        "n3,n1|n[3,1]",
        "a,b7,c,gpu09,gpu10|a,b7,c,gpu[09-10]",
        "r1n1,r2n1|r1n1,r2n1"
      })
  void listsOfNodesKeepTheirOrderAndWidths(String plain, String brief) {
    assertThat(Hostlist.compress(List.of(plain.split(",")))).isEqualTo(brief);
    assertThat(String.join(",", Hostlist.expand(brief))).isEqualTo(plain);
  }
}
