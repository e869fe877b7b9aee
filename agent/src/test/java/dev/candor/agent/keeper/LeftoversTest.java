package dev.candor.agent.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only what would be killed is worked out here. */
class LeftoversTest {
  private static KeeperMessage record(String fields) {
    return KeeperMessage.parse("RUNNING id=1.0.1-a " + fields + " .").orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pid=5", "mark=", "mark=HOME=/root", "cgroup=UNIFIED=/sys/fs/cgroup"})
  void aDamagedRecordCondemnsNoStranger(String fields) {
    assertThat(Leftovers.marks(List.of(record(fields)))).isEmpty();
    assertThat(Leftovers.cgroup(record(fields)).folders()).isEmpty();
  }

  @Test
  void aSoundOneNamesItsOwn() {
    assertThat(Leftovers.marks(List.of(record("mark=CANDOR_CHECKPOINT=/a"))))
        .containsExactly("CANDOR_CHECKPOINT=/a");
    assertThat(Leftovers.cgroup(record("cgroup=UNIFIED=/a/1.0.1-a")).folders()).hasSize(1);
  }
}
