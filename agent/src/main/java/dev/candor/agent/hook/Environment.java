package dev.candor.agent.hook;

import dev.candor.agent.disk.Scratch;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Exports;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The variables that a task starts with. */
final class Environment {
  static final String CHECKPOINT = Start.MARK;

  private static final Set<String> FOR_ALL = Set.of("LANG", "LANGUAGE", "TZ");

  private final String node;

  /** The agent's own, of which only a few named ones pass, so that no secret does. */
  private final Map<String, String> agents;

  /** Of the last task, whose inheritance the next most likely shares. */
  private volatile Map.Entry<Map<String, String>, Exports> latest =
      Map.entry(Map.of(), Exports.NONE);

  Environment(String node, Map<String, String> agents) {
    this.node = node;
    this.agents = agents;
  }

  Exports inherited(Plan plan) {
    Map<String, String> variables = plan.submittersVariables();
    Map.Entry<Map<String, String>, Exports> known = latest;
    if (!known.getKey().equals(variables)) {
      known = Map.entry(variables, Exports.of(variables));
      latest = known;
    }
    return known.getValue();
  }

  /** What a task on the node itself has unless it is inherited. An image brings its own. */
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
    variables.keySet().removeIf(plan.submittersVariables()::containsKey);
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
    if (launch.image() == null) {
      variables.put("CANDOR_STOP", scratch.stopFile().toString());
    }
    return variables;
  }
}
