package dev.candor.agent.hook;

import dev.candor.agent.disk.Scratch;
import dev.candor.agent.process.Account;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The variables that a task starts with.
 *
 * @param agents the agent's own, of which only a few named ones pass, so that no secret does
 */
record Environment(String node, Map<String, String> agents) {
  static final String CHECKPOINT = "CANDOR_CHECKPOINT";

  private static final Set<String> FOR_ALL = Set.of("LANG", "LANGUAGE", "TZ");

  /** What a task on the node itself starts from. An image brings its own. */
  SortedMap<String, String> ofNode(Plan plan) {
    Account account = plan.account;
    Map<String, String> personal =
        Map.of(
            "HOME",
            plan.switches ? account.home() : agents.getOrDefault("HOME", account.home()),
            "USER",
            account.name(),
            "LOGNAME",
            account.name(),
            "SHELL",
            account.shell());
    SortedMap<String, String> variables = new TreeMap<>(personal);
    variables.put("PATH", agents.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin"));
    Inheritance inheritance = plan.inheritance;
    if (inheritance == null || plan.launch.cleanEnv()) {
      agents.forEach(
          (name, value) -> {
            if (FOR_ALL.contains(name) || name.startsWith("LC_")) {
              variables.put(name, value);
            }
          });
      return variables;
    }
    variables.putAll(inheritance.env());
    if (inheritance.account() != null && !inheritance.account().equals(account.name())) {
      variables.putAll(personal); // The submitter's would speak of another account.
    }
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
