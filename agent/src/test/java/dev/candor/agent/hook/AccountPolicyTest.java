package dev.candor.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.agent.process.Account;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.job.Submitter;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountPolicyTest {
  private static final Map<String, Integer> UIDS =
      Map.of("root", 0, "toor", 0, "ann", 1000, "bob", 1001, "nobody", 65534);

  private static Optional<Account> account(String name) {
    return Optional.ofNullable(UIDS.get(name))
        .map(uid -> new Account(name, uid, uid, "/", "/bin/sh"));
  }

  private static Account choose(String agent, boolean anyUser, String user, boolean admin)
      throws LaunchFailure {
    return new AccountPolicy(account(agent).orElseThrow(), anyUser, AccountPolicyTest::account)
        .choose(new Submitter(user, admin, null));
  }

  @ParameterizedTest
  @CsvSource({
    "root, ann, false, ann",
    "root, ann, true, ann",
    "root, root, true, root",
    "root, stranger, true, root",
    "ann, ann, false, ann",
    "ann, bob, true, ann"
  })
  void runsThoseWhoHaveTheRight(String agent, String user, boolean admin, String expected)
      throws LaunchFailure {
    assertThat(choose(agent, false, user, admin).name()).isEqualTo(expected);
    assertThat(choose(agent, true, user, admin).name()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "root, root, nobody",
    "root, toor, nobody",
    "root, stranger, nobody",
    "ann, bob, ann",
    "ann, root, ann"
  })
  void runsTheRestOnlyWhenToldTo(String agent, String user, String expected) throws LaunchFailure {
    assertThatThrownBy(() -> choose(agent, false, user, false))
        .isInstanceOf(LaunchFailure.class)
        .hasMessageContaining("--any-user");
    assertThat(choose(agent, true, user, false).name()).isEqualTo(expected);
  }
}
