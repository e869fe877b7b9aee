package dev.candor.cli.preemptions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.ReceiptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptCsvTest {
  private static ReceiptView receipt(String user, String taken) {
    Resources resources = Resources.parse(taken);
    return new ReceiptView(
        Instant.EPOCH,
        "1",
        0,
        1,
        user,
        "q",
        "n",
        Termination.PREEMPTED,
        "2",
        "v",
        "r",
        PreemptionRule.GUARANTEE,
        12_000_000.5,
        resources,
        ResourceSeconds.of(resources, 12_000_000_500L));
  }

  @Test
  void amountsAreExactAndTextIsNeverAFormula() {
    assertThat(
            ReceiptCsv.receipts(
                    List.of(receipt("=1+1", "cpu=0.5"), receipt("@a,\"b", "memory=1Ti")))
                .lines())
        .containsExactly(
            "at,job,task,attempt,user,queue,node,termination,for_job,for_user,for_queue,rule,ran_seconds,taken_cpu,taken_memory,lost_cpu_seconds,lost_memory_seconds",
            "1970-01-01T00:00:00Z,1,0,1,'=1+1,q,n,preempted,2,v,r,guarantee,12000000.5,0.5,0,6000000.25,0",
            "1970-01-01T00:00:00Z,1,0,1,\"'@a,\"\"b\",q,n,preempted,2,v,r,guarantee,12000000.5,0,1099511627776,0,13194140083067813888");
  }
}
