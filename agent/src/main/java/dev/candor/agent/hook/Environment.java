package dev.candor.agent.hook;

import dev.candor.agent.disk.Scratch;
import dev.candor.agent.process.Account;
import dev.candor.model.protocol.Launch;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The variables that a task starts with.
 *
 * @param inherited the agent's own, of which only a few named ones pass, so that no secret does
 */
record Environment(String node, Map<String, String> inherited) {
  static final String CHECKPOINT = "CANDOR_CHECKPOINT";

  private static final Set<String> FOR_ALL = Set.of("PATH", "LANG", "LANGUAGE", "TZ");

  /** These may name places that another account cannot use. */
  private static final Set<String> FOR_OWN_ACCOUNT = Set.of("HOME", "TMPDIR");

  /** What a task on the node itself starts from. An image brings its own. */
  SortedMap<String, String> ofNode(Account account, boolean own) {
    SortedMap<String, String> variables = new TreeMap<>();
    variables.put("PATH", "/usr/local/bin:/usr/bin:/bin");
    variables.put("HOME", account.home());
    variables.put("USER", account.name());
    variables.put("LOGNAME", account.name());
    variables.put("SHELL", account.shell());
    inherited.forEach(
        (name, value) -> {
          if (FOR_ALL.contains(name)
              || name.startsWith("LC_")
              || (own && FOR_OWN_ACCOUNT.contains(name))) {
            variables.put(name, value);
          }
        });
    return variables;
  }

  SortedMap<String, String> ofJob(Launch launch, Scratch scratch) {
    SortedMap<String, String> variables = new TreeMap<>(launch.env());
    variables.put("CANDOR_NODE", node);
    variables.put("CANDOR_SCRATCH", scratch.folder().toString());
    variables.put(CHECKPOINT, scratch.checkpoint().toString());
    return variables;
  }
}
