package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.config.Config;
import dev.candor.model.config.Portion;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.config.QueueOrder;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobFile;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  @Test
  void aFileFromWindowsWithOtherSpellingsIsTheSame() {
    assertThat(
            Config.parse(
                "\uFEFFNode-Timeout: 2 min \r\nqueues:  \r\n  été: {max: {Memory: 1.5 GB}} \r\n\r\n"))
        .isEqualTo(Config.parse("{node_timeout: 120s, queues: {été: {max: {memory: 1536Mi}}}}"));
  }

  @Test
  void aNoBreakSpaceIsFoundFarAboveWhereTheParserStumbles() {
    assertThat(
            Refusals.of(
                Config::parse, "# a\u00A0note\nnode_timeout:\u00A060s\n\n# more\nqueues:\n  a: {}"))
        .contains("2: a no-break space");
  }

  @Test
  void theDefaultsAreOneQueueAndTheGuaranteeRule() {
    Config config = Config.parse("{}");

    assertThat(config).isEqualTo(Config.parse(Config.DEFAULT_TEXT));
    assertThat(config.allQueues().map(QueueConfig::path)).containsExactly("default");
    assertThat(config)
        .extracting(Config::nodeTimeout, Config::preemptionRules, Config::preemptionAfter)
        .containsExactly(
            Duration.ofSeconds(60), List.of(PreemptionRule.GUARANTEE), Duration.ofSeconds(30));
    assertThat(Config.parse("preemption: {rules: []}").preemptionRules()).isEmpty();
  }

  @Test
  void termsAreInheritedAndSharesAreNot() {
    QueueConfig child =
        Config.parse(
                "queues: {a: {weight: 3, max: {cpu: 1}, order: FIFO, max_priority: 4, queues: {b: {max_priority: 2}}}}")
            .allQueues()
            .toList()
            .getLast();

    assertThat(child)
        .extracting(QueueConfig::path, QueueConfig::weight, queue -> queue.limit().resources())
        .containsExactly("a.b", 1.0, Portion.NONE);
    assertThat(child.terms())
        .extracting(QueueTerms::order, QueueTerms::maxPriority)
        .containsExactly(QueueOrder.FIFO, 2);
  }

  @Test
  void aJobCanNameAQueueOfTheLongestPath() {
    String word = "q".repeat(63);
    String config =
        "queues: {%1$s: {queues: {%1$s: {queues: {%1$s: {queues: {%1$s: }}}}}}}".formatted(word);
    String path = Config.parse(config).allQueues().toList().getLast().path();

    assertThat(path).hasSize(255);
    assertThat(JobFile.parse("{command: x, queue: " + path + "}").jobs().getFirst().queue())
        .isEqualTo(path);
    assertThat(JobChange.parse("queue: " + path).queue()).isEqualTo(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "queues: {a: {guarantee: 33.333%}, b: {guarantee: 33.333%}, c: {guarantee: 33.334%}}",
        "queues: {a: {guarantee: 90%}, b: {guarantee: {cpu: 500}}}",
        "queues: {a: {guarantee: {memory: 600Ti}}, b: {guarantee: {memory: 600Ti}}}",
        "queues: {a: {guarantee: 50%, max: {cpu: 8}}}",
        "queues: {a: {queues: {b: {guarantee: {cpu: 8}}}}}"
      })
  void guaranteesThatSomeClusterCouldKeepAreAccepted(String text) {
    assertThat(Config.parse(text).allQueues()).anyMatch(queue -> !queue.guarantee().isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      queues:\\n  a: {wieght: 2}                     | 2: unknown key "wieght"; did you mean "weight"?
      queues:\\n  a: {weight: 0}                     | 2: weight: queue a needs a number from 0.001 to 1000000, not "0"
      queues: {a: {weight: 10000000}}                | 1: weight: queue a needs a number from 0.001 to 1000000, not "10000000"
      queues: {a.b: }                                | 1: "a.b" is not a valid name; use up to 63 letters, digits, _ and -
      queues: {a: {pool: gpu}}                       | 1: pool: unknown pool "gpu"; define it under "pools"
      pools: {gpu: {match: {a: b}}}\\nqueues: {a: {pool: gpus}} | 2: pool: unknown pool "gpus"; did you mean "gpu"?
      queues:\\n  a: {guarantee: 70%}\\n  b: {guarantee: 50%}   | 3: guarantee: with queue b, the guarantees under the cluster add up to 120% of the CPUs, more than its 100%
      queues: {a: {guarantee: {gpu: 4}, queues: {x: {guarantee: {gpu: 3}}, y: {guarantee: 50%}}}} | 1: guarantee: with queue a.y, the guarantees under queue a add up to 5 GPUs, more than its 4
      queues: {a: {guarantee: {gpu: 4, cpu: 2}, queues: {m: {guarantee: {cpu: 1}, queues: {x: {guarantee: {gpu: 5}}}}}}} | 1: guarantee: with queue a.m.x, the guarantees under queue a add up to 5 GPUs, more than its 4
      queues: {a: {guarantee: {gpu: 4}, queues: {m: {queues: {x: {guarantee: {gpu: 3}}}}, y: {guarantee: {gpu: 2}}}}} | 1: guarantee: with queue a.y, the guarantees under queue a add up to 5 GPUs, more than its 4
      queues: {a: {guarantee: {cpu: 4}, max: {cpu: 2}}} | 1: guarantee: queue a is guaranteed 4 CPUs, above the max of 2 that applies to it
      queues: {a: {max: 20%, queues: {b: {guarantee: 30%}}}} | 1: guarantee: queue a.b is guaranteed 30% of the CPUs, above the max of 20% that applies to it
      queues: {a: {max: {cpu: 4}, queues: {b: {guarantee: {cpu: 3}}, c: {guarantee: {cpu: 3}}}}} | 1: guarantee: with queue a.c, the guarantees under queue a add up to 6 CPUs, more than its max of 4
      queues: {a: {max: 120%}}                       | 1: max: "120%" is neither a percentage up to 100% nor amounts such as {cpu: 8}
      queues: {a: {default_time_limit: 2h, max_time_limit: 1h}} | 1: default_time_limit: the default time limit, 2h, is above the maximum, 1h
      preemption: {rules: [fairshare]}               | 1: rules: unknown value "fairshare"; did you mean "fair_share"?
      placement: [{queue: lab}]                      | 1: queue: no leaf queue is named "lab"; the nearest is "default", out of default
      placement: [{queue: "{group}"}]                | 1: queue: only {user} and {label.KEY} can be filled in
      `# nothing`                                    | 1: the configuration is empty; write {} to mean the defaults
      """)
  void aWrongConfigurationIsRefusedWithItsPlace(String text, String refusal) {
    assertThat(Refusals.of(Config::parse, text)).isEqualTo(refusal);
  }
}
