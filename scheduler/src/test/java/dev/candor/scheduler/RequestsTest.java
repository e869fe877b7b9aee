package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobChange;
import dev.candor.model.resource.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestsTest {
  private static Resources request(Rig rig, String job) {
    return rig.status(job).job().spec().group(0).resources();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      max: {cpu: 4}                                     |                               | cpu=1
      max: {memory: 20Gi}                               |                               | cpu=1,memory=2Gi
      max: {memory: 20Gi}                               | resources: {cpu: 3}           | cpu=3,memory=6Gi
      max: {memory: 20Gi}                               | resources: {cpu: 0.01}        | cpu=0.01,memory=256Mi
      max: {memory: 20Gi}                               | resources: {memory: 0}        | cpu=1,memory=2Gi
      max: {memory: 20Gi}                               | resources: {memory: 5Mi}      | cpu=1,memory=5Mi
      max: {memory: 1Gi}                                |                               | cpu=1,memory=1Gi
      max: {memory: 1Gi}                                | count: 4, gang: true          | cpu=1,memory=256Mi
      max: {memory: 0}                                  |                               | cpu=1,memory=1Mi
      max: 50%                                          |                               | cpu=1,memory=2Gi
      user_max: {memory: 1%}                            |                               | cpu=1,memory=819Mi
      users: {ann: {max: {memory: 1Gi}}}                |                               | cpu=1,memory=1Gi
      users: {bob: {max: {memory: 1Gi}}}                |                               | cpu=1
      max: {memory: 20Gi}, quantum: {memory: 1Gi}       |                               | cpu=1,memory=1Gi
      max: {memory: 9Gi}, default_resources: {memory: 3Gi} | resources: {memory: 0}     | cpu=1,memory=3Gi
      default_resources: {memory: 3Gi}, quantum: {memory: 2Gi} |                        | cpu=1,memory=4Gi
      default_resources: {cpu: 4, gpu: 1}               |                               | cpu=4,gpu=1
      default_resources: {cpu: 4, gpu: 1}               | resources: {cpu: 1, gpu: 0}   | cpu=1
      """)
  void aQueueAboveFillsInWhatATaskLeavesOut(String terms, String fields, String expected) {
    Rig rig =
        new Rig("queues: {top: {%s, queues: {leaf: }}}".formatted(terms))
            .node("lean", "cpu=8,memory=16Gi,gpu=1")
            .node("rich", "cpu=8,memory=64Gi")
            .submit("a", "queue: top.leaf, " + (fields == null ? "" : fields));

    assertThat(request(rig, "a")).isEqualTo(Resources.parse(expected));
  }

  @Test
  void aTaskThatAsksForNoMemoryWaitsAtALimitOnIt() {
    Rig rig =
        Rig.withNode("queues: {default: {max: {memory: 256Mi}}}", "cpu=2,memory=256Mi")
            .submit("holder", "resources: {memory: 256Mi}")
            .submit("silent", "");

    assertThat(rig.standing("silent")).startsWith("queue_limit: ").contains("memory");
    assertThat(rig.end("holder", Termination.SUCCEEDED).standing("silent")).isEqualTo("running");
  }

  @ParameterizedTest
  @CsvSource({"max: 50%", "max: {memory: 50%}", "user_max: 50%"})
  void aPercentageCountsBeforeAnyNodeHasJoined(String limit) {
    Rig rig = new Rig("queues: {default: {%s}}".formatted(limit)).submit("a", "");

    assertThat(request(rig, "a")).isEqualTo(Resources.parse("cpu=1,memory=1Gi"));
  }

  @Test
  void aDefaultOutlastsAConfigurationAndARestartButNotAMove() {
    String queues =
        "queues: {default: {default_resources: {memory: %s}}, big: {default_resources: {memory: 8Gi}}, capped: {max: {memory: 512Mi}}}";
    Rig rig = new Rig(queues.formatted("2Gi")).submit("a", "");

    rig.configure(queues.formatted("3Gi")).restart("1m");
    assertThat(request(rig, "a").get("memory")).isEqualTo(2L << 30);
    assertThat(rig.queue("default").defaultResources()).isEqualTo(Resources.parse("memory=3Gi"));

    rig.step(s -> s.update(1, JobChange.parse("queue: big"), "ann", false, rig.now));
    assertThat(request(rig, "a").get("memory")).isEqualTo(8L << 30);
    for (String change : new String[] {"queue: capped", "resources: {memory: 0}"}) {
      rig.step(s -> s.update(1, JobChange.parse(change), "ann", false, rig.now));
      assertThat(request(rig, "a").get("memory")).isEqualTo(512L << 20);
    }
  }
}
